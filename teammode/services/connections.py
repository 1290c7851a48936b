"""Setting an agent client up for a project, and undoing that."""

import difflib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

from teammode.clients.adapter import Adapter, Entry, Settings
from teammode.clients.adapters import adapter, adapters
from teammode.clients.connection import Connection, Rewrite
from teammode.clients.formats.line_list import LINES
from teammode.core.files import accept
from teammode.core.refusal import Code, Refusal
from teammode.core.words import printable
from teammode.services import projects
from teammode.services.app import App
from teammode.services.looking import looking
from teammode.workspace import ignored_work
from teammode.workspace.exclusions import literal
from teammode.workspace.exported import Exported
from teammode.workspace.files import disk_refusals
from teammode.workspace.repository import find_repository
from teammode.workspace.rewrites import rewrite_file


class State(StrEnum):
    NOT_CONNECTED = auto()
    CONNECTED = auto()
    OUTDATED = auto()  # Set up in part, or by an install that has moved. Connecting again mends it.
    UNREADABLE = auto()


@dataclass(frozen=True)
class ClientView:
    name: str
    title: str
    state: State
    installed: bool  # Its program is on PATH. A desktop app may be installed all the same.
    hooks: bool
    needs_file_tools: bool
    then: str  # What the person must do after connecting.
    problem: str = ""  # Why its settings are unreadable.


class Verb(StrEnum):
    CREATE = auto()
    CHANGE = auto()
    DELETE = auto()


@dataclass(frozen=True)
class FileChange:
    path: Path
    verb: Verb
    diff: str
    committed: bool  # The change names paths of this machine, so it should stay out of a commit.


def folder_for(app: App, path: Path) -> Path:
    """The root of the approved project that holds a path. A client may also be set up before that approval."""
    with suppress(Refusal):
        return Path(projects.find(app, path).root)
    return path.expanduser().resolve()


def clients(app: App, project: Path) -> list[ClientView]:
    return [_view(each, str(app.home), project) for each in adapters()]


def view(app: App, client: str, project: Path) -> ClientView:
    return _view(adapter(client), str(app.home), project)


def connect(app: App, client: str, project: Path, *, preview: bool = False) -> list[FileChange]:
    """Returns what changed, or with `preview` what would. Nothing is written unless every file can be read."""
    chosen, home = adapter(client), str(app.home)
    with disk_refusals():
        files = _in_use(chosen, home, project)
        made = [each.file.path for each in files if each.ours_alone]
        planned = [(each, each.connect()) for each in (*_exclusions(chosen, home, project, made), *files)]
        planned = [(each, rewrite) for each, rewrite in planned if rewrite.after != rewrite.before]
        receipts = [each.receipt() for each, _ in planned]
        if not preview:
            rewrites = [rewrite for _, rewrite in planned]
            created = {each.path: each.after for each in rewrites if each.path in made and each.after}
            with _as_the_person(app, project, [each.path for each in rewrites]), _as_set_up(app, project, created):
                for (each, rewrite), receipt in zip(planned, receipts, strict=True):
                    rewrite_file(each.receipt_path, receipt, 0o600)
                    rewrite_file(rewrite.path, rewrite.after)
        return [_describe(rewrite) for _, rewrite in planned]


def disconnect(app: App, client: str, project: Path, *, preview: bool = False) -> list[FileChange]:
    with disk_refusals():
        files = _all_of(adapter(client), str(app.home), project)
        planned = [(each, each.disconnect()) for each in files if each.receipt_path.exists() or each.present]
        changes = [rewrite for _, rewrite in planned if rewrite.after != rewrite.before]
        if not preview:
            with _as_the_person(app, project, [rewrite.path for rewrite in changes]):
                for rewrite in changes:
                    rewrite_file(rewrite.path, rewrite.after)
            for each, _ in planned:
                each.receipt_path.unlink(missing_ok=True)
            for folder in (folder for each, _ in planned for folder in each.made_folders()):
                with suppress(OSError):  # It holds something else by now.
                    folder.rmdir()
        return [_describe(rewrite) for rewrite in changes]


