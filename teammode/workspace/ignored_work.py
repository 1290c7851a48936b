"""Telling work from set-up in a worktree. git deletes ignored files with it, yet one may be somebody's work."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from teammode.workspace.exclusions import in_litter_folder, is_litter
from teammode.workspace.files import disk_refusals, replace_file
from teammode.workspace.git import records
from teammode.workspace.repository import Repository


@contextmanager
def setting_up(worktree: Repository, *, idle: bool) -> Iterator[None]:
    """What the block writes there was copied or installed, and can be made again. An `idle` one writes nothing."""

    def stamps() -> dict[str, list[int]]:
        with disk_refusals():
            files = () if idle else (*_listed(worktree, "--modified"), *_listed(worktree, "--ignored", "--directory"))
            return {path: _stamp(worktree, path) for path in files}

    before = stamps()
    try:
        yield
    finally:
        written = {path: stamp for path, stamp in stamps().items() if before.get(path) != stamp}
        with disk_refusals():
            earlier = {path: _stamp(worktree, path) for path in set_up_files(worktree)}
            replace_file(_note(worktree), json.dumps(earlier | written).encode())


def is_set_up(worktree: Repository) -> bool:
    return _note(worktree).exists()


def set_up_files(worktree: Repository) -> set[str]:
    """Those that are still as the set-up left them."""
    with disk_refusals():
        noted = json.loads(_note(worktree).read_bytes() or "{}") if is_set_up(worktree) else {}
        return {path for path in noted if _stamp(worktree, path) == noted[path]}


def found(worktree: Repository) -> list[str]:
    """The ignored files that were added or changed since the set-up, apart from litter."""
    with disk_refusals():
        return sorted(set(_listed(worktree, "--ignored", "--directory")) - set_up_files(worktree))


def _note(worktree: Repository) -> Path:
    return worktree.git_dir / "teammode-set-up.json"


def _stamp(worktree: Repository, path: str) -> list[int]:
    if not os.path.lexists(file := worktree.top / path):
        return []
    status = file.lstat()
    return [status.st_size, status.st_mtime_ns]


def _listed(worktree: Repository, *which: str) -> Iterator[str]:
    pending = records(worktree.git("ls-files", "-z", "--others", "--exclude-standard", *which))
    while pending:
        path = pending.pop().rstrip("/")
        if in_litter_folder(path) or is_litter(path):
            continue
        if (file := worktree.top / path).is_dir() and not file.is_symlink():
            pending += [f"{path}/{name}" for name in os.listdir(file)]
        else:
            yield path
