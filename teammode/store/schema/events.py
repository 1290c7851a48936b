"""The activity feed."""

from dataclasses import fields

from sqlalchemy import Index, bindparam, func, insert, or_, select, text
from sqlmodel import Field, SQLModel

from teammode.core.records import Event
from teammode.store.schema.clauses import MOST, among, matching, row

# The events that records are drawn from. Only these are indexed by time, so that a claim pays nothing for it.
_MILESTONE = "kind IN ('request', 'complete', 'cancel', 'submit', 'approve', 'changes', 'handoff', 'run', 'final')"


class EventRow(SQLModel, table=True):
    __tablename__ = "event"
    __table_args__ = (
        Index("event_by_revision", "team", "revision"),
        Index("milestone_by_time", "team", "at", sqlite_where=text(_MILESTONE)),
    )

    id: int | None = Field(default=None, primary_key=True)
    team: int = Field(foreign_key="team.id")
    revision: int
    request: int
    at: float
    actor: str
    kind: str
    text: str
    words: str
    subject: str
    to: str
    news: bool


EVENT = SQLModel.metadata.tables["event"]

ADD_EVENT = insert(EVENT).values(row(EVENT))
_OF_TEAM = select(*(EVENT.c[field.name] for field in fields(Event))).where(matching(EVENT, "team"))
_NEWEST_FIRST = EVENT.c.revision.desc(), EVENT.c.id.desc()
EVENT_BY_ID = _OF_TEAM.where(matching(EVENT, "id"))

_AFTER = _OF_TEAM.where(EVENT.c.revision > bindparam("after"))
_NEWS = _AFTER.where(EVENT.c.news, EVENT.c.actor != bindparam("seat"))
NEWS = _NEWS.order_by(*_NEWEST_FIRST).limit(MOST)
NEWS_COUNT = _NEWS.with_only_columns(func.count())
MAIL = _AFTER.where(func.instr(EVENT.c.to, bindparam("seat"))).order_by(EVENT.c.revision, EVENT.c.id).limit(MOST)

_SAID = func.casefold(EVENT.c.text + " " + EVENT.c.words)
LATEST_EVENTS = (
    _OF_TEAM.where(EVENT.c.revision.between(bindparam("first"), bindparam("last")), EVENT.c.id < bindparam("before"))
    .where(or_(bindparam("kinds") == "[]", among(EVENT.c.kind, "kinds")))
    .where(or_(bindparam("containing") == "", func.instr(_SAID, bindparam("containing"))))
    .order_by(*_NEWEST_FIRST)
    .limit(MOST)
)

# SQLite uses a partial index only for a query that repeats its condition.
_PERIOD = _OF_TEAM.where(EVENT.c.at.between(bindparam("start"), bindparam("end")), text(_MILESTONE))
MILESTONES = _PERIOD.where(among(EVENT.c.kind, "kinds")).order_by(EVENT.c.at, EVENT.c.id)
MILESTONE_REQUESTS = _PERIOD.with_only_columns(EVENT.c.request)
