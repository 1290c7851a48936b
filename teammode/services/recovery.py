"""Bringing back work that a command wiped."""

from collections.abc import Collection, Sequence
from pathlib import Path

from teammode.core import wipes, words
from teammode.core.records import Wipe
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team
from teammode.services import strays
from teammode.services.app import App
from teammode.services.looking import looking
from teammode.workspace.checkpoints import Checkpoints
from teammode.workspace.files import disk_refusals
from teammode.workspace.repository import find_repository
from teammode.workspace.snapshots import Snapshots

_CHECKPOINTS_SEARCHED = 300


def wiped(app: App, team_id: int) -> list[Wipe]:
    """What the open request could get back."""
    with looking(app, team_id), app.teams.read(team_id) as team:
        return wipes.standing(team)


def recover(app: App, team_id: int, paths: Sequence[str] = ()) -> list[str]:
    """Put back the last kept version of wiped files: those under `paths`, or else those of the latest wipe."""
    project = app.project_of(team_id)
    with disk_refusals():
        Path(project.watched).mkdir(exist_ok=True)  # `rm -r` may have taken the whole project.
    with looking(app, team_id) as tree:
        with app.teams.read(team_id) as team:
            blobs = {wipe.id: wipe.lost for wipe in _chosen(team, paths)}
            wanted = paths or ([] if team.busy else ["**"])
        if unrecorded := _not_among(wanted, blobs):
            blobs |= _from_checkpoints(app.snapshots(project), tree, unrecorded)
        if (lacking := _not_among(wanted, blobs)) or not blobs:
            what = f"No wiped version of {words.listed(lacking)} is kept" if paths else "Nothing was wiped"
            raise Refusal(Code.INVALID, f"{what}.", "To take back a stray change, use teammode stray restore.")
        return strays.put_back(app, team_id, blobs, "recovered")


def _chosen(team: Team, paths: Sequence[str]) -> list[Wipe]:
    standing = [wipe for wipe in wipes.standing(team) if not paths or strays.among(wipe.id, paths)]
    alarming = [wipe for wipe in standing if wipe.alarming]
    last = max((wipe.at for wipe in standing), default=0)
    latest = [wipe for wipe in standing if last - wipe.at <= wipes.TOGETHER_SECONDS]
    # A file that is named is recovered even if something new was written over the wipe.
    named = [team.wipes[path] for path in paths if team.busy and path in team.wipes]
    return [*(alarming or latest), *named]


def _not_among(wanted: Sequence[str], found: Collection[str]) -> list[str]:
    return [each for each in wanted if not any(strays.among(path, [each]) for path in found)]


def _from_checkpoints(snapshots: Snapshots, tree: str, paths: Sequence[str]) -> dict[str, str]:
    """For a wipe that no open request recorded, as of work that was finished but not yet committed.

    It goes back to the last checkpoint before a wipe, and then a little further for the rest of that wipe.
    """
    repository = find_repository(snapshots.root)
    found: dict[str, str] = {}
    wiped_at = next_at = 0
    for at, earlier in Checkpoints(snapshots.objects).all()[:_CHECKPOINTS_SEARCHED]:
        if not found:
            wiped_at = next_at
        elif wiped_at - next_at > wipes.TOGETHER_SECONDS:
            break
        changes = {path: pair for path, pair in snapshots.changes(earlier, tree).items() if strays.among(path, paths)}
        now = {path: after for path, (before, after) in changes.items() if before and path not in found}
        reset = repository.put_back(snapshots.root, now) if repository else ()
        found |= {path: changes[path][0] for path, blob in now.items() if not blob or path in reset}
        next_at = at
    return found


def dismiss(app: App, team_id: int) -> None:
    with app.change(team_id) as team:
        wipes.dismiss(team)
