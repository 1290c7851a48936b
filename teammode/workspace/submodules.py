"""Other repositories inside a work tree. A commit can only point to one, so the app never commits a file in one."""

import os
import re
from collections.abc import Collection

from teammode.workspace.files import folders_above
from teammode.workspace.git import records
from teammode.workspace.repository import Repository


def listed(repository: Repository) -> set[str]:
    """The folders that the index has as submodules, checked out or not."""
    entries = repository.git("ls-files", "-z", "--stage")
    return set(map(os.fsdecode, re.findall(rb"\x00160000 \w+ \d\t([^\x00]+)", b"\0" + entries)))


def holding(path: str, folders: Collection[str]) -> str:
    """The one of these that the path is, or lies in, if any."""
    return next((folder for folder in (*folders_above(path), path) if folder in folders), "")


def changed(repository: Repository) -> set[str]:
    """Submodules that are not as the last commit has them, and repositories that it does not have at all."""
    options = ("--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
    entries = records(repository.git("status", *options, env={"GIT_OPTIONAL_LOCKS": "0"}))
    untracked = {entry[2:-1] for entry in entries if entry.startswith("? ") and entry.endswith("/")}
    return untracked | {entry.split(" ", 8)[8] for entry in entries if re.match(r"1 .. S", entry)}
