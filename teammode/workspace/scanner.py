"""One scan: deciding which files are watched, and making a tree of them."""

import hashlib
import os
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path

from teammode.workspace.checkpoints import Checkpoints
from teammode.workspace.exclusions import Protected, holds_rules, is_litter
from teammode.workspace.files import behind_link, folders_above, replace_file
from teammode.workspace.git import MOST_PATHS, records
from teammode.workspace.ignores import carry_over, is_site, ruling_repository, stamp, tracked_though_ignored
from teammode.workspace.objects import EMPTY_TREE, Objects
from teammode.workspace.private_index import PrivateIndex, Status
from teammode.workspace.repository import Repository, find_repository
from teammode.workspace.scan_memory import ScanMemory

_PROBE = ".teammode-probe.tmp"


class Scanner:
    """The caller holds the snapshots' lock."""

    def __init__(self, root: Path, objects: Objects, protected: Protected) -> None:
        self._root, self._objects, self._protected = root, objects, protected
        self._file = objects.folder / "memory.json"
        self._exclude = objects.folder / "info" / "exclude"
        self._memory = ScanMemory.load(self._file)
        self.ignored: list[str] = []

    def scan(self, paths: Collection[str] | None, new_base: bool = False) -> str:
        memory = self._memory
        (self._objects.folder / "index.lock").unlink(missing_ok=True)
        if new_base and memory.base:
            memory.base, memory.unsorted = "", memory.unsorted or memory.kept != memory.tracked
        whole = self._read_rules(new_base) or paths is None or any(map(holds_rules, paths))
        scope = None if whole else self._scope(paths or ())
        status = self._status(scope)
        memory.unsorted |= any(map(holds_rules, status.ignored))
        self._record_changes(status)
        if memory.unsorted and self._sort_ignored():
            scope, status.ignored = None, self._status(None).ignored
        self._record_watched_though_ignored(status.ignored, scope)
        if self._index.written or status.unsaved or not memory.tree:
            self._write_tree()
        if not memory.base:
            memory.base = memory.whole
            self._objects.hold("base", memory.base)
        self._save()
        return memory.tree

    def forget(self) -> None:
        """Have the next scan read every file again."""
        (self._objects.folder / "index").unlink(missing_ok=True)
        replace_file(self._objects.folder / "HEAD", b"ref: refs/heads/none\n")
        self._memory.tree, self._memory.unsorted = "", True
        self._save()

    @property
    def _top(self) -> Path:
        return Path(self._memory.ignores.top)

    @cached_property
    def _index(self) -> PrivateIndex:
        """Only once the rules are read, since they say where the top is."""
        return PrivateIndex(self._objects, self._memory.ignores.top)

    def _save(self) -> None:
        self._memory.save(self._file)

    def _read_rules(self, new_base: bool) -> bool:
        """Follow the person's rules and index. True if that may change which files are watched."""
        memory, repository = self._memory, ruling_repository(self._root)
        # No reviewer sees a rule from outside the project, so during a request a new one must hide nothing.
        pinned, memory.pinned = memory.pinned and not new_base, memory.pinned or new_base
        if not memory.ignores.current(self._root, repository, pinned=pinned):
            before = memory.ignores.prefix
            memory.ignores = carry_over(self._root, repository, self._exclude, self._objects.folder.parent)
            memory.unsorted = True
            if memory.ignores.prefix != before:
                memory.base = ""
                self.forget()
        inner = (find_repository(self._top / folder) for folder in memory.nested)
        repositories = [each for each in (repository, *inner) if each]
        if self._tracking_changed(repositories):
            memory.unsorted = memory.unsorted or self._tracked() != memory.tracked
        return memory.unsorted

    def _tracking_changed(self, repositories: list[Repository]) -> bool:
        """git rewrites an index all the time. Listing its names is ten times quicker than matching them to rules."""
        before, now = self._memory.indexes, {}
        for file, each in {str(each.git_dir / "index"): each for each in repositories}.items():
            written, names = before.get(file, ("", ""))
            if (latest := stamp([file])) != written:
                names = hashlib.sha256(each.git("ls-files", "-z")).hexdigest()
            now[file] = [latest, names]
        self._memory.indexes = now
        return [names for _, names in now.values()] != [names for _, names in before.values()]

    def _tracked(self) -> list[str]:
        memory = self._memory
        memory.nested = [folder for folder in memory.nested if self._is_repository(folder)]
        scopes = [memory.ignores.prefix, *(f"{folder}/" for folder in memory.nested)]
        return sorted({path for scope in scopes for path in tracked_though_ignored(self._top, scope, self._exclude)})

    def _enters(self, folder: str) -> bool:
        """Not a repository inside a team's worktree: its files cannot be merged, and checking it out is no change."""
        return not ("/" in folder and is_site(self._root) and self._is_repository(folder))

    def _is_repository(self, path: str) -> bool:
        return os.path.exists(f"{self._memory.ignores.top}/{path}/.git") and not behind_link(self._top / path / ".git")

    def _scope(self, given: Collection[str]) -> list[str] | None:
        """Few paths that cover these, or None for the whole project."""
        while len(given) > MOST_PATHS and any("/" in path for path in given):
            given = {path.rpartition("/")[0] or path for path in given}
        if not 0 < len(given) <= MOST_PATHS:
            return None
        top, prefix = self._memory.ignores.top, self._memory.ignores.prefix
        paths = [prefix + path for path in given]
        # git looks at a path in a nested repository only if it knows a file there. Any other has to be named whole.
        above = {folder for path in paths for folder in folders_above(path) if folder.startswith(prefix)}
        closed = {folder for folder in above if os.path.exists(f"{top}/{folder}/.git")}
        if closed:
            closed -= {*records(self._index.git("ls-tree", "-dz", "--name-only", self._memory.whole, "--", *closed))}
        return [next((folder for folder in folders_above(path) if folder in closed), path) for path in paths]

    def _status(self, paths: list[str] | None) -> Status:
        return self._index.status(paths or [self._memory.ignores.prefix or "."], refresh=paths is None)

    def _record_changes(self, status: Status) -> None:
        """Goes on into nested repositories, and adds what is ignored there to `status`."""
        memory, stale, gone, probed = self._memory, status.stale, status.gone, set[str]()
        while True:
            if not memory.unsorted and any(map(holds_rules, [*stale, *gone])):
                memory.unsorted = True
                self._save()
            folders = [*filter(self._is_repository, gone), *self._index.record(stale, gone)]
            if not (nested := [folder for folder in folders if folder not in probed and self._enters(folder)]):
                return
            probed.update(nested)
            if met := [folder for folder in nested if folder not in memory.nested]:
                memory.nested, memory.unsorted = [*memory.nested, *met], True
                self._save()
            # git stops at a nested repository unless the index has a file in it. The next round finds that one gone.
            probe = f"100644 {self._objects.write('blob', b'')}"
            self._index.put({f"{folder}/{_PROBE}": probe for folder in nested})
            inner = self._status(nested if len(nested) <= MOST_PATHS else None)
            stale, gone = inner.stale, inner.gone
            status.ignored += inner.ignored

    def _record_watched_though_ignored(self, ignored: list[str], scope: list[str] | None) -> None:
        """Leaves the rest of them in `self.ignored`."""
        watched: set[str] = set()
        while more := set(self._watched_among(ignored)) - watched:
            self._index.record(dict.fromkeys(more, ""))
            watched |= more
            if not more <= set(ignored):  # git named only the folder, and now tells its content apart.
                ignored = self._status(scope).ignored
        needed = {*watched, *(f"{folder}/" for path in self._memory.kept for folder in folders_above(path))}
        self.ignored = [path.removeprefix(self._memory.ignores.prefix) for path in ignored if path not in needed]

    def _sort_ignored(self) -> bool:
        """After a rule has changed: note what is watched though ignored, and drop the rest. True if there was any.

        Protected files and ignore files are dropped too, and come back unless their whole folder is ignored.
        """
        memory, git = self._memory, self._index.git
        memory.tracked = self._tracked()
        if not self._objects.existing([memory.base]):  # Lost in a power cut.
            memory.base = ""
        with_base = [f"--with-tree={memory.base}"] if memory.base else []
        ignored = set(records(git("ls-files", "-z", "--cached", "--ignored", "--exclude-standard", *with_base)))
        ignored.difference_update(memory.tracked)
        in_base = records(git("ls-tree", "-rz", "--name-only", memory.base)) if ignored and memory.base else []
        memory.kept = sorted([*memory.tracked, *ignored.intersection(in_base)])
        dropped = ignored.difference(in_base)
        self._index.put(dict.fromkeys(dropped, ""))
        memory.unsorted = False
        return bool(dropped)

    def _watched_among(self, ignored: list[str]) -> Iterator[str]:
        prefix, listed = self._memory.ignores.prefix, set(ignored)
        for path in self._memory.kept:
            unindexed = path in listed or any(f"{folder}/" in listed for folder in folders_above(path))
            if unindexed and not behind_link(self._top / path):
                yield path
        yield from filter(holds_rules, ignored)  # Or one could hide itself along with what it ignores.
        for path in ignored:
            if not path.endswith("/"):
                files = [path]
            elif self._protected.names_folder(path.removeprefix(prefix)):
                found = (self._top / path).rglob("*")
                files = [file.relative_to(self._top).as_posix() for file in found]
            else:
                continue
            yield from (file for file in files if self._protected.covers(file[len(prefix) :]) and not is_litter(file))

    def _write_tree(self) -> None:
        memory = self._memory
        if not memory.tree:
            self._objects.keep_packs()
        memory.tree = memory.whole = self._index.write_tree()
        if memory.ignores.prefix and memory.whole != EMPTY_TREE:
            memory.tree = self._index.git("rev-parse", f"{memory.whole}:{memory.ignores.prefix}").decode().strip()
        self._save()
        Checkpoints(self._objects).add(memory.tree)
        self._index.mark_saved(memory.whole)
