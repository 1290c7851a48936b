"""Committing what is approved, combining it, and sharing the result."""

from contextlib import suppress
from dataclasses import replace

from teammode.core import merging
from teammode.core.merging import PLACES
from teammode.core.records import SEATS, Actor
from teammode.core.refusal import Refusal
from teammode.core.team import COMBINED, Stage
from teammode.services.app import App
from teammode.services.merging import delivery, fresh_start, handoffs, moves
from teammode.services.merging.site import Site
from teammode.workspace import history


def mend(app: App, team_id: int) -> None:
    """Finish a step that was cut short. Call it with the snapshots' lock, before looking at the files."""
    with suppress(Refusal):  # It stays on record for the next look.
        _mend(Site(app, team_id))


def _mend(site: Site) -> None:
    trees = site.trees
    if merging.moves_pending(trees):
        moves.mend(site)
    if trees.carrying:
        handoffs.finish(site)
    if trees.delivering:
        delivery.take_back(site, interrupted=True)


def advance(app: App, team_id: int) -> None:
    site = Site(app, team_id)
    _mend(site)
    fresh_start.if_new_request(site)
    with site.change() as team:
        held_back = team.sites[""].conflict_in if merging.still_resolving(team) else ""
    for place in PLACES:
        if place != held_back:
            _commit(site, place)
    for seat in SEATS:
        if seat != held_back:
            _combine(site, site.trees.tips[seat], f"Merge {seat}'s approved work", seat, site.trees.tips[COMBINED])
    _share(site)
    with site.read() as team:
        branch, verifier = team.sites[""].branch, team.request.verifier if team.stage is Stage.VERIFYING else None
    if verifier and (theirs := history.tip_of(site.main, branch)):
        _combine(site, theirs, f"Merge {branch}", verifier, theirs)
        _share(site)
    moves.take_in(site)
    handoffs.carry(site)


def _commit(site: Site, place: str) -> None:
    with site.read() as team:
        blobs, trees = merging.to_commit(team, place), team.sites[""]
        message = merging.message(team, blobs) if blobs else "Resolve a merge conflict\n"
    resolving = place == trees.conflict_in
    if not blobs and not resolving:
        return
    worktree, tip = site.worktree(place), trees.tips[place]
    tree = worktree.tree_with(tip, site.snapshots, {id.partition("/")[2]: blob for id, blob in blobs.items()})
    # A resolution takes the place of the commit with the markers, which so never enters the history.
    commit = history.commit(site.main, tree, history.parents(site.main, tip) if resolving else [tip], message)
    history.set_branch(worktree.repository, worktree.branch, commit)
    with site.change() as team:
        merging.note_commit(team, place, commit, blobs)
        if resolving:
            team.sites.put(replace(team.sites[""], conflict="", conflict_in=""))


def _combine(site: Site, commit: str, message: str, resolver: Actor, against: str) -> None:
    """Merge a commit into the combined worktree. On a conflict, the resolver's worktree gets `against` instead."""
    trees = site.trees
    merged, conflicts = history.merge(site.main, trees.tips[COMBINED], commit, message)
    if not conflicts:
        moves.move(site, COMBINED, merged)
    elif not trees.conflict:
        merged, conflicts = history.merge(site.main, trees.tips[resolver], against, message)
        if conflicts and all(path.startswith(trees.prefix) for path in conflicts):
            moves.move(site, resolver, merged, [path.removeprefix(trees.prefix) for path in conflicts])


def _share(site: Site) -> None:
    tips = site.trees.tips
    for seat in SEATS:
        if history.contains(site.main, tips[COMBINED], tips[seat]):
            moves.move(site, seat, tips[COMBINED])
