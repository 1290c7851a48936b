"""Extra work trees of the person's repository."""

import os
import shutil
import tempfile
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from teammode.core.refusal import Code, Refusal
from teammode.workspace import history, ignored_work, leftovers, lost_worktrees, submodules
from teammode.workspace.copies import write_out
from teammode.workspace.files import behind_link, disk_refusals, folder_gone
from teammode.workspace.git import MOST_PATHS, GitFailed, feed, records
from teammode.workspace.repository import Repository, find_repository
from teammode.workspace.snapshots import Snapshots


def repository_with_commit(folder: Path) -> Repository:
    if not folder.is_dir():
        raise folder_gone(folder)
    repository = find_repository(folder)
    if repository is None or not repository.head():
        raise Refusal(
            Code.INVALID,
            f"Worktrees need a git repository with at least one commit, and {folder} has none.",
            "Make a first commit, or work without worktrees.",
        )
    return repository


def add(repository: Path, folder: Path, branch: str | None, start: str = "HEAD") -> None:
    """Check `start` out in `folder`, on a new branch or, for None, on none."""
    main = repository_with_commit(repository)
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    main.worktree("add", "--quiet", *(("-b", branch) if branch else ("--detach",)), str(folder), start)


def remove_if_clean(repository: Path, folder: Path) -> bool:
    """Never forced: one that has a changed or untracked file stays, as does ignored work. So does its branch."""
    if ignored_work_in(folder):
        return False
    try:
        repository_with_commit(repository).worktree("remove", str(folder))
    except GitFailed:
        return False
    return True


def ignored_work_in(folder: Path) -> list[str]:
    worktree = find_repository(folder)
    return ignored_work.found(worktree) if worktree and worktree.top == folder.resolve() else []


def copy_ignored(root: Path, patterns: Sequence[str], to: Path) -> None:
    """A fresh worktree lacks what git ignores, such as `.env`."""
    for source in (found for pattern in patterns for found in root.glob(pattern.rstrip("/"))):
        if not os.path.lexists(target := to / source.relative_to(root)):
            target.parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir() and not source.is_symlink():
                shutil.copytree(source, target, symlinks=True)
            else:
                shutil.copy2(source, target, follow_symlinks=False)


def uncommitted(repository: Repository, near: Collection[str] = ()) -> list[str]:
    """Changed and untracked files, from the top of the work tree. With `near`, it may leave out all others."""
    options = ("-z", "--no-renames", "--untracked-files=all", "--", *(near if len(near) <= MOST_PATHS else ()))
    env = {"GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1"}
    return [entry[3:] for entry in records(repository.git("status", *options, env=env))]


def in_the_way(repository: Repository, old: str, new: str) -> list[str]:
    """Files on disk where going from `old` to `new` adds one. `uncommitted` misses ignored ones, and a submodule's."""
    files = {path: repository.top / path for path in history.added(repository, old, new)}
    found = [path for path, file in files.items() if (file.is_file() or file.is_symlink()) and not behind_link(file)]
    # Where names ignore letter case, a file that is only being respelled is not in its own way.
    leaving = [repository.top / path for path in history.added(repository, new, old)] if found else []
    inodes = {file.lstat().st_ino for file in leaving if os.path.lexists(file)}
    return [path for path in found if files[path].lstat().st_ino not in inodes]


def forward(repository: Repository, commit: str) -> None:
    """Fast-forward. git refuses, naming the files, rather than overwrite anything uncommitted."""
    # Killed during the housekeeping that follows a merge, git would leave a lock that stops all later housekeeping.
    env = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "maintenance.auto", "GIT_CONFIG_VALUE_0": "false"}
    repository.git("merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", commit, env=env)


@dataclass(frozen=True)
class Worktree:
    """One that the app made. Only the app commits there, so nothing unreviewed can get onto its branch."""

    folder: Path
    branch: str

    @cached_property
    def repository(self) -> Repository:
        found = find_repository(self.folder)
        if found is None or found.top != self.folder:
            raise lost_worktrees.gone(self.folder)
        return found

    def anchor(self, tip: str) -> None:
        """Undo any staging, commit or switch made by somebody else. The files stay as they are."""
        repository = self.repository
        leftovers.clear_locks(repository, self.branch)
        if repository.branch() != self.branch:
            repository.git("symbolic-ref", "HEAD", f"refs/heads/{self.branch}")
        # Asking is much quicker than a reset, which writes the whole index.
        if repository.head() != tip or repository.git("diff-index", "--cached", "--name-only", tip, "--"):
            repository.git("reset", "--quiet", "--no-refresh", tip, "--")

    def bring_forward(self, tip: str, commit: str) -> bool:
        """From `tip` to `commit`, once nothing is `in_the_way`. If git cannot, the files stay as they were."""
        if self.repository.head() != commit:
            self.anchor(tip)
            try:
                forward(self.repository, commit)
            except GitFailed:
                self.take_back(tip, commit, None)
        return self.repository.head() == commit

    def take_back(self, tip: str, commit: str, keep: leftovers.Keep | None) -> None:
        """Undo what git had done of bringing it forward, unless git got through."""
        leftovers.clear_locks(self.repository, self.branch)
        if self.repository.head() != commit:
            self.anchor(tip)
            leftovers.take_back(self.repository, commit, history.changed(self.repository, tip, commit), keep)

    def remove_unused(self, main: Repository) -> None:
        """For one that no team ever had, and that git may have been killed making. It stays if it holds any work."""
        if leftovers.git_runs_in(self.folder):
            return
        leftovers.branch_lock(main, self.branch).unlink(missing_ok=True)
        if {entry.name for entry in self.folder.glob("*")} - {".git"}:
            repository = self.repository
            leftovers.clear_locks(repository, self.branch)
            if not (repository.git_dir / "index").exists():  # git writes it after the last file.
                repository.git("read-tree", "HEAD")
            if not all(leftovers.only_begun(repository, "HEAD", path) for path in uncommitted(repository)):
                return
            if ignored_work.is_set_up(repository) and ignored_work.found(repository):
                return
        if self.folder.exists():
            shutil.rmtree(self.folder)
        with suppress(GitFailed):  # git may never have heard of it. The second --force is for its own "initializing".
            main.worktree("remove", "--force", "--force", str(self.folder))

    def tree_with(self, tip: str, snapshots: Snapshots, blobs: Mapping[str, str]) -> str:
        """The tree of `tip` with exactly these contents, whatever is on disk by now. Submodules stay as they are."""
        self.anchor(tip)
        linked = submodules.listed(self.repository)
        blobs = {path: blob for path, blob in blobs.items() if not submodules.holding(path, linked)}
        # Staging from a folder, rather than by blob, applies the repository's filters and line endings.
        with disk_refusals(), tempfile.TemporaryDirectory(dir=snapshots.folder) as scratch:
            too_large = snapshots.objects.stand_ins(blobs.values())
            kept = {path: blob for path, blob in blobs.items() if blob not in too_large}
            write_out(snapshots, kept, Path(scratch))
            for path in blobs.keys() - kept.keys():
                Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(self.folder / path, Path(scratch, path))
            options = ("--add", "--remove", "--replace", "-z", "--stdin")
            deleted_first = sorted(blobs, key=lambda path: bool(blobs[path]))
            self.repository.git("update-index", *options, feed=feed(deleted_first), env={"GIT_WORK_TREE": scratch})
        return self.repository.ask("write-tree")

    def tree_on_disk(self, left_out: Collection[str]) -> str:
        paths = feed([".", *(f":(exclude,literal){path}" for path in left_out)])
        self.repository.git("add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul", feed=paths)
        return self.repository.ask("write-tree")
