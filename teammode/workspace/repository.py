"""The person's own git repository. Finding it and reading its branch start no process."""

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from teammode.workspace.files import disk_refusals
from teammode.workspace.git import places, records, run_git
from teammode.workspace.objects import LINK

DETACHED = "a detached commit"  # No branch can have this name.


@dataclass(frozen=True)
class Repository:
    top: Path
    git_dir: Path
    common_dir: Path  # Differs from `git_dir` in a linked worktree.

    def git(
        self, *arguments: str, feed: bytes = b"", env: Mapping[str, str] | None = None, fine: Sequence[int] = (0,)
    ) -> bytes:
        return run_git(arguments, {**self._places(), **(env or {})}, feed, fine=fine)

    def commit(self, message: str, env: Mapping[str, str], timeout: float) -> None:
        """Hooks get the environment of a commit typed by hand. With GIT_DIR, a hook's own git use would land here."""
        inherited = {name: place for name, place in self._places().items() if name in os.environ}
        language = {name: os.environ.get(name, "") for name in ("LC_ALL", "LANGUAGE")}  # GitPython sets these.
        arguments = ("commit", "--quiet", "--file=-", "--cleanup=whitespace")
        run_git(arguments, {**inherited, **language, **env}, message.encode(), timeout=timeout, top=self.top)

    def worktree(self, *arguments: str, fine: Sequence[int] = (0,)) -> None:
        # With an index named in the environment, git would fill that one instead of the new worktree's.
        env = {"GIT_DIR": str(self.git_dir), "GIT_WORK_TREE": str(self.top)}
        settings = ("status.showUntrackedFiles=normal", "checkout.workers=0")  # Zero means one for each core.
        run_git(("worktree", *arguments), env, settings=settings, fine=fine)

    def _places(self) -> dict[str, str]:
        return places(self.git_dir, self.common_dir, self.top)

    def ask(self, *arguments: str) -> str:
        """A one-line answer, or "" if git has none."""
        return os.fsdecode(self.git(*arguments, fine=(0, 1))).removesuffix("\n")

    def branch(self) -> str:
        with disk_refusals():
            head = _line(self.git_dir / "HEAD")
        if head == "ref: refs/heads/.invalid":  # The refs are in a reftable, which only git reads.
            return self.ask("symbolic-ref", "--quiet", "--short", "HEAD") or DETACHED
        return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else DETACHED

    def head(self) -> str:
        """The last commit, if there is one."""
        return self.ask("rev-parse", "--quiet", "--verify", "HEAD")

    def committed(self, commit: str | None = None) -> dict[str, str]:
        """Each path in that commit, or else the last, with its blob."""
        head = self.head() if commit is None else commit
        listed = records(self.git("ls-tree", "-rz", head)) if head else []
        return {path: about.replace(" blob ", " ") for about, path in (entry.split("\t", 1) for entry in listed)}

    def read(self, blob: str) -> bytes:
        return self.git("cat-file", "blob", blob[7:])

    def store(self, content: bytes, filters: str = "--no-filters") -> str:
        return self.git("hash-object", "-w", "--stdin", filters, feed=content).decode().strip()

    def added(self, path: str, mode: str, content: bytes) -> str:
        """The blob that `git add` would make of such a file, with the person's filters and line endings."""
        return f"{mode} {self.store(content) if mode == LINK else self.store(content, f'--path={path}')}"

    def staged(self, root: Path, index: str) -> list[str]:
        """The project's files that the next commit changes. `git commit -a` gives its hooks an `index` of its own."""
        options = ("--cached", "--name-only", "-z", "--no-renames", f"--relative={self.prefix(root)}")
        return records(self.git("diff", *options, env={"GIT_INDEX_FILE": index} if index else None))

    def put_back(self, root: Path, blobs: Mapping[str, str]) -> set[str]:
        """Those of a project's files that were written after the last commit with just what it holds, as by a reset."""
        try:
            moved = self.common_dir / "refs" / "heads" / self.branch()
            since = moved.stat().st_mtime_ns if moved.exists() else 0
            later = [path for path, blob in blobs.items() if blob and (root / path).lstat().st_mtime_ns > since]
        except OSError:
            return set()
        later, prefix = [path for path in later if "\n" not in path], self.prefix(root)
        asked = os.fsencode("".join(f"HEAD:{prefix}{path}\n" for path in later))
        found = self.git("cat-file", "--batch-check=%(objectname)", feed=asked).split(b"\n") if later else []
        return {path for path, name in zip(later, found, strict=False) if name == blobs[path][7:].encode()}

    def at_work(self) -> bool:
        """Whether a git command is changing files right now. An old lock was left by one that died."""
        try:
            return abs(time.time() - (self.git_dir / "index.lock").stat().st_mtime) < 5
        except OSError:
            return False

    def prefix(self, root: Path) -> str:
        """What turns a path in the project at `root` into a path in this repository."""
        return "".join(f"{part}/" for part in root.resolve().relative_to(self.top).parts)


def find_repository(root: Path) -> Repository | None:
    root = root.resolve()
    for top in (root, *root.parents):
        git_dir = top / ".git"
        try:
            # Like git, do not trust a repository that somebody else made above the project.
            if top != root and git_dir.stat().st_uid != root.stat().st_uid:
                return None
            if git_dir.is_file():
                git_dir = (top / _line(git_dir).removeprefix("gitdir: ")).resolve()
            if (git_dir / "HEAD").is_file():
                shared = git_dir / "commondir"
                return Repository(top, git_dir, (git_dir / _line(shared)).resolve() if shared.exists() else git_dir)
        except OSError:
            continue
    return None


def _line(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).rstrip("\r\n")
