"""Runs the Final Check."""

from dataclasses import replace

from teammode.core import words
from teammode.core.reporting import final_check
from teammode.core.reporting.final_check import Item
from teammode.core.reporting.stories import Story
from teammode.services.app import App
from teammode.services.looking import look
from teammode.services.reporting.archive import Archive
from teammode.workspace import chronicle
from teammode.workspace.exported import Exported

_ITEM_CHARACTERS = 2000


def on_demand(app: App, project_id: int) -> list[Item]:
    """For the project's latest request, on the files as they are now."""
    archive = Archive(app, project_id)
    if archive.teams and archive.teams[-1].live and archive.root.is_dir():
        look(app, archive.teams[-1].team)
    return items(archive, archive.latest_story())


def items(archive: Archive, story: Story | None) -> list[Item]:
    root = archive.root
    ours = Exported(archive.app.folder(archive.project)).below(root)
    untracked = [path for path in chronicle.untracked(root, "tmp") if path not in ours]
    found = final_check.items(story, chronicle.changelog(root), untracked, archive.conflicts.still_open())
    return [replace(i, text=words.brief(words.one_line(archive.hide(i.text)), _ITEM_CHARACTERS)) for i in found]


def numbered(found: list[Item]) -> str:
    return "\n".join(f"{number}. {item.text}" for number, item in enumerate(found, 1))


def headline(found: list[Item]) -> str:
    return f"The Final Check found {words.counted(len(found), 'open item') if found else 'nothing open'}."
