"""The panes that show a document: a report, a summary, and the plans' status."""

from collections.abc import Callable
from datetime import date
from functools import partial

from teammode.core.reporting import periods
from teammode.core.reporting.periods import Period, Span
from teammode.core.reporting.roles import CRITICS
from teammode.services.app import App
from teammode.services.reporting import reports, summaries
from teammode.services.reporting.summaries import Summary
from teammode.window.pages.of_project import PageOfProject
from teammode.window.records import forms
from teammode.window.records.chart import Chart
from teammode.window.records.document import Document
from teammode.window.records.pane import Pane
from teammode.window.widgets.buttons import Button, Tabs
from teammode.window.widgets.fields import Picker
from teammode.window.widgets.layout import STRETCH, Card, column, holder, row
from teammode.window.widgets.page import Empty, from_the_top
from teammode.window.widgets.text import heading

_OFFERED = 1000
_Which = tuple[int, int]  # A team, and the number of one of its requests.
_Report = tuple[dict[_Which, str], _Which | None, str]  # The title of each request, the one shown, and its text.


class ReportPane(Pane):
    def __init__(self, page: PageOfProject) -> None:
        super().__init__(page)
        self._chosen: _Which | None = None  # None follows the latest.
        self._request: Picker[_Which] = Picker("Request", width=340)
        self._request.currentIndexChanged.connect(self._picked)
        self.document = Document("Report")
        audit = Button("Audit…", lambda: forms.ask_to_audit(self.desk, self.project, self._chosen))
        tools = row(self._request, STRETCH, audit, self.copy_button("report", lambda: self.document.markdown))
        self._body = holder(column(tools, (Card(self.document), 1), gap=10))
        create = page.create_team_button()
        self._none = Empty("file-document-outline", "No report yet", "Each request has one from its start.", create)
        self.setLayout(from_the_top((self._body, 1), self._none))

    def _picked(self, place: int) -> None:
        self._chosen = self._request.chosen if place else None
        self.refresh()

    def reading(self) -> Callable[[], _Report]:
        return partial(_report, self.desk.app, self.project.id, self._chosen)

    def take(self, found: _Report) -> None:
        titles, shown, text = found
        self._chosen = self._chosen if self._chosen in titles else None
        self._body.setVisible(bool(shown))
        self._none.setVisible(not shown)
        self._request.offer(titles)
        if shown:
            self._request.choose(shown)
            self.document.present(text)


def _report(app: App, project: int, chosen: _Which | None) -> _Report:
    titles = {
        (team, request.number): f"{request.number}. {' '.join(request.goal[:100].split())}"
        for team, request in reports.requests(app, project, _OFFERED)
    }
    shown = chosen if chosen in titles else next(iter(titles), None)
    return titles, shown, reports.report(app, *shown) if shown else ""


class SummaryPane(Pane):
    def __init__(self, page: PageOfProject) -> None:
        super().__init__(page)
        self._span, self._day = Span.DAILY, date.today()
        self._spans = Tabs(("Day", "Week", "Month"), lambda place: self._go(list(Span)[place], self._day))
        self._name, self.document = heading(), Document("Summary")
        self.chart = Chart(lambda day: self._go(Span.DAILY, day))
        back = Button(
            "Earlier", lambda: self._go(self._span, self._period.before.first), icon="chevron-left", bare=True
        )
        on = Button("Later", lambda: self._go(self._span, self._period.after.first), icon="chevron-right", bare=True)
        today = Button("Today", lambda: self._go(self._span, date.today()))
        audit = Button("Audit…", self._audit)
        copy = self.copy_button("summary", lambda: self.document.markdown)
        tools = row(back, on, today, 6, (self._name, 1), self._spans, 6, audit, copy)
        self.setLayout(column(tools, Card(self.chart, margins=(12, 12, 18, 8)), (Card(self.document), 1), gap=10))

    @property
    def _period(self) -> Period:
        return periods.around(self._span, self._day)

    def _go(self, span: Span, day: date) -> None:
        self._span, self._day = span, day
        self._spans.choose(list(Span).index(span))
        self.refresh()

    def _audit(self) -> None:
        forms.ask_to_audit(self.desk, self.project, None, self.document.markdown, CRITICS)

    def reading(self) -> Callable[[], Summary]:
        return partial(summaries.summary, self.desk.app, self.project.id, self._period, with_week=True)

    def take(self, found: Summary) -> None:
        self._name.set(found.period.name)
        self.chart.present(found.days, found.period.first if found.period.span is Span.DAILY else None)
        self.document.present(found.markdown)


class PlansPane(Pane):
    def __init__(self, page: PageOfProject) -> None:
        super().__init__(page)
        self.document = Document("Plan status")
        tools = row(STRETCH, self.copy_button("plan status", lambda: self.document.markdown))
        self.setLayout(column(tools, (Card(self.document), 1), gap=10))

    def reading(self) -> Callable[[], str]:
        return partial(reports.plan_status, self.desk.app, self.project.id)

    def take(self, found: str) -> None:
        self.document.present(found)
