"""The `branch` and `share` workspaces. A conversation keeps its worktree, and so does the person if it holds work."""

import secrets
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from teammode.core import words
from teammode.core.refusal import Code, Refusal
from teammode.core.workflows.claims import outside
from teammode.core.workflows.records import AgentCall, Worktree
from teammode.workspace import history, ignored_work, lost_worktrees, worktrees
from teammode.workspace.files import folders_above
from teammode.workspace.git import feed
from teammode.workspace.patches import secret_content
from teammode.workspace.repository import Repository, find_repository
from teammode.workspace.snapshots import Snapshots

_COMMIT_SECONDS = 300  # The person's git hooks run.


def provide(root: Path, folder: Path, call: AgentCall, *, on_branch: bool) -> tuple[Worktree, Path]:
    """The call's worktree, made under `folder` if it has none, and the project's place in it."""
    main = worktrees.repository_with_commit(root)
    worktree = call.worktree and _found_again(main, folder, call.worktree, needed=bool(call.after))
    if not worktree:
        name = f"w{call.run}-{call.number}-{secrets.token_hex(2)}"
        worktree = Worktree(str(folder / name), f"teammode/{name}" if on_branch else "", main.ask("rev-parse", "HEAD"))
        worktrees.add(root, Path(worktree.top), worktree.branch or None, worktree.start)
    inside = Path(worktree.top, main.prefix(root))
    inside.mkdir(parents=True, exist_ok=True)  # A project with no committed file is not in the checkout.
    return worktree, inside


def _found_again(main: Repository, folder: Path, worktree: Worktree, *, needed: bool) -> Worktree | None:
    """It may have been deleted since, or the data folder moved. It is `needed` if earlier turns worked in it."""
    top = folder / Path(worktree.top).name
    if top.is_dir():
        if str(top) != worktree.top:
            lost_worktrees.relink(main.top, folder, [top])
    elif worktree.branch and (tip := history.tip_of(main, worktree.branch)):
        lost_worktrees.add_again(main, top, worktree.branch, tip)
    elif needed:
        why = f"The worktree {worktree.top} is gone, with the work of this agent's earlier turns."
        raise Refusal(Code.UNAVAILABLE, why, "Start a new run.")
    else:
        return None
    return replace(worktree, top=str(top))


def discard(root: Path, worktree: Worktree) -> None:
    """One that no agent has been in."""
    main = worktrees.repository_with_commit(root)
    main.worktree("remove", "--force", worktree.top)
    _drop_branch(main, worktree)


def is_set_up(worktree: Worktree) -> bool:
    return ignored_work.is_set_up(worktrees.repository_with_commit(Path(worktree.top)))


def commit(snapshots: Snapshots, scope: Collection[str], message: str) -> list[str]:
    """Commit what the agent may change, which its client's sandbox may forbid it to. Returns the other changes.

    What an earlier try was refused is still there, and so is what the set-up made.
    """
    repository = worktrees.repository_with_commit(snapshots.root)
    repository.git("reset", "--quiet", "--no-refresh")
    prefix, made = repository.prefix(snapshots.root), ignored_work.set_up_files(repository)
    changed = [path for path in worktrees.uncommitted(repository) if path.startswith(prefix) and path not in made]
    changed = [path.removeprefix(prefix) for path in changed]
    litter = snapshots.ignored(changed) if changed else set()
    changed = [path for path in changed if litter.isdisjoint((path, *folders_above(path)))]
    files, secret = snapshots.files(snapshots.take(changed)), secret_content(snapshots)
    copies = [path for path in changed if files.get(path, "")[-40:] in secret]
    refused = {*outside(changed, scope), *filter(snapshots.protected.covers, changed), *copies}
    if allowed := [f":(literal){prefix}{path}" for path in changed if path not in refused]:
        repository.git("add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul", feed=feed(allowed))
    if repository.ask("diff", "--cached", "--name-only"):
        repository.commit(message, {}, _COMMIT_SECONDS)
    return sorted(refused)


def tidy(root: Path, calls: Iterable[AgentCall], *, remove: bool) -> str:
    """Say where work is. With `remove`, a worktree that is as it was made goes, and its branch with it."""
    left = []
    for worktree in dict.fromkeys(call.worktree for call in calls):
        if worktree and Path(worktree.top).is_dir() and not (remove and _removed(root, worktree)):
            left.append(f"{worktree.top} (branch {worktree.branch})" if worktree.branch else worktree.top)
    return f"Worktrees that stay: {words.listed(left, 50)}." if left else ""


def _removed(root: Path, worktree: Worktree) -> bool:
    own = find_repository(Path(worktree.top))
    try:
        if not own or own.ask("rev-parse", "HEAD") != worktree.start or not worktrees.remove_if_clean(root, own.top):
            return False
        _drop_branch(worktrees.repository_with_commit(root), worktree)
    except Refusal:
        return not Path(worktree.top).is_dir()
    return True


def _drop_branch(main: Repository, worktree: Worktree) -> None:
    if worktree.branch:
        history.drop_branch(main, worktree.branch, worktree.start)
