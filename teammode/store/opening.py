"""Open the database, creating or migrating it first. Any number of processes may do so at once."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

lazy from alembic import command
lazy from alembic.config import Config
lazy from alembic.script import ScriptDirectory
lazy from filelock import FileLock
lazy from sqlalchemy import StaticPool, create_engine
lazy from sqlalchemy.exc import DBAPIError

from teammode import locations
from teammode.core.refusal import Code, Refusal

FORMAT = "1"
BUSY_SECONDS = 15


def connect(home: Path) -> sqlite3.Connection:
    """A connection in autocommit mode: the store begins and ends transactions itself."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = Path(locations.database(str(home)))
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        if _format(db) != FORMAT:
            _migrate(db, path)
        # With WAL, NORMAL loses nothing to a killed process and never corrupts in a power cut.
        db.execute("PRAGMA synchronous = NORMAL")
        db.create_function("casefold", 1, str.casefold, deterministic=True)  # SQLite's own `lower` knows only ASCII.
    except BaseException:
        db.close()
        raise
    return db


def copy(source: sqlite3.Connection, to: Path) -> None:
    to.touch(mode=0o600)
    with closing(sqlite3.connect(to)) as target:
        source.backup(target)


def _format(db: sqlite3.Connection) -> str | None:
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").fetchall():
        return None
    return next((str(found) for (found,) in db.execute("SELECT version_num FROM alembic_version").fetchall()), None)


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    with FileLock(path.with_suffix(".lock"), mode=0o600):
        found = _format(db)
        if found == FORMAT:
            return
        if found:
            if found not in {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}:
                raise Refusal(
                    Code.UNAVAILABLE,
                    f"{path} was written by a newer Team Mode (format {found}), and was left as it is.",
                    "Upgrade Team Mode.",
                )
            copy(db, path.with_name(f"teammode.format-{found}.db"))
        db.execute("PRAGMA journal_mode = WAL")
        engine = create_engine("sqlite://", creator=lambda: db, poolclass=StaticPool, isolation_level="AUTOCOMMIT")
        try:
            with engine.connect() as connection, connection.begin(), db:  # Given one, Alembic commits nothing.
                config.attributes["connection"] = connection
                db.execute("BEGIN IMMEDIATE")
                command.upgrade(config, "head")
        except DBAPIError as error:
            raise (error.orig or error) from None
