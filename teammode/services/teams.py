"""The person creates a team, seats its engineers, and steers it."""

import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace

from teammode import locations
from teammode.core import controls, requests, seats, staffing
from teammode.core.records import SEATS, Actor, Project, Wish
from teammode.core.refusal import Code, Refusal
from teammode.core.requests import Placed
from teammode.core.team import Team
from teammode.services import landing, launching, prompts
from teammode.services.app import App
from teammode.services.looking import looking
from teammode.services.reporting import upkeep
from teammode.store import keys
lazy from teammode.services.repairs import remake_lost
lazy from teammode.services.worktrees import after_end, made


@dataclass(frozen=True, slots=True)
class Kickoff:
    team: int
    seat: Actor
    key: str
    prompt: str


def create(
    app: App,
    project: Project,
    goal: str,
    criteria: Sequence[str],
    *,
    solo: bool | None = None,
    worktrees: bool = False,
    then: Callable[[Team], None] = lambda team: None,
) -> list[Kickoff]:
    """`solo` forces one engineer or, if False, two. With None the project's settings decide.

    `then` runs in the transaction that creates the team.
    """
    wish = requests.wish(Actor.PERSON, goal, criteria, solo)
    _require_no_team(app, project)
    with made(app, project) if worktrees else nullcontext() as trees:
        tree = app.snapshots(replace(project, site=trees.site if trees else "")).take_base()
        with app.database.transaction(write=True):
            _require_no_team(app, project)
            with app.teams.create(project) as team:
                seats.set_up(team)
                if trees:
                    team.sites.put(trees)
                requests.register(team, wish, tree)
                then(team)
                issued = {seat: issue_key(app, team, seat) for seat in SEATS}
    keys.remember(issued.values())
    launching.wake(app, team.id)
    return [_kickoff(app, team.id, seat, key) for seat, key in issued.items()]


def _require_no_team(app: App, project: Project) -> None:
    """Nested projects share files, so they share the limit of one live team."""
    for other in (app.projects.get(each.project) for each in app.teams.all() if each.live):
        if locations.nested(other.root, project.root):
            raise Refusal(
                Code.CONFLICT,
                f"{other.root} already has a live team.",
                "Give that team the next request, or end it first.",
            )


def issue_key(app: App, team: Team, seat: Actor) -> str:
    key = keys.new(seat)
    seats.issue_key(team, seat, keys.digest(key))
    app.teams.add_key(keys.digest(key), team.id, seat)
    return key


def kickoff(app: App, team_id: int, seat: Actor) -> Kickoff:
    """With the seat's key from the keyring, or else a new one, which replaces the old once it joins."""
    with app.change(team_id) as team:
        hashes = team.seats[seat].keys
    key = keys.recall(hashes[-1]) if hashes else None
    if key is None:
        with app.change(team_id) as team:
            key = issue_key(app, team, seat)
        keys.remember([key])
    return _kickoff(app, team_id, seat, key)


def reseat(app: App, team_id: int, seat: Actor) -> Kickoff:
    with app.change(team_id) as team:
        revoked = team.seats[seat].keys
        seats.reseat(team, seat)
    keys.forget(revoked)
    return kickoff(app, team_id, seat)


def _kickoff(app: App, team_id: int, seat: Actor, key: str) -> Kickoff:
    command = shlex.join(locations.own_command("agent"))
    if os.name == "posix":  # A client's shell may have another home folder than ours.
        command = f"TEAMMODE_HOME={shlex.quote(str(app.home))} {command}"
    with app.teams.read(team_id) as team:
        places = {"root": team.project.root, "workdir": team.workdir(seat)}
    prompt = prompts.render("kickoff", seat=seat, teammate=seat.teammate, key=key, command=command, **places)
    return Kickoff(team_id, seat, key, prompt)


def nudge(seat: Actor) -> str:
    return prompts.render("nudge", seat=seat)


def request(app: App, team_id: int, goal: str, criteria: Sequence[str], *, solo: bool | None = None) -> Placed:
    wish = requests.wish(Actor.PERSON, goal, criteria, solo)
    with looking(app, team_id) as tree:
        with app.change(team_id) as team:
            placed = requests.register(team, wish, tree)
        landing.advance(app, team_id)
    launching.wake(app, team_id)
    return placed


def staff(app: App, team_id: int, *, solo: bool) -> str:
    """Override the decision to split the open request or not, before work on it starts."""
    with app.change(team_id) as team:
        staffing.override(team, solo=solo)
        return staffing.described(team)


def unqueue(app: App, team_id: int, which: int | Wish) -> None:
    with app.change(team_id) as team:
        requests.unqueue(team, which)


def cancel_request(app: App, team_id: int, reason: str = "") -> None:
    with _whatever_the_disk_says(app, team_id) as team:
        requests.cancel(team, reason)
    upkeep.after_change(app, team_id)


def pause(app: App, team_id: int) -> None:
    with _whatever_the_disk_says(app, team_id) as team:
        controls.pause(team)


def resume(app: App, team_id: int) -> None:
    with looking(app, team_id), app.change(team_id) as team:
        controls.resume(team)
    launching.wake(app, team_id)


def end(app: App, team_id: int) -> list[str]:
    """Returns where unmerged work is, for a team with worktrees."""
    with suppress(Refusal):  # Nothing reaches a deleted worktree's work once the team has ended.
        remake_lost(app, team_id, equipped=False)
    with _whatever_the_disk_says(app, team_id) as team:
        revoked = [key_hash for seat in team.seats for key_hash in seat.keys]
        controls.end(team)
    keys.forget(revoked)
    upkeep.after_change(app, team_id)
    return after_end(app, team_id)


def say(app: App, team_id: int, to: Sequence[Actor], text: str) -> None:
    with app.change(team_id) as team:
        controls.tell(team, Actor.PERSON, "".join(to), text)
    launching.wake(app, team_id)


@contextmanager
def _whatever_the_disk_says(app: App, team_id: int) -> Iterator[Team]:
    """The person can always stop the team, even if the project's folder is gone."""
    with ExitStack() as stack:
        with suppress(Refusal):
            stack.enter_context(looking(app, team_id))
        yield stack.enter_context(app.change(team_id))
