"""Workflow scripts, their runs, and each run's journal, claims and log."""

from sqlalchemy import bindparam, delete, func, or_, select, update
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import Field, SQLModel

from teammode.store.schema.clauses import MOST, among, given, matching, row


class ScriptRow(SQLModel, table=True):
    __tablename__ = "workflow_script"

    project: int = Field(foreign_key="project.id", primary_key=True)
    digest: str = Field(primary_key=True)
    content: bytes
    approved: bool


class RunRow(SQLModel, table=True):
    __tablename__ = "workflow_run"

    id: int | None = Field(default=None, primary_key=True)
    project: int = Field(foreign_key="project.id", index=True)
    state: str
    stopping: bool  # Set by the person, and read by the process that conducts the run.
    data: str  # JSON


class CallRow(SQLModel, table=True):
    """The journal."""

    __tablename__ = "workflow_call"

    run: int = Field(foreign_key="workflow_run.id", primary_key=True)
    key: str = Field(primary_key=True)
    number: int
    allowed: bool | None  # The person's answer to its question.
    data: str  # JSON, as are the two below.
    prompt: str
    answer: str


class ClaimRow(SQLModel, table=True):
    __tablename__ = "workflow_claim"

    run: int = Field(foreign_key="workflow_run.id", primary_key=True)
    agent: int = Field(primary_key=True)
    path: str = Field(primary_key=True)


class LineRow(SQLModel, table=True):
    __tablename__ = "workflow_line"

    id: int | None = Field(default=None, primary_key=True)
    run: int = Field(foreign_key="workflow_run.id", index=True)
    kind: str
    text: str


SCRIPT, RUN, CALL, CLAIM, LINE = (
    SQLModel.metadata.tables[f"workflow_{name}"] for name in ("script", "run", "call", "claim", "line")
)

KEEP_SCRIPT = (
    insert(SCRIPT)
    .values(row(SCRIPT))
    .on_conflict_do_update(set_={"approved": SCRIPT.c.approved | bindparam("approved")})
)
SCRIPT_CONTENT = select(SCRIPT.c.content).where(matching(SCRIPT, "project", "digest"))
SCRIPT_APPROVED = SCRIPT_CONTENT.with_only_columns(SCRIPT.c.approved)

PUT_RUN = insert(RUN).values(row(RUN) | given("id")).on_conflict_do_update(set_=row(RUN))
RUN_BY_ID = select(RUN.c.id, RUN.c.data).where(matching(RUN, "id"))
LATEST_RUNS = (
    select(RUN.c.id, RUN.c.data)
    .where(matching(RUN, "project"), or_(bindparam("state").is_(None), matching(RUN, "state")))
    .order_by(RUN.c.id.desc())
    .limit(MOST)
)
STOP_RUN = update(RUN).where(matching(RUN, "id")).values(stopping=True)
RUN_STOPPING = RUN_BY_ID.with_only_columns(RUN.c.stopping)

_THE_CALL = matching(CALL, "run", "key")
ADD_CALL = insert(CALL).values(row(CALL)).prefix_with("OR REPLACE")
CALL_DATA = select(CALL.c.data).where(_THE_CALL)
CALL_TEXTS = select(CALL.c.prompt, CALL.c.answer).where(_THE_CALL)
CALL_ALLOWED = select(CALL.c.allowed).where(_THE_CALL)
CALLS = select(CALL.c.data).where(matching(CALL, "run")).order_by(CALL.c.number)
LAST_CALL_NUMBER = select(func.max(CALL.c.number)).where(matching(CALL, "run"))
SET_CALL = update(CALL).where(_THE_CALL).values(given("data", "allowed"))
SET_CALL_ANSWER = update(CALL).where(_THE_CALL).values(given("data", "answer"))
DECIDE_CALL = update(CALL).where(_THE_CALL).values(given("allowed"))

ADD_AGENT_CLAIM = insert(CLAIM).values(row(CLAIM)).on_conflict_do_nothing()
AGENT_CLAIMS = select(CLAIM).join(RUN).where(matching(RUN, "project"))
RELEASE_RUN = delete(CLAIM).where(matching(CLAIM, "run"))
RELEASE_AGENT = RELEASE_RUN.where(matching(CLAIM, "agent"))

ADD_LINE = insert(LINE).values(row(LINE))
CLEAR_LINES = delete(LINE).where(matching(LINE, "run"))
LATEST_LINES = (
    select(LINE.c.kind, LINE.c.text, LINE.c.id)
    .where(matching(LINE, "run"), LINE.c.id > bindparam("after"), among(LINE.c.kind, "kinds"))
    .order_by(LINE.c.id.desc())
    .limit(MOST)
)
