"""The files that exports have written. A snapshot has such a file less what an export wrote of it.

So an export changes no tree, which makes it no stray and spoils no evidence, while anybody else's edit shows as usual.
"""

import hashlib
import json
import os
import stat
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from teammode.workspace.files import replace_file

_VERSIONS = 8  # Besides the present one, a checkout may bring back an earlier version of ours.


class Exported:
    def __init__(self, private_folder: Path) -> None:
        self._file = private_folder / "exported.json"
        # Each file's digests. One ends in ":N" if the export only added to N bytes of somebody else's.
        self._versions: dict[str, list[str]] = {}
        with suppress(FileNotFoundError, ValueError):  # With no list, every file counts as the person's.
            self._versions = json.loads(self._file.read_bytes())

    def below(self, top: Path) -> set[str]:
        prefix = f"{top.as_posix()}/"
        return {file[len(prefix) :] for file in self._versions if file.startswith(prefix)}

    def others_part(self, file: Path, content: bytes) -> bytes:
        """What of this content no export wrote: all of it, unless an export left the file so."""
        return _others_part(self._versions.get(file.as_posix(), ()), content)

    def as_left(self, top: Path, paths: Iterable[str]) -> dict[str, bytes]:
        """Those of these files that are as an export left them, each with the part that it did not write."""
        found, prefix = {}, f"{top.as_posix()}/"
        for path in paths:  # Every full scan asks about every exported file, and pathlib would double its cost.
            with suppress(OSError):
                if (versions := self._versions.get(file := prefix + path)) and stat.S_ISREG(os.lstat(file).st_mode):
                    with open(file, "rb", buffering=0) as stream:
                        content = stream.read()
                    if (part := _others_part(versions, content)) != content:
                        found[path] = part
        return found

    def note(self, contents: Mapping[Path, bytes], before: int) -> None:
        """Call before writing, so that neither a watcher nor a crash finds a file of ours that is not listed."""
        for file, content in contents.items():
            version = digest(content) + (f":{before}" if before else "")
            self._versions[file.as_posix()] = [version, *self._versions.get(file.as_posix(), ())][:_VERSIONS]
        self._save()

    def follow(self, old: Path, new: Path) -> None:
        """A folder has moved, with whatever was exported into it."""
        for path in self.below(old):
            self._versions[(new / path).as_posix()] = self._versions.pop((old / path).as_posix())
        self._save()

    def _save(self) -> None:
        replace_file(self._file, json.dumps(self._versions).encode())


def _others_part(versions: Iterable[str], content: bytes) -> bytes:
    present = digest(content)
    for known, _, before in (version.partition(":") for version in versions):
        if known == present:
            return content[: int(before or 0)]
    return content


def digest(content: bytes) -> str:
    """git or an editor may change the line endings, or add a byte order mark, and that is nobody's writing."""
    return hashlib.sha256(content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")).hexdigest()[:16]
