"""Checking that a project's clients can really reach Team Mode, and naming the fix for each that cannot."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

from teammode.clients import probe
from teammode.clients.adapters import WEB_CHATS, adapter
from teammode.core import chats
from teammode.core.records import Project
from teammode.core.refusal import Refusal
from teammode.services import connections, projects
from teammode.services.app import App
from teammode.services.connections import ClientView, State

_REINSTALL = "Install Team Mode again, then connect each client again."


class Health(StrEnum):
    OK = auto()
    TO_DO = auto()  # A step that only the person can take.
    BROKEN = auto()


@dataclass(frozen=True)
class Diagnosis:
    subject: str
    health: Health
    text: str
    fix: str = ""


def examine(app: App, folder: Path) -> list[Diagnosis]:
    """Starts the server and a hook, so it takes a few seconds."""
    project = None
    with suppress(Refusal):
        project = projects.find(app, folder)
    clients = [each for each in connections.clients(app, folder) if each.state is not State.NOT_CONNECTED]
    found = [_git(), _server(app, folder), _project(folder, project)]
    for client in clients:
        found += _client(app, folder, project, client)
    if not clients:
        fix = f"Connect one, as in `teammode connect claude`. {WEB_CHATS}"
        found.append(Diagnosis("Clients", Health.TO_DO, "None is connected to this project.", fix))
    if project and (team_id := projects.live_team(app, project.id)):
        found += _seats(app, team_id, clients)
    return found


def _git() -> Diagnosis:
    if found := shutil.which("git"):
        return Diagnosis("Git", Health.OK, found)
    return Diagnosis("Git", Health.BROKEN, "git was not found.", "Install git and put it on PATH.")


def _server(app: App, folder: Path) -> Diagnosis:
    try:
        tools = probe.server_tools(folder, str(app.home))
    except probe.NoAnswer as silence:
        return Diagnosis("Server", Health.BROKEN, f"It does not start: {silence}", _REINSTALL)
    return Diagnosis("Server", Health.OK, f"It starts and lists {len(tools)} tools.")


def _project(folder: Path, project: Project | None) -> Diagnosis:
    if project:
        return Diagnosis("Project", Health.OK, f"{project.root} is approved.")
    return Diagnosis("Project", Health.TO_DO, f"{folder} is not approved.", "Run: teammode project add PATH")


def _client(app: App, folder: Path, project: Project | None, client: ClientView) -> Iterator[Diagnosis]:
    title = client.title
    if client.state is State.UNREADABLE:
        yield Diagnosis(title, Health.BROKEN, client.problem, "Fix that file.")
        return
    if client.state is State.OUTDATED:
        why = "Its settings are incomplete, or name another install or data folder."
        yield Diagnosis(title, Health.BROKEN, why, f"Run: teammode connect {client.name}")
        return
    problems = list(_obstacles(app, folder, project, client))
    yield from problems or [Diagnosis(title, Health.OK, "Its settings are in place.", client.then)]


def _obstacles(app: App, folder: Path, project: Project | None, client: ClientView) -> Iterator[Diagnosis]:
    title, untrusted = client.title, adapter(client.name).untrusted
    if client.hooks:
        try:
            probe.run_hook(client.name, folder, str(app.home))
        except probe.NoAnswer as silence:
            yield Diagnosis(title, Health.BROKEN, f"Its hook fails: {silence}", _REINSTALL)
        if not client.installed:
            yield Diagnosis(title, Health.TO_DO, "It is connected, but not on PATH.", f"Install {title}.")
    try:
        if untrusted and untrusted(folder):
            yield Diagnosis(title, Health.TO_DO, "It does not trust this project's settings yet.", client.then)
    except (OSError, ValueError, AttributeError) as error:
        yield Diagnosis(title, Health.TO_DO, f"Its own settings cannot be read: {error}.", client.then)
    if client.needs_file_tools and not (project and project.settings.file_tools):
        yield Diagnosis(title, Health.TO_DO, "File tools are off here.", "Run: teammode project set --file-tools")


def _seats(app: App, team_id: int, clients: list[ClientView]) -> list[Diagnosis]:
    with app.teams.read(team_id) as team:
        joined = [(seat, chats.guarded(team, seat.id)) for seat in team.seats if seat.joins]
    found = []
    for seat, guarded in joined:
        title = f"Engineer {seat.id}"
        if guarded:
            found.append(Diagnosis(title, Health.OK, "Its hooks fire, so its edits are checked beforehand."))
        elif client := next((each for each in clients if each.hooks and each.name in seat.client.lower()), None):
            fix = f"{client.then} Then have {seat.id} join again."
            found.append(Diagnosis(title, Health.TO_DO, "It joined, but none of its hooks fired.", fix))
    return found
