"""The main window: a sidebar beside a page."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from teammode.core.team import Stage
from teammode.window import keys, registry
from teammode.window.desk import Desk
from teammode.window.registry import Place
from teammode.window.sidebar import Sidebar
from teammode.window.stack import Stack
from teammode.window.widgets.buttons import Act
from teammode.window.widgets.layout import column, holder, row
from teammode.window.workflows.alerts import Alerts
lazy from teammode.window.pages.add_project import AddProjectPage


class Shell(QMainWindow):
    closed = Signal()

    def __init__(self, desk: Desk, ribbon: QWidget | None = None) -> None:
        super().__init__()
        self.desk, desk.window = desk, self
        desk.theme.choose(desk.preferences.scheme)
        self.stack = Stack(desk)
        self.sidebar = Sidebar(desk)
        self.setCentralWidget(
            holder(row(self.sidebar, (column(*filter(None, [ribbon]), (self.stack, 1), gap=0), 1), gap=0))
        )
        self.setWindowTitle("Team Mode")
        self.setAcceptDrops(True)
        self.setMinimumSize(940, 560)
        if not self.restoreGeometry(desk.preferences.geometry):
            self.resize(self.screen().availableSize().boundedTo(self.minimumSize() * 1.45))
        desk.changed.connect(self._present)
        desk.went.connect(self._go)
        desk.opened.connect(self.stack.open)
        desk.returned.connect(self.stack.back)
        self.alerts = Alerts(desk)
        self.alerts.waiting.connect(partial(self.sidebar.badge, Place.WORKFLOWS))
        self._add_shortcuts()
        self.stack.setFocus()

    def _add_shortcuts(self) -> None:
        acts: dict[str, Act] = {
            keys.ADD_PROJECT: partial(self._go, Place.ADD_PROJECT),
            keys.SETTINGS: partial(self._go, Place.SETTINGS),
            keys.NEEDED: self.go_where_needed,
            keys.BACK: self.stack.back,
            keys.CLOSE: self.close,
            keys.QUIT: QApplication.quit,
        }
        acts |= {f"Ctrl+{number + 1}": partial(self._go_to_project, number) for number in range(9)}
        acts |= {f"Alt+{number + 1}": partial(self._go, title) for number, title in enumerate(registry.LISTED)}
        for key, act in acts.items():
            QShortcut(QKeySequence(key), self).activated.connect(act)

    def _present(self) -> None:
        overview = self.desk.overview
        if self.stack.place is None:
            live = [view.project for view in overview.teams if view.stage is not Stage.ENDED]
            first = overview.project(self.desk.preferences.project) or next(iter([*live, *overview.projects]), None)
            self.stack.place = first.id if first else Place.ADD_PROJECT
        self.sidebar.present(overview, self.stack.place)
        self.stack.present()
        needs = sum(len(view.needs) for view in overview.teams)
        self.setWindowTitle(f"({needs}) Team Mode" if needs else "Team Mode")

    def _go(self, place: Place | int) -> None:
        if isinstance(place, int):
            self.desk.project = place
        self.stack.go(place)
        self.sidebar.present(self.desk.overview, place)

    def _go_to_project(self, position: int) -> None:
        for project in self.desk.overview.projects[position : position + 1]:
            self._go(project.id)

    def go_where_needed(self) -> None:
        waiting = [view.project.id for view in self.desk.overview.teams if view.needs]
        if waiting:
            here = waiting.index(self.stack.place) if self.stack.place in waiting else -1
            self._go(waiting[(here + 1) % len(waiting)])

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def focusNextPrevChild(self, forward: bool) -> bool:
        keys.order_as_laid_out(self)
        return super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self._go(Place.ADD_PROJECT)
        if isinstance(page := self.stack.currentWidget(), AddProjectPage):
            page.folder.choose(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.desk.preferences.remember(self.saveGeometry(), self.desk.project)
        self.closed.emit()
