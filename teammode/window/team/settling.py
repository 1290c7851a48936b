"""The person's answers about files: accept a stray, restore it, recover wiped work, or undo one of those."""

from collections.abc import Sequence
from functools import partial

from teammode.core import words
from teammode.services import strays
from teammode.window.desk import Desk, Notice
from teammode.window.widgets.fields import Editor
from teammode.window.widgets.form import Form
from teammode.window.widgets.text import muted
lazy from teammode.services import recovery


def accept(desk: Desk, team: int, paths: Sequence[str]) -> None:
    work = partial(strays.accept, desk.app, team, paths)
    desk.run(work, lambda files: desk.tell(f"Accepted {words.listed(files, 3)}."))


def restore(desk: Desk, team: int, paths: Sequence[str]) -> None:
    desk.run(partial(strays.restore, desk.app, team, paths), partial(_offer_undo, desk, team))


def recover(desk: Desk, team: int, paths: Sequence[str]) -> None:
    desk.run(partial(recovery.recover, desk.app, team, paths), partial(_offer_undo, desk, team))


def ask_to_recover(desk: Desk, team: int) -> None:
    paths = Editor("Files", "src/app.py", lines=3)
    Form(
        desk,
        "Recover wiped files",
        muted("Name files or folders in the project, one on each line, or none for the latest wipe.", lines=3),
        paths,
        verb="Recover",
        prepare=lambda: partial(recovery.recover, desk.app, team, paths.lines()),
        done=partial(_offer_undo, desk, team),
    )


def undo(desk: Desk, team: int, paths: Sequence[str] = ()) -> None:
    """The last restore or recovery, of these files or of any."""
    work = partial(strays.undo, desk.app, team, paths)
    desk.run(work, lambda files: desk.tell(f"Undone, for {words.listed(files, 3)}."))


def _offer_undo(desk: Desk, team: int, files: list[str]) -> None:
    button = "Undo", partial(undo, desk, team, files)
    desk.tell(Notice(f"Put back {words.listed(files, 3)}.", button=button, stays=True))
