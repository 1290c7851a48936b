"""Each request starts from the person's branch. Whatever the one before left unmerged is put on a branch."""

from teammode.core.merging import PLACES, parked_branch
from teammode.core.records import Worktrees
from teammode.services.looking import look
from teammode.services.merging.site import Site
from teammode.workspace import history, leftovers, submodules, worktrees
from teammode.workspace.worktrees import Worktree


def if_new_request(site: Site) -> None:
    with site.read() as team:
        number, trees = team.number, team.sites[""]
    if trees.request == number:
        return
    branch = site.main.branch() if history.tip_of(site.main, site.main.branch()) else trees.branch
    start = history.tip_of(site.main, branch)
    site.note(incoming=tuple(f"{place}/" for place in PLACES))
    for place in PLACES:
        _reset(site, site.worktree(place), trees.tips[place], start)
    look(site.app, site.team_id)
    with site.change() as team:
        tips = dict.fromkeys(PLACES, start)
        team.sites.put(Worktrees(trees.name, trees.site, trees.prefix, branch, tips, request=number))


def _reset(site: Site, worktree: Worktree, tip: str, start: str) -> None:
    leftovers.clear_locks(worktree.repository, worktree.branch)
    if behind := worktree.repository.head() != start:
        worktree.anchor(tip)
    changed = set(worktrees.uncommitted(worktree.repository))
    if changed - (staying := _staying(site, worktree, tip, changed)):
        tip = history.commit(site.main, worktree.tree_on_disk(staying), [tip], "Keep unfinished work\n")
    if not history.contains(site.main, start, tip):
        _park(site, worktree, tip)
    worktree.anchor(tip)
    if behind:
        site.set_aside(worktree, worktrees.in_the_way(worktree.repository, tip, start))
    worktree.repository.git("reset", "--quiet", "--hard", "--no-recurse-submodules", start, "--")


def _staying(site: Site, worktree: Worktree, tip: str, changed: set[str]) -> set[str]:
    """What must enter no commit, and so stays where it is: other repositories, and untracked protected files."""
    secrets = {path for path in changed if site.snapshots.protected.covers(f"{worktree.folder.name}/{path}")}
    untracked = secrets - site.main.committed(tip).keys() if secrets else set()
    nested = submodules.changed(worktree.repository) if changed else set()
    return untracked | {path for path in changed if path.rstrip("/") in nested}


def _park(site: Site, worktree: Worktree, commit: str) -> None:
    branch = parked_branch(worktree.branch, commit)
    leftovers.clear_locks(worktree.repository, branch)
    history.set_branch(site.main, branch, commit)
    site.say_kept(f"Unmerged work from before this request is on {branch}.")
