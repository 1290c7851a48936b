"""A sidebar page about one project at a time."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from teammode.core.progress import Progress
from teammode.core.records import Project
from teammode.services.overview import Overview
from teammode.window import wording
from teammode.window.desk import Desk
from teammode.window.pages.projects import no_projects
from teammode.window.widgets.buttons import Button, Look
from teammode.window.widgets.fields import Picker
from teammode.window.widgets.layout import Part, holder, row
from teammode.window.widgets.page import Page, from_the_top


class PageOfProject(Page):
    """It opens on the project that the person last looked at. With no project, its parts and tools are hidden.

    A page about something that no commit announces is also presented `every` so many milliseconds, while it shows.
    """

    project: Project

    def __init__(self, desk: Desk, title: str, about: str, every: int = 0) -> None:
        super().__init__(desk, title, about)
        self._picker: Picker[int] = Picker("Project")
        self._picker.currentIndexChanged.connect(self._project_picked)
        self._timer = QTimer(self, interval=every)
        self._timer.timeout.connect(self.refresh)

    def lay_out_project(
        self, *parts: Part, tools: tuple[Part, ...] = (), back: bool = False, scroll: bool = True
    ) -> None:
        self._of_project, self._tools = holder(from_the_top(*parts)), holder(row(*tools, self._picker))
        self._without = self.without_projects()
        self.lay_out((self._of_project, 1), self._without, tools=(self._tools,), back=back, scroll=scroll)

    def without_projects(self) -> QWidget:
        return no_projects(self.desk)

    def create_team_button(self) -> Button:
        """The way on from a page that is empty until the project has a team."""
        return Button("Create a team", lambda: self.desk.go(self.project.id), Look.PRIMARY)

    def present(self, overview: Overview) -> None:
        self._picker.offer({each.id: wording.name_of(each, overview.projects) for each in overview.projects})
        self._picker.choose(self.desk.project)
        for part in (self._of_project, self._tools):
            part.setVisible(bool(overview.projects))
        self._without.setHidden(bool(overview.projects))
        if overview.projects:
            self.project = next(each for each in overview.projects if each.id == self._picker.chosen)
            self.show_project(overview.team_of(self.project.id))

    def show_project(self, view: Progress | None) -> None:
        """Show `self.project`, whose latest team is `view`."""
        raise NotImplementedError

    def refresh(self) -> None:
        self.present(self.desk.overview)

    def _project_picked(self) -> None:
        self.desk.project = self._picker.chosen
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._timer.interval():
            self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
