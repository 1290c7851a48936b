"""The Records page, for one project at a time."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from teammode.core.progress import Progress
from teammode.services.reporting import reports
from teammode.window.desk import Desk, Reader
from teammode.window.pages.of_project import PageOfProject
from teammode.window.records import forms
from teammode.window.records.accounts import PlansPane, ReportPane, SummaryPane
from teammode.window.records.conflicts import ConflictPane
from teammode.window.records.final_check import FinalCheckPane
from teammode.window.records.pane import Pane
from teammode.window.registry import Place
from teammode.window.widgets.buttons import Button, Tabs


class RecordsPage(PageOfProject):
    def __init__(self, desk: Desk, *, back: bool = False) -> None:
        super().__init__(desk, Place.RECORDS, "What happened, and what is still open")
        panes: dict[str, Pane] = {
            "Report": ReportPane(self),
            "Final Check": FinalCheckPane(self),
            "Summaries": SummaryPane(self),
            "Plans": PlansPane(self),
            "Conflict log": ConflictPane(self),
        }
        self._panes, self._stack = list(panes.values()), QStackedWidget()
        for pane in self._panes:
            self._stack.addWidget(pane)
        self._stamps = Reader(desk, self, self._stamped)
        tools = (
            Button("Governance…", lambda: forms.ask_about_audits(desk, self.project)),
            Button("Export…", lambda: forms.ask_to_export(desk, self.project)),
        )
        self.lay_out_project(Tabs(panes, self._turn_to), (self._stack, 1), tools=tools, back=back, scroll=False)

    @property
    def _pane(self) -> Pane:
        return self._panes[self._stack.currentIndex()]

    def show_project(self, view: Progress | None) -> None:
        self._stamps.read(partial(reports.stamp, self.desk.app, self.project.id))

    def _stamped(self, stamp: tuple[object, ...]) -> None:
        if stamp[0] == self.project.id:
            self._pane.present(stamp)

    def _turn_to(self, place: int) -> None:
        self._stack.setCurrentIndex(place)
        self._pane.forget()
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._pane.forget()
