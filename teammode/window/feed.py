"""Brings each new overview from the store to the UI thread."""

import threading

from PySide6.QtCore import QObject, Signal

from teammode.services import overview
from teammode.services.app import App
from teammode.services.overview import Overview
from teammode.window.background import as_refusal

BREATH = 0.015  # Seconds. A burst of commits is drawn as one, and leaves the UI thread time for the person.


class Feed(QObject):
    """Only the latest overview is kept, so a busy window skips ahead and never falls behind."""

    arrived = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject, app: App) -> None:
        super().__init__(parent)
        self._app = app
        self._latest = Overview()
        self._announced = False
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._follow, name="feed", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def take(self) -> Overview:
        self._announced = False
        return self._latest

    def close(self) -> None:
        self._stop.set()
        self._app.database.bell.ring()
        if self._thread.is_alive():
            self._thread.join()

    def _follow(self) -> None:
        while not self._stop.is_set():
            try:
                for latest in overview.follow(self._app, self._stop):
                    self._latest = latest
                    if not self._announced:
                        self._announced = True
                        self.arrived.emit()
                    self._stop.wait(BREATH)
            except Exception as error:  # Whatever it was, a view that has stopped must say so.
                self.failed.emit(str(as_refusal(error)))
                self._stop.wait(overview.TICK_SECONDS)
