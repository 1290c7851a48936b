"""Projects, teams, their keys and their records."""

from sqlalchemy import Index, bindparam, delete, func, literal_column, or_, select, text, update
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import Field, SQLModel

from teammode.store.schema.clauses import given, matching, row


class ProjectRow(SQLModel, table=True):
    __tablename__ = "project"

    id: int | None = Field(default=None, primary_key=True)
    root: str = Field(unique=True)
    settings: str  # JSON


class TeamRow(SQLModel, table=True):
    __tablename__ = "team"
    __table_args__ = (Index("one_live_team", "project", unique=True, sqlite_where=text("live")),)

    id: int | None = Field(default=None, primary_key=True)
    project: int = Field(foreign_key="project.id")
    live: bool
    request: int  # The number of its latest request.
    revision: int  # Counts changes that somebody could see.
    version: int  # Counts every write, so that a process can fetch just what it lacks.


class KeyRow(SQLModel, table=True):
    """Finds the team for a key. Whether the key still works is in its seat's record."""

    __tablename__ = "seat_key"

    hash: str = Field(primary_key=True)
    team: int = Field(foreign_key="team.id")
    seat: str


class RecordRow(SQLModel, table=True):
    """One of `core.records`."""

    __tablename__ = "record"
    __table_args__ = (Index("record_by_version", "team", "request", "version"),)

    team: int = Field(foreign_key="team.id", primary_key=True)
    request: int = Field(primary_key=True)  # 0 for what outlasts requests.
    kind: str = Field(primary_key=True)
    id: bytes = Field(primary_key=True)  # Bytes, since a file's name need not be valid text.
    version: int
    data: str | None  # JSON. Null tells other processes that it was removed.


PROJECT, TEAM, KEY, RECORD = (SQLModel.metadata.tables[name] for name in ("project", "team", "seat_key", "record"))

PROJECTS = select(PROJECT).order_by(PROJECT.c.root)
PROJECT_BY_ID = select(PROJECT).where(matching(PROJECT, "id"))
PROJECT_ID = select(PROJECT.c.id).where(matching(PROJECT, "root"))
DROP_PROJECT = delete(PROJECT).where(matching(PROJECT, "id"))
PUT_PROJECT = (
    insert(PROJECT).values(row(PROJECT)).on_conflict_do_update(index_elements=["root"], set_=given("settings"))
)
MOVE_PROJECT = update(PROJECT).where(PROJECT.c.id == bindparam("project")).values(given("root"))

TEAMS = select(TEAM.c.id, TEAM.c.project, TEAM.c.live, TEAM.c.request, TEAM.c.version).order_by(TEAM.c.id)
LIVE_TEAMS = select(TEAM.c.id, TEAM.c.request, PROJECT.c.root, PROJECT.c.settings).join(PROJECT).where(text("live"))
ADD_TEAM = insert(TEAM).values(project=bindparam("project"), live=True, request=0, revision=0, version=0)
_THE_TEAM = TEAM.c.id == bindparam("team")
HEAD = select(TEAM.c.version, TEAM.c.revision, TEAM.c.request, TEAM.c.project).where(_THE_TEAM)
SET_HEAD = update(TEAM).where(_THE_TEAM).values(given("live", "request", "revision", "version"))
OUTDATE_TEAMS = update(TEAM).where(TEAM.c.project == bindparam("changed")).values(version=TEAM.c.version + 1)

ADD_KEY = insert(KEY).values(row(KEY))
SEAT_OF_KEY = select(KEY.c.team, KEY.c.seat).where(matching(KEY, "hash"))

_IN_USE = matching(RECORD, "team"), RECORD.c.request.in_([literal_column("0"), bindparam("request")])
RECORDS_SINCE = (
    select(RECORD.c.request, RECORD.c.kind, RECORD.c.id, RECORD.c.data)
    .where(*_IN_USE, RECORD.c.version > bindparam("version"))
    .order_by(literal_column("rowid"))
)
PUT_RECORD = (
    insert(RECORD)
    .values(row(RECORD))
    .on_conflict_do_update(index_elements=RECORD.primary_key, set_=given("version", "data"))
)
DROP_REMOVED = delete(RECORD).where(*_IN_USE, RECORD.c.data.is_(None))
REQUESTS = (
    select(RECORD.c.data)
    .where(matching(RECORD, "team"), RECORD.c.request.between(bindparam("first"), bindparam("last")))
    .where(RECORD.c.kind == "request")
    .order_by(RECORD.c.request)
)

RECORDS = select(RECORD.c.id, RECORD.c.data).where(
    matching(RECORD, "team", "request", "kind"), RECORD.c.data.is_not(None)
)
RECORD_BY_ID = RECORDS.where(matching(RECORD, "id"))
PATTERN_RECORDS = RECORDS.where(or_(*(func.instr(RECORD.c.id, text(f"x'{sign:x}'")) for sign in b"*?")))
