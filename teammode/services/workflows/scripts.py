"""Scripts and agent types as files: the project's own, and those that ship with the app."""

import ast
import os
import re
from dataclasses import dataclass
from pathlib import Path

from teammode import locations
from teammode.core import limits, words
from teammode.core.records import Project
from teammode.core.refusal import Code, Refusal
from teammode.core.workflows import options, runs
from teammode.core.workflows.options import AgentType
from teammode.core.workflows.records import Script
from teammode.workspace.files import behind_link, disk_refusals, replace_file
lazy from teammode.host import faults

PYTHON_VARIABLE = "TEAMMODE_PYTHON"
SAVED = Path(".teammode", "workflows")
TYPES = Path(".teammode", "agents")


@dataclass(frozen=True, slots=True)
class Saved:
    name: str
    file: Path
    example: bool

    @property
    def about(self) -> str:
        """The first line of its docstring, or why it cannot run."""
        try:
            about = ast.get_docstring(ast.parse(read(self.file).text)) or ""
        except (Refusal, SyntaxError) as error:
            about = str(error)
        return words.brief(words.printable(about.partition("\n")[0]))


def checked(content: bytes) -> Script:
    script = runs.script(content)
    if not os.environ.get(PYTHON_VARIABLE):  # Another Python has its own syntax, and says so when the run starts.
        try:
            faults.compiled(script.text)
        except (SyntaxError, RecursionError, MemoryError) as error:
            raise Refusal(Code.INVALID, f"The script cannot run: {faults.describe(error)}.", "Correct it.") from None
    return script


def read(file: Path) -> Script:
    return checked(_start_of(file, runs.SCRIPT_BYTES))


def _start_of(file: Path, most: int) -> bytes:
    """Enough to tell that a file is over the limit."""
    if not file.is_file():
        raise Refusal(Code.BAD_PATH, f"{file} is not a file.", "Give a script, or a name from: teammode workflow list")
    with disk_refusals(), file.open("rb") as stream:
        return stream.read(most + 1)


def locate(project: Project, given: str) -> Path:
    """A file, or else the saved script or example of that name."""
    if os.path.isfile(file := os.path.expanduser(given)):
        return Path(file)
    return next((each.file for each in saved(project) if each.name == given.lower()), Path(file))


def saved(project: Project) -> list[Saved]:
    """The project's scripts, then the examples that none of them replaces."""
    found: dict[str, Saved] = {}
    for folder, example in ((project.root / SAVED, False), (Path(locations.resource("workflows")), True)):
        for file in sorted(folder.glob("[!_.]*.py")):
            found.setdefault(file.stem.lower(), Saved(file.stem.lower(), file, example))
    return list(found.values())


def save(project: Project, name: str, script: Script, *, overwrite: bool = False) -> Path:
    """Byte for byte, so that an approval still holds."""
    file = project.root / SAVED / f"{runs.file_name(re.sub(r'(?i)[.]py$', '', name), 'a name for a script')}.py"
    if behind_link(file):
        raise Refusal(Code.BAD_PATH, f"{file} lies behind a link.", "Make it a plain folder.")
    if file.exists() and not overwrite and _start_of(file, runs.SCRIPT_BYTES) != script.content:
        raise Refusal(Code.CONFLICT, f"{file} holds another script.", "Choose another name, or pass --overwrite.")
    with disk_refusals():
        file.parent.mkdir(parents=True, exist_ok=True)
        replace_file(file, script.content)
    return file


def agent_type(project: Project, name: str) -> AgentType:
    """A project cannot redefine the app's own types, so `research` always only reads."""
    if name == options.SELF:
        return AgentType()
    folders = (project.root / TYPES, Path(locations.resource("prompts", "agents")))
    known = {file.stem.lower(): file for folder in folders for file in folder.glob("*.md")}
    if name not in known:
        instead = f"Use one of {words.listed([options.SELF, *sorted(known)], 20)}; or write {TYPES / name}.md."
        raise Refusal(Code.INVALID, f"There is no agent type {name!r}.", instead)
    return options.agent_type(name, _start_of(known[name], limits.TEXT_BYTES).decode(errors="replace"))
