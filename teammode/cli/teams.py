"""Commands that create and steer a team."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from teammode.cli.door import HERE, AsJson, Where, app, group, show, team_at, text_of
from teammode.core.refusal import Code, Refusal
lazy from teammode.core.records import SEATS, Actor
lazy from teammode.services import decisions, landing, progress, projects, teams

commands = group()


class SeatName(StrEnum):
    A = "A"
    B = "B"


class Listeners(StrEnum):
    A = "A"
    B = "B"
    BOTH = "both"


Seat = Annotated[SeatName, typer.Argument(case_sensitive=False, metavar="A|B")]
Goal = Annotated[str, typer.Option(metavar="TEXT", help="What the team is to achieve.")]
Criteria = Annotated[
    list[str] | None, typer.Option(metavar="TEXT", help="Repeatable. End one with [check: COMMAND] to have it run.")
]
CriteriaFile = Annotated[Path | None, typer.Option(metavar="FILE", help="A UTF-8 file with one criterion a line.")]
Solo = Annotated[bool | None, typer.Option("--solo/--split", help="Have one engineer do it, or both.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Passed on to the engineers.")]


def _criteria(typed: list[str] | None, file: Path | None) -> list[str]:
    return [*(typed or []), *([text_of(file, "criteria")] if file else [])]


@commands.command()
def create(
    goal: Goal,
    path: Where = HERE,
    criterion: Criteria = None,
    criteria_file: CriteriaFile = None,
    worktrees: Annotated[bool, typer.Option("--worktrees", help="Give each engineer its own worktree.")] = False,
    solo: Solo = None,
    as_json: AsJson = False,
) -> None:
    """Create the team with its first request, and print the two kickoffs."""
    kickoffs = teams.create(
        app(), projects.find(app(), path), goal, _criteria(criterion, criteria_file), solo=solo, worktrees=worktrees
    )
    launched = {agent.seat for agent in progress.of(app(), kickoffs[0].team).panel.agents}
    text = "\n\n".join(
        f"{each.seat} was launched."
        if each.seat in launched
        else f"===== Paste this into chat {each.seat} =====\n\n{each.prompt}"
        for each in kickoffs
    )
    facts = {each.seat: {"key": each.key, "prompt": each.prompt} for each in kickoffs}
    show(as_json, text, secret=True, team=kickoffs[0].team, kickoff=facts)


@commands.command()
def request(
    goal: Goal,
    path: Where = HERE,
    criterion: Criteria = None,
    criteria_file: CriteriaFile = None,
    solo: Solo = None,
    as_json: AsJson = False,
) -> None:
    """Give the team its next request. While another is open, it is queued."""
    placed = teams.request(app(), team_at(path), goal, _criteria(criterion, criteria_file), solo=solo)
    said = {
        "opened": "The request is open.",
        "same": "That request is open already.",
        "queued": "The request is queued.",
    }
    show(as_json, said[placed], request=placed)


@commands.command()
def cancel(
    path: Where = HERE,
    task: Annotated[str, typer.Option(metavar="ID", help="Cancel only this task.")] = "",
    queued: Annotated[int | None, typer.Option(metavar="N", help="Drop the Nth queued request instead.")] = None,
    reason: Reason = "",
    as_json: AsJson = False,
) -> None:
    """Cancel the open request. Its edits stay on disk."""
    if task:
        cancelled = decisions.cancel_task(app(), team_at(path), task, reason)
        show(as_json, f"Cancelled {cancelled.id}. Its edits stay on disk, as strays.")
    elif queued is not None:
        teams.unqueue(app(), team_at(path), queued)
        show(as_json, "Dropped it from the queue.")
    else:
        teams.cancel_request(app(), team_at(path), reason)
        show(as_json, "Cancelled the request. Its edits stay on disk.")


@commands.command()
def kickoff(
    seat: Seat,
    path: Where = HERE,
    reseat: Annotated[bool, typer.Option("--reseat", help="Revoke the seat's key, to seat another chat.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print a seat's kickoff prompt again."""
    found = (teams.reseat if reseat else teams.kickoff)(app(), team_at(path), Actor(seat))
    show(as_json, found.prompt, secret=True, seat=found.seat, key=found.key, prompt=found.prompt)


@commands.command()
def say(
    to: Annotated[Listeners, typer.Argument(case_sensitive=False, metavar="A|B|both")],
    text: str,
    path: Where = HERE,
    as_json: AsJson = False,
) -> None:
    """Send the engineers a message. It leads their next reply."""
    teams.say(app(), team_at(path), SEATS if to is Listeners.BOTH else [Actor(to)], text)
    show(as_json, "Sent.")


@commands.command()
def pause(path: Where = HERE, as_json: AsJson = False) -> None:
    """Refuse every change by an engineer until you resume."""
    teams.pause(app(), team_at(path))
    show(as_json, "Paused. Everything is kept.", paused=True)


@commands.command()
def resume(path: Where = HERE, as_json: AsJson = False) -> None:
    """Let a paused team go on."""
    teams.resume(app(), team_at(path))
    show(as_json, "Resumed.", paused=False)


@commands.command()
def end(
    path: Where = HERE, yes: Annotated[bool, typer.Option("--yes", help="Confirm.")] = False, as_json: AsJson = False
) -> None:
    """End the team: revoke its keys and free its claims. No file in your project is touched."""
    if not yes:
        raise Refusal(Code.INVALID, "Ending a team cannot be undone. Files and history stay.", "Add --yes to confirm.")
    kept = teams.end(app(), team_at(path))
    where = "".join(f"\nUnmerged work: {place}" for place in kept)
    show(as_json, f"The team has ended. No file in your project was touched.{where}", stage="ended", kept=kept)


@commands.command()
def staff(path: Where = HERE, solo: Solo = None, as_json: AsJson = False) -> None:
    """Say whether one engineer does the open request, or both, before work on it starts."""
    if solo is None:
        raise Refusal(Code.INVALID, "Nothing was chosen.", "Add --solo or --split.")
    show(as_json, teams.staff(app(), team_at(path), solo=solo))


@commands.command()
def merge(path: Where = HERE, as_json: AsJson = False) -> None:
    """Let a deferred merge be tried again, once your uncommitted edits are out of its way."""
    landing.try_again(app(), team_at(path))
    show(as_json, "The team will merge as it completes the request.")
