"""Bringing a worktree forward to a commit. The files that this writes are the app's, and nobody's edits."""

from collections.abc import Sequence
from dataclasses import replace

from teammode.core import merging
from teammode.core.records import Actor
from teammode.core.team import COMBINED
from teammode.services.looking import look
from teammode.services.merging.site import Site
from teammode.workspace import history, worktrees


def move(site: Site, place: str, commit: str, conflicts: Sequence[str] = ()) -> None:
    """Does nothing if that would write over work in progress. Call `take_in` after the last of several."""
    trees = site.trees
    if trees.tips[place] == commit:
        return
    worktree, tip = site.worktree(place), trees.tips[place]
    files = [f"{place}/{path}" for path in history.changed(site.main, tip, commit)]
    with site.read() as team:
        if merging.in_use(team, files):
            return
    if obstacles := worktrees.in_the_way(worktree.repository, tip, commit):
        if place != COMBINED and not conflicts:  # An engineer's worktree can stay behind, but the merge must go on.
            return
        site.set_aside(worktree, obstacles)
    with site.change() as team:
        team.sites.put(replace(trees, incoming=(*trees.incoming, *files), moving=(place, commit, tuple(conflicts))))
    if not _finish(site, interrupted=False):
        _leave_out_edited(site)


def take_in(site: Site) -> None:
    """One snapshot for all that the moves wrote."""
    if files := site.trees.incoming:
        look(site.app, site.team_id, files, meant=files)
        site.note(incoming=())


def mend(site: Site) -> None:
    if site.trees.moving:
        _finish(site, interrupted=True)
    _leave_out_edited(site)
    take_in(site)


def _finish(site: Site, *, interrupted: bool) -> bool:
    trees = site.trees
    assert trees.moving
    place, commit, conflicts = trees.moving
    worktree, tip = site.worktree(place), trees.tips[place]
    if interrupted:
        worktree.take_back(tip, commit, site.keep_cut_short)
    moved = worktree.bring_forward(tip, commit)
    with site.change() as team:
        team.sites.put(replace(team.sites[""], moving=None))
        if moved:
            merging.note_tip(team, place, commit)
        if moved and conflicts:
            merging.open_conflict(team, Actor(place), conflicts)
    return moved


def _leave_out_edited(site: Site) -> None:
    """What an engineer has written to meanwhile is not the app's doing."""
    files = site.trees.incoming
    edited = {
        f"{place}/{path}"
        for place in {file.partition("/")[0] for file in files}
        for path in worktrees.uncommitted(site.worktree(place).repository)
    }
    site.note(incoming=tuple(file for file in files if file not in edited))
