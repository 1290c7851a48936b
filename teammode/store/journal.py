"""A run's agent calls, with their prompts and answers, and the claims that they hold."""

import json
from collections.abc import Collection
from functools import partial
from typing import Any

from teammode.core.workflows.records import AgentCall, AgentClaim
from teammode.store import codec, sql
from teammode.store.database import Database

_call = partial(codec.decode, AgentCall)


class Journal:
    def __init__(self, database: Database, run: int) -> None:
        self._database = database
        self._run = run

    def get(self, key: str) -> AgentCall | None:
        return self._database.first(_call, sql.CALL_DATA, run=self._run, key=key)

    def texts(self, key: str) -> tuple[str, Any]:
        """The prompt and the answer, which is None until there is one."""
        return self._database.one(_texts, sql.CALL_TEXTS, run=self._run, key=key)

    def calls(self) -> list[AgentCall]:
        return self._database.each(_call, sql.CALLS, run=self._run)

    def count(self) -> int:
        return self._database.one(lambda last: last or 0, sql.LAST_CALL_NUMBER, run=self._run)

    def begin(self, call: AgentCall, prompt: str) -> None:
        self._write(sql.ADD_CALL, call, number=call.number, allowed=None, prompt=codec.encode(prompt), answer="null")

    def put(self, call: AgentCall) -> None:
        """This also clears the person's answer, which was to the call as it stood."""
        self._write(sql.SET_CALL, call, allowed=None)

    def ask(self, call: AgentCall, shown: str) -> None:
        """While the call waits, what the person needs to see stands in place of its answer."""
        with self._database.transaction(write=True):
            self.put(call)
            self._write(sql.SET_CALL_ANSWER, call, answer=codec.encode(shown))

    def end(self, call: AgentCall, answer: Any) -> None:
        """The answer is kept, and the claims are freed, in one step."""
        with self._database.transaction(write=True):
            self._write(sql.SET_CALL_ANSWER, call, answer=codec.encode(answer))
            self._database.write(sql.RELEASE_AGENT, run=self._run, agent=call.number)

    def decide(self, key: str, allowed: bool) -> None:
        self._database.write(sql.DECIDE_CALL, run=self._run, key=key, allowed=allowed)

    def decision(self, key: str) -> bool | None:
        return self._database.first(_decision, sql.CALL_ALLOWED, run=self._run, key=key)

    def claims(self, project: int) -> list[AgentClaim]:
        """Those of every run in the project."""
        return self._database.each(AgentClaim, sql.AGENT_CLAIMS, project=project)

    def claim(self, agent: int, paths: Collection[str]) -> None:
        # A byte of a name that is not text becomes "?", which as a claim matches it.
        rows = [{"run": self._run, "agent": agent, "path": path.encode(errors="replace").decode()} for path in paths]
        self._database.write_each(sql.ADD_AGENT_CLAIM, rows)

    def release_all(self) -> None:
        self._database.write(sql.RELEASE_RUN, run=self._run)

    def _write(self, statement: str, call: AgentCall, **values: object) -> None:
        self._database.write(statement, run=self._run, key=call.key, data=codec.encode(call), **values)


def _texts(prompt: str, answer: str) -> tuple[str, Any]:
    return json.loads(prompt), json.loads(answer)


def _decision(allowed: int | None) -> bool | None:
    return None if allowed is None else bool(allowed)
