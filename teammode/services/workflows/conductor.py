"""Carries a run out: it hosts the script, answers what that asks for, and ends the run in one known state."""

import asyncio
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from teammode.core.refusal import Refusal
from teammode.core.workflows import runs
from teammode.core.workflows.records import Line, LineKind, RunState, WorkflowRun
from teammode.runner.client import Client
from teammode.runner.running import Runner
from teammode.services.app import App
from teammode.services.workflows import hosting, lifecycle, proposals, scripts, worktrees
from teammode.services.workflows.agents import Agents
from teammode.services.workflows.holds import Holds
from teammode.services.workflows.hosting import Message
from teammode.services.workflows.log import Log
from teammode.services.workflows.places import Places
from teammode.services.workflows.runs import script_of
from teammode.services.workflows.setups import client_of
from teammode.services.workflows.turn import LOOK_AGAIN, Means
from teammode.store.journal import Journal
from teammode.store.workflows import Workflows

_WIND_DOWN_SECONDS = 5  # What a script is given to end by itself, once it can have no more agents.
_STEPS = 500

Verdict = tuple[RunState, str]


def conduct(app: App, id: int, show: Callable[[Line], None], interrupted: threading.Event) -> WorkflowRun:
    """Start or resume a run in this process, and return it as it ended. Setting `interrupted` stops it."""
    client = client_of(lifecycle.stored(app, id).setup)
    with lifecycle.begun(app, id) as run:
        return _Conductor(app, run, client, show, interrupted).conduct()


class _Conductor:
    def __init__(
        self, app: App, run: WorkflowRun, client: Client, show: Callable[[Line], None], interrupted: threading.Event
    ) -> None:
        self._app, self._run, self._interrupted = app, run, interrupted
        project = app.projects.get(run.project)
        self._client, self._root = client, Path(project.root)
        self._store, self._journal = Workflows(app.database), Journal(app.database, run.id)
        self._log = Log(self._store, run.id, show)
        self._places = Places(app, project, lifecycle.folder(app, run), run.source, hooked=client.headless.brings_hooks)
        self._holds = Holds(app, run, project)
        self._limits = runs.in_force(run.setup)
        self._began = time.monotonic()
        self._calls: dict[int, asyncio.Task[None]] = {}
        self._reused = 0

    def conduct(self) -> WorkflowRun:
        for agent, folder in self._places.rescue_abandoned():
            self._log.write(LineKind.NOTE, f"Agent {agent} was interrupted. Its files are kept in {folder}.")
        self._places.clear_away()
        try:
            state, problem = asyncio.run(self._perform())
        except Refusal as refusal:
            state, problem = RunState.FAILED, str(refusal)
        self._places.clear_away()
        left = worktrees.tidy(self._root, self._journal.calls(), remove=state is RunState.COMPLETED)
        self._log.save()
        run = replace(self._run, seconds=time.monotonic() - self._began)
        return lifecycle.end(self._app, run, state, problem, reused=self._reused, left=left)

    async def _perform(self) -> Verdict:
        run = self._run
        opening = {"source": script_of(self._app, run).text, "args": run.args, "at_once": self._limits.at_once}
        async with Runner() as runner, hosting.hosted(runner, self._root, opening) as host:
            means = Means(self._app, runner, self._client, self._journal, self._log, self._holds)
            agents = Agents(run, means, self._places)
            self._trouble: asyncio.Future[Verdict] = asyncio.Future()
            serving, watching = asyncio.create_task(self._serve(host, agents)), asyncio.create_task(self._watch(agents))
            try:
                ended, _ = await asyncio.wait([serving, watching, self._trouble], return_when=asyncio.FIRST_COMPLETED)
                return (serving if serving in ended else ended.pop()).result()
            finally:
                tasks = [serving, watching, *self._calls.values()]
                for task in tasks:
                    if not task.cancelling():  # A second cancellation would cut its clearing up short.
                        task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
                self._reused = agents.reused

    async def _serve(self, host: hosting.Host, agents: Agents) -> Verdict:
        while message := await host.receive():
            match message["kind"]:
                case "line":
                    self._log.write(LineKind(message["sort"]), message["text"])
                case "agent":
                    self._calls[message["id"]] = asyncio.create_task(self._answer(host, agents, message))
                    self._calls[message["id"]].add_done_callback(partial(self._forget, message["id"]))
                case "cancel" if message["id"] in self._calls:
                    self._calls[message["id"]].cancel()
                case "retried":
                    agents.retried(message["keys"])
                case "trajectory":
                    host.send({"id": message["id"], "value": self._trajectory()})
                case "ended":
                    return self._verdict(agents, message)
        return RunState.FAILED, f"The script's process went before the script had ended, with {await host.close()}."

    async def _answer(self, host: hosting.Host, agents: Agents, asked: Message) -> None:
        host.send({"id": asked["id"], **await agents.reply(asked)})

    def _forget(self, id: int, task: asyncio.Task[None]) -> None:
        self._calls.pop(id, None)
        if not task.cancelled() and (error := task.exception()) and not self._trouble.done():
            self._trouble.set_exception(error)  # Such as a full disk. The script would wait for ever.

    def _verdict(self, agents: Agents, ended: Message) -> Verdict:
        if agents.halted:
            return RunState.INCOMPLETE, agents.halted
        problem = ended["problem"]
        lifecycle.result_file(self._app, self._run).write_text(ended["result"], "utf-8", "replace")
        if not problem and any(not task.cancelling() for task in self._calls.values()):
            problem = "The script ended while its agents were still at work, so they were stopped. Await them."
        state, problem = runs.outcome(problem, ended["failed_items"], self._journal.calls())
        if self._run.drafting and state is RunState.COMPLETED:
            run, script = self._run, scripts.checked(ended["result"].encode(errors="replace"))
            drafted = proposals.propose(self._app, run.project, run.name, script, {}, run.setup, run.origin)
            self._run = replace(run, drafted=drafted.id)
        return state, problem

    async def _watch(self, agents: Agents) -> Verdict:
        busy_at = now = time.monotonic()
        deadline = self._began + self._limits.seconds
        while True:
            await asyncio.sleep(LOOK_AGAIN)
            before, now = now, time.monotonic()
            if self._interrupted.is_set() or self._store.stopping(self._run.id):
                return RunState.STOPPED, ""
            self._holds.look()
            if self._holds.team_ended:
                return RunState.STOPPED, "The team was ended."
            if self._holds.pause:
                deadline += now - before
            if now > deadline:
                return RunState.INCOMPLETE, f"It reached its time limit of {self._limits.seconds:g} s (--timeout)."
            busy_at = now if agents.under_way or not agents.halted else busy_at
            if now - busy_at > _WIND_DOWN_SECONDS:
                return RunState.INCOMPLETE, agents.halted
            self._log.save()
            for turn in agents.under_way:
                turn.save()

    def _trajectory(self) -> list[Message]:
        """As it stood when the run was asked for, so that a resumed script is given the same."""
        if not (origin := self._run.origin):
            return []
        events = self._app.events.latest(origin.team, _STEPS, revisions=range(origin.revision + 1))
        return [
            {"at": event.at, "actor": event.actor, "kind": event.kind, "text": event.text, "words": event.words}
            for event in reversed(events)
            if event.request == origin.request and event.news
        ]
