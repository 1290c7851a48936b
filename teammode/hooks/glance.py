"""The few facts about the live teams that a hook needs, read straight from the store. Nothing is written here."""

import json
import os
import sqlite3
lazy from typing import Any

from teammode import locations
from teammode.core import paths
from teammode.core.guard import Hold, Standing
from teammode.store import sql


class Glance:
    """One live team, as one chat sees it."""

    def __init__(self, db: sqlite3.Connection, chat: str, team: int, request: int, root: str, settings: str) -> None:
        self._db, self._request, self._settings = db, request, settings
        self._patterns: list[tuple[bytes, str]] | None = None
        self.team, self.root = team, root
        self.chat = self._record(0, "chat", chat)
        tied = self.chat and self.chat["key"] in self._record(0, "seat", self.chat["seat"])["keys"]
        self.seat: str = self.chat["seat"] if tied else ""
        self.worktrees = self._record(0, "worktrees", "")

    def workdir(self, seat: str) -> str:
        trees = self.worktrees
        return os.path.realpath(os.path.join(trees["site"], seat, trees["prefix"])) if trees else self.root

    def presence(self) -> Any:
        return self._record(0, "presence", self.seat)

    def standing(self) -> Standing:
        request, settings = self._record(self._request, "request", ""), json.loads(self._settings)
        return Standing(
            self.seat,
            paused=self._record(0, "control", "")["paused_at"] is not None,
            busy=request["outcome"] == "open",
            split=request["split_at"] is not None,
            read_only=settings["policy"] == "read-only",
            protected=settings["protected"],
            hold_on=self.hold_on,
        )

    def has_claims(self) -> bool:
        return self._rows(sql.RECORDS, self._request, "claim").fetchone() is not None

    def hold_on(self, file: str) -> Hold | None:
        # Only the file itself, a folder above it or a pattern can cover it, so few of the claims are decoded.
        if self._patterns is None:
            self._patterns = self._rows(sql.PATTERN_RECORDS, self._request, "claim").fetchall()
        stems = paths.stems_above(paths.fold(file))
        plain = (paths.fold(file), *stems)
        near = [row for id in plain for row in self._rows(sql.RECORD_BY_ID, self._request, "claim", id)]
        for key, data in near + self._patterns:
            claim = key.decode(errors="surrogatepass")
            if paths.stem(claim) in stems and paths.covers(claim, file):
                held = json.loads(data)
                task = self._record(self._request, "task", held["task"])
                return Hold(held["path"], held["holder"], held["task"], frozen=task["state"] == "review")
        return None

    def _record(self, request: int, kind: str, id: str) -> Any:
        row = self._rows(sql.RECORD_BY_ID, request, kind, id).fetchone()
        return row and json.loads(row[1])

    def _rows(self, statement: str, request: int, kind: str, id: str = "") -> sqlite3.Cursor:
        key = id.encode(errors="surrogatepass")
        return self._db.execute(statement, {"team": self.team, "request": request, "kind": kind, "id": key})


class Glances:
    """The live teams at one moment, for as long as the `with` block lasts."""

    def __init__(self, home: str, chat: str) -> None:
        self._file, self._chat = locations.database(home), chat
        self._db: sqlite3.Connection | None = None

    def __enter__(self) -> list[Glance]:
        if not os.path.exists(self._file):
            return []
        self._db = db = sqlite3.connect(self._file, timeout=2, isolation_level=None)
        db.execute("BEGIN")
        return [Glance(db, self._chat, *row) for row in db.execute(sql.LIVE_TEAMS).fetchall()]

    def __exit__(self, *_: object) -> None:
        if self._db:
            self._db.close()
