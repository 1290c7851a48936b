"""One agent call, from its prompt to an answer that can be used. That can take the client several runs."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any

from teammode.clients.headless import Denied, Event, Rights, ToolUse, Turn
from teammode.core import words
from teammode.core.refusal import Code, Refusal
from teammode.core.turns import Conversation, Ending
from teammode.core.workflows import options
from teammode.core.workflows.claims import held_by
from teammode.core.workflows.records import AgentCall, CallState, LineKind
from teammode.runner.client import Client
from teammode.runner.output import Result
from teammode.runner.running import Job, Runner
from teammode.services import prompts
from teammode.services.app import App
from teammode.services.workflows import claims
from teammode.services.workflows.holds import Holds
from teammode.services.workflows.log import Log
from teammode.services.workflows.orders import Order
from teammode.services.workflows.places import Visit
from teammode.store.journal import Journal

LOOK_AGAIN = 0.1  # Seconds.
_FOR_EVERY_AGENT = {
    Ending.USAGE_LIMIT: "The client reached a usage limit",
    Ending.LOGGED_OUT: "The client is logged out",
    Ending.MISSING: "The client cannot be started",
}


class ClientOut(Refusal):
    """Any other agent would fail in the same way."""


@dataclass(frozen=True, slots=True)
class Means:
    """What all of a run's agents share."""

    app: App
    runner: Runner
    client: Client
    journal: Journal
    log: Log
    holds: Holds


class AgentTurn:
    def __init__(self, means: Means, call: AgentCall, order: Order) -> None:
        self._means, self.order = means, order
        self.call = call
        self.said = ""  # Its latest words, even if they were of no use.
        self._saved = call
        self._exchanges: list[tuple[str, str]] = []
        self._decided: dict[str, bool] = {}  # By grant.

    def note(self, state: CallState, note: str = "") -> None:
        self.call = replace(self.call, state=state, note=words.printable(note))

    def save(self) -> None:
        if self.call != self._saved:
            self._means.journal.put(self.call)
            self._saved = self.call

    async def claim(self, paths: Collection[str]) -> None:
        """Wait until no other agent holds any of these, and hold them for the rest of the turn."""

        def obstacle() -> str:
            if pause := self._means.holds.pause:
                return pause
            held = claims.take(self._means.app, self.order.project, self.call, paths)
            return held_by(held) if held else ""

        await self._wait(obstacle)

    async def _wait(self, obstacle: Callable[[], str]) -> None:
        while why := obstacle():
            if self.call.state is not CallState.QUEUED:
                self._means.log.write(LineKind.NOTE, f"Agent {self.call.number} waits. {why}")
            self.note(CallState.QUEUED, why)
            await asyncio.sleep(LOOK_AGAIN)
        self.note(CallState.RUNNING)

    async def ask(self, question: str, diff: str = "") -> bool:
        """Wait for the person."""
        self.note(CallState.WAITING, question)
        self._means.journal.ask(self.call, f"{self.said}\n\n{diff}".strip())
        self._saved = self.call
        which = f"W{self.call.run} {self.call.number}"
        answers = f"teammode workflow allow {which}, or teammode workflow deny {which}"
        self._means.log.write(
            LineKind.NOTE, f"Agent {self.call.number} waits for you. {question} Answer with: {answers}"
        )
        while (allowed := self._means.journal.decision(self.call.key)) is None:
            await asyncio.sleep(LOOK_AGAIN)
        self.note(CallState.RUNNING)
        self.save()
        return allowed

    async def answer(self, visit: Visit) -> Any:
        conversation = self.call.conversation if self.call.folder == str(visit.folder) else Conversation()
        self.call = replace(self.call, folder=str(visit.folder), worktree=visit.worktree, conversation=conversation)
        if visit.worktree:
            self.save()
        message, wrong, rounds = self.order.prompt, 0, 0
        while True:
            result = await self._run(visit, message)
            self._exchanges.append((message, result.answer))
            if rounds < options.PERMISSION_ROUNDS and (decisions := await self._decisions(result.denied)):
                message, rounds = prompts.render("workflow/decided", decisions=decisions), rounds + 1
                continue
            if not self.order.schema:
                return result.answer
            value, fault = self.order.schema.parse(result.answer)
            if not fault:
                return value
            if (wrong := wrong + 1) == options.ANSWER_ATTEMPTS:
                raise Refusal(Code.INVALID, f"None of its {wrong} answers fitted the schema. The last: {fault}")
            message = prompts.render("workflow/wrong", fault=fault)

    async def _decisions(self, denied: tuple[Denied, ...]) -> list[tuple[str, bool]]:
        """A read-only agent's rights are never widened, and the person is not asked what they cannot grant."""
        decisions = []
        for denial in denied:
            what = f"{denial.tool}: {denial.detail}".removesuffix(": ")
            if self.order.writes and denial.grant and denial.grant not in self._decided:
                self._decided[denial.grant] = await self.ask(f"Allow {what}? Its client is then given: {denial.grant}")
                decisions.append((what, self._decided[denial.grant]))
            else:
                self._means.log.write(LineKind.NOTE, f"Agent {self.call.number} was denied {words.brief(what, 300)}")
        return decisions

    async def _run(self, visit: Visit, message: str) -> Result:
        holds, result = self._means.holds, None
        while not result:
            await self._wait(holds.begin_turn)
            result = await holds.unless_paused(self._means.runner.run(self._job(visit, message), self._heard))
        holds.end_turn(result.spent)
        resumed, self.said = self.call.conversation.session, result.answer
        self.call = replace(self.call, conversation=result.conversation, spent=self.call.spent + result.spent)
        if result.ending is Ending.SESSION_LOST and resumed:
            self.call = replace(self.call, conversation=Conversation())
            return await self._run(visit, message)
        if result.ending in _FOR_EVERY_AGENT:
            raise ClientOut(Code.UNAVAILABLE, f"{_FOR_EVERY_AGENT[result.ending]}: {result.problem}")
        if result.ending is not Ending.FINISHED:
            raise Refusal(Code.UNAVAILABLE, result.problem)
        if result.cut:
            raise Refusal(Code.TOO_LARGE, f"Its answer is longer than {len(result.answer):,} characters.")
        return result

    def _job(self, visit: Visit, message: str) -> Job:
        order, client, conversation = self.order, self._means.client, self.call.conversation
        hooked = order.writes and visit.in_project
        turn = Turn(
            Rights.EDIT if order.writes else Rights.READ,
            order.model(client),
            home=str(self._means.app.home) if hooked else "",
            server=False,
            commands=order.project.settings.checks if order.writes else (),
            grants=tuple(grant for grant, allowed in self._decided.items() if allowed),
        )
        prompt = order.worded(message, None if conversation.session else self._earlier() + self._exchanges)
        environment = {claims.AGENT_VARIABLE: claims.agent_name(self.call) if hooked else ""}
        return Job(client, prompt, visit.folder, turn, conversation, order.options.timeout, environment)

    def _earlier(self) -> list[tuple[str, Any]]:
        """The turns before this one, for a client that does not remember them."""
        journal, key, turns = self._means.journal, self.call.after, []
        while key and (call := journal.get(key)):
            turns.append(journal.texts(key))
            key = call.after
        return turns[::-1]

    def _heard(self, event: Event) -> None:
        if isinstance(event, ToolUse):
            self.note(CallState.RUNNING, words.brief(f"{event.tool} {event.detail}".strip()))
