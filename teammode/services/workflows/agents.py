"""Answers a script's agent calls: from the journal if they finished before, and else within the run's limits."""

import asyncio
import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from teammode.core import words
from teammode.core.refusal import Code, Refusal
from teammode.core.workflows import runs
from teammode.core.workflows.options import Workspace
from teammode.core.workflows.records import AgentCall, CallState, LineKind, WorkflowRun
from teammode.services.workflows import changes, orders
from teammode.services.workflows.hosting import Message
from teammode.services.workflows.orders import Order
from teammode.services.workflows.places import Places, Visit
from teammode.services.workflows.turn import AgentTurn, ClientOut, Means


class Agents:
    def __init__(self, run: WorkflowRun, means: Means, places: Places) -> None:
        self._run, self._means, self._places = run, means, places
        self._limits = runs.in_force(run.setup)
        self._slots = asyncio.Semaphore(self._limits.at_once)
        self._numbered = means.journal.count()
        self._started = 0
        self.under_way: set[AgentTurn] = set()
        self.reused = 0
        self.halted = ""  # Why no more agents start.

    async def reply(self, asked: Mapping[str, Any]) -> Message:
        journal = self._means.journal
        known = journal.get(asked["key"])
        if known and known.state is CallState.DONE:
            self.reused += 1
            return _answered(known, journal.texts(known.key)[1])
        async with self._slots:
            if self._started == self._limits.agents:
                self._halt(f"It reached its limit of {words.counted(self._started, 'agent call')} (--max-agents).")
            if self.halted:
                return {"halted": True}
            project = self._means.app.projects.get(self._run.project)
            try:
                order = orders.read(project, asked["prompt"], asked["options"])
            except Refusal as refusal:
                return {"error": str(refusal), "final": True}
            self._started += 1
            turn = AgentTurn(self._means, self._call(asked, order, known), order)
            journal.begin(turn.call, order.prompt)
            self._means.log.write(LineKind.AGENT, f"Agent {turn.call.number} started: {turn.call.title}")
            self.under_way.add(turn)
            try:
                return await self._carry_out(turn)
            finally:
                self.under_way.remove(turn)

    def retried(self, keys: Collection[str]) -> None:
        for key in keys:
            if (call := self._means.journal.get(key)) and call.state is CallState.FAILED:
                self._means.journal.put(replace(call, state=CallState.RETRIED))

    def _halt(self, why: str) -> None:
        if not self.halted:
            self.halted = why
            self._means.log.write(LineKind.NOTE, f"No more agents are started. {why}")

    def _call(self, asked: Mapping[str, Any], order: Order, known: AgentCall | None) -> AgentCall:
        """A call that is tried again keeps its number, its worktree and what it has spent."""
        self._numbered += not known
        call = known or AgentCall(self._run.id, asked["key"], self._numbered, asked["after"])
        before = self._means.journal.get(call.after) if call.after else None
        before = before or AgentCall(call.run, "", 0)
        return replace(
            call,
            state=CallState.RUNNING,
            phase=words.printable(asked["phase"]),
            title=_gist(order.prompt),
            paths=order.options.paths,
            note="",
            conversation=before.conversation,
            folder=before.folder,
            worktree=call.worktree or before.worktree,
        )

    async def _carry_out(self, turn: AgentTurn) -> Message:
        try:
            value = await self._work(turn)
        except asyncio.CancelledError:
            self._end(turn, CallState.STOPPED, "", turn.said)
            raise
        except (Refusal, OSError) as error:
            self._end(turn, CallState.FAILED, str(error), turn.said)
            if isinstance(error, ClientOut):
                self._halt(error.message)
                return {"halted": True}
            declined = isinstance(error, Refusal) and error.code is Code.NEEDS_APPROVAL
            final = declined or isinstance(error, changes.Overstep)
            return {"error": f"Agent {turn.call.number} failed: {error}", "final": final}
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        self._end(turn, CallState.DONE, _gist(text), value)
        return _answered(turn.call, value)

    async def _work(self, turn: AgentTurn) -> Any:
        order = turn.order
        if order.writes and turn.call.paths and order.options.workspace is Workspace.INHERIT:
            await turn.claim(turn.call.paths)
        async with self._places.visit(order, turn.call) as visit:
            try:
                value, failure = await self._answer_and_settle(turn, visit)
            except asyncio.CancelledError:
                with suppress(Refusal):
                    self._remark(turn, await changes.rescue(self._means.app, self._places, visit, turn))
                raise
        if failure:  # Raised only here, since a copy is used again if it was left in good order.
            raise failure
        return value

    async def _answer_and_settle(self, turn: AgentTurn, visit: Visit) -> tuple[Any, Refusal | None]:
        value = failure = None
        try:
            value = await turn.answer(visit)
        except Refusal as refusal:
            failure = refusal
        try:
            self._remark(turn, await changes.settle(self._means.app, self._places, visit, turn, finished=not failure))
        except Refusal as refusal:
            failure = refusal
        return value, failure

    def _remark(self, turn: AgentTurn, remark: str) -> None:
        if remark:
            self._means.log.write(LineKind.NOTE, f"Agent {turn.call.number}: {remark}")

    def _end(self, turn: AgentTurn, state: CallState, note: str, answer: Any) -> None:
        turn.note(state, note)
        call = turn.call
        self._means.journal.end(call, answer)
        used = call.spent.text
        self._means.log.write(
            LineKind.AGENT, f"Agent {call.number} {state}{f' ({used})' if used else ''}: {call.note}".rstrip(": ")
        )


def _answered(call: AgentCall, value: Any) -> Message:
    return {"value": value, "folder": call.folder, "branch": call.worktree.branch if call.worktree else ""}


def _gist(text: str) -> str:
    return words.brief(words.one_line(text[:1000]))
