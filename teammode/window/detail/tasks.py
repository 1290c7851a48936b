"""Every task of a request, however many."""

from teammode.core import words
from teammode.core.progress import Progress
from teammode.core.records import Task
from teammode.window import theme, wording
from teammode.window.desk import Desk
from teammode.window.detail.of_request import PageOfRequest
from teammode.window.detail.task import TaskPage
from teammode.window.theme import Tone
from teammode.window.widgets.fields import Search
from teammode.window.widgets.layout import Card
from teammode.window.widgets.page import Empty, no_match
from teammode.window.widgets.table import Cell, Table

_COLUMNS = {"Task": 70, "Title": 0, "Owner": 70, "State": 110, "Review": 240}


class TasksPage(PageOfRequest):
    def __init__(self, desk: Desk, view: Progress) -> None:
        super().__init__(desk, view)
        self._search = Search("Search the tasks", self)
        self._search.textChanged.connect(self.show_view)
        self.table: Table[Task] = Table("Tasks", _COLUMNS, self._cells, lambda task: task.id)
        self.table.clicked.connect(self._open)
        self.table.activated.connect(self._open)
        self._card = Card(self.table, margins=6)
        self._none = Empty("format-list-checks", "No tasks yet", "The engineers add them as they plan.")
        self._no_match = no_match(self._search.clear)
        self.lay_out((self._card, 1), self._none, self._no_match, tools=(self._search,), back=True, scroll=False)

    def show_view(self) -> None:
        wanted = words.gist(self._search.text())
        found = [task for task in self.view.tasks if wanted in f"{task.id} {task.title} {task.state}".casefold()]
        self.about.set(self.place())
        self.title.set(words.counted(len(self.view.tasks), "task"))
        self.table.present(found)
        self._card.setVisible(bool(found))
        self._none.setHidden(bool(self.view.tasks))
        self._no_match.setVisible(bool(self.view.tasks and not found))

    def _cells(self, task: Task) -> list[Cell]:
        owner, review = (
            (task.owner.value, theme.tone_of(task.owner)),
            (wording.task_review(task, self.view), Tone.MUTED),
        )
        return [(task.id, Tone.MUTED), task.title, owner, wording.task_state(task, self.view), review]

    def _open(self) -> None:
        if self.isVisible() and (task := self.table.chosen):  # Some desktops send both signals for one click.
            self.desk.open(TaskPage(self.desk, self.view, task.id))
