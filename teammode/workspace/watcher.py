"""Deciding when to look at a project, and at which paths."""

import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress

from teammode.core.refusal import Refusal
from teammode.workspace.exclusions import holds_rules
from teammode.workspace.file_events import FileEvents, file_events
from teammode.workspace.ignores import stamp
from teammode.workspace.repository import find_repository
from teammode.workspace.snapshots import Snapshots
from teammode.workspace.touches import Batch, Touches

TICK_SECONDS = 0.5
_POLLING_SHARE = 0.05  # Of one core.
_RETRY_EVENTS_SECONDS = 60
_MOST_IGNORED = 20_000


class Watcher:
    """`look` is given the touched paths, or None for all, and says whether anything had changed.

    `report` is given the present trouble in a sentence, or "" when there is none, whenever that changes.
    """

    def __init__(
        self, snapshots: Snapshots, look: Callable[[Collection[str] | None], bool], report: Callable[[str], None]
    ) -> None:
        self._snapshots, self._look, self._report = snapshots, look, report
        self._touches = Touches()
        self._events: FileEvents | None = None
        self._stopping = threading.Event()
        self._limit = ""  # Why it polls.
        self._events_due = 0.0
        self._git_stamp = ""

    def run(self) -> None:
        """Until `stop`. It begins with a look at everything, which covers the time when nobody watched."""
        reported, batch = None, Batch(lost=True)
        try:
            while not self._stopping.is_set():
                began, trouble = time.monotonic(), ""
                try:
                    self._handle(batch)
                except Refusal as refusal:
                    trouble = f"Files are not being watched. {refusal}"
                if (state := trouble or self._limit) != reported:
                    with suppress(Refusal):  # A full disk stops this too. It is said once there is room.
                        self._report(state)
                        reported = state
                if state:
                    self._stopping.wait(max(TICK_SECONDS, (time.monotonic() - began) / _POLLING_SHARE))
                    batch = Batch(everything=True, lost=bool(trouble) or time.monotonic() > self._events_due)
                else:
                    batch = self._next_batch()
        finally:
            self._close()

    def stop(self) -> None:
        self._stopping.set()
        self._touches.wake()

    def _next_batch(self) -> Batch:
        self._touches.wait(TICK_SECONDS)
        repository = find_repository(self._snapshots.root)
        # Half a checkout is no state to judge, and the branch changes last.
        while repository and repository.at_work() and not self._stopping.wait(0.05):
            pass
        batch = self._touches.take()
        batch.lost = batch.lost or any(map(holds_rules, batch.paths))
        return batch

    def _handle(self, batch: Batch) -> None:
        if self._git_changed() and not batch.lost:
            ignored = self._snapshots.ignored()
            different, self._touches.ignored = ignored ^ self._touches.ignored, ignored
            batch.folders |= {path for path in different if (self._snapshots.root / path).is_dir()}
            batch.everything = True
        if not batch:
            return
        try:
            self._follow_folders(batch)
        except OSError as error:
            self._close()
            self._limit = f"Files are polled, so strays show later: {error.strerror or error}."
            self._events_due = time.monotonic() + _RETRY_EVENTS_SECONDS
        paths = None if batch.lost or batch.everything or self._limit else batch.paths
        if not self._look(paths) and paths and len(self._touches.ignored) < _MOST_IGNORED:
            # Perhaps a log that git ignores, which need not wake anybody again.
            self._touches.ignored |= self._snapshots.ignored(paths)

    def _git_changed(self) -> bool:
        """The branch, and which files git tracks or ignores, change with no event in the project."""
        files = []
        if repository := find_repository(self._snapshots.root):
            files = [repository.git_dir / "HEAD", repository.git_dir / "index", repository.common_dir / "info/exclude"]
        before, self._git_stamp = self._git_stamp, stamp(files)
        return self._git_stamp != before

    def _follow_folders(self, batch: Batch) -> None:
        touches = self._touches
        if batch.lost:
            self._close()
            touches.ignored = self._snapshots.ignored()
            self._events, self._limit = file_events(self._snapshots.root, touches), ""
            self._events.follow([""])
        elif batch.folders and self._events:
            touches.ignored = (touches.ignored - batch.folders) | self._snapshots.ignored(batch.folders)
            self._events.follow(batch.folders)

    def _close(self) -> None:
        if self._events:
            self._events.close()
            self._events = None
