"""A project's files as text, for chats that have no file access of their own."""

import hashlib
import os
import stat
import time
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from teammode import locations
from teammode.core import limits, paths, words
from teammode.core.refusal import Code, Refusal
from teammode.workspace import line_ends
from teammode.workspace.exclusions import LITTER_FOLDERS
from teammode.workspace.files import disk_refusals
from teammode.workspace.rewrites import rewrite_file

FILE_BYTES = 4 * 1024 * 1024
SEARCH_SECONDS = 10
_ASK = "If you need it, ask with say(to='person')."


@dataclass(frozen=True)
class Content:
    text: str  # With plain line ends and no BOM. Writing keeps the file's own.
    version: str  # Empty for no file.


@dataclass(frozen=True)
class ProjectFiles:
    root: Path
    protected: Sequence[str]
    secrets: frozenset[str] = frozenset()  # Texts that no file is read with, stripped and with plain line ends.

    def locate(self, given: str) -> str:
        """The real file behind a path, relative to the root, unless it is protected or outside the project."""
        limits.at_most(len(given), limits.PATH_CHARACTERS, "characters in a path")
        if words.printable(given) != given or "\n" in given:
            raise Refusal(Code.BAD_PATH, "The path has a character that cannot be printed.", "Check its spelling.")
        named = self.root / given.replace("\\", "/")
        path = locations.inside(os.path.realpath(self.root), os.path.realpath(named))
        if path is None:
            raise Refusal(Code.BAD_PATH, f"{given} leads outside the project.", "Give a path inside the project.")
        by_name = locations.inside(str(self.root), os.path.normpath(named)) or path
        if self._hidden(path) or self._hidden(by_name):
            raise Refusal(Code.BAD_PATH, f"{given} is protected.", _ASK)
        return path

    def require_no_link(self, given: str) -> None:
        """A link is located as the file that it leads to, which is not what deleting it would mean."""
        if os.path.islink(self.root / given.replace("\\", "/")):
            raise Refusal(Code.BAD_PATH, f"{given} is a link, so it cannot be deleted here.", "Ask the person to.")

    def entries(self, folder: str) -> list[str]:
        """The names in a located folder. Those of folders end in a slash."""
        if not (self.root / folder).is_dir():
            raise Refusal(Code.BAD_PATH, f"{folder} is not a folder.", "List the folder above it.")
        with disk_refusals():
            shown = (entry for entry in os.scandir(self.root / folder) if not self._hidden(_join(folder, entry.name)))
            return sorted(entry.name + "/" * os.path.isdir(entry) for entry in shown)

    def search(self, start: str, text: str) -> Iterator[tuple[str, int, str]]:
        """Each line that has the text in any letter case, with its file and number. Links are not followed."""
        deadline, wanted = time.monotonic() + SEARCH_SECONDS, text.casefold()
        for path in self._below(start):
            if time.monotonic() > deadline:
                raise Refusal(Code.TOO_LARGE, "There is too much to search.", "Give a narrower path.")
            try:
                content = self.read(path).text
            except Refusal:
                continue
            if wanted in content.casefold():
                lines = enumerate(content.split("\n"), 1)
                yield from ((path, number, line) for number, line in lines if wanted in line.casefold())

    def read(self, path: str) -> Content:
        if (content := self._bytes(path)) is None:
            return Content("", "")
        try:
            text = content.decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError:
            raise Refusal(Code.INVALID, f"{path} is not UTF-8 text.", "Leave it to your teammate.") from None
        if text.strip() in self.secrets:
            raise Refusal(Code.BAD_PATH, f"{path} is a copy of a protected file.", _ASK)
        return Content(text, _version(content))

    def write(self, path: str, text: str | None, version: str) -> str:
        """Replace the content that had this version, or with None delete the file. Returns the new version."""
        old = self._bytes(path)
        new = None if text is None else _in_style_of(old or b"", text)
        if new != old:  # Otherwise it is a repeat, perhaps after a reply that was lost.
            require_version(path, _version(old), version)
            with disk_refusals():
                rewrite_file(self.root / path, new)
        return _version(new)

    def _bytes(self, path: str) -> bytes | None:
        with disk_refusals():
            try:
                found = (self.root / path).stat()
            except FileNotFoundError, NotADirectoryError:
                return None
            if not stat.S_ISREG(found.st_mode):
                raise Refusal(Code.BAD_PATH, f"{path or '.'} is not a file.", "If it is a folder, call list_files.")
            if found.st_size > FILE_BYTES:
                raise Refusal(Code.TOO_LARGE, f"{path} is over {FILE_BYTES:,} bytes.", "Leave it to your teammate.")
            return (self.root / path).read_bytes()

    def _below(self, start: str) -> Iterator[str]:
        pending = [start]
        while pending:
            path = pending.pop()
            if (self.root / path).is_symlink() and path:
                continue
            if not (self.root / path).is_dir():
                yield path
            elif path == start or not any(fnmatchcase(os.path.basename(path), each) for each in LITTER_FOLDERS):
                pending += [_join(path, name.rstrip("/")) for name in reversed(self.entries(path))]

    def _hidden(self, path: str) -> bool:
        return paths.is_protected(path, self.protected)


def require_version(path: str, now: str, expected: str) -> None:
    if now != expected:
        why = "has changed since you read it" if expected else "exists already"
        raise Refusal(Code.STALE, f"{path} {why}.", "Call read_file, and pass the version that it gives.")


def _in_style_of(old: bytes, text: str) -> bytes:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    try:
        content = line_ends.as_in(old.removeprefix(BOM_UTF8), text.encode())
    except UnicodeEncodeError:
        raise Refusal(Code.INVALID, "The text is not valid Unicode.", "Send it again.") from None
    return BOM_UTF8 * old.startswith(BOM_UTF8) + content


def _version(content: bytes | None) -> str:
    return "" if content is None else hashlib.sha256(content).hexdigest()[:12]


def _join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name
