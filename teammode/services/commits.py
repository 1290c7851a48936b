"""Committing finished tasks, and the guard on everybody else's commits."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from teammode import locations
from teammode.core import commits, files
from teammode.core.records import Project
from teammode.core.refusal import Code, Refusal
from teammode.services.app import App
from teammode.workspace import commit_hook
from teammode.workspace.files import disk_refusals
from teammode.workspace.repository import Repository, find_repository
lazy from teammode.workspace import committing
lazy from teammode.workspace.commits import commit_edits

_PATIENCE_SECONDS = 10


def commit_finished(app: App, team_id: int) -> None:
    """Call after a task may have become done, outside `looking`. With slow hooks it goes on, and ends as news."""
    thread = threading.Thread(target=commit_due, args=(app, team_id), name="commit", daemon=False)
    thread.start()
    thread.join(_PATIENCE_SECONDS)


def commit_due(app: App, team_id: int) -> None:
    """Returns once no task is due, whichever process makes the commits."""
    with app.teams.read(team_id) as team:
        if not commits.due(team):
            return
    snapshots = app.snapshots(app.project_of(team_id))
    # If the store fails, the task stays due for the next call.
    with suppress(Refusal), disk_refusals(), committing.lock(snapshots):
        with app.teams.read(team_id) as team:
            number, due = team.number, [(task, files.diff_of(team, task)) for task in commits.due(team)]
        for task, edits in due:
            try:
                commit = commit_edits(snapshots, edits, commits.message(task), {commits.TASK_VARIABLE: task.id})
                why_not = "" if commit else "The last commit already has all of it."
            except Refusal as refusal:
                commit, why_not = "", str(refusal)
            with app.teams.change(team_id) as team:
                commits.note(team, number, task.id, commit, why_not)


def is_guarded(project: Project) -> bool:
    repository = find_repository(Path(project.root))
    return repository is not None and commit_hook.is_installed(repository)


def install_guard(app: App, project: Project) -> Path:
    """Returns the hook's file."""
    return commit_hook.install(_repository(Path(project.root)), locations.own_command("guard", "check", str(app.home)))


def remove_guard(folder: Path) -> None:
    """This needs no store, which may be damaged or deleted."""
    commit_hook.remove(_repository(folder))


def _repository(folder: Path) -> Repository:
    if repository := find_repository(folder):
        return repository
    raise Refusal(
        Code.INVALID, f"{folder.absolute()} is not in a git repository.", "The guard is for git commits only."
    )


def check_commit(app: App, folder: Path, env: Mapping[str, str]) -> None:
    """Refuse the commit that is being made in `folder`, if it holds another task's files. `env` is the hook's."""
    repository = find_repository(folder)
    for each in app.teams.all():
        if not each.live or (project := app.project_of(each.team)).site:  # With worktrees, no task edits here.
            continue
        if repository and find_repository(root := Path(project.root)) == repository:
            staged = repository.staged(root, env.get("GIT_INDEX_FILE", ""))
            with app.teams.read(each.team) as team:
                commits.require_own(team, staged, env.get(commits.TASK_VARIABLE, ""))
