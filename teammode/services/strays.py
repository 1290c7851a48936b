"""The person settles strays."""

from collections.abc import Mapping, Sequence
from functools import partial

from teammode.core import files, words
from teammode.core import paths as patterns
from teammode.core.records import Actor, Stray
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team
from teammode.services.app import App
from teammode.services.looking import look, looking
from teammode.workspace.replacements import Replacements
lazy from teammode.workspace.patches import Patch, patches
lazy from teammode.workspace.three_way import merged


def accept(app: App, team_id: int, paths: Sequence[str]) -> list[str]:
    """`paths` are relative to the project: strays, or claims that cover some."""
    with looking(app, team_id), app.change(team_id) as team:
        strays = _named(team, paths)
        files.accept(team, strays)
    return [stray.id for stray in strays]


def diff(app: App, team_id: int, paths: Sequence[str] = ()) -> list[Patch]:
    """What these strays, or all of them, changed."""
    with looking(app, team_id):
        with app.teams.read(team_id) as team:
            project, strays = team.project, _named(team, paths) if paths else list(team.strays)
        spans = [
            (stray.id, stray.before if blob is None else blob, stray.now)
            for stray, blob in _without(app, team_id, strays).items()
        ]
        return patches(app.snapshots(project), spans)


def restore(app: App, team_id: int, paths: Sequence[str]) -> list[str]:
    """Put the files back as they would be had they not strayed."""
    with looking(app, team_id):
        with app.change(team_id) as team:
            strays = _named(team, paths)
        blobs = {stray.id: blob for stray, blob in _without(app, team_id, strays).items() if blob is not None}
        if entangled := [stray.id for stray in strays if stray.id not in blobs]:
            raise Refusal(
                Code.CONFLICT,
                f"Nothing was changed: in {words.listed(entangled)}, a cancelled task's edit and a later one "
                "cannot be kept apart.",
                "Take the unwanted part out by hand and accept the file, or ask an engineer to claim it and do so.",
            )
        restored = put_back(app, team_id, blobs, "restored")
        with app.change(team_id) as team:
            for path, blob in blobs.items():  # With an edit spared, the file is as no task left it.
                if (stray := team.strays.get(path)) and stray.now == blob:
                    files.answer_for(team, path)
        return restored


def _without(app: App, team_id: int, strays: Sequence[Stray]) -> dict[Stray, str | None]:
    """Each stray's file with only that change taken out, or None where later edits overlap it."""
    with app.teams.read(team_id) as team:
        project, spared = team.project, {stray: files.to_spare(team, stray) for stray in strays}
    snapshots = app.snapshots(project)
    store = partial(snapshots.objects.write, "blob")
    blobs: dict[Stray, str | None] = {stray: stray.before for stray in strays}
    for stray, edits in spared.items():
        for edit in edits:
            if (blob := blobs[stray]) is not None:
                blobs[stray] = merged(blob, edit.before, edit.after, snapshots.read, store)
    return blobs


def undo(app: App, team_id: int, paths: Sequence[str] = ()) -> list[str]:
    """Bring back what the last restore or recovery replaced, or with `paths` what was last replaced there."""
    with looking(app, team_id):
        history = Replacements(app.snapshots(app.project_of(team_id))).history()
        latest = {path: blob for blobs in (history if paths else history[-1:]) for path, blob in blobs.items()}
        if not (blobs := {path: blob for path, blob in latest.items() if not paths or among(path, paths)}):
            there = " there" if paths else ""
            raise Refusal(Code.INVALID, f"Nothing was restored or recovered{there}, so there is nothing to undo.")
        return put_back(app, team_id, blobs, "undid the restoring of")


def put_back(app: App, team_id: int, blobs: Mapping[str, str], did: str) -> list[str]:
    """For the person, inside `looking`: write these versions, and keep what they replace."""
    Replacements(app.snapshots(app.project_of(team_id))).replace(blobs)
    look(app, team_id, meant=blobs)
    with app.teams.change(team_id) as team:
        if team.busy:
            team.log(Actor.PERSON, "restore", f"The person {did} {words.listed(blobs)}.", to="AB")
    return sorted(blobs)


def among(path: str, given: Sequence[str]) -> bool:
    return path in given or any(patterns.covers(_as_claim(each), path) for each in given)


def _named(team: Team, paths: Sequence[str]) -> list[Stray]:
    def deleted_folder(path: str) -> bool:
        return path not in team.strays and any(among(stray.id, [path]) for stray in team.strays)

    return files.strays_under(team, [_as_claim(path) if deleted_folder(path) else path for path in paths])


def _as_claim(path: str) -> str:
    """A folder that was deleted cannot be told from a file, and a folder's claim covers both."""
    return path if path.endswith("/") or patterns.is_pattern(path) else f"{path}/"
