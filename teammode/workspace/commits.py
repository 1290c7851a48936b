"""Committing given edits, and nothing else, to the person's repository."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from teammode.core import words
from teammode.core.refusal import Code, Refusal
from teammode.workspace import committing, leftovers, submodules
from teammode.workspace.commands import project_environment
from teammode.workspace.files import disk_refusals
from teammode.workspace.git import GitFailed, index_entries, records
from teammode.workspace.repository import DETACHED, Repository, find_repository
from teammode.workspace.snapshots import Snapshots
from teammode.workspace.three_way import merged

HOOK_SECONDS = 120
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
_BY_HAND = "The work is on disk: commit it yourself."


def commit_edits(
    snapshots: Snapshots, edits: Sequence[tuple[str, str, str]], message: str, env: Mapping[str, str]
) -> str:
    """Commit each (path, before, after) on the present branch, and return the commit, or "" if it has them already.

    The person's hooks run, with `env` added. Whatever else a file holds, staged or not, stays out of the commit.
    """
    repository = find_repository(snapshots.root)
    if repository is None:
        raise Refusal(Code.INVALID, "The project is not in a git repository.")
    with disk_refusals(), committing.lock(snapshots):
        if repository.branch() == DETACHED or any((repository.git_dir / name).exists() for name in _UNFINISHED):
            raise Refusal(Code.CONFLICT, "git is in the middle of a merge or a rebase, or on no branch.", _BY_HAND)
        with _index_held(repository, os.fsencode(snapshots.folder)):
            head = repository.committed()
            wanted = _applied(repository, snapshots, edits, head)
            if not wanted:
                return ""
            for_hooks = {"PATH": project_environment(snapshots.root).get("PATH", os.defpath), **env}
            commit = _commit(repository, wanted, message, for_hooks)
            _catch_up_index(repository, head)
            return commit


def _applied(
    repository: Repository, snapshots: Snapshots, edits: Sequence[tuple[str, str, str]], head: Mapping[str, str]
) -> dict[str, str]:
    """The blob of each file that differs from `head` once the edits are made to that."""
    prefix, result = repository.prefix(snapshots.root), dict[str, str]()
    lacking = snapshots.objects.stand_ins(blob for _, *blobs in edits for blob in blobs)
    linked = submodules.listed(repository)
    for name, before, after in edits:
        path, holder = prefix + name, find_repository(snapshots.root / os.path.dirname(name))
        if before in lacking or after in lacking or holder != repository or submodules.holding(path, linked):
            raise Refusal(Code.INVALID, f"{words.listed([name])} is too large, or in another repository.", _BY_HAND)
        before, after = (blob and repository.added(path, blob[:6], snapshots.read(blob)) for blob in (before, after))
        blob = merged(result.get(path, head.get(path, "")), before, after, repository.read, repository.store)
        if blob is None:
            message = f"{words.listed([name])} has other uncommitted changes that cannot be kept apart."
            raise Refusal(Code.CONFLICT, message, _BY_HAND)
        result[path] = blob
    return {path: blob for path, blob in result.items() if blob != head.get(path, "")}


def _commit(repository: Repository, blobs: Mapping[str, str], message: str, env: dict[str, str]) -> str:
    parent = repository.head()
    with _copy_of_index(repository) as index:  # A copy knows which files git need not read again.
        env = {**env, "GIT_INDEX_FILE": str(index)}
        repository.git("read-tree", *(("--reset", parent) if parent else ("--empty",)), env=env)
        repository.git("update-index", "-z", "--index-info", feed=index_entries(blobs, len(parent)), env=env)
        try:
            repository.commit(message, env, HOOK_SECONDS)
        except GitFailed as failure:
            if repository.head() == parent:  # Otherwise it was only a hook that runs afterwards.
                raise Refusal(Code.CHECK_FAILED, f"git or a hook refused: {failure.said}", _BY_HAND) from failure
    return repository.head()


def _catch_up_index(repository: Repository, before: Mapping[str, str]) -> None:
    """Left alone, the person's index would now hold the undoing of the commit."""
    staged, after, blobs = _staged(repository), repository.committed(), {}
    for path in before.keys() | after.keys():
        if before.get(path) != after.get(path):
            versions = staged.get(path, ""), before.get(path, ""), after.get(path, "")
            if (blob := merged(*versions, repository.read, repository.store)) is not None:
                blobs[path] = blob
    entries = index_entries(blobs, len(repository.head()))
    with _copy_of_index(repository) as index:
        repository.git("update-index", "-z", "--index-info", feed=entries, env={"GIT_INDEX_FILE": str(index)})
        if index.exists():
            index.replace(repository.git_dir / "index")


@contextmanager
def _copy_of_index(repository: Repository) -> Iterator[Path]:
    copy = committing.index_file(repository)
    for left_by_a_kill in (copy, copy.with_suffix(".lock")):
        left_by_a_kill.unlink(missing_ok=True)
    try:
        if (repository.git_dir / "index").exists():
            shutil.copy2(repository.git_dir / "index", copy)
        yield copy
    finally:
        copy.unlink(missing_ok=True)


@contextmanager
def _index_held(repository: Repository, owner: bytes) -> Iterator[None]:
    """As git itself does, so that no other commit lands in between and is undone by this one."""
    lock = repository.git_dir / "index.lock"
    with suppress(FileNotFoundError):
        # Its owner holds the commit lock, so one that is found here was left by a process that was killed.
        left_by, _, parent = lock.read_bytes().rpartition(b"\n")
        if left_by == owner and not leftovers.git_runs_in(repository.top):
            _catch_up_index(repository, repository.committed(parent.decode()))
            lock.unlink()
    mark = owner + b"\n" + repository.head().encode()
    try:
        with lock.open("xb") as stream:
            stream.write(mark)
    except FileExistsError:
        raise Refusal(Code.CONFLICT, f"Another git command holds {lock}.", _BY_HAND) from None
    try:
        yield
    finally:
        lock.unlink(missing_ok=True)


def _staged(repository: Repository) -> dict[str, str]:
    entries = (entry.split("\t", 1) for entry in records(repository.git("ls-files", "-z", "--stage")))
    return {path: about[:-2] for about, path in entries}
