"""The conflict log."""

from dataclasses import fields

from sqlalchemy import Index, bindparam, func, insert, select, update
from sqlmodel import Field, SQLModel

from teammode.core.reporting.conflicts import Entry
from teammode.store.schema.clauses import MOST, given, matching, row


class ConflictRow(SQLModel, table=True):
    __tablename__ = "conflict"
    __table_args__ = (
        Index("conflict_by_subject", "team", "request", "kind", "subject"),
        Index("conflict_by_opening", "project", "at"),
        Index("conflict_by_resolving", "project", "resolved_at"),
    )

    id: int | None = Field(default=None, primary_key=True)
    project: int = Field(foreign_key="project.id")
    team: int
    request: int
    kind: str
    subject: bytes  # Bytes, since a file's name need not be valid text.
    file: str
    description: str
    at: float
    resolution: str
    resolved_at: float | None


CONFLICT = SQLModel.metadata.tables["conflict"]

_OPEN = CONFLICT.c.resolved_at.is_(None)
ADD_CONFLICT = insert(CONFLICT).values(row(CONFLICT))
_RESOLVE = update(CONFLICT).where(_OPEN).values(given("resolution", "resolved_at"))
RESOLVE_BY_ID = _RESOLVE.where(matching(CONFLICT, "project", "id"))
RESOLVE_KIND = _RESOLVE.where(matching(CONFLICT, "team", "request", "kind"))
RESOLVE_SUBJECT = RESOLVE_KIND.where(matching(CONFLICT, "subject"))

_ALL = select(*(CONFLICT.c[field.name] for field in fields(Entry))).order_by(CONFLICT.c.id)
_OF_PROJECT = _ALL.where(matching(CONFLICT, "project"))
CONFLICT_BY_ID = _OF_PROJECT.where(matching(CONFLICT, "id"))
CONFLICTS_OF_REQUEST = _ALL.where(matching(CONFLICT, "team", "request"))
OPEN_CONFLICTS = _OF_PROJECT.where(_OPEN).limit(MOST)
OPEN_CONFLICT_COUNT = select(func.count()).where(matching(CONFLICT, "project"), _OPEN)
CONFLICTS_OPENED, CONFLICTS_RESOLVED = (
    _OF_PROJECT.where(time >= bindparam("start"), time < bindparam("end"))
    for time in (CONFLICT.c.at, CONFLICT.c.resolved_at)
)
# The `+ 0` has SQLite walk the ids, and not sort the project's entries for each page.
CONFLICT_PAGE = _ALL.where(CONFLICT.c.project + 0 == bindparam("project"), CONFLICT.c.id > bindparam("after")).limit(
    MOST
)
