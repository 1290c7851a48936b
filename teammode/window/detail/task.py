"""One task: what it is, its diff, its reviews, and the person's verdict."""

from functools import partial

from teammode.core.progress import Progress
from teammode.core.records import UNFINISHED, Task, TaskState
from teammode.core.refusal import Refusal
from teammode.services import diffs
from teammode.services.app import App
from teammode.window import wording
from teammode.window.desk import Desk, Reader
from teammode.window.detail.of_request import PageOfRequest
from teammode.window.detail.task_facts import TaskFacts
from teammode.window.diff.lines import Listing, listing
from teammode.window.diff.viewer import DiffViewer
from teammode.window.team import deciding
from teammode.window.widgets.buttons import Button, Look, MenuButton, Tabs
from teammode.window.widgets.marks import Pill

_Read = tuple[diffs.Diff, Listing, Listing]


class TaskPage(PageOfRequest):
    def __init__(self, desk: Desk, view: Progress, id: str) -> None:
        super().__init__(desk, view)
        self._id = id
        self._read: _Read | None = None
        self._reader = Reader(desk, self, self._arrived, self._unreadable)
        self._state, self._facts, self.diff = Pill(), TaskFacts(desk, view.team), DiffViewer(desk)
        self._since = Tabs(("Whole task", "Since the findings"), lambda _: self._show_diff())
        self._since.hide()
        self._return = Button("Return…", lambda: deciding.send_back(desk, view.team, self._task))
        self._approve = Button("Approve", self._give_approval, Look.PRIMARY)
        self._more = MenuButton("More", lambda: deciding.task_choices(desk, self.view, self._task), Look.PLAIN)
        tools = self._state, 4, self._return, self._approve, self._more
        self.lay_out(self._facts, self._since, (self.diff, 1), tools=tools, back=True, scroll=False)

    @property
    def _task(self) -> Task:
        return next(task for task in self.view.tasks if task.id == self._id)

    def show_view(self) -> None:
        task, view = self._task, self.view
        self.about.set(self.place(f"{task.owner}'s task", wording.task_review(task, view)))
        self.title.set(f"{task.id}  {task.title}")
        self._state.set(*wording.task_state(task, view))
        self._facts.present(task, view, self.live)
        for verdict in (self._return, self._approve):
            verdict.setVisible(self.live and (task.state is TaskState.REVIEW or task.disputed))
        self._approve.setEnabled(self._read is not None)
        self._more.setVisible(self.live and task.state in UNFINISHED)
        stamp = task, view.request.tree, len(view.strays)
        self._reader.read(partial(_read, self.desk.app, view, task.id, fresh=self.live and not self._read), stamp)

    def _arrived(self, read: _Read) -> None:
        self._read = read
        self._approve.setEnabled(True)
        self._since.setVisible(bool(read[0].findings))
        self._show_diff()

    def _show_diff(self) -> None:
        if self._read:
            diff, whole, fixes = self._read
            since = bool(self._since.chosen and diff.findings)
            nothing = "Nothing has changed since the findings." if since else f"{self._id} has changed no file."
            self.diff.present(fixes if since else whole, nothing)

    def _unreadable(self, refusal: Refusal) -> None:
        self._read = None
        self._approve.setEnabled(False)
        self.diff.present(Listing(), str(refusal))

    def _give_approval(self) -> None:
        if self._read:
            deciding.approve(self.desk, self.view.team, self._task, saw=self._read[0].content)


def _read(app: App, view: Progress, id: str, *, fresh: bool) -> _Read:
    diff = diffs.of_task(app, view.team, id, request=None if fresh else view.request.number)
    return diff, listing(diff.patches), listing(diff.since_findings)
