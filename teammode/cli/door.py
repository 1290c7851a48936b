"""What all commands share: their usual arguments, the app, and printing."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer

from teammode import locations
lazy from teammode.core import limits, words
lazy from teammode.core.refusal import Code, Refusal
lazy from teammode.services import projects
lazy from teammode.services.app import App

HERE = Path()
Where = Annotated[Path, typer.Argument(metavar="[PATH]", help="Any folder inside the project.", show_default=False)]
In = Annotated[Path, typer.Option("--path", help="Any folder inside the project.", show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def group(help: str | None = None) -> typer.Typer:
    return typer.Typer(help=help, rich_markup_mode=None, no_args_is_help=bool(help))


@cache
def app() -> App:
    return App()


def team_at(path: Path) -> int:
    return projects.team_at(app(), path)


def files_in(given: list[str]) -> tuple[int, list[str]]:
    """The team that these files belong to, and their paths in its project. A link stands for itself."""
    real = [
        Path(os.path.realpath(os.path.dirname(path)), os.path.basename(path)) for path in map(os.path.abspath, given)
    ]
    folders = {path for path in real if path.is_dir() and not path.is_symlink()}
    team = team_at(real[0] if real[0] in folders else real[0].parent)
    project, found = app().project_of(team), []
    for path in real:
        if (
            inside := locations.inside(project.watched, str(path)) or locations.inside(project.root, str(path))
        ) is None:
            raise Refusal(Code.BAD_PATH, f"{path} is outside {project.root}.", "Give files of one project.")
        found.append(inside + "/" * (path in folders) if inside else "**")
    return team, found


def text_of(file: Path, what: str) -> str:
    with file.open("rb") as stream:
        content = stream.read(limits.TEXT_BYTES + 1)
    limits.at_most(len(content), limits.TEXT_BYTES, f"bytes for the {what}")
    try:
        return content.decode()
    except UnicodeDecodeError:
        raise Refusal(Code.INVALID, f"{file} is not UTF-8 text.", "Save it with the UTF-8 encoding.") from None


def show(as_json: bool, text: str, /, secret: bool = False, **facts: Any) -> None:
    """Print the text, or for `--json` the facts, which default to the text. Only a `secret` text may hold a key."""
    print(json.dumps(facts or {"message": text}) if as_json else text if secret else words.printable(text))
