"""What a git command leaves when it is killed, or the disk fills: lock files, and a half-written checkout."""

import os
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

lazy import psutil

from teammode.workspace.files import behind_link, disk_refusals
from teammode.workspace.git import GitFailed, feed, records
from teammode.workspace.repository import Repository

_PATIENCE_SECONDS = 5
_SURELY_LEFT_SECONDS = 0.5  # An editor's git library takes the same locks for a moment, with no git process to show.
_BLOCK = 512  # A kill or a full disk ends a write at a multiple of this, so a file that ends elsewhere was edited.

Keep = Callable[[Mapping[str, bytes]], None]


class _State(Enum):
    GONE_OR_WHOLE = auto()
    CUT_SHORT = auto()
    EDITED = auto()


def _locks(repository: Repository, branch: str) -> list[Path]:
    """Those that are in the way of moving this work tree and its branch."""
    own = [repository.git_dir / f"{name}.lock" for name in ("index", "HEAD", "ORIG_HEAD")]
    return list(filter(os.path.exists, [*own, branch_lock(repository, branch)]))


def branch_lock(repository: Repository, branch: str) -> Path:
    return repository.common_dir / f"refs/heads/{branch}.lock"


def wait_for_locks(repository: Repository, branch: str) -> list[Path]:
    """Returns those that stay. An editor takes one for a moment whenever it asks for the status."""
    deadline = time.monotonic() + _SURELY_LEFT_SECONDS
    while (found := _locks(repository, branch)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return found


def clear_locks(repository: Repository, branch: str) -> None:
    """Only for where the app's own git has been at work. A lock stays for as long as any git runs there."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (found := _locks(repository, branch)) and time.monotonic() < deadline:
        if not git_runs_in(repository.top):
            for lock in found:
                with disk_refusals(), suppress(FileNotFoundError):
                    if abs(time.time() - lock.stat().st_mtime) > _SURELY_LEFT_SECONDS:
                        lock.unlink()
        time.sleep(0.05)


def git_runs_in(folder: Path) -> bool:
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):  # psutil lets the latter through for a process that is exiting.
            if process.name() in ("git", "git.exe") and Path(process.cwd()).is_relative_to(folder):
                return True
    return False


def take_back(repository: Repository, commit: str, paths: Collection[str], keep: Keep | None) -> None:
    """Undo an unfinished checkout of `commit` in these files, which had no uncommitted change before it.

    Give `keep` unless git failed only a moment ago. It gets the files that somebody else may have cut short since.
    """
    tracked = set(records(repository.git("ls-files", "-z")))
    modified = set(records(repository.git("ls-files", "-z", "--modified")))
    with disk_refusals():
        found = {path: _state(repository, commit, path) for path in paths if path in modified or path not in tracked}
        cut = {path: (repository.top / path).read_bytes() for path, state in found.items() if state is _State.CUT_SHORT}
        begun = {path for path, state in found.items() if state is not _State.EDITED}
        if keep:
            begun -= {path for path, content in cut.items() if len(content) % _BLOCK}
            if doubtful := {path: content for path, content in cut.items() if path in begun}:
                keep(doubtful)
        for path in begun:
            with suppress(FileNotFoundError, NotADirectoryError):
                (repository.top / path).unlink()
    # Not forced, so that whatever now stands in a file's way stays.
    repository.git("checkout-index", "-qu", "-z", "--stdin", feed=feed(tracked & begun), fine=(0, 1, 128))


def only_begun(repository: Repository, commit: str, path: str) -> bool:
    """Whether the file holds nothing but what a checkout of `commit` would have put there."""
    return _state(repository, commit, path) is not _State.EDITED


def _state(repository: Repository, commit: str, path: str) -> _State:
    """git removes a file and then writes it, so one that holds anything but a start of the new content was edited."""
    file = repository.top / path
    if behind_link(file) or (file.is_dir() and not file.is_symlink()):
        return _State.EDITED
    if not os.path.lexists(file):
        return _State.GONE_OR_WHOLE
    try:
        whole = repository.git("cat-file", "--filters", f"{commit}:{path}")
    except GitFailed:  # The commit has no such file.
        return _State.EDITED
    if file.is_symlink():
        return _State.GONE_OR_WHOLE if os.fsencode(os.readlink(file)) == whole else _State.EDITED
    content = file.read_bytes()
    return (
        _State.GONE_OR_WHOLE if content == whole else _State.CUT_SHORT if whole.startswith(content) else _State.EDITED
    )
