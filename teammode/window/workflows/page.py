"""A project's runs, beside the one that is chosen."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from teammode.core.progress import Progress
from teammode.core.workflows.records import WorkflowRun
from teammode.services.workflows import views
from teammode.services.workflows.views import Board
from teammode.window import wording
from teammode.window.desk import Desk, Reader
from teammode.window.pages.of_project import PageOfProject
from teammode.window.registry import Place
from teammode.window.theme import Type
from teammode.window.widgets.buttons import Action, Button, Look, MenuButton, Tile
from teammode.window.widgets.layout import STRETCH, Rows, column, holder, row, scrolling
from teammode.window.widgets.page import Empty
from teammode.window.widgets.text import Text, muted
from teammode.window.workflows.detail import RunDetail, standing
from teammode.window.workflows.forms import Forms

_REFRESH_MILLISECONDS = 400  # Runs are not in the overview, and a killed one commits nothing to say so.


class _RunTile(Tile):
    def __init__(self, choose: Callable[[], object]) -> None:
        super().__init__(choose)
        self._name, self._state = Text(style=Type.STRONG), muted()
        self.setLayout(column(self._name, self._state, gap=1, margins=(12, 8, 12, 8)))

    def present(self, shown: tuple[WorkflowRun, bool]) -> None:
        run, chosen = shown
        state, tone = standing(run)
        self.setAccessibleName(f"{run.label} {run.name}")
        self._name.set(run.name)
        self._state.set(wording.dotted(run.label, state), tone)
        self.choose(chosen)


class WorkflowsPage(PageOfProject):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, Place.WORKFLOWS, "Approved scripts that run many agents", _REFRESH_MILLISECONDS)
        self._board: Board | None = None
        self._shown_run = self._latest_started = 0
        self._reader = Reader(desk, self, self._show)
        self._runs: Rows[int, tuple[WorkflowRun, bool]] = Rows(lambda id: _RunTile(partial(self.choose, id)), gap=2)
        self._detail = RunDetail(desk, self._forms)
        listing = scrolling(column(self._runs, STRETCH))
        listing.setFixedWidth(190)
        self._both = holder(row(listing, (self._detail, 1), gap=14))
        self._both.hide()
        advice = "Have an agent write a script for your task, or run an example."
        self._no_run = Empty("sitemap-outline", "No workflow has run here", advice, *self._ways_to_start(Look.PRIMARY))
        self._start = holder(row(*self._ways_to_start(Look.PLAIN)))
        self._start.hide()
        self.lay_out_project((self._both, 1), self._no_run, tools=(self._start,), scroll=False)

    def _ways_to_start(self, look: Look) -> tuple[Button, Button]:
        run = MenuButton("Run a script", self._scripts, Look.PLAIN, "chevron-down", bare=False)
        return run, Button("Describe a task…", lambda: self._forms().draft(), look)

    def show_project(self, view: Progress | None) -> None:
        self._reader.read(partial(views.board, self.desk.app, self.project, self._shown_run))

    def choose(self, run: int) -> None:
        self._shown_run = run
        self.refresh()

    def _show(self, board: Board) -> None:
        self._board, view = board, board.chosen
        self._both.setVisible(bool(view))
        self._start.setVisible(bool(view))
        self._no_run.setVisible(not view)
        if view:
            self._shown_run = self._shown_run or view.run.id
            self._runs.present({run.id: (run, run.id == view.run.id) for run in board.runs})
            self._detail.present(view)
            if view.run.drafted and view.run.id == self._latest_started:
                self._latest_started = 0
                self.choose(view.run.drafted)

    def _forms(self) -> Forms:
        return Forms(self.desk, self.project, self._started)

    def _started(self, run: WorkflowRun) -> None:
        self._latest_started = run.id  # If it drafts a script, the page goes on to that.
        self.choose(run.id)

    def _scripts(self) -> Iterator[Action | None]:
        for saved in self._board.saved if self._board else ():
            yield f"{saved.name}{' (example)' * saved.example}", partial(self._forms().run, saved.file)
        yield None
        yield "Open a file…", self._open

    def _open(self) -> None:
        file, _ = QFileDialog.getOpenFileName(self, "Run a script", self.project.root, "Python (*.py)")
        if file:
            self._forms().run(Path(file))
