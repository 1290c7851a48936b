"""`teammode stray`, `recover`, `watch` and `guard`."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from teammode import locations
from teammode.cli.door import HERE, AsJson, In, Where, app, files_in, group, show, team_at
from teammode.core import words
from teammode.core.refusal import Code, Refusal
lazy from teammode.services import commits, projects, recovery, strays, watching
lazy from teammode.services.app import App

commands = group()
stray = group("Settle changes that no task claims.")
guard = group("A git pre-commit hook that refuses a commit holding another task's files.")
commands.add_typer(stray, name="stray")
commands.add_typer(guard, name="guard")

_FILES = "Files, or folders that hold them."
_UNDO = "To undo this: teammode stray undo"
Files = Annotated[list[str], typer.Argument(metavar="FILE...", help=_FILES)]
AnyFiles = Annotated[list[str] | None, typer.Argument(metavar="[FILE]...", help=_FILES, show_default=False)]


def _files_or_all(files: list[str] | None, path: Path) -> tuple[int, list[str]]:
    return files_in(files) if files else (team_at(path), [])


@stray.command()
def accept(files: Files, as_json: AsJson = False) -> None:
    """Keep these changes, as your own."""
    accepted = strays.accept(app(), *files_in(files))
    show(as_json, f"Accepted {words.listed(accepted)}.", accepted=accepted)


@stray.command()
def restore(files: Files, as_json: AsJson = False) -> None:
    """Put these files back as they were. What they hold now is kept."""
    restored = strays.restore(app(), *files_in(files))
    show(as_json, f"Restored {words.listed(restored)}. {_UNDO}", restored=restored)


@stray.command()
def undo(files: AnyFiles = None, path: In = HERE, as_json: AsJson = False) -> None:
    """Undo the last restore or recovery, or the last one of these files."""
    undone = strays.undo(app(), *_files_or_all(files, path))
    show(as_json, f"Brought back {words.listed(undone)}.", undone=undone)


@stray.command()
def diff(files: AnyFiles = None, path: In = HERE, as_json: AsJson = False) -> None:
    """Show what the strays changed."""
    text = "".join(patch.text for patch in strays.diff(app(), *_files_or_all(files, path)))
    show(as_json, text.rstrip("\n") or "There are no strays.", diff=text)


@commands.command()
def recover(
    files: AnyFiles = None,
    only_list: Annotated[bool, typer.Option("--list", help="Only show what the open request lost.")] = False,
    dismiss: Annotated[bool, typer.Option("--dismiss", help="It was meant: only end the alarm.")] = False,
    path: In = HERE,
    as_json: AsJson = False,
) -> None:
    """Put back files that a command such as `git reset --hard` wiped. With no FILE, all of the latest wipe."""
    team, paths = _files_or_all(files, path)
    if only_list:
        wiped = [wipe.id for wipe in recovery.wiped(app(), team)]
        show(as_json, "\n".join(wiped) or "Nothing was wiped.", wiped=wiped)
    elif dismiss:
        recovery.dismiss(app(), team)
        show(as_json, "The files stay as they are, and can still be recovered.")
    else:
        recovered = recovery.recover(app(), team, paths)
        show(as_json, f"Recovered {words.listed(recovered)}. {_UNDO}", recovered=recovered)


@commands.command()
def watch(path: Where = HERE) -> None:
    """Watch for strays in the foreground. The window and the MCP server already do so by themselves."""
    team = team_at(path)
    with suppress(KeyboardInterrupt):
        for line in watching.in_foreground(app(), team):
            print(words.printable(line), flush=True)


@guard.command()
def install(path: Where = HERE, as_json: AsJson = False) -> None:
    """Add the guard. Your own hooks go on running."""
    hook = commits.install_guard(app(), projects.find(app(), path))
    show(as_json, f"The commit guard is in {hook}. To take it off: teammode guard remove", hook=str(hook))


@guard.command()
def remove(path: Where = HERE, as_json: AsJson = False) -> None:
    """Take the guard off, leaving your hooks as they were."""
    commits.remove_guard(path)
    show(as_json, "The commit guard is off.")


@guard.command(hidden=True)
def check(home: Path) -> None:
    """What the hook runs. A git client may not pass on TEAMMODE_HOME, so the hook names the data folder."""
    try:
        if not os.path.exists(locations.database(str(home))):
            raise Refusal(Code.UNAVAILABLE, f"There is no store in {home}.", "If it moved: teammode project repair")
        commits.check_commit(App(home), HERE, os.environ)
    except Refusal as refusal:
        if refusal.code is not Code.UNAVAILABLE:
            raise
        # A fault of the app's must not keep the person from committing.
        print(f"Team Mode did not check this commit. {refusal}", file=sys.stderr)
