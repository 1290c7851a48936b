"""Workflow scripts with their approvals, and their runs."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from teammode.core.workflows.records import Line, LineKind, RunState, Script, WorkflowRun
from teammode.store import codec, sql
from teammode.store.database import ALL, Database


class Workflows:
    def __init__(self, database: Database) -> None:
        self._database = database

    def keep_script(self, project: int, script: Script, *, approved: bool) -> None:
        """Keeping a script again takes no approval away."""
        row = {"project": project, "digest": script.digest, "content": script.content, "approved": approved}
        self._database.write(sql.KEEP_SCRIPT, **row)

    def script(self, project: int, digest: str) -> Script:
        return self._database.one(partial(Script, digest), sql.SCRIPT_CONTENT, project=project, digest=digest)

    def approved(self, project: int, digest: str) -> bool:
        return self._database.first(bool, sql.SCRIPT_APPROVED, project=project, digest=digest) is True

    def put(self, run: WorkflowRun) -> WorkflowRun:
        row = {"project": run.project, "state": run.state, "stopping": False, "data": codec.encode(run)}
        added = self._database.write(sql.PUT_RUN, id=run.id or None, **row)
        return run if run.id else replace(run, id=added)

    def get(self, id: int) -> WorkflowRun | None:
        return self._database.first(_run, sql.RUN_BY_ID, id=id)

    def latest(self, project: int, most: int | None, state: RunState | None = None) -> list[WorkflowRun]:
        """Newest first."""
        return self._database.each(_run, sql.LATEST_RUNS, project=project, state=state, most=most or ALL)

    def ask_to_stop(self, id: int) -> None:
        self._database.write(sql.STOP_RUN, id=id)

    def stopping(self, id: int) -> bool:
        return self._database.first(bool, sql.RUN_STOPPING, id=id) is True

    def add_lines(self, run: int, lines: Sequence[Line]) -> None:
        self._database.write_each(sql.ADD_LINE, [codec.fields(line) | {"run": run} for line in lines])

    def clear_lines(self, run: int) -> None:
        self._database.write(sql.CLEAR_LINES, run=run)

    def lines(
        self, run: int, after: int = 0, most: int | None = None, kinds: Sequence[LineKind] = tuple(LineKind)
    ) -> list[Line]:
        """The last `most`, oldest first."""
        which = {"run": run, "after": after, "kinds": json.dumps(kinds), "most": ALL if most is None else most}
        return self._database.each(_line, sql.LATEST_LINES, **which)[::-1]


def _run(id: int, data: str) -> WorkflowRun:
    return replace(codec.decode(WorkflowRun, data), id=id)


def _line(kind: str, text: str, id: int) -> Line:
    return Line(LineKind(kind), text, id)
