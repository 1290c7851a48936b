"""The activity feed, which is only ever added to. News is read from it by cursor."""

import json
import sys
from collections.abc import Sequence
from typing import Any

from teammode.core.records import Actor, Event
from teammode.store import codec, sql
from teammode.store.database import ALL, Database


class Events:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, team: int, events: Sequence[Event]) -> None:
        self._database.write_each(sql.ADD_EVENT, [codec.fields(event) | {"team": team} for event in events])

    def news(self, team: int, seat: Actor, after: int, most: int) -> list[Event]:
        """The latest things that others did."""
        return self._database.each(_event, sql.NEWS, team=team, seat=seat, after=after, most=most)[::-1]

    def count_news(self, team: int, seat: Actor, after: int) -> int:
        return self._database.one(int, sql.NEWS_COUNT, team=team, seat=seat, after=after)

    def mail(self, team: int, seat: Actor, after: int, most: int) -> list[Event]:
        """The earliest things addressed to a seat."""
        return self._database.each(_event, sql.MAIL, team=team, seat=seat, after=after, most=most)

    def get(self, team: int, id: int) -> Event | None:
        return self._database.first(_event, sql.EVENT_BY_ID, team=team, id=id)

    def latest(
        self,
        team: int,
        most: int | None,
        *,
        revisions: range = range(sys.maxsize),
        before: Event | None = None,
        kinds: Sequence[str] = (),
        containing: str = "",
    ) -> list[Event]:
        """Newest first. Pass the last one as `before` for the next page."""
        return self._database.each(
            _event,
            sql.LATEST_EVENTS,
            team=team,
            first=revisions.start,
            last=min(revisions.stop - 1, before.revision if before else sys.maxsize),
            before=before.id if before else sys.maxsize,
            kinds=json.dumps(kinds),
            containing=containing.casefold(),
            most=ALL if most is None else most,
        )

    def milestones(self, team: int, start: float, end: float, *kinds: str) -> list[Event]:
        """Those of a period that records are drawn from, at a cost that does not grow with the history."""
        return self._database.each(_event, sql.MILESTONES, team=team, start=start, end=end, kinds=json.dumps(kinds))

    def requests_with_milestones(self, team: int, start: float, end: float) -> list[int]:
        return sorted(set(self._database.each(int, sql.MILESTONE_REQUESTS, team=team, start=start, end=end)))


def _event(revision: int, request: int, at: float, actor: str, *rest: Any) -> Event:
    kind, text, words, subject, to, news, id = rest
    return Event(revision, request, at, Actor(actor), kind, text, words, subject, to, bool(news), id)
