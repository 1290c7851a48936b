"""The tray icon, and a notification when a team newly needs the person or completes a request."""

from functools import partial

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QIcon, QPainter
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

from teammode.core import words
from teammode.core.needs import Kind
from teammode.core.progress import Progress
from teammode.core.records import Outcome
from teammode.core.team import Stage
from teammode.window import theme, wording
from teammode.window.preferences import Switch
from teammode.window.registry import Place
from teammode.window.shell import Shell
from teammode.window.theme import Tone
from teammode.window.widgets.marks import fill_rounded


class Tray(QSystemTrayIcon):
    announced = Signal(str)

    def __init__(self, shell: Shell) -> None:
        super().__init__(QApplication.windowIcon(), shell)
        self._shell, self._desk = shell, shell.desk
        self._known: dict[int, Progress] = {}
        self._about: Place | int = Place.PROJECTS
        self._needed = False
        menu = QMenu(shell)
        menu.addAction("Open Team Mode").triggered.connect(shell.come_forward)
        menu.addAction("Quit (teams go on working)").triggered.connect(QApplication.quit)
        self.setContextMenu(menu)
        self.setToolTip("Team Mode")
        self.activated.connect(self._open)
        self.messageClicked.connect(self._open_team)
        self._desk.changed.connect(self._present)
        shell.alerts.told.connect(partial(self._announce, Place.WORKFLOWS))
        self.show()

    @property
    def keeps_running(self) -> bool:
        at_work = any(view.stage not in (Stage.ENDED, Stage.READY) for view in self._desk.overview.teams)
        return at_work and self.isSystemTrayAvailable() and self._desk.preferences.is_on(Switch.TRAY)

    def _present(self) -> None:
        teams = self._desk.overview.teams
        for view in teams:
            if (before := self._known.get(view.team)) and (said := news(before, view)):
                self._announce(view.project.id, f"{wording.name_of(view.project)}: {said}")
        self._known = {view.team: view for view in teams}
        if (needed := any(view.needs for view in teams)) != self._needed:
            self._needed = needed
            self.setIcon(_badged() if needed else QApplication.windowIcon())
            self.setToolTip("Team Mode needs you" if needed else "Team Mode")

    def _announce(self, place: Place | int, title: str) -> None:
        in_sight = self._shell.isActiveWindow() and self._shell.stack.place == place
        if self._desk.preferences.is_on(Switch.NOTIFY) and not in_sight:
            self._about, title = place, words.brief(words.printable(title))
            # Some desktops read a notification's body as markup, but never its title. So others' words go there.
            self.showMessage(title, "Open Team Mode to see.", QApplication.windowIcon())
            QApplication.alert(self._shell)
            self.announced.emit(title)

    def _open(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason is not QSystemTrayIcon.ActivationReason.Context:
            self._shell.come_forward()

    def _open_team(self) -> None:
        self._desk.go(self._about)
        self._shell.come_forward()


def news(before: Progress, after: Progress) -> str:
    request = after.request
    if request.number != before.request.number:
        completed = request.follows is Outcome.COMPLETED
    else:
        completed = request.outcome is Outcome.COMPLETED and before.request.outcome is Outcome.OPEN
    if completed:
        return f"Request {before.request.number} is complete"
    # A formatter at work adds strays one by one, and seats fill one by one: neither is news each time.
    known = {(need.kind, () if need.kind in _GROUPED else need.subjects) for need in before.needs}
    fresh = (need for need in after.needs if (need.kind, () if need.kind in _GROUPED else need.subjects) not in known)
    return next((need.title for need in fresh), "")


_GROUPED = (Kind.STRAYS, Kind.WIPED, Kind.KICKOFF)


def _badged() -> QIcon:
    picture = QApplication.windowIcon().pixmap(64, 64)
    with QPainter(picture) as painter:
        fill_rounded(painter, QRectF(34, 0, 30, 30), theme.colour(Tone.BAD), 15)
    return QIcon(picture)
