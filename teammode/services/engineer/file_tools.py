"""Tools for chats with no file access. Only a server started for such chats lists them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated

from teammode.core import chats, guard, limits, runs, words
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team
from teammode.services import checks
from teammode.services.engineer import evidence_tools, reading
from teammode.services.engineer.call import Call
from teammode.services.engineer.definition import Tool, tool
from teammode.services.engineer.tools import TOOLS
from teammode.services.state import Json
from teammode.workspace import chronicle, denied_edits
from teammode.workspace.project_files import ProjectFiles, require_version

Version = Annotated[str, "From read_file, or from your last change to the file"]

_MATCHES = 200


@tool
def list_files(call: Call, path: Annotated[str, "A folder. The project's root by default"] = "", page: int = 1) -> Json:
    """List a folder of the project."""
    files = _files(call)
    return _paged(call, "\n".join(files.entries(files.locate(path))), page)


@tool
def search_files(call: Call, text: str, path: Annotated[str, "A folder or file to search"] = "", page: int = 1) -> Json:
    """Find the lines that contain a text, in any letter case."""
    files = _readable(call)
    found = list(islice(files.search(files.locate(path), words.required(text, "text")), _MATCHES + 1))
    lines = [f"{file}:{number}: {words.brief(line.strip(), 200)}" for file, number, line in found[:_MATCHES]]
    more = {"note": f"Only the first {_MATCHES} are shown. Narrow the search."} if found[_MATCHES:] else {}
    return _paged(call, "\n".join(lines), page, more)


@tool
def read_file(call: Call, path: str, page: int = 1) -> Json:
    """Read a text file. Changing it needs the `version` that this gives."""
    files = _readable(call)
    content = files.read(files.locate(path))
    if not content.version:
        raise Refusal(Code.BAD_PATH, f"There is no file {words.brief(path)}.", "Find it with list_files.")
    return _paged(call, content.text, page, {"version": content.version})


@tool
def write_file(call: Call, path: str, text: str, version: Version = "") -> Json:
    """Create a file that you have claimed, or with its `version` replace it whole."""
    return _change(call, path, lambda files, file: files.write(file, _limited(text), version))


@tool
def edit_file(
    call: Call, path: str, old: Annotated[str, "Text that occurs exactly once"], new: str, version: Version
) -> Json:
    """Replace one passage in a file that you have claimed."""

    def edit(files: ProjectFiles, file: str) -> str:
        content, passage = files.read(file), _limited(old).replace("\r\n", "\n")
        require_version(file, content.version, version)
        if (count := content.text.count(passage) if passage else 0) != 1:
            raise Refusal(Code.INVALID, f"`old` occurs {count} times in {file}.", "Quote text that occurs once.")
        return files.write(file, content.text.replace(passage, _limited(new)), version)

    return _change(call, path, edit)


@tool
def delete_file(call: Call, path: str, version: Version) -> Json:
    """Delete a file that you have claimed."""

    def delete(files: ProjectFiles, file: str) -> str:
        files.require_no_link(path)
        if not (files.root / file).exists():
            raise Refusal(Code.BAD_PATH, f"There is no file {words.brief(path)}.", "If you deleted it already, go on.")
        return files.write(file, None, version)

    return _change(call, path, delete)


@tool
def run_command(call: Call, command: str) -> Json:
    """Run a command that the person approved, in the project's root. Any other is put to the person."""
    command = words.required(command, "command")
    _files(call)
    with call.looking():
        with call.change() as team:
            team.require_request()
            runs.propose(team, call.seat, command)  # This stands even though the call is refused.
        with call.change() as team:
            run, new, number = runs.order(team, call.seat, command), checks.unstarted(team), team.number
    checks.start(call.app, call.team_id, new)

    def answer(team: Team) -> Json:
        if team.number != number:
            return call.reply(team)
        if (latest := team.runs[run.id]).finished_at is None:
            return evidence_tools.still_running(call, team, {"running": True})
        return call.reply(team, {"result": runs.result(latest), "output": latest.output})

    return evidence_tools.after_runs(call, number, [run], answer)


WITH_FILE_TOOLS: Mapping[str, Tool] = {
    **TOOLS,
    **{
        each.name: each
        for each in (list_files, search_files, read_file, write_file, edit_file, delete_file, run_command)
    },
}


def _files(call: Call) -> ProjectFiles:
    call.blocking()
    with call.enter() as team:
        if not team.project.settings.file_tools:
            raise Refusal(
                Code.NEEDS_APPROVAL,
                "The person has not turned on file tools for this project.",
                "Ask them to, with say(text, to='person'). The command is: teammode project set --file-tools",
            )
        return ProjectFiles(Path(team.workdir(call.seat)), team.project.settings.protected)


def _readable(call: Call) -> ProjectFiles:
    """Also closed to exact copies of protected files. Finding those runs git, so this comes before any transaction."""
    files, project = _files(call), call.app.project_of(call.team_id)
    texts = chronicle.protected_contents(call.app.snapshots(project), project.settings.protected)
    return replace(files, secrets=frozenset(text.replace("\r\n", "\n").strip() for text in texts) - {""})


def _paged(call: Call, text: str, page: int, fields: Mapping[str, str] | None = None) -> Json:
    shown, pages = reading.page_of(text, page)
    with call.enter() as team:
        return call.reply(team, {"text": shown, "page": page, "pages": pages, **(fields or {})})


def _change(call: Call, path: str, write: Callable[[ProjectFiles, str], str]) -> Json:
    files = _files(call)
    file = files.locate(path)
    with call.change() as team:  # No Pause or handoff can come between the check and the write.
        try:
            guard.require_edits(chats.standing(team, call.seat), [file])
        except Refusal:
            denied_edits.leave(str(call.app.home), call.team_id, call.seat, [file])
            raise
        return call.reply(team, {"version": write(files, file)})


def _limited(text: str) -> str:
    limits.at_most(len(text.encode(errors="replace")), limits.TEXT_BYTES, "bytes for a text")
    return text
