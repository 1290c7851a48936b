"""The team panel's page, for one project at a time."""

from functools import partial

from teammode.core.progress import Progress
from teammode.core.records import SEATS, Staffing
from teammode.core.seats import Status
from teammode.core.team import Stage
from teammode.services import teams
from teammode.window.desk import Desk
from teammode.window.pages.of_project import PageOfProject
from teammode.window.panel.forms import ask_to_launch
from teammode.window.panel.limits import Limits
from teammode.window.panel.seat import SeatCard
from teammode.window.registry import Place
from teammode.window.widgets.buttons import Button
from teammode.window.widgets.layout import Card, holder, row
from teammode.window.widgets.marks import Icon
from teammode.window.widgets.page import Empty
from teammode.window.widgets.text import Text


class TeamPanel(PageOfProject):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, Place.TEAM_PANEL, "Engineers that the app starts, and their limits")
        self._view: Progress | None = None
        self._launch = Button("Launch both…", self._launch_both, icon="rocket-launch-outline")
        self._why, self._override = Text(lines=2), Button("", self._staff)
        self._staffing = Card(row(Icon("call-split"), (self._why, 1), self._override), margins=(18, 10, 12, 10))
        self._seats = [SeatCard(desk, seat) for seat in SEATS]
        self._pair = holder(row(*((card, 1) for card in self._seats), gap=14))
        create = self.create_team_button()
        self._no_team = Empty(
            "account-group-outline", "No team to launch", "The app can then start its engineers.", create
        )
        self._limits = Limits(desk)
        self.lay_out_project(self._staffing, self._pair, self._no_team, self._limits, tools=(self._launch,))

    def show_project(self, view: Progress | None) -> None:
        view = self._view = view if view and view.stage is not Stage.ENDED else None
        self._no_team.setVisible(not view)
        self._pair.setVisible(bool(view))
        self._launch.setVisible(bool(view and not view.panel.agents))
        self._staffing.setVisible(bool(view and view.staffing and view.stage is not Stage.READY))
        panel = view.panel if view and view.stage is not Stage.READY else None
        self._limits.present(self.project, *((panel.cap, panel.roles) if panel else ("", "")))
        if view:
            self._launch.recommend(all(each.status is Status.ABSENT for each in view.engineers))
            self._why.set(view.staffing)
            self._override.set("Give it to one" if view.request.staffing is Staffing.SPLIT else "Split it")
            self._override.setHidden(any(task.started for task in view.tasks))
            for card in self._seats:
                card.present(view)

    def _launch_both(self) -> None:
        if self._view:
            ask_to_launch(self.desk, self._view, SEATS)

    def _staff(self) -> None:
        if view := self._view:
            solo = view.request.staffing is Staffing.SPLIT
            self.desk.run(partial(teams.staff, self.desk.app, view.team, solo=solo))
