"""Teams: kept in memory between actions, brought up to date by fetching only the records that changed."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from sqlite3 import Connection

from teammode.core.records import SEATS, Actor, Project, Request
from teammode.core.refusal import Code, Refusal
from teammode.core.reporting import conflicts
from teammode.core.team import Team
from teammode.store import codec, sql
from teammode.store.conflicts import Conflicts
from teammode.store.database import Database
from teammode.store.events import Events
from teammode.store.projects import Projects


@dataclass(frozen=True, slots=True)
class Listing:
    team: int
    project: int
    live: bool
    requests: int
    version: int


@dataclass(slots=True)
class _Loaded:
    team: Team
    version: int
    request: int


class Teams:
    def __init__(self, database: Database, projects: Projects, events: Events, clock: Callable[[], float] = time.time):
        self._database = database
        self._projects = projects
        self._events = events
        self._clock = clock
        self._loaded: dict[int, _Loaded] = {}
        self._seats: dict[str, tuple[int, Actor]] = {}

    def all(self) -> list[Listing]:
        """Oldest first."""
        with self._database.transaction() as db:
            return [Listing(id, project, bool(live), *rest) for id, project, live, *rest in db.execute(sql.TEAMS)]

    @contextmanager
    def create(self, project: Project) -> Iterator[Team]:
        with self._database.transaction(write=True):
            id = self._database.write(sql.ADD_TEAM, project=project.id)
            try:
                with self.change(id) as team:
                    yield team
            finally:
                self._loaded.pop(id, None)  # If this is rolled back, the id goes to another team.

    @contextmanager
    def read(self, id: int) -> Iterator[Team]:
        """The team is shared by this process's threads: change nothing, and keep only records past the block."""
        with self._database.transaction() as db:
            yield self._refresh(db, id).team

    @contextmanager
    def change(self, id: int) -> Iterator[Team]:
        """Saves what the block changed, or, if it raises, nothing."""
        with self._database.lock:
            loaded, version = None, 0
            try:
                with self._database.transaction(write=True) as db:
                    loaded = self._refresh(db, id)
                    version = loaded.version
                    yield loaded.team
                    self.flush(loaded.team)
            except BaseException as error:
                intact = isinstance(error, Refusal) and error.code is not Code.UNAVAILABLE
                if loaded and intact and (loaded.version, loaded.request) == (version, loaded.team.number):
                    loaded.team.undo()
                else:
                    self._loaded.pop(id, None)
                raise

    def flush(self, team: Team) -> None:
        """Inside `change`: write what has changed so far, which gives it its revision."""
        if not team.changed:
            return
        loaded = self._loaded[team.id]
        loaded.version += 1
        logged = conflicts.follow(team)
        team.advance()
        rows = [
            {
                "team": team.id,
                "request": request,
                "kind": kind,
                "id": id.encode(errors="surrogatepass"),
                "version": loaded.version,
                "data": codec.encode(table[id]) if id in table else None,
            }
            for (request, kind), table in team.tables.items()
            for id in table.replaced
        ]
        with self._database.transaction() as db:
            db.executemany(sql.PUT_RECORD, rows)
            self._events.add(team.id, team.events)
            if logged:
                Conflicts(self._database, team.approved.id).apply(logged, team.id, team.now)
            head = {"version": loaded.version, "revision": team.revision, "request": team.number}
            db.execute(sql.SET_HEAD, {"team": team.id, "live": not team.ended, **head})
            if loaded.request != team.number:  # Every process loads a new request whole, so removals need no mark.
                db.execute(sql.DROP_REMOVED, {"team": team.id, "request": loaded.request})
                loaded.request = team.number
        team.mark_saved()

    def past(self, id: int, number: int) -> Team:
        """A private copy of the team, turned to one of its requests."""
        with self._database.transaction() as db:
            _, revision, latest, project = self._head(db, id)
            if not 1 <= number <= latest:
                raise Refusal(Code.INVALID, f"There is no request {number}.", f"The team has had {latest}.")
            team = Team(id, self._projects.get(project))
            team.turn_to(number)
            team.revision, team.now = revision, self._clock()
            self._fetch(db, team, since=0)
        return team

    def requests(self, id: int, numbers: range) -> list[Request]:
        decode = partial(codec.decode, Request)
        return self._database.each(decode, sql.REQUESTS, team=id, first=numbers.start, last=numbers.stop - 1)

    def add_key(self, key_hash: str, team: int, seat: Actor) -> None:
        self._database.write(sql.ADD_KEY, hash=key_hash, team=team, seat=seat)

    def seat_of(self, key_hash: str) -> tuple[int, Actor] | None:
        if key_hash not in self._seats:
            with self._database.transaction() as db:
                row = db.execute(sql.SEAT_OF_KEY, {"hash": key_hash}).fetchone()
            if row is None:
                return None
            team, seat = row
            if seat not in SEATS:
                raise self._database.damaged()
            self._seats[key_hash] = team, Actor(seat)
        return self._seats[key_hash]

    def _head(self, db: Connection, id: int) -> tuple[int, int, int, int]:
        if row := db.execute(sql.HEAD, {"team": id}).fetchone():
            return row[0], row[1], row[2], row[3]
        raise Refusal(Code.INVALID, f"There is no team {id}.")

    def _refresh(self, db: Connection, id: int) -> _Loaded:
        version, revision, request, project = self._head(db, id)
        loaded = self._loaded.get(id)
        if loaded is None or loaded.version != version:
            self._loaded.pop(id, None)  # Until it is whole again.
            if loaded is None or loaded.request != request:
                loaded = _Loaded(Team(id, self._projects.get(project)), 0, request)
                loaded.team.turn_to(request)
            else:
                loaded.team.approved = self._projects.get(project)
            self._fetch(db, loaded.team, since=loaded.version)
            if version and not _is_whole(loaded.team):
                raise self._database.damaged()
            loaded.team.revision, loaded.version = revision, version
            self._loaded[id] = loaded
        loaded.team.now = self._clock()
        return loaded

    def _fetch(self, db: Connection, team: Team, since: int) -> None:
        newer = db.execute(sql.RECORDS_SINCE, {"team": team.id, "request": team.number, "version": since})
        for request, kind, stored_id, data in newer.fetchall():
            if (table := team.tables.get((request, kind))) is not None:  # A newer version may know more kinds.
                id = stored_id.decode(errors="surrogatepass")
                record = None if data is None else codec.decode(table.kind, data)
                # Encoding hides a key in a file's name, so the two may differ in that alone.
                if record and record.id != id and codec.encode(record.id) != codec.encode(id):
                    raise self._database.damaged()
                table.load(id, record)


def _is_whole(team: Team) -> bool:
    """Whether it has the records that every saved team has, and that the rules take for granted."""
    return "" in team.controls and "" in team.requests and all(s in team.seats and s in team.presence for s in SEATS)
