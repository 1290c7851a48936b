"""While the app commits, the person's hooks run, and some put all unstaged work aside until they are done.

Snapshots go on meanwhile. Only one that may have caught such a moment waits for the commit, and is taken again.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from teammode.workspace.git import GitFailed, records
from teammode.workspace.repository import Repository
from teammode.workspace.snapshots import Snapshots


def lock(snapshots: Snapshots) -> FileLock:
    """Held for the length of a commit. Its holder must not wait for the snapshots' lock."""
    return FileLock(snapshots.folder / "commit.lock", is_singleton=True)


def index_file(repository: Repository) -> Path:
    """Where the commit is staged, apart from the person's own staging."""
    return repository.git_dir / "teammode-index"


def steady_tree(snapshots: Snapshots, repository: Repository, take: Callable[[], str], last: str) -> str:
    """What `take` gives, clear of any hook's doing. `last` is the tree that was seen before."""
    with suppress(Timeout), lock(snapshots).acquire(blocking=False):
        return take()
    tree = take()
    # Taking it again shows whether a hook brought the files back just before git was asked about them.
    if tree == last or (_all_unstaged(snapshots, repository, last, tree) and take() == tree):
        return tree
    with lock(snapshots):
        return take()


def _all_unstaged(snapshots: Snapshots, repository: Repository, last: str, tree: str) -> bool:
    """A file that was put aside is just as the commit has it."""
    options = ("-z", "--modified", "--others", "--exclude-standard")
    try:
        listed = repository.git("ls-files", *options, env={"GIT_INDEX_FILE": str(index_file(repository))})
    except GitFailed:  # The index is being copied just now.
        return False
    prefix = repository.prefix(snapshots.root)
    return {prefix + path for path in snapshots.changes(last, tree)} <= set(records(listed))
