"""The person has moved or renamed a project's folder, and all that the app keeps of it follows."""

import os
from dataclasses import replace
from pathlib import Path

from teammode import locations
from teammode.core.records import Project
from teammode.core.refusal import Code, Refusal
from teammode.core.team import COMBINED
from teammode.services import connections, projects, repairs
from teammode.services.app import App
from teammode.store.conflicts import Conflicts
from teammode.store.workflows import Workflows
from teammode.workspace.exported import Exported
from teammode.workspace.files import disk_refusals

_SAMPLE = 200


def move(app: App, old: Path, new: Path) -> tuple[Project, list[str]]:
    """Returns the project, and what the person should know."""
    project, root = projects.find(app, old), Path(projects.root_at(new))
    before, files = Path(project.root), _known_files(app, project)
    if before.exists() and _has_most(before, files):
        raise Refusal(Code.INVALID, f"{before} is still there.", "Move the folder first.")
    if not _has_most(root, files):
        guess = root / before.name
        instead = f"Give {guess}." if _has_most(guess, files) else "Give the project's own folder, in its new place."
        raise Refusal(Code.INVALID, f"{root} lacks most of the files that {before} had.", instead)
    with app.database.transaction(write=True), disk_refusals():
        _make_way(app, root)
        Exported(app.folder(project)).follow(before, root)
        app.projects.move(project.id, str(root))
        _follow_commands(app, project, root)
    moved = app.projects.get(project.id)
    return moved, [*connections.follow(app, before, root), *repairs.repair(app, moved)]


def _known_files(app: App, project: Project) -> list[str]:
    """Some of those that it had in its latest request. None if it never had a team."""
    for each in [each for each in app.teams.all() if each.project == project.id][-1:]:
        with app.teams.read(each.team) as team:
            snapshots, trees = app.snapshots(team.project), (team.request.base, team.request.tree)
            prefix = f"{COMBINED}/{team.worktrees.prefix}" if team.worktrees else ""
        for tree in filter(snapshots.has, trees):
            if files := [path.removeprefix(prefix) for path in snapshots.files(tree) if path.startswith(prefix)]:
                return files[:: len(files) // _SAMPLE + 1]
    return []


def _has_most(folder: Path, files: list[str]) -> bool:
    return 2 * sum(os.path.lexists(folder / path) for path in files) >= len(files)


def _make_way(app: App, root: Path) -> None:
    """The person may have approved the new folder already, which is harmless until it has a history."""
    for other in (other for other in app.projects.all() if other.root == str(root)):
        teams = [each for each in app.teams.all() if each.project == other.id]
        if teams or Workflows(app.database).latest(other.id, 1) or any(Conflicts(app.database, other.id).all()):
            raise Refusal(Code.INVALID, f"{root} is a project with its own history.", "Move this one somewhere else.")
        app.projects.remove(other.id)


def _follow_commands(app: App, project: Project, root: Path) -> None:
    """A client's command may be a relative path, from the folder where it was typed."""

    def followed(folder: str) -> str:
        inside = locations.inside(project.root, folder) if folder else None
        return folder if inside is None else str(root / inside)

    store, records = Workflows(app.database), project.settings.records
    for run in store.latest(project.id, None):
        store.put(replace(run, setup=replace(run.setup, folder=followed(run.setup.folder))))
    app.projects.put(str(root), replace(project.settings, records=replace(records, folder=followed(records.folder))))
