"""What the person's repository and folder can confirm for a record. Nothing here writes."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from teammode.core import paths
from teammode.workspace.exclusions import is_litter
from teammode.workspace.git import records
from teammode.workspace.repository import Repository, find_repository
from teammode.workspace.snapshots import Snapshots

_LARGEST_READ = 2 * 2**20


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    at: float
    author: str
    subject: str
    paths: tuple[str, ...]


def commits(root: Path, start: float, end: float) -> Iterator[Commit]:
    """Those on any local branch that touch the project. Merges are left out."""
    if not (repository := find_repository(root)) or not (dated := _dated(repository, start, end)):
        return
    prefix = repository.prefix(root)
    options = ("--stdin", "--root", "--always", "-r", "-z", "--name-only", "--no-renames", f"--relative={prefix}")
    layout = "--format=%x00/%H%x00%an%x00%s"  # No path, and so nothing but a commit, starts with a slash.
    output = repository.git("diff-tree", *options, "--encoding=UTF-8", layout, feed=_lines(dated))
    for each in re.split(r"\0/(?=[0-9a-f]{40,64}\0)", os.fsdecode(output))[1:]:
        id, author, subject, names = each.split("\0", 3)
        changed = tuple(filter(None, names.removeprefix("\n").split("\0")))
        if id in dated and (changed or not prefix):
            yield Commit(id, dated[id], author, subject, changed)


def _dated(repository: Repository, start: float, end: float) -> dict[str, int]:
    """A commit's time is its author date, which a rebase keeps, but never later than it was committed.

    `--since` stops at the first older commit, so one wrong date would hide all behind it. Listing every commit date
    is quick, since git keeps them in its commit graph.
    """
    listed = repository.git("rev-list", "--no-merges", "--timestamp", "--ignore-missing", "--branches", "HEAD", "--")
    lines = (line.partition(" ") for line in listed.decode().splitlines())
    if not (committed := {id: int(at) for at, _, id in lines if int(at) >= start}):
        return {}
    written = repository.git("rev-list", "--no-walk", "--stdin", "--format=%at", feed=_lines(committed)).decode()
    times = {id: min(int(at), committed[id]) for id, at in re.findall(r"commit (\w+)\n(\d+)", written)}
    return {id: at for id, at in times.items() if start <= at < end}


def _lines(ids: Iterable[str]) -> bytes:
    return "".join(f"{id}\n" for id in ids).encode()


def existing_commits(root: Path, ids: Collection[str]) -> set[str]:
    if not (ids := [id for id in ids if id.isalnum()]) or not (repository := find_repository(root)):
        return set()
    found = repository.git("cat-file", "--batch-check=%(objecttype) %(objectname)", feed=_lines(ids))
    return {line.removeprefix("commit ") for line in found.decode().splitlines() if line.startswith("commit ")}


def untracked(root: Path, folder: str) -> list[str]:
    """The files below a folder that git neither tracks nor ignores. With no repository, that is all of them."""
    if not (root / folder).is_dir() or (root / folder).is_symlink():
        return []
    if repository := find_repository(root):
        prefix = repository.prefix(root)
        listed = repository.git(
            "ls-files", "-z", "--others", "--exclude-standard", "--", f":(literal){prefix}{folder}/"
        )
        found = [path.removeprefix(prefix) for path in records(listed)]
    else:
        found = [file.relative_to(root).as_posix() for file in (root / folder).rglob("*") if not file.is_dir()]
    return sorted(path for path in found if not is_litter(path))


def changelog(root: Path) -> str:
    files = (file for file in root.glob("*.[mM][dD]") if file.name.lower() == "changelog.md")
    return "\n".join(_text(file) for file in sorted(files) if file.resolve().is_relative_to(root))


def protected_contents(snapshots: Snapshots, patterns: Collection[str]) -> Iterator[str]:
    """Matching every file is slow, so only those are tried that hold the longest plain part of some pattern."""
    parts = (max(re.split(r"[*?/]", paths.fold(pattern)), key=len) for pattern in patterns)
    likely = re.compile("|".join(map(re.escape, parts)))
    for path in records(snapshots.objects.git("ls-tree", "-r", "-z", "--name-only", snapshots.take())):
        if likely.search(paths.fold(path)) and snapshots.protected.covers(path):
            yield _text(snapshots.root / path)


def _text(file: Path) -> str:
    if not file.is_file() or not os.access(file, os.R_OK):
        return ""
    with file.open("rb") as stream:
        return stream.read(_LARGEST_READ).decode("utf-8-sig", "replace")
