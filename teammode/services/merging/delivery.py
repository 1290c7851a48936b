"""The one change to the person's checkout: their branch goes forward to exactly the verified tree."""

from teammode.core import merging, words
from teammode.core.records import SEATS
from teammode.core.refusal import Code, Refusal
from teammode.core.team import COMBINED
from teammode.services.app import App
from teammode.services.merging.site import Site
from teammode.workspace import history, leftovers, worktrees
from teammode.workspace.git import GitFailed


def deliver(app: App, team_id: int) -> None:
    """Or else tell the person what is in the way."""
    site = Site(app, team_id)
    if why := _attempt(site):
        with site.change() as team:
            merging.defer(team, why)
        raise Refusal(Code.INCOMPLETE, f"The result cannot be merged yet. The person was told: {why}")


def take_back(site: Site, *, interrupted: bool) -> None:
    """Leave the person's checkout as it was, if git did not get through."""
    main, trees = site.main, site.trees
    assert trees.delivering
    commit, paths = trees.delivering
    leftovers.clear_locks(main, trees.branch)
    if not history.contains(main, main.head(), commit):
        leftovers.take_back(main, commit, paths, site.keep_cut_short if interrupted else None)
    site.note(delivering=None)


def _attempt(site: Site) -> str:
    """Returns why it has to wait, if it does."""
    main, trees = site.main, site.trees
    result, theirs = trees.tips[COMBINED], history.tip_of(main, trees.branch)
    whole = all(history.contains(main, result, trees.tips[seat]) for seat in SEATS)
    if whole and theirs and history.contains(main, theirs, result):
        return ""
    if main.branch() != trees.branch:
        return f"The checkout is not on {trees.branch}. Switch back to it."
    if not whole or not history.contains(main, result, theirs):
        return f"The work could not be combined with {trees.branch}. Look at git status in {trees.site}."
    if locks := leftovers.wait_for_locks(main, trees.branch):
        return f"git is at work in the checkout. If it is not, delete {locks[0]}."
    touched = set(history.changed(main, theirs, result))
    overlap = sorted(touched & {*worktrees.uncommitted(main, touched), *worktrees.in_the_way(main, theirs, result)})
    site.note(delivering=(result, tuple(touched.difference(overlap))))
    try:
        worktrees.forward(main, result)
    except GitFailed as failure:
        take_back(site, interrupted=False)
        if overlap:
            return f"It changes {words.listed(overlap)}, where you have uncommitted work. Commit, stash or move it."
        return words.printable(failure.message)
    site.note(delivering=None)
    return ""
