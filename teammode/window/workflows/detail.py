"""One run: how it stands, what it needs of the person, and its agents, log and script."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from teammode.core.records import SEATS
from teammode.core.workflows.records import RESUMABLE, AgentCall, CallState, LineKind, RunState, WorkflowRun
from teammode.services.workflows import runs, views
from teammode.services.workflows.views import RunView
from teammode.window import wording
from teammode.window.desk import Desk, Reader
from teammode.window.theme import Tone
from teammode.window.widgets.buttons import Button, Look, Tabs
from teammode.window.widgets.fields import Output
from teammode.window.widgets.form import Submit
from teammode.window.widgets.layout import STRETCH, Card, Rows, column, holder, row
from teammode.window.widgets.marks import Pill
from teammode.window.widgets.need import NeedCard
from teammode.window.widgets.text import Prose, heading, muted
from teammode.window.workflows.agents import AgentTable
from teammode.window.workflows.forms import Forms

_AGENTS, _LOG, _SCRIPT = range(3)
_SHOWN_CHARACTERS = 100_000
_QUESTIONS = 2  # The others follow as these are answered.
_TONES = {
    RunState.PROPOSED: Tone.WARN,
    RunState.RUNNING: Tone.ACCENT,
    RunState.COMPLETED: Tone.GOOD,
    RunState.FAILED: Tone.BAD,
    RunState.INCOMPLETE: Tone.WARN,
}


def standing(run: WorkflowRun) -> tuple[str, Tone]:
    return run.state.title(), _TONES.get(run.state, Tone.MUTED)


class AgentQuestion(NeedCard):
    """It is made for one question, so that a click can only ever answer the one that stood beside it."""

    def __init__(self, desk: Desk, title: str, run: int, agent: int, question: str) -> None:
        super().__init__()
        decide = partial(runs.decide, desk.app, run, agent, question=question)
        self.say(title, question)
        self.offer(
            Submit(desk, "Deny", lambda: partial(decide, False), look=Look.PLAIN),
            Submit(desk, "Allow", lambda: partial(decide, True)),
        )


class RunDetail(QWidget):
    view: RunView | None = None

    def __init__(self, desk: Desk, forms: Callable[[], Forms]) -> None:
        super().__init__()
        self._desk = desk
        self._name, self._state, self._about = heading(), Pill(), muted()
        self._summary, self._phases = Prose("Summary", lines=4), muted(lines=2)
        self._approve = Button("Read and approve…", lambda: forms().approve(self._shown), Look.PRIMARY)
        self._decline = Button("Decline…", lambda: forms().decline(self._shown.run))
        self._resume = Submit(desk, "Resume", lambda: partial(runs.start, desk.app, self._shown.run.id))
        self._stop = Submit(desk, "Stop", lambda: partial(runs.stop, desk.app, self._shown.run.id), look=Look.DANGER)
        self._save = Button("Save script…", lambda: forms().save(self._shown.run), Look.QUIET)
        self._questions: Rows[tuple[int, int, str], None] = Rows(
            lambda key: AgentQuestion(desk, f"Agent {key[1]} waits for you", *key)
        )
        self._table, self._exchange = AgentTable(), Output("Prompt and answer")
        self._log, self._script = Output("Log"), Output("Script")
        self._exchanges = Reader(desk, self, self._exchange.setPlainText)
        self._table.selectionModel().selectionChanged.connect(self._show_exchange)
        self._panes = QStackedWidget()
        self._tabs = Tabs(("Agents", "Log", "Script"), self._panes.setCurrentIndex)
        agents = holder(column((Card(self._table, margins=6), 3), (self._exchange, 2)))
        for pane in (agents, self._log, self._script):
            self._panes.addWidget(pane)
        names = column(row(self._name, self._state, STRETCH), self._about, gap=2)
        top = row((names, 1), self._decline, self._approve, self._resume, self._stop)
        tabs = row(self._tabs, STRETCH, self._save)
        self.setLayout(column(self._questions, Card(top, self._summary, self._phases), tabs, (self._panes, 1), gap=10))

    @property
    def _shown(self) -> RunView:
        assert self.view
        return self.view

    def present(self, view: RunView) -> None:
        before, self.view, run = self.view, view, view.run
        if view == before:
            return
        if not before or before.run.id != run.id or (run.starts and not before.run.starts):
            self._tabs.choose(
                _AGENTS if view.calls or run.state is RunState.RUNNING else _LOG if view.lines else _SCRIPT
            )
            self._panes.setCurrentIndex(self._tabs.chosen)
        if not before or before.script != view.script:
            self._script.setPlainText(view.script)
        self._name.set(run.name)
        self._state.set(*(("Waiting for you", Tone.WARN) if view.waiting else standing(run)))
        asker = f"proposed by {run.origin.by}" if run.origin and run.origin.by in SEATS else ""
        self._about.set(
            wording.dotted(run.label, wording.date(run.asked_at), asker, run.setup.client or run.setup.command)
        )
        self._summary.say(view.summary)
        self._phases.say(wording.dotted(*(phase.progress for phase in view.phases)))
        for button in (self._approve, self._decline):
            button.setVisible(run.state is RunState.PROPOSED)
        self._resume.set("Retry failed items" if run.state is RunState.FAILED else "Resume")
        self._resume.setVisible(run.state in RESUMABLE)
        self._stop.setVisible(run.state is RunState.RUNNING)
        self._save.setHidden(run.drafting)
        self._questions.present({(run.id, call.number, call.note): None for call in view.waiting[:_QUESTIONS]})
        self._table.present(view.calls)
        if view.waiting and not self._table.chosen:  # Its output is what the question is about.
            self._table.selectRow(view.calls.index(view.waiting[0]))
        log = "\n".join(line.shown for line in view.lines if line.kind is not LineKind.AGENT)
        self._log.set(log[-_SHOWN_CHARACTERS:])
        self._show_exchange()

    def _show_exchange(self) -> None:
        def read(call: AgentCall) -> str:
            prompt, answer = (
                text[:_SHOWN_CHARACTERS] for text in views.exchange(self._desk.app, call.run, call.number)
            )
            said = answer if call.state is CallState.DONE else f"{call.note}\n\n{answer}".strip()
            return f"{said}\n\nIt was asked:\n{prompt}".lstrip()

        self._exchange.setVisible(bool(call := self._table.chosen))
        if call:
            self._exchanges.read(partial(read, call), call)
