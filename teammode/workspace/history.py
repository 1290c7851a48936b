"""Making and comparing commits in the person's repository, with no work tree involved."""

import os
from collections.abc import Sequence

from teammode.workspace.git import records
from teammode.workspace.repository import Repository


def tip_of(repository: Repository, branch: str) -> str:
    return repository.ask("rev-parse", "--quiet", "--verify", f"refs/heads/{branch}")


def set_branch(repository: Repository, branch: str, commit: str) -> None:
    repository.git("update-ref", f"refs/heads/{branch}", commit)


def drop_branch(repository: Repository, branch: str, tip: str) -> None:
    """git refuses if the branch is no longer at `tip`."""
    repository.git("update-ref", "-d", f"refs/heads/{branch}", tip)


def contains(repository: Repository, commit: str, earlier: str) -> bool:
    return commit == earlier or repository.ask("merge-base", commit, earlier) == earlier


def changed(repository: Repository, old: str, new: str) -> list[str]:
    return records(repository.git("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new))


def added(repository: Repository, old: str, new: str) -> list[str]:
    return records(repository.git("diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=A", old, new))


def parents(repository: Repository, commit: str) -> list[str]:
    return repository.ask("rev-parse", f"{commit}^@").split()


def commit(repository: Repository, tree: str, after: Sequence[str], message: str) -> str:
    """As the person, if git knows who they are."""
    env: dict[str, str] = {}
    for role in ("AUTHOR", "COMMITTER"):  # Some clients strip one of the two from their servers' environment.
        if not repository.git("var", f"GIT_{role}_IDENT", fine=(0, 128)):
            env |= {f"GIT_{role}_NAME": "Team Mode", f"GIT_{role}_EMAIL": "teammode@localhost"}
    arguments = ("commit-tree", tree, *(word for parent in after for word in ("-p", parent)))
    return os.fsdecode(repository.git(*arguments, feed=message.encode(), env=env)).strip()


def merge(repository: Repository, ours: str, theirs: str, message: str) -> tuple[str, list[str]]:
    """A commit that has both, and the files in which it has a conflict."""
    base = ours if ours == theirs else repository.ask("merge-base", ours, theirs)
    if base in (ours, theirs):
        return theirs if base == ours else ours, []
    options = ("--write-tree", "-z", "--name-only", "--no-messages")
    tree, *conflicts = records(repository.git("merge-tree", *options, ours, theirs, fine=(0, 1)))
    return commit(repository, tree, [ours, theirs], message), list(filter(None, conflicts))
