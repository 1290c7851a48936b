"""The git index from which snapshots are made. Paths start at `top`."""

import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from teammode.workspace.exported import Exported
from teammode.workspace.files import replace_file
from teammode.workspace.git import feed, index_entries, records
from teammode.workspace.objects import LINK, STAND_IN, Objects

LARGEST_COPY = 64 * 2**20
_WORTH_A_PACK = 50  # Files.
_LARGEST_PACKED = 2**20


@dataclass
class Status:
    stale: dict[str, str] = field(default_factory=dict)  # Each path to look at, with its blob in the index.
    gone: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)  # A folder ends in "/".
    unsaved: bool = False  # A scan was killed between updating the index and writing its tree.


class PrivateIndex:
    """The caller holds the snapshots' lock."""

    def __init__(self, objects: Objects, top: str) -> None:
        self._objects, self._top = objects, top
        self.written = False

    def git(self, *arguments: str, feed: bytes = b"", write_index: bool = True) -> bytes:
        return self._objects.git(*arguments, top=Path(self._top), feed=feed, write_index=write_index)

    def status(self, scope: Sequence[str], *, refresh: bool) -> Status:
        """How the disk differs from the index. With `refresh`, git notes which files it need not read next time."""
        options = ("--porcelain=v2", "-z", "--untracked-files=all", "--ignored=matching", "--no-renames")
        status = Status()
        for record in records(self.git("status", *options, "--", *scope, write_index=refresh)):
            if record[0] == "!":
                status.ignored.append(record[2:])
            elif record[0] == "?":
                status.stale[record[2:].rstrip("/")] = ""
            else:
                _, letters, _, _, mode, _, _, name, path = record.split(" ", 8)
                staged, on_disk = letters[0], letters[1]
                status.unsaved |= staged != "."
                if on_disk == "D":
                    status.gone.append(path)
                elif on_disk != ".":
                    status.stale[path] = f"{mode} {name}"
        return status

    def put(self, blobs: Mapping[str, str]) -> None:
        if blobs:
            self.written = True
            self.git("update-index", "-z", "--index-info", feed=index_entries(blobs))

    def record(self, stale: Mapping[str, str], gone: Sequence[str] = ()) -> list[str]:
        """Put these paths in as they are now, and return those that turn out to be folders."""
        blobs, sizes, folders = self._exported(stale), dict[str, int](), []
        for path in stale.keys() - blobs.keys():
            file = f"{self._top}/{path}"
            try:
                found = os.lstat(file)
            except OSError:
                blobs[path] = ""
                continue
            regular, small = stat.S_ISREG(found.st_mode), found.st_size <= LARGEST_COPY
            if stat.S_ISLNK(found.st_mode) or (regular and small and os.access(file, os.R_OK)):
                sizes[path] = found.st_size if regular else 0
                continue
            blobs[path] = self._stand_in(found, "unreadable" if small else "too large") if regular else ""
            if stat.S_ISDIR(found.st_mode):
                folders.append(path)
        self.put(dict.fromkeys(gone, "") | {path: blob for path, blob in blobs.items() if blob != stale[path]})
        if sizes:
            self._copy(sizes)
        return folders

    def write_tree(self) -> str:
        return self.git("write-tree").decode().strip()

    def mark_saved(self, tree: str) -> None:
        """`git status` lists whatever differs from HEAD, so HEAD follows the index."""
        commit = f"tree {tree}\nauthor - <> 0 +0000\ncommitter - <> 0 +0000\n\n"
        replace_file(self._objects.folder / "HEAD", f"{self._objects.write('commit', commit.encode())}\n".encode())

    def _copy(self, sizes: Mapping[str, int]) -> None:
        """git makes a file of each content that it lacks, which is slow, so many are first given to it as one pack."""
        self.written, paths = True, sorted(sizes)  # In any other order, git shifts its entries for each.
        if len(paths) >= _WORTH_A_PACK:
            # Worktrees side by side mostly hold the same. A file that is wrongly passed over here is still copied.
            distinct = {(path[path.find("/") + 1 :], size): path for path, size in sizes.items()}
            self._objects.pack(self._read({path: sizes[path] for path in sorted(distinct.values())}))
        self.git("update-index", "-z", "--add", "--remove", "--replace", "--stdin", feed=feed(paths))

    def _read(self, sizes: Mapping[str, int]) -> Iterator[bytes]:
        for path, size in sizes.items():
            if 0 < size <= _LARGEST_PACKED:
                with suppress(OSError), open(f"{self._top}/{path}", "rb", buffering=0) as stream:
                    yield stream.read(size)

    def _exported(self, stale: Mapping[str, str]) -> dict[str, str]:
        """Of a file that is as an export left it, a snapshot has only what the export did not write."""
        parts = Exported(self._objects.folder.parent).as_left(Path(self._top), stale) if stale else {}
        return {path: f"100644 {self._objects.write('blob', part)}" if part else "" for path, part in parts.items()}

    def _stand_in(self, found: os.stat_result, why: str) -> str:
        words = f"{why}, {found.st_size:,} bytes, written at {found.st_mtime_ns}"
        return f"{LINK} {self._objects.write('blob', STAND_IN + words.encode())}"
