"""Private copies of a project, for agents whose changes must be told apart from everybody else's.

A copy has the watched files, less protected and very large ones. Git fills only a pattern, of which the copies are
clones, and is not run for a copy that nobody has touched.
"""

import itertools
import json
import os
import shutil
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from teammode.workspace.files import disk_refusals
from teammode.workspace.ignores import stamp
from teammode.workspace.repository import Repository, find_repository
from teammode.workspace.snapshots import Snapshots

_COARSEST_CLOCK = 3  # Seconds. Two writes within one tick of a file system's clock leave the same time.
_LOAN = "lent.json"


class Copy:
    def __init__(self, folder: Path, prefix: str) -> None:
        self.top = folder / "copy"
        self.snapshots = Snapshots(self.top / prefix, folder / "store", ())
        self.version = ""  # Of the project, when the copy was last made like it.
        self.base = ""  # Its own tree, against which changes are told.
        self._inherited: Path | None = None  # The snapshots that it starts from, until it needs its own.
        self._ignored: set[str] = set()
        self._marks: set[tuple[object, ...]] = set()

    def clone(self, pattern: Copy, snapshots: Path) -> None:
        """`snapshots` is a copy of the pattern's store that never changes."""
        with disk_refusals():
            shutil.copytree(pattern.top, self.top, symlinks=True)
        self.version, self.base = pattern.version, pattern.base
        self._inherited, self._ignored = snapshots, pattern._ignored
        self._mark()

    @contextmanager
    def lent_to(self, agent: int) -> Iterator[None]:
        """If this process is killed meanwhile, a note lets the next one tell what the agent had changed."""
        note = self.top.with_name(_LOAN)
        with disk_refusals():
            note.write_text(json.dumps([agent, self.base, str(self._inherited or "")]))
        try:
            yield
        finally:
            note.unlink(missing_ok=True)

    def take_over(self) -> int:
        """One that was left lent. Returns to whom."""
        agent, self.base, inherited = json.loads(self.top.with_name(_LOAN).read_bytes())
        if inherited:
            self._inherited = Path(inherited)
            shutil.rmtree(self.snapshots.folder, ignore_errors=True)  # It may be half copied.
        return int(agent)

    def rebase(self) -> None:
        """What it holds now counts as no change."""
        self.base = self._own().take_base()
        self._ignored = self.snapshots.ignored()
        self._mark()

    def files(self) -> dict[str, str]:
        return self.snapshots.files(self._own().take())

    def touched(self) -> bool:
        try:
            return self._marks != set(map(_mark_of, self._entries()))
        except OSError:
            return True

    def changes(self) -> dict[str, tuple[str, str]]:
        return self.snapshots.changes(self.base, self._own().take()) if self.touched() else {}

    def _own(self) -> Snapshots:
        if self._inherited:
            with disk_refusals():
                shutil.copytree(self._inherited, self.snapshots.folder)
            self._inherited = None
        return self.snapshots

    def _mark(self) -> None:
        """New files are made to look older, so that any later write shows in their time."""
        past = time.time() - _COARSEST_CLOCK
        with disk_refusals():
            for entry in self._entries():
                if entry.is_file(follow_symlinks=False) and entry.stat().st_mtime > past:
                    os.utime(entry, (past, past))
            self._marks = set(map(_mark_of, self._entries()))

    def _entries(self) -> Iterator[os.DirEntry[str]]:
        skipped = {str(self.snapshots.root / path) for path in self._ignored}
        folders = [str(self.top)]
        while folders:
            for entry in list(os.scandir(folders.pop())):
                if entry.path not in skipped:
                    yield entry
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)


def _mark_of(entry: os.DirEntry[str]) -> tuple[object, ...]:
    found = entry.stat(follow_symlinks=False)
    return entry.path, found.st_mode, found.st_size, found.st_mtime_ns, found.st_ctime_ns


class Copies:
    """Any number of threads may borrow. A copy is used again, by changing what differs."""

    def __init__(self, project: Snapshots, folder: Path) -> None:
        self._project, self._folder = project, folder.resolve()
        self._source = find_repository(project.root)
        self._prefix = self._source.prefix(project.root) if self._source else ""
        self._pattern = Copy(self._folder / "pattern", self._prefix)
        self._inheritance = self._pattern.snapshots.folder  # Then a frozen copy of that, for each version.
        self._numbers = itertools.count(1)
        self._cloning = threading.Lock()

    def ready(self, tree: str, used: Copy | None) -> Copy:
        """The `used` copy, or else a new one, as the project is in its snapshot `tree`."""
        moved_by_commits = ("HEAD", "logs/HEAD", "index")
        version = tree + (stamp(self._source.git_dir / name for name in moved_by_commits) if self._source else "")
        if used:
            if used.version != version or used.touched():
                self._refresh(used, tree, version)
            return used
        with self._cloning:
            if self._pattern.version != version:
                self._refresh(self._pattern, tree, version)
                self._inheritance = self._new_folder()
                self._pattern.snapshots.lend_to(self._inheritance)
            copy = Copy(self._new_folder(), self._prefix)
            copy.clone(self._pattern, self._inheritance)
        return copy

    def abandoned(self) -> Iterator[tuple[int, Copy]]:
        """The copies that a killed process had lent, each with its agent."""
        for note in self._folder.glob(f"*/{_LOAN}"):
            if note.stat().st_size:  # It is empty if the agent never started.
                copy = Copy(note.parent, self._prefix)
                yield copy.take_over(), copy

    def _new_folder(self) -> Path:
        return self._folder / str(next(self._numbers))

    def _refresh(self, copy: Copy, tree: str, version: str) -> None:
        project, root = self._project, copy.snapshots.root
        files = project.files(tree)
        absent = project.objects.stand_ins(files.values())
        wanted = {
            path: blob for path, blob in files.items() if blob not in absent and not project.protected.covers(path)
        }
        filled, copy.version = root.exists(), ""
        with disk_refusals():
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._borrow_history(copy.top)
        present = copy.files() if filled else {}
        stale = {path: wanted.get(path, "") for path in {*wanted, *present} if wanted.get(path) != present.get(path)}
        write_out(project, stale, root)
        copy.rebase()
        copy.version = version

    def _borrow_history(self, top: Path) -> None:
        """Lets `git log` and `git diff` work in the copy. Unlike a worktree, this writes nothing to the source."""
        own, source = Repository(top, top / ".git", top / ".git"), self._source
        head = source.head() if source else ""
        own.git("init", "--quiet", "--template=", f"--object-format={'sha256' if len(head) == 64 else 'sha1'}")
        if source and head:
            (own.git_dir / "objects/info/alternates").write_bytes(os.fsencode(source.common_dir / "objects"))
            if (shallow := source.common_dir / "shallow").exists():
                (own.git_dir / "shallow").write_bytes(shallow.read_bytes())
            own.git("update-ref", "--no-deref", "HEAD", head)
            own.git("read-tree", head)


def write_out(source: Snapshots, blobs: Mapping[str, str], folder: Path) -> None:
    """Put files from one folder's snapshots into another folder."""
    Snapshots(folder, source.folder, ()).put_all(blobs)
