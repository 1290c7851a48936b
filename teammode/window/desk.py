"""What every page works with: the services, the latest overview, and ways to move about and tell the person."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from teammode.core.refusal import Refusal
from teammode.services.app import App
from teammode.services.overview import Overview
from teammode.window.background import Background, Refused
from teammode.window.feed import Feed
from teammode.window.preferences import Preferences
from teammode.window.registry import Place
from teammode.window.theme import Theme, Tone


@dataclass(frozen=True)
class Notice:
    text: str
    tone: Tone = Tone.GOOD
    button: tuple[str, Callable[[], object]] | None = None
    stays: bool = False  # Until it is dismissed or replaced.


class Desk(QObject):
    changed = Signal()
    noticed = Signal(Notice)
    went = Signal(object)
    opened = Signal(QWidget)
    returned = Signal()
    closing = Signal()
    restoring = Signal()  # The person wants a backup put back, for which the store has to be closed.

    def __init__(self, app: App, theme: Theme) -> None:
        super().__init__()
        self.app = app
        self.theme = theme
        self.preferences = Preferences(app.home)
        self.overview = Overview()
        self.background = Background(self)
        self.window: QWidget | None = None
        self.project = self.preferences.project  # The one last looked at, which other pages start on.
        self._closed = False
        self._feed = Feed(self, app)
        self._feed.arrived.connect(self._take_overview)
        self._feed.failed.connect(self._fell_behind)

    def start(self) -> None:
        self._feed.start()

    def close(self) -> None:
        self._closed = True
        self._feed.close()
        self.background.close()
        self.closing.emit()

    def run[T](
        self,
        work: Callable[[], T],
        done: Callable[[T], object] = lambda _: None,
        refused: Refused | None = None,
        owner: QObject | None = None,
    ) -> None:
        """Call a service. Unless `refused` takes it, a refusal is shown as a notice."""
        if not self._closed:
            self.background.run(owner or self, work, done, refused or self.complain)

    def go(self, place: Place | int) -> None:
        """To a sidebar page, or to a project by its id."""
        self.went.emit(place)

    def open(self, page: QWidget) -> None:
        """Over the present page, until the person goes back."""
        self.opened.emit(page)

    def back(self) -> None:
        self.returned.emit()

    def tell(self, notice: Notice | str) -> None:
        self.noticed.emit(notice if isinstance(notice, Notice) else Notice(notice))

    def complain(self, why: Refusal | str) -> None:
        self.tell(Notice(str(why), Tone.BAD, stays=True))

    def copy(self, text: str, told: str) -> None:
        QApplication.clipboard().setText(text)
        self.tell(told)

    def _fell_behind(self, why: str) -> None:
        self.tell(Notice(f"The view is not up to date. {why}", Tone.BAD, ("Backups…", self.restoring.emit), stays=True))

    def _take_overview(self) -> None:
        if not self._closed:
            self.overview = self._feed.take()
            self.changed.emit()


class Reader:
    """Reads for one widget, one at a time. Of those asked for meanwhile only the last is run."""

    def __init__(self, desk: Desk, owner: QObject, done: Callable[[Any], object], refused: Refused | None = None):
        self._desk, self._owner, self._done, self._refused = desk, owner, done, refused or desk.complain
        self._next: Callable[[], object] | None = None
        self._busy = False
        self._stamp: object = None

    def read(self, work: Callable[[], object], stamp: object = None) -> None:
        """Does nothing if `stamp`, which stands for all that the answer depends on, is the same as last time."""
        if stamp is None or stamp != self._stamp:
            self._stamp, self._next = stamp, work
            if not self._busy:
                self._start()

    def _start(self) -> None:
        work, self._next = self._next, None
        self._busy = work is not None
        if work:
            self._desk.run(
                work, lambda found: self._end(self._done, found), lambda why: self._end(self._refused, why), self._owner
            )

    def _end(self, tell: Callable[[Any], object], outcome: object) -> None:
        self._start()
        tell(outcome)
