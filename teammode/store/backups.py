"""The data folder as one zip file, and back. Neither needs the present store to be sound."""

import shutil
import sqlite3
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from teammode import locations
from teammode.core.refusal import Code, Refusal
from teammode.store import opening


def write(home: Path, to: Path) -> None:
    """Safe while teams are at work. Worktrees are left out: they belong to the person's repository."""
    database = Path(locations.database(str(home)))
    if not database.exists():
        raise Refusal(Code.INVALID, f"There is no store in {home} to back up.")
    if to.exists() or home.resolve() in to.resolve().parents:
        raise Refusal(Code.INVALID, f"{to} exists already, or is inside the data folder.", "Give a new file elsewhere.")
    with _explained(database), TemporaryDirectory(dir=to.parent) as scratch, closing(sqlite3.connect(database)) as live:
        opening.copy(live, copy := Path(scratch, database.name))
        _require_sound(copy)
        (archive := Path(scratch, "backup")).touch(mode=0o600)
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zipped:
            zipped.write(copy, database.name)  # First, so that all the content that it refers to is there to copy.
            for file in _kept(home):
                with suppress(FileNotFoundError):  # A temporary file of a team at work.
                    zipped.write(file, file.relative_to(home))
        archive.rename(to)


def _kept(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name.startswith(("teammode.", "before-restore-")) or path.suffix == ".lock" or path.is_symlink():
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not (path / ".git").exists():
            yield path  # git needs even its empty folders.
            yield from _kept(path)


def restore(home: Path, backup: Path) -> Path | None:
    """Returns the folder to which the store that was there has been moved."""
    database = Path(locations.database(str(home)))
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    scratch_folder = TemporaryDirectory(dir=home, prefix="teammode.restoring-")  # So named, no backup includes it.
    with _explained(backup), scratch_folder as scratch, zipfile.ZipFile(backup) as zipped:
        zipped.extractall(scratch)
        _require_sound(copy := Path(scratch, database.name))
        _require_unused(database)
        copy.chmod(0o600)
        # The store comes last and in one step, so that a kill leaves the old one, or the new with all it refers to.
        # What is there already is as new or newer, and snapshots are only ever added to.
        others = shutil.ignore_patterns(database.name)
        shutil.copytree(scratch, home, dirs_exist_ok=True, ignore=others, copy_function=_move_if_missing)
        aside, files = home / f"before-restore-{time.time_ns()}", list(home.glob(f"{database.name}*"))
        for file in files:
            aside.mkdir(mode=0o700, exist_ok=True)
            shutil.copy2(file, aside)
        for file in files:
            if file != database:  # The old store's log would damage the new one.
                file.unlink()
        copy.replace(database)
    return aside if files else None


def _require_sound(file: Path) -> None:
    with closing(sqlite3.connect(file)) as store:
        store.execute("SELECT version_num FROM alembic_version")
        if (found := store.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(f"it is damaged: {' '.join(found.split())}")


def _move_if_missing(source: str, target: str) -> None:
    if not Path(target).exists():
        Path(source).rename(target)


def _require_unused(database: Path) -> None:
    try:
        with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=rw", uri=True, timeout=1)) as connection:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
    except sqlite3.Error as error:  # A store that is missing or damaged is the very reason to restore.
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            instead = "Close the window and the engineers' chats, and stop launched ones (teammode engineers stop A)."
            raise Refusal(Code.CONFLICT, "Team Mode is running, so nothing was restored.", instead) from error


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError) as error:
        raise Refusal(Code.UNAVAILABLE, f"{file} cannot be read ({error}). Nothing changed.") from error
