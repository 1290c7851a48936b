"""Workflows as the person sees them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from teammode.core import words
from teammode.core.records import Project
from teammode.core.refusal import Code, Refusal
from teammode.core.workflows import runs
from teammode.core.workflows.records import AgentCall, CallState, Line, LineKind, RunState, WorkflowRun
from teammode.services.app import App
from teammode.services.workflows import lifecycle, scripts
from teammode.store.journal import Journal
from teammode.store.workflows import Workflows

_LISTED = 100
_BOARD_LINES = 3000
_LOOK_AGAIN = 1  # Seconds. A killed process rings no bell.


@dataclass(frozen=True, slots=True)
class Phase:
    name: str
    done: int
    agents: int

    @property
    def progress(self) -> str:
        return f"{self.name}: {self.done:,} of {self.agents:,} done" if self.agents else self.name


@dataclass(frozen=True, slots=True)
class RunView:
    run: WorkflowRun
    script: str
    calls: tuple[AgentCall, ...]
    phases: tuple[Phase, ...]
    lines: tuple[Line, ...]

    @property
    def waiting(self) -> list[AgentCall]:
        return [call for call in self.calls if call.state is CallState.WAITING]

    @property
    def summary(self) -> str:
        return (
            self.run.summary or f"{self.run.label} ({self.run.name}) is {self.run.state}. {runs.progress(self.calls)}"
        )


@dataclass(frozen=True, slots=True)
class Board:
    """All that the Workflows page shows of a project."""

    runs: list[WorkflowRun]
    saved: list[scripts.Saved]
    chosen: RunView | None


def board(app: App, project: Project, chosen: int) -> Board:
    """If `chosen` is not one of this project's runs, its latest."""
    found = listing(app, project.id)
    shown = next((run for run in found if run.id == chosen), found[0] if found else None)
    return Board(found, scripts.saved(project), of(app, shown.id, _BOARD_LINES) if shown else None)


@dataclass(frozen=True, slots=True)
class Alert:
    project: int
    title: str
    detail: str
    waits: bool  # For the person. If not, it is a run's end.


def alerts(app: App) -> list[Alert]:
    """Of every project's latest runs, what waits for the person, and then how the others ended."""
    found = []
    for run in (run for project in app.projects.all() for run in listing(app, project.id)):
        named = f"Workflow {run.label} ({run.name})"
        if run.state is RunState.PROPOSED:
            found.append(Alert(run.project, f"{named} waits for your approval", "", waits=True))
        elif run.state is RunState.RUNNING:
            waiting = (call for call in Journal(app.database, run.id).calls() if call.state is CallState.WAITING)
            found += [
                Alert(run.project, f"{named}: agent {call.number} waits for you", call.note, waits=True)
                for call in waiting
            ]
        elif run.summary and not (run.has_role_agents or run.drafted):
            found.append(Alert(run.project, f"{named} ended: {run.state}", run.summary, waits=False))
    return sorted(found, key=lambda alert: not alert.waits)


def listing(app: App, project: int) -> list[WorkflowRun]:
    """The latest runs, newest first."""
    found = Workflows(app.database).latest(project, _LISTED)
    return [lifecycle.current(app, run.id) if run.state is RunState.RUNNING else run for run in found]


def of(app: App, id: int, most_lines: int | None = None) -> RunView:
    lifecycle.current(app, id)
    store = Workflows(app.database)
    with app.database.transaction():
        run, calls = lifecycle.stored(app, id), Journal(app.database, id).calls()
        script, lines = store.script(run.project, run.digest), store.lines(id, most=most_lines)
        phases: dict[str, list[AgentCall]] = {line.text: [] for line in store.lines(id, kinds=[LineKind.PHASE])}
    for call in calls:
        if call.phase and call.state is not CallState.RETRIED:
            phases.setdefault(call.phase, []).append(call)
    counted = (Phase(name, runs.tally(each).get(CallState.DONE, 0), len(each)) for name, each in phases.items())
    return RunView(run, script.text, tuple(calls), tuple(counted), tuple(lines))


def exchange(app: App, id: int, agent: int) -> tuple[str, str]:
    """What an agent was asked, and what it answered."""
    journal = Journal(app.database, id)
    if not (call := next((each for each in journal.calls() if each.number == agent), None)):
        raise Refusal(
            Code.INVALID, f"W{id} has no agent {agent}.", f"See its agents with: teammode workflow show W{id}"
        )
    prompt, answer = journal.texts(call.key)
    if not isinstance(answer, str):
        answer = json.dumps(answer, ensure_ascii=False, indent=2) if call.state is CallState.DONE else ""
    return words.printable(prompt), words.printable(answer)


def follow(app: App, id: int) -> Iterator[Line]:
    """The whole log, and then each new line until the run ends."""
    store, after = Workflows(app.database), 0
    with app.database.bell.listen() as sleep:
        while True:
            running = lifecycle.current(app, id).state is RunState.RUNNING
            for line in store.lines(id, after):
                after = line.id
                yield line
            if not running:
                return
            sleep(_LOOK_AGAIN)
