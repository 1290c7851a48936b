"""A project's conflict log. An entry is opened once and resolved at most once."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from teammode.core import words
from teammode.core.reporting.conflicts import Entry, Kind, Resolution
from teammode.store import codec, sql
from teammode.store.database import ALL, Database

_PAGE = 2000


class Conflicts:
    def __init__(self, database: Database, project: int) -> None:
        self._database = database
        self._project = project

    def apply(self, changes: Iterable[Entry | Resolution], team: int, now: float) -> None:
        with self._database.transaction(write=True):
            for statement, alike in groupby(changes, _statement):
                self._database.write_each(statement, [self._values(change, team, now) for change in alike])

    def _values(self, change: Entry | Resolution, team: int, now: float) -> dict[str, Any]:
        values = codec.fields(change) | {"subject": (change.subject or "").encode(errors="surrogatepass")}
        if isinstance(change, Entry):
            return values | {"project": self._project, "file": words.printable(change.file)}
        return values | {"team": team, "resolution": change.text, "resolved_at": now}

    def resolve(self, id: int, text: str, now: float) -> None:
        self._database.write(sql.RESOLVE_BY_ID, project=self._project, id=id, resolution=text, resolved_at=now)

    def get(self, id: int) -> Entry | None:
        return self._database.first(_entry, sql.CONFLICT_BY_ID, project=self._project, id=id)

    def of_request(self, team: int, request: int) -> list[Entry]:
        return self._select(sql.CONFLICTS_OF_REQUEST, team=team, request=request)

    def still_open(self, most: int = ALL) -> list[Entry]:
        return self._select(sql.OPEN_CONFLICTS, most=most)

    def count_open(self) -> int:
        return self._database.one(int, sql.OPEN_CONFLICT_COUNT, project=self._project)

    def opened(self, start: float, end: float) -> list[Entry]:
        return self._select(sql.CONFLICTS_OPENED, start=start, end=end)

    def resolved(self, start: float, end: float) -> list[Entry]:
        return self._select(sql.CONFLICTS_RESOLVED, start=start, end=end)

    def all(self) -> Iterator[Entry]:
        """Oldest first, a page at a time."""
        last = 0
        while page := self._select(sql.CONFLICT_PAGE, after=last, most=_PAGE):
            yield from page
            last = page[-1].id

    def _select(self, statement: str, **values: object) -> list[Entry]:
        return self._database.each(_entry, statement, project=self._project, **values)


def _statement(change: Entry | Resolution) -> str:
    if isinstance(change, Entry):
        return sql.ADD_CONFLICT
    return sql.RESOLVE_KIND if change.subject is None else sql.RESOLVE_SUBJECT


def _entry(team: int, request: int, kind: str, subject: bytes, *rest: Any) -> Entry:
    return Entry(team, request, Kind(kind), subject.decode(errors="surrogatepass"), *rest)
