"""Which page is showing. Pages are kept, so that each is found as it was left, with anything typed in it."""

from pkgutil import resolve_name

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget

from teammode.window import registry
from teammode.window.desk import Desk
from teammode.window.registry import Place
from teammode.window.widgets.layout import discard
from teammode.window.widgets.notices import Notices
from teammode.window.widgets.page import Page
lazy from teammode.window.pages.new_team import NewTeamPage
lazy from teammode.window.team.page import TeamPage


class Stack(QStackedWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.place: Place | int | None = None  # A page or a project's id, or nothing before the first overview.
        self._desk = desk
        self._kept: dict[
            Place | int | None, tuple[int | None, Page]
        ] = {}  # With the team that a project's page is for.
        self._over: list[Page] = []
        self._showing: Page | None = None
        self._notices = Notices(self)
        desk.noticed.connect(self._notices.present)

    def go(self, place: Place | int) -> None:
        self.place = place
        while self._over:
            self._drop(self._over.pop())
        self.present()

    def open(self, page: Page) -> None:
        self._over.append(page)
        self.addWidget(page)
        self.present()

    def back(self) -> None:
        if self._over:
            self._drop(self._over.pop())
            self.present()

    def present(self) -> None:
        if page := self._over[-1] if self._over else self._page():
            if page is not self._showing:
                self._showing = page
                self.setCurrentWidget(page)
                page.setFocus()
                self._notices.raise_()
            page.present(self._desk.overview)

    def _page(self) -> Page | None:
        place = self.place
        view = self._desk.overview.team_of(place) if isinstance(place, int) else None
        team = view.team if view else None
        if place in self._kept and self._kept[place][0] != team:
            self._drop(self._kept.pop(place)[1])
        if place not in self._kept and (page := self._make(team)):
            self._kept[place] = team, page
            self.addWidget(page)
        return self._kept[place][1] if place in self._kept else None

    def _make(self, team: int | None) -> Page | None:
        desk, place = self._desk, self.place
        if isinstance(place, Place):
            page: Page = resolve_name(f"teammode.window.{registry.PAGES[place][1]}")(desk)
            return page
        if team is not None:
            return TeamPage(desk, team)
        if place and (project := desk.overview.project(place)):  # One that was just approved may not be in it yet.
            return NewTeamPage(desk, project)
        return None

    def _drop(self, page: Page) -> None:
        self.removeWidget(page)
        if not page.kept:
            discard(page)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._notices.place()
