"""The person backs the data folder up, or restores it. The present store may be damaged."""

from contextlib import closing
from pathlib import Path

from teammode import locations
from teammode.services import repairs
from teammode.services.app import App
from teammode.store import backups


def back_up(to: Path) -> None:
    backups.write(Path(locations.data_folder()), to)


def restore(backup: Path) -> str:
    """Says where the store that was there is now, and what was done about the worktrees that a backup lacks."""
    aside = backups.restore(Path(locations.data_folder()), backup)
    kept = f" The store that was there is in {aside}." if aside else ""
    with closing(App()) as app:
        return "\n".join([f"The backup is restored.{kept}", *repairs.repair_all(app)])
