"""`teammode backup`."""

from pathlib import Path

from teammode.cli.door import AsJson, group, show
lazy from teammode.services import backups

commands = group()
backup = group("Copy all stored data to one file, or put such a copy back.")
commands.add_typer(backup, name="backup")


@backup.command()
def create(file: Path, as_json: AsJson = False) -> None:
    """Write a backup to a new zip file. Teams may go on working meanwhile."""
    backups.back_up(file)
    show(as_json, f"Wrote {file}. It holds copies of your projects' files, so keep it as private as they are.")


@backup.command()
def restore(file: Path, as_json: AsJson = False) -> None:
    """Put a backup back. The present store is kept beside it, and no project file is touched."""
    show(as_json, backups.restore(file))
