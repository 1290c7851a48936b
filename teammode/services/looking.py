"""Bring the team's knowledge of the files up to date with the disk."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from teammode.core import branches, files, merging, wipes
from teammode.core.records import Outcome, Project, Request
from teammode.core.refusal import Code, Refusal
from teammode.services.app import App
from teammode.workspace import lost_worktrees
from teammode.workspace.files import folder_gone
from teammode.workspace.repository import find_repository
lazy from teammode.services.merging.steps import mend
lazy from teammode.workspace.committing import steady_tree
lazy from teammode.workspace.snapshots import Snapshots


@contextmanager
def looking(app: App, team_id: int, paths: Collection[str] | None = None, meant: Collection[str] = ()) -> Iterator[str]:
    """Take a snapshot, record it, and give its tree. No other snapshot is recorded until the block ends.

    With `paths`, only those files and folders are read again. `meant` are files that the app has just written.
    """
    project = app.project_of(team_id)
    snapshots = app.snapshots(project)
    with snapshots.lock:
        with app.teams.read(team_id) as team:
            cut_short, ended = merging.needs_mending(team) and not meant, team.ended
        if project.site and not ended:
            _require_worktrees(project)
        if cut_short:  # Files that a killed merge left half written are nobody's edits.
            mend(app, team_id)
        with app.teams.read(team_id) as team:
            request, unwatched = team.request, not team.busy or files.before_anyone_joined(team)
            known_branch = team.control.branch
        take = snapshots.take_base if unwatched else partial(snapshots.take, paths)
        # Worktrees have branches of their own, and the person's matters only when work is merged.
        repository = None if project.site else find_repository(snapshots.root)
        tree = steady_tree(snapshots, repository, take, request.tree) if repository else take()
        if (branch := repository.branch() if repository else "") != known_branch:
            with app.teams.change(team_id) as team:
                branches.follow(team, branch)
        if tree != request.tree and (changes := _changes(snapshots, request, tree)) is not None:
            with app.teams.read(team_id) as team:
                rewritten = wipes.rewritten(team, changes)
            reset = repository.put_back(snapshots.root, rewritten) if repository else ()
            with app.teams.change(team_id) as team:
                wipes.note(team, changes, reset, meant)
                files.observe(team, tree, changes)
        yield tree


def _changes(snapshots: Snapshots, request: Request, tree: str) -> dict[str, tuple[str, str]] | None:
    """None if the snapshots of a request that is over have been deleted."""
    try:
        return snapshots.changes(request.base, tree)
    except Refusal:
        if snapshots.has(request.base):
            raise
    if request.outcome is not Outcome.OPEN:
        return None
    instead = "The person restores a backup, or runs teammode cancel and gives the request again."
    raise Refusal(Code.UNAVAILABLE, f"This request's snapshots are gone from {snapshots.folder}.", instead)


def _require_worktrees(project: Project) -> None:
    """Otherwise all the files of a lost one would go on record as deleted."""
    if not (root := Path(project.root)).is_dir():
        raise folder_gone(root)
    for place in merging.PLACES:
        if lost_worktrees.is_lost(folder := Path(project.site, place)):
            raise lost_worktrees.gone(folder)


def look(app: App, team_id: int, paths: Collection[str] | None = None, meant: Collection[str] = ()) -> str:
    with looking(app, team_id, paths, meant) as tree:
        return tree
