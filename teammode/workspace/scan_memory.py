"""What one scan leaves for the next, in whichever process that runs."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from teammode.workspace.files import replace_file
from teammode.workspace.ignores import Ignores


@dataclass
class ScanMemory:
    """Paths start at `ignores.top`."""

    ignores: Ignores = field(default_factory=Ignores)
    whole: str = ""  # The index as a tree.
    tree: str = ""  # The project's part of it.
    base: str = ""  # `whole` when the request began. Ignoring one of its files does not hide or "delete" it.
    nested: list[str] = field(default_factory=list)  # Submodules, worktrees and other repositories in the project.
    tracked: list[str] = field(default_factory=list)  # Ignored, but tracked by the person's or a nested repository.
    indexes: dict[str, list[str]] = field(default_factory=dict)  # Each of theirs: its stamp, and a digest of its names.
    kept: list[str] = field(default_factory=list)  # Ignored, yet watched: `tracked`, or in `base`.
    pinned: bool = False  # A request has begun, and `ignores` stays as it is until the next does.
    unsorted: bool = True  # A rule has changed since `kept` was worked out.

    @staticmethod
    def load(file: Path) -> ScanMemory:
        """All of it can be worked out again, so a missing or damaged file is an empty memory."""
        try:
            fields = json.loads(file.read_bytes())
            return ScanMemory(**{**fields, "ignores": Ignores(**fields["ignores"])})
        except OSError, ValueError, TypeError, KeyError:
            return ScanMemory()

    def save(self, file: Path) -> None:
        if self != ScanMemory.load(file):
            replace_file(file, json.dumps(asdict(self)).encode())
