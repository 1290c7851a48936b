"""The project's content at a moment, as a git tree in a private store.

A blob is "MODE SHA", or "" for an absent file. Paths are relative to the project and use "/".
"""

import os
import shutil
import stat
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from teammode.core import words
from teammode.core.refusal import Code, Refusal
from teammode.workspace.exclusions import Protected
from teammode.workspace.files import (
    behind_link,
    clear_dead_drafts,
    disk_refusals,
    folder_gone,
    replace_file,
    replace_link,
)
from teammode.workspace.git import GitFailed
from teammode.workspace.objects import EMPTY_TREE, EXECUTABLE, LINK, STAND_IN, Objects
from teammode.workspace.scanner import Scanner

_ATTEMPTS = 5
_READ_AT_ONCE = 50
_STORING = ("update-index", "fast-import")  # These fail on a full disk, which does no damage.


class PartlyWritten(Refusal):
    """Files that were to change together did not, and could not be put back either."""


class Snapshots:
    def __init__(self, root: Path, folder: Path, protected: Sequence[str]) -> None:
        self.root = root.resolve()
        self.folder = folder.absolute()
        self.protected = Protected(protected)
        self.objects = Objects(self.folder / "snapshots.git")
        self._lock = FileLock(self.folder / "snapshots.lock", is_singleton=True)

    @property
    @contextmanager
    def lock(self) -> Iterator[None]:
        """Re-entrant, and exclusive across threads and processes."""
        with disk_refusals():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire(poll_interval=0.005)
        try:
            yield
        finally:
            self._lock.release()

    def take(self, paths: Collection[str] | None = None) -> str:
        """The project's tree now. With `paths`, only those files and folders are looked at again."""
        return self._scan(paths)[0]

    def take_base(self) -> str:
        """The tree that a request starts from. Its files stay watched even if they are ignored later on."""
        return self._scan(None, new_base=True)[0]

    def ignored(self, paths: Collection[str] | None = None) -> set[str]:
        """The files, and the outermost folders, that are not watched: in the whole project, or among `paths`."""
        found = self._scan(paths)[1]
        return {path.rstrip("/") for path in found if not self.protected.names_folder(path)}

    def has(self, tree: str) -> bool:
        """Somebody may have deleted the store."""
        return self.objects.folder.exists() and bool(self.objects.existing([tree]))

    def changes(self, old: str, new: str) -> dict[str, tuple[str, str]]:
        """Each path that differs between two trees, with its blob before and after."""
        return self.objects.changes(old, new)

    def files(self, tree: str) -> dict[str, str]:
        """Each path in a tree, with its blob."""
        return {path: blob for path, (_, blob) in self.changes(EMPTY_TREE, tree).items()}

    def read(self, blob: str) -> bytes:
        return self.objects.read([blob])[blob]

    def lend_to(self, folder: Path) -> None:
        """Start another store from this one's present state. It borrows the objects, so this one is never pruned."""
        with disk_refusals():
            shutil.copytree(self.folder, folder, ignore=shutil.ignore_patterns("objects"))
            (info := folder / self.objects.folder.name / "objects" / "info").mkdir(parents=True)
            (info / "alternates").write_bytes(os.fsencode(self.objects.folder / "objects"))

    def put_all(self, blobs: Mapping[str, str]) -> None:
        """Make each file be its blob."""
        list(self._put_each(blobs, self.objects))

    def put_all_or_none(self, blobs: Mapping[str, str], present: Mapping[str, str], source: Objects) -> None:
        """The same with blobs from `source`. If one fails, those before it get their `present` blobs again."""
        written: list[str] = []
        try:
            written.extend(self._put_each(blobs, source))
        except Refusal as refusal:
            try:
                self.put_all({path: present.get(path, "") for path in written})
            except Refusal:
                why = f"{refusal.message} {words.listed(written)} had been written, and may still be."
                raise PartlyWritten(refusal.code, why, refusal.instead) from refusal
            raise

    def _put_each(self, blobs: Mapping[str, str], source: Objects) -> Iterator[str]:
        """Deletions go first, since a file may be in the way of a folder."""
        with disk_refusals():
            for folder in {path.rpartition("/")[0] for path in blobs}:
                clear_dead_drafts(self.root / folder)
        pending = sorted(blobs, key=blobs.__getitem__)
        for start in range(0, len(pending), _READ_AT_ONCE):
            some = pending[start : start + _READ_AT_ONCE]
            contents = source.read([blobs[path] for path in some])
            for path in some:
                self._put(path, blobs[path], contents[blobs[path]])
                yield path

    def _put(self, path: str, blob: str, content: bytes) -> None:
        if blob.startswith(LINK) and content.startswith(STAND_IN):
            raise Refusal(Code.UNAVAILABLE, f"{path} cannot be put back. {content.decode()}.", "Use a backup of it.")
        file = self.root / path
        if self.root not in file.parents or ".." in file.parts or behind_link(file):
            raise Refusal(
                Code.BAD_PATH, f"{path} lies outside the project or behind a link.", "Move the link away first."
            )
        with disk_refusals():
            if file.is_dir() and not file.is_symlink():
                if not blob:
                    return
                for folder, _, files in os.walk(file, topdown=False):
                    if files:
                        why = f"{path} is a folder now, and holds {words.listed(files)}."
                        raise Refusal(Code.CONFLICT, why, "Move that folder away first.")
                    os.rmdir(folder)
            if not blob:
                if os.path.lexists(file):
                    file.unlink()
                return
            file.parent.mkdir(parents=True, exist_ok=True)
            if blob.startswith(LINK):
                replace_link(file, os.fsdecode(content))
            else:
                replace_file(file, content, self._permissions(path, blob))

    def _permissions(self, path: str, blob: str) -> int:
        """A blob says only whether it is executable. A file that was private stays so."""
        file = self.root / path
        usual = 0o600 if self.protected.covers(path) else 0o666
        plain = stat.S_IMODE(file.stat().st_mode) & 0o666 | 0o600 if file.is_file() else usual
        return plain | (plain & 0o444) >> 2 if blob.startswith(EXECUTABLE) else plain

    def _scan(self, paths: Collection[str] | None, new_base: bool = False) -> tuple[str, list[str]]:
        with self.lock, disk_refusals():
            self.objects.prepare()
            attempt = 1
            while True:
                if not self.root.is_dir():
                    raise folder_gone(self.root)
                scanner = Scanner(self.root, self.objects, self.protected)
                try:
                    return scanner.scan(paths, new_base), scanner.ignored
                except GitFailed as failure:
                    # git gives up on a file that vanishes or shrinks while it reads, so a second try usually works.
                    if attempt == _ATTEMPTS:
                        raise
                    if attempt > 2 and failure.command not in _STORING:  # A power cut may have done damage.
                        self.objects.drop_unwritten()
                        scanner.forget()
                    attempt, paths = attempt + 1, None
