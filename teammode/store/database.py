"""One kept connection for each process, and its transactions."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from teammode.core.refusal import Code, Refusal
from teammode.store import opening
from teammode.store.bell import Bell

ALL = -1  # As `most`: no limit.


class Database:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.lock = threading.RLock()
        try:
            self._connection = opening.connect(home)
            self.bell = Bell(home)
        except (OSError, sqlite3.Error) as error:
            raise self._unavailable(error) from error
        except UnicodeDecodeError as error:  # SQLite's own message quotes a damaged schema.
            raise self.damaged() from error

    def close(self) -> None:
        with self.lock:
            self._connection.close()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Inside another transaction this is part of that one. Never run git or a command in it."""
        with self.lock:
            if self._connection.in_transaction:
                yield self._connection
                return
            changes = self._connection.total_changes
            try:
                with self._connection:
                    self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield self._connection
            except sqlite3.Error as error:
                raise self._unavailable(error) from error
            except (LookupError, ValueError, TypeError, AttributeError) as error:
                if self._is_sound():  # Some damage shows only as rows that are missing or make no sense.
                    raise
                raise self.damaged() from error
            wrote = self._connection.total_changes != changes
        if wrote:
            self.bell.ring()

    def each[T](self, make: Callable[..., T], statement: str, /, **values: object) -> list[T]:
        """What `make` makes of each row's columns."""
        with self.transaction() as db:
            return [make(*row) for row in db.execute(statement, values)]

    def first[T](self, make: Callable[..., T], statement: str, /, **values: object) -> T | None:
        return next(iter(self.each(make, statement, **values)), None)

    def one[T](self, make: Callable[..., T], statement: str, /, **values: object) -> T:
        """For a row that has to be there, such as one that another refers to."""
        if found := self.each(make, statement, **values):
            return found[0]
        raise self.damaged()

    def write(self, statement: str, /, **values: object) -> int:
        """Returns the id of the row that was last added."""
        with self.transaction(write=True) as db:
            return db.execute(statement, values).lastrowid or 0

    def write_each(self, statement: str, rows: Sequence[Mapping[str, object]]) -> None:
        if rows:
            with self.transaction(write=True) as db:
                db.executemany(statement, rows)

    def damaged(self) -> Refusal:
        return self._refusal(
            "it is damaged", "Run teammode backup restore FILE, or move the folder aside to start afresh."
        )

    def _is_sound(self) -> bool:
        try:
            return bool(self._connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)])
        except sqlite3.Error, UnicodeDecodeError:
            return False

    def _unavailable(self, cause: Exception) -> Refusal:
        name = getattr(cause, "sqlite_errorname", "")
        if name.startswith("SQLITE_BUSY"):
            return self._refusal(f"another process has kept it locked for {opening.BUSY_SECONDS} s", "Try again.")
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or str(cause).startswith("Could not decode"):
            return self.damaged()
        if name == "SQLITE_ERROR":
            instead = "Restart Team Mode, in case it was upgraded. If that does not help: teammode backup restore FILE"
            return self._refusal(f"its tables are not as expected ({cause})", instead)
        return self._refusal(str(cause), "Check that the folder is writable and the disk has room, then try again.")

    def _refusal(self, why: str, instead: str) -> Refusal:
        return Refusal(Code.UNAVAILABLE, f"The store in {self.home} cannot be used: {why}. Nothing changed.", instead)
