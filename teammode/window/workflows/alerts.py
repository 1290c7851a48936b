"""Tells the person, whichever page is open, that a workflow needs them or has ended."""

from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from teammode.services.app import App
from teammode.window.desk import Desk, Notice, Reader
from teammode.window.registry import Place
from teammode.window.theme import Tone
lazy from teammode.services.workflows import views
lazy from teammode.services.workflows.views import Alert

_LOOK_MILLISECONDS = 2000


class Alerts(QObject):
    told = Signal(str)
    waiting = Signal(int)  # How many things wait for the person.

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._desk = desk
        self._known: set[Alert] | None = None
        self._reader = Reader(desk, self, self._take, lambda why: None)  # The overview reports a broken store.
        timer = QTimer(self, interval=_LOOK_MILLISECONDS)
        timer.timeout.connect(self._look)
        timer.start()
        desk.changed.connect(self._look, Qt.ConnectionType.SingleShotConnection)  # Not before the first paint.

    def _look(self) -> None:
        self._reader.read(partial(_alerts, self._desk.app))

    def _take(self, alerts: list[Alert]) -> None:
        known = {alert for alert in alerts if not alert.waits} if self._known is None else self._known
        self._known = set(alerts)
        if new := next((alert for alert in alerts if alert not in known), None):
            show = "Show", partial(self._show, new.project)
            self._desk.tell(Notice(f"{new.title}.", Tone.WARN if new.waits else Tone.ACCENT, show))
            self.told.emit(new.title)
        self.waiting.emit(sum(alert.waits for alert in alerts))

    def _show(self, project: int) -> None:
        self._desk.project = project
        self._desk.go(Place.WORKFLOWS)


def _alerts(app: App) -> list[Alert]:
    """Names `views` only here, so that the worker thread loads it and the window does not stall."""
    return views.alerts(app)
