"""Commands for what only the person decides."""

from typing import Annotated
lazy from dataclasses import asdict

import typer

from teammode.cli.door import HERE, AsJson, In, Where, app, group, show, team_at
from teammode.cli.teams import Reason
lazy from teammode.core import runs
lazy from teammode.core.records import Verdict
lazy from teammode.services import checks, decisions

commands = group()
approve = group("Approve a command, the split or a task.")
decline = group("Decline a command, or return a task.")
commands.add_typer(approve, name="approve")
commands.add_typer(decline, name="decline")

Command = Annotated[str | None, typer.Argument(help="Its exact text. By default, the one that is waiting.")]
TaskId = Annotated[str, typer.Argument(metavar="TASK", help="Its id, as T1.")]


@approve.command("command")
def approve_command(command: Command = None, path: In = HERE, as_json: AsJson = False) -> None:
    """Let the app run a command for this team."""
    show(as_json, f"Approved: {decisions.decide_command(app(), team_at(path), command, approve=True)}")


@decline.command("command")
def decline_command(command: Command = None, path: In = HERE, as_json: AsJson = False) -> None:
    """Refuse a command that an engineer asked for."""
    show(as_json, f"Declined: {decisions.decide_command(app(), team_at(path), command, approve=False)}")


@approve.command("split")
def approve_split(path: Where = HERE, as_json: AsJson = False) -> None:
    """Approve the first tasks and the contract, under the 'ask' policy."""
    decisions.approve_split(app(), team_at(path))
    show(as_json, "Approved the split.")


@approve.command("task")
def approve_task(task: TaskId, path: Where = HERE, as_json: AsJson = False) -> None:
    """Approve a submitted task, after its reviewer or in their place."""
    show(as_json, f"Approved {decisions.review_task(app(), team_at(path), task, Verdict.APPROVE).id}.")


@approve.command("evidence")
def approve_evidence(criterion: str, path: Where = HERE, as_json: AsJson = False) -> None:
    """Confirm an engineer's evidence for a criterion, in place of its teammate."""
    decisions.confirm_evidence(app(), team_at(path), criterion)
    show(as_json, f"Confirmed the evidence for {criterion.upper()}.")


@decline.command("task")
def decline_task(
    task: TaskId,
    finding: Annotated[list[str], typer.Option(metavar="TEXT", help="What has to change. Repeatable.")],
    path: Where = HERE,
    as_json: AsJson = False,
) -> None:
    """Return a submitted task to its owner, with findings."""
    show(as_json, f"Returned {decisions.review_task(app(), team_at(path), task, Verdict.CHANGES, finding).id}.")


@commands.command()
def reassign(task: TaskId, path: Where = HERE, reason: Reason = "", as_json: AsJson = False) -> None:
    """Move a task, with its claims and edits, to the other engineer."""
    moved = decisions.reassign(app(), team_at(path), task, reason)
    show(as_json, f"{moved.id} now belongs to {moved.owner}.")


@commands.command()
def free(
    claims: Annotated[list[str], typer.Argument(metavar="CLAIM...", help="As the status shows them.")],
    path: In = HERE,
    as_json: AsJson = False,
) -> None:
    """Take a path or a resource from its holder."""
    freed = decisions.free(app(), team_at(path), claims)
    show(as_json, f"Freed {', '.join(freed)}.", freed=freed)


@commands.command()
def waive(criterion: str, path: Where = HERE, reason: Reason = "", as_json: AsJson = False) -> None:
    """Let the request complete without a criterion, such as C2."""
    decisions.waive(app(), team_at(path), criterion, reason)
    show(as_json, f"Waived {criterion.upper()}.")


@commands.command("criterion")
def set_criterion(
    text: str,
    path: Where = HERE,
    replace: Annotated[str | None, typer.Option(metavar="ID", help="The criterion to replace, as C2.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add a criterion to the open request, or replace one."""
    criterion = decisions.set_criterion(app(), team_at(path), replace, text)
    show(as_json, f"{criterion.id}. {criterion.text}", criterion=criterion.id)


@commands.command()
def check(path: Where = HERE, as_json: AsJson = False) -> None:
    """Run the approved checks now. Before any work, this records which ones were failing already."""
    team = team_at(path)
    ended = checks.wait_for(app(), team, checks.run_now(app(), team))
    lines = [f"{run.command} {runs.result(run)}" + ("" if run.passed else f"\n{run.output}") for run in ended]
    show(as_json, "\n".join(lines), runs=[asdict(run) for run in ended])
    raise typer.Exit(0 if all(run.passed for run in ended) else 1)
