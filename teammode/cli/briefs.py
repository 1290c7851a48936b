"""`teammode brief`: scope a large project, approve it, and follow it."""

import os
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from teammode.cli import brief_text, gates
from teammode.cli.door import HERE, AsJson, Where, app, group, show, team_at, text_of
from teammode.cli.gates import Client, Command, Model
from teammode.core.launches.settings import Choice
from teammode.core.refusal import Code, Refusal
lazy from teammode.cli import interview
lazy from teammode.core.briefs import routes, text
lazy from teammode.services.briefs import steering, views

commands = group()
brief = group("Large projects: approve a brief once, and the team carries it through gated milestones.")
commands.add_typer(brief, name="brief")
commands.add_typer(gates.gates, name="gates")

File = Annotated[Path, typer.Argument(metavar="FILE", help="The brief, as Markdown.")]
Route = Annotated[
    str, typer.Option("--path", metavar="NAME", help="auto, general, iterative, review, proof or tournament.")
]


@brief.command()
def new(
    file: Annotated[Path, typer.Argument(metavar="[FILE]", help="Where to write the brief.")] = Path("brief.md"),
    form: Annotated[bool, typer.Option("--form", help="Fill in a form, even if an agent could ask.")] = False,
    client: Client = "",
    client_command: Command = "",
    model: Model = "",
) -> None:
    """Be interviewed, and get a brief to edit. Nothing starts until you approve it."""
    if file.exists():
        raise Refusal(Code.CONFLICT, f"{file} exists already.", "Name another file.")
    if not (file.parent.is_dir() and os.access(file.parent, os.W_OK)):  # Now, and not once all was answered.
        raise Refusal(Code.BAD_PATH, f"{file.parent} is not a folder that can be written to.", "Name another file.")
    file.write_text(interview.hold(Choice(client, client_command, model), form=form), "utf-8")
    print(f"\nThe brief is in {file}. Edit it as you like, then run: teammode brief approve {shlex.quote(str(file))}")


@brief.command()
def check(file: File, route: Route = "", as_json: AsJson = False) -> None:
    """Read a brief, and show its path and its checks. Nothing is approved."""
    read = text.parse(_text(file, route))
    lines = [read.title, routes.described(read), *map(text.as_line, read.demands)]
    show(as_json, "\n".join(lines), **asdict(read), commands=read.commands, study_agents=routes.study_agents(read))


def _text(file: Path, route: str) -> str:
    given = text_of(file, "brief")
    return text.with_path(given, route) if route else given


@brief.command()
def approve(
    file: File,
    route: Route = "",
    client: Client = "",
    client_command: Command = "",
    model: Model = "",
    paste: Annotated[bool, typer.Option("--paste", help="Seat A and B yourself, with kickoffs.")] = False,
    worktrees: Annotated[bool, typer.Option("--worktrees", help="Give each engineer its own worktree.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Approve without being asked.")] = False,
    as_json: AsJson = False,
) -> None:
    """Approve this exact text and the commands in it, and start."""
    agents = Choice(client, client_command, model)
    terms = steering.terms(app(), _text(file, route), agents, launch=not paste, worktrees=worktrees)
    print(terms.brief.text, "-" * 40, *terms.lines, sep="\n", file=sys.stderr)
    if not yes and not (sys.stdin.isatty() and typer.confirm("Approve it, and start?", err=True)):
        instead = "Read it, then run this again in a terminal, or with --yes."
        raise Refusal(Code.NEEDS_APPROVAL, "The brief is not approved, so nothing was started.", instead)
    team, kickoffs = steering.approve(app(), terms)
    said = [f"The brief is approved. Follow it with: teammode brief show {shlex.quote(terms.root)}"]
    said += [f"===== Paste this into chat {each.seat} =====\n\n{each.prompt}" for each in kickoffs]
    facts = {each.seat: {"key": each.key, "prompt": each.prompt} for each in kickoffs}
    show(as_json, "\n\n".join(said), secret=True, team=team, root=terms.root, kickoff=facts)


@brief.command("show")
def show_roadmap(path: Where = HERE, as_json: AsJson = False) -> None:
    """Show the roadmap, each gate's verdict, and the agents at work."""
    outlook = views.of(app(), team_at(path))
    if not outlook.view.roadmap:
        raise Refusal(Code.INVALID, "This project's team has had no brief.", "Write one: teammode brief new")
    show(as_json, brief_text.roadmap(outlook), **brief_text.facts(outlook))


@brief.command()
def resume(
    path: Where = HERE, client: Client = "", client_command: Command = "", model: Model = "", as_json: AsJson = False
) -> None:
    """Go on after a hold-up, a kill or a reboot, with another client if you name one."""
    show(as_json, steering.resume(app(), team_at(path), Choice(client, client_command, model)))


@brief.command()
def cancel(
    path: Where = HERE, yes: Annotated[bool, typer.Option("--yes", help="Confirm.")] = False, as_json: AsJson = False
) -> None:
    """Give the large project up. The team and all its edits stay."""
    if not yes:
        raise Refusal(Code.INVALID, "A cancelled brief cannot be resumed. Its files stay.", "Add --yes to confirm.")
    steering.cancel(app(), team_at(path))
    show(as_json, "Cancelled. Its edits stay on disk.")
