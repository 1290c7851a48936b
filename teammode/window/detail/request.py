"""How one request went."""

from functools import partial

from teammode.core.durations import duration
from teammode.core.progress import Progress
from teammode.core.records import SEATS
from teammode.services import history
from teammode.window import wording
from teammode.window.desk import Desk, Reader
from teammode.window.detail.evidence import EvidencePage
from teammode.window.detail.of_request import PageOfRequest
from teammode.window.detail.task import TaskPage
from teammode.window.detail.tasks import TasksPage
from teammode.window.team.criteria_card import CriteriaCard
from teammode.window.team.task_tile import TaskLine, TaskTile, line_of
from teammode.window.widgets.buttons import Button, Look
from teammode.window.widgets.layout import STRETCH, Card, Rows, row
from teammode.window.widgets.marks import Pill
from teammode.window.widgets.page import WholeTitle
from teammode.window.widgets.text import Quote, heading, muted
from teammode.window.widgets.timeline import TimelineView, totals

_MOST_TASKS = 8


class RequestPage(PageOfRequest):
    def __init__(self, desk: Desk, view: Progress) -> None:
        super().__init__(desk, view)
        self._outcome, self._took, self._summary = Pill(), muted(), Quote("Summary")
        self._goal = WholeTitle(self, "The whole goal")
        self._timeline, self._totals = TimelineView(), {seat: muted() for seat in SEATS}
        self._tasks: Rows[str, TaskLine] = Rows(
            lambda id: TaskTile(id, lambda: desk.open(TaskPage(desk, self.view, id)))
        )
        self._criteria = CriteriaCard(lambda id: desk.open(EvidencePage(desk, self.view, id)))
        self._reader = Reader(desk, self, self._arrived)
        every = Button("All tasks", lambda: desk.open(TasksPage(desk, self.view)), Look.QUIET)
        self.lay_out(
            self._goal,
            Card(row(heading("Timeline"), STRETCH, self._took), self._timeline, *self._totals.values(), self._summary),
            self._criteria,
            Card(row(heading("Tasks"), STRETCH, every), self._tasks),
            tools=(self._outcome,),
            back=True,
        )

    def show_view(self) -> None:
        view, request = self.view, self.view.request
        self.about.set(self.place(wording.date(request.opened_at)))
        self._goal.set(request.goal)
        self._summary.say(request.summary)
        self._tasks.present({task.id: line_of(task, view) for task in view.tasks[:_MOST_TASKS]})
        self._criteria.present(view.criteria)
        self._reader.read(partial(history.of_request, self.desk.app, view.team, request.number), view.revision)

    def _arrived(self, entry: history.Entry) -> None:
        self._outcome.set(*wording.outcome(entry))
        self._took.set(duration(entry.timeline.end - entry.timeline.start))
        self._timeline.present(entry.timeline)
        for seat, line in self._totals.items():
            line.set(f"{seat}:  {totals(entry.timeline, seat) or 'under a second'}")
