"""The one way in which the window calls a service: off the UI thread, with the answer back on it."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from teammode.core.refusal import Code, Refusal

Refused = Callable[[Refusal], object]


class Background(QObject):
    _finished = Signal(int)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(6, "window")
        self._calls: dict[int, tuple[Future[Any], QObject, Callable[[Any], object], Refused]] = {}
        self._count = 0
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._calls

    def run[T](self, owner: QObject, work: Callable[[], T], done: Callable[[T], object], refused: Refused) -> None:
        """`work` must touch no widget. If `owner` is gone by the time it ends, nobody is told."""
        number = self._count = self._count + 1
        future = self._pool.submit(work)
        self._calls[number] = future, owner, done, refused
        future.add_done_callback(lambda _: self._finished.emit(number))

    def close(self) -> None:
        """What the person asked for is still carried out."""
        self._pool.shutdown()
        self._calls.clear()

    def _deliver(self, number: int) -> None:
        if number not in self._calls:
            return
        future, owner, done, refused = self._calls.pop(number)
        if not isValid(owner):
            return
        if error := future.exception():
            refused(as_refusal(error))
        else:
            done(future.result())


def as_refusal(error: BaseException) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, OSError) and error.filename:
        return Refusal(Code.UNAVAILABLE, f"{error.strerror}: {error.filename}.")
    if not isinstance(error, OSError):  # A fault of ours. The terminal gets the details, and the window stays up.
        sys.excepthook(type(error), error, error.__traceback__)
    return Refusal(Code.UNAVAILABLE, f"That did not work: {error}.", "Try again.")
