"""Before a tool runs: finds the teams that it touches, and puts it to their guard."""

import os

from teammode import locations
from teammode.core import guard
from teammode.core.intents import Intent
from teammode.core.refusal import Refusal
from teammode.hooks.glance import Glance
lazy from teammode.services.app import App
lazy from teammode.services.workflows.claims import claim_edits
lazy from teammode.workspace import denied_edits


def require_allowed(intent: Intent, teams: list[Glance]) -> None:
    agent = os.environ.get("TEAMMODE_WORKFLOW_AGENT")  # It has no seat, and claims each file at its first edit.
    if agent or any(team.seat for team in teams):
        if intent.excess:
            raise intent.excess
        if intent.reserved:
            raise guard.reserved(intent.reserved)
    if intent.sweeps and agent:
        raise guard.sweeping(intent.sweeps[0][0])
    for team in teams:
        _require_of(team, intent)
    if intent.edits and agent:
        claim_edits(App(), agent, list(map(_real, intent.edits)))


def _require_of(team: Glance, intent: Intent) -> None:
    edits = list(map(_real, intent.edits))
    # With worktrees, an engineer keeps to its own, and the main checkout is the person's.
    workdirs = {team.workdir(seat) for seat in team.seat or "AB"}
    files = [file for edit in edits for at in workdirs if (file := locations.inside(at, edit)) is not None]
    shared = list(workdirs)
    if team.worktrees and team.seat:
        shared = [team.root, *(team.workdir(place) for place in ("A", "B", "combined") if place != team.seat)]
        if astray := [edit for edit in edits if any(locations.inside(at, edit) for at in shared)]:
            raise guard.astray(astray[0], team.workdir(team.seat))
    sweeps = [command for command, folder in intent.sweeps if any(_reaches(folder, at) for at in shared)]
    sweeps += ["git" for edit in edits if edit in shared]  # Only git takes the project's own folder for a file.
    if sweeps and (team.seat or team.has_claims()):
        raise guard.sweeping(sweeps[0])
    try:
        if files:
            guard.require_edits(team.standing(), filter(None, files))
    except Refusal:
        if team.seat:
            denied_edits.leave(locations.data_folder(), team.team, team.seat, files)
        raise


def _real(path: str) -> str:
    try:
        return os.path.realpath(os.path.expanduser(path))
    except ValueError:  # No file can have this name, but the call's other files must still be judged.
        return os.path.abspath(path)


def _reaches(folder: str, root: str) -> bool:
    """Whether git, run in `folder`, works on the checkout that holds `root`."""
    folder = _real(folder)
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return False
    return locations.inside(folder, root) is not None
