"""Paths that file events named, gathered into batches so that a burst is looked at once."""

import threading
import time
from dataclasses import dataclass, field

_QUIET = 0.015  # An editor's save is several events, and has ended after this long without one.
_BURST = 10  # Paths.
_BURST_GAPS = 20  # A burst has ended after this many of its own usual gaps, within these bounds:
_LEAST_BURST_QUIET, _MOST_BURST_QUIET = 0.008, 0.06
_LONGEST, _LONGEST_BURST = 0.08, 2.0
_MOST = 20_000  # Beyond this, remembering them costs more than looking at everything.


@dataclass
class Batch:
    paths: set[str] = field(default_factory=set)
    folders: set[str] = field(default_factory=set)  # Those of the paths where a folder came or went.
    everything: bool = False  # There were too many paths to list.
    lost: bool = False  # Events were dropped, so even the set of folders is unknown.

    def __bool__(self) -> bool:
        return bool(self.paths) or self.everything or self.lost


class Touches:
    def __init__(self) -> None:
        self.ignored: set[str] = set()
        self._batch = Batch()
        self._first, self._last, self._count = 0.0, 0.0, 0  # Of the batch's events.
        self._lock = threading.Lock()
        self._any = threading.Event()

    def add(self, path: str, folder: bool = False) -> None:
        if path in self.ignored and not folder:
            return
        with self._lock:
            batch, self._last = self._batch, time.monotonic()
            if not self._count:
                self._first = self._last
            self._count += 1
            if len(batch.paths) < _MOST:
                batch.paths.add(path)
            else:
                batch.everything = True
            if folder:
                batch.folders.add(path)
        if not self._any.is_set():
            self._any.set()

    def lose(self) -> None:
        with self._lock:
            self._batch.lost = True
        self._any.set()

    def wake(self) -> None:
        self._any.set()

    def wait(self, seconds: float) -> None:
        """Until something was touched and things have calmed down, or for that long if nothing was."""
        if not self._any.wait(seconds):
            return
        began = time.monotonic()
        while (left := self._due(began) - time.monotonic()) > 0:
            time.sleep(left)

    def _due(self, began: float) -> float:
        if len(self._batch.paths) <= _BURST:
            return min(self._last + _QUIET, began + _LONGEST)
        quiet = _BURST_GAPS * (self._last - self._first) / self._count
        return min(self._last + min(max(quiet, _LEAST_BURST_QUIET), _MOST_BURST_QUIET), began + _LONGEST_BURST)

    def take(self) -> Batch:
        with self._lock:
            self._any.clear()
            batch, self._batch, self._count = self._batch, Batch(), 0
        return batch
