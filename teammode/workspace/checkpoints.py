"""Every snapshot is a checkpoint. They thin out with age, and what no checkpoint or record needs is deleted."""

import re
import time
from collections.abc import Collection

from teammode.workspace.files import replace_file
from teammode.workspace.objects import Objects

BUDGET_BYTES = 256 * 2**20  # For versions that only checkpoints hold.
_LATEST = 50
_ONE_PER = ((3600, 60), (86400, 3600), (14 * 86400, 86400))  # Up to this age, one checkpoint in that many seconds.


class Checkpoints:
    """The caller holds the snapshots' lock."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._file = objects.folder / "checkpoints"

    def add(self, tree: str) -> None:
        with self._file.open("a") as log:
            log.write(f"\n{int(time.time())} {tree}")  # The line break comes first, to close a line that a crash cut.

    def all(self) -> list[tuple[int, str]]:
        """Each one's time and tree, newest first."""
        lines = self._file.read_text().split("\n") if self._file.exists() else []
        entries = [line.split(" ") for line in reversed(lines) if re.fullmatch(r"\d+ [0-9a-f]{40}", line)]
        existing = self._objects.existing(tree for _, tree in entries)
        return [(int(at), tree) for at, tree in entries if tree in existing]

    def prune(self, trees: Collection[str], blobs: Collection[str], budget: int = BUDGET_BYTES) -> None:
        """Delete old versions. `trees` and `blobs` stay, whatever they cost."""
        self._hold("needed", [*map(_as_entry, trees), *blobs])
        kept = _thinned(self.all(), time.time())
        while True:
            self._hold("checkpoints", [_as_entry(tree) for _, tree in kept])
            only_theirs = ("checkpoints", "--not", "needed", "HEAD^{tree}", "--")
            if not kept[1:] or int(self._objects.git("rev-list", "--objects", "--disk-usage", *only_theirs)) <= budget:
                break
            kept = kept[: len(kept) // 2]
        replace_file(self._file, "".join(f"\n{at} {tree}" for at, tree in reversed(kept)).encode())
        self._objects.prune()

    def _hold(self, name: str, entries: Collection[str]) -> None:
        existing = self._objects.existing(entry[-40:] for entry in entries)
        present = sorted({entry for entry in entries if entry[-40:] in existing})
        self._objects.hold(name, self._objects.write_list(present))


def _as_entry(tree: str) -> str:
    return f"40000 {tree}"


def _thinned(checkpoints: list[tuple[int, str]], now: float) -> list[tuple[int, str]]:
    periods: dict[tuple[int, int], tuple[int, str]] = {}
    for at, tree in checkpoints[_LATEST:]:
        if length := next((length for age, length in _ONE_PER if now - at <= age), 0):
            periods.setdefault((length, at // length), (at, tree))
    return [*checkpoints[:_LATEST], *periods.values()]