def follow(app: App, old: Path, new: Path) -> list[str]:
    """The project has moved, and its clients stay connected. Returns what the person has to mend."""
    home, troubles = str(app.home), []
    for client in adapters():
        try:
            with disk_refusals():
                for each in _all_of(client, home, new):
                    for receipt in filter(Path.exists, each.receipts_before_move(old, new)):
                        receipt.replace(each.receipt_path)
                places = zip(_possible(client, home, old), _possible(client, home, new), strict=True)
                # In a file that serves all projects, an entry may be filed under the project's folder.
                refiled = [Connection(was, home) for was, now in places if was.path == now.path and was != now]
                if any(each.receipt_path.exists() for each in refiled):
                    disconnect(app, client.name, old)
                    connect(app, client.name, new)
        except Refusal as refusal:
            troubles.append(f"{refusal} Then run: teammode connect {client.name}")
    return troubles


@contextmanager
def _as_the_person(app: App, project: Path, written: list[Path]) -> Iterator[None]:
    """In the middle of a request these files would be strays, although the person asked for the change."""
    known = next((each for each in app.projects.all() if each.root == str(project)), None)
    if not (written and known and (team_id := projects.live_team(app, known.id))):
        yield
        return
    with looking(app, team_id), app.teams.read(team_id) as team:
        earlier = set(team.strays.ids())  # Somebody else's doing, and still to be settled.
    yield
    with looking(app, team_id), app.change(team_id) as team:
        if strays := [each for each in team.strays if project / each.id in written and each.id not in earlier]:
            accept(team, strays)


@contextmanager
def _as_set_up(app: App, folder: Path, created: dict[Path, bytes]) -> Iterator[None]:
    """In a team's worktree, these files are neither strays nor work to merge, for as long as nobody edits them."""
    teams = (app.project_of(each.team) for each in app.teams.all() if each.live and created)
    project = next((each for each in teams if each.site and folder.is_relative_to(each.site)), None)
    if not (project and (worktree := find_repository(folder))):
        yield
        return
    snapshots = app.snapshots(project)
    with snapshots.lock, ignored_work.setting_up(worktree, idle=False):
        Exported(snapshots.folder).note(created, 0)
        yield


def _view(client: Adapter, home: str, project: Path) -> ClientView:
    problem = ""
    try:
        with disk_refusals():
            files = _in_use(client, home, project)
            if all(each.current for each in files):
                state = State.CONNECTED
            else:
                state = State.OUTDATED if any(each.present for each in files) else State.NOT_CONNECTED
    except Refusal as refusal:
        state, problem = State.UNREADABLE, refusal.message
    installed = bool(shutil.which(client.program))
    return ClientView(
        client.name, client.title, state, installed, client.hooks, client.file_tools, client.then, problem
    )


def _in_use(client: Adapter, home: str, project: Path) -> list[Connection]:
    """Entries name paths of this machine, so a committed file is passed over where the client has another place."""
    if not project.is_dir():
        raise Refusal(Code.BAD_PATH, f"{project} is not a folder.", "Give the project's folder.")
    return [
        Connection(file.private if file.private and _committed(file.path) else file, home)
        for file in client.settings(project, home)
    ]


def _all_of(client: Adapter, home: str, project: Path) -> list[Connection]:
    files = [Connection(each, home) for each in _possible(client, home, project)]
    return files + _exclusions(client, home, project, [each.file.path for each in files])


def _possible(client: Adapter, home: str, project: Path) -> Iterator[Settings]:
    for file in client.settings(project, home):
        yield file
        if file.private:
            yield file.private


def _exclusions(client: Adapter, home: str, project: Path, files: list[Path]) -> list[Connection]:
    """Git's local ignore list keeps the files that connecting makes out of commits, and out of the team's diffs."""
    repository = find_repository(project)
    inside = [file.relative_to(project).as_posix() for file in files if file.is_relative_to(project)]
    if not repository or not inside:
        return []
    lines = tuple(Entry((LINES,), literal(repository.prefix(project) + file), listed=True) for file in inside)
    return [Connection(Settings(repository.common_dir / "info" / "exclude", lines), home, f"{client.name} {project}")]


def _committed(file: Path) -> bool:
    repository = find_repository(file.parent) if file.exists() else None
    if not repository or repository.git_dir in file.parents:
        return False
    return bool(repository.ask("ls-files", "--", f":(literal){repository.prefix(file.parent)}{file.name}"))


def _describe(rewrite: Rewrite) -> FileChange:
    before, after = ((content or b"").decode(errors="replace") for content in (rewrite.before, rewrite.after))
    # With no lines of context, since the neighbours may be another server's secrets.
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="", n=0)
    verb = Verb.CREATE if rewrite.before is None else Verb.DELETE if rewrite.after is None else Verb.CHANGE
    return FileChange(rewrite.path, verb, printable("\n".join(list(lines)[2:])), _committed(rewrite.path))
