"""The person launches engineers, sets their limits, and answers for them."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from teammode.clients.adapters import adapter
from teammode.core import seats, words
from teammode.core.launches import denials, schedule
from teammode.core.launches.records import Denial
from teammode.core.launches.settings import Choice, LaunchSettings
from teammode.core.records import SEATS, Actor, Project, Settings
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team
from teammode.runner import client
from teammode.services import background, projects
from teammode.services.app import App
from teammode.services.briefs import waking
from teammode.store import keys

COMMAND = "supervise"


def launch(app: App, team_id: int, choices: Mapping[Actor, Choice], *, take_over: bool = False) -> dict[Actor, Choice]:
    """All of the seats or none. An empty choice stands for the seat's usual one."""
    project = app.project_of(team_id)
    chosen = {seat: _checked(project, seat, choice) for seat, choice in choices.items()}
    with app.change(team_id) as team:
        earlier = {key for seat in team.seats for key in seat.keys}
        for seat, choice in chosen.items():
            schedule.launch(team, seat, choice, take_over=take_over)
        revoked = earlier.difference(*(seat.keys for seat in team.seats))
    _supervise(app, team_id)
    if revoked:
        keys.forget(revoked)
    a, b = (chosen.get(seat) or project.settings.launch.choice(seat) for seat in SEATS)
    configure(app, project.id, lambda settings: replace(settings, a=a, b=b))
    return chosen


def _checked(project: Project, seat: Actor, given: Choice) -> Choice:
    name, command = words.optional(given.client, "client"), words.optional(given.command, "command")
    if name and command:
        raise Refusal(Code.INVALID, f"{seat} was given both a client and a command.", "Give one of them.")
    choice = Choice(name, command) or usual(project, seat)
    found = client.find(choice.client, choice.command, project.root)
    model = words.optional(given.model, "model") or choice.model
    return Choice("" if choice.command else found.name, choice.command, model)


def usual(project: Project, seat: Actor) -> Choice:
    """As last launched, or else an installed client: another one for B than for A, where there are two."""
    names = client.installed() or client.names()[:1]
    return project.settings.launch.choice(seat) or Choice(names[SEATS.index(seat) % len(names)])


def offered() -> dict[str, str]:
    """The title of each client that can be launched, by its name."""
    return {name: adapter(name).title for name in client.names()}


def configure(app: App, project_id: int, change: Callable[[LaunchSettings], LaunchSettings]) -> Project:
    def changed(settings: Settings) -> Settings:
        return replace(settings, launch=change(settings.launch))

    return projects.configure(app, project_id, changed)


def retry(app: App, team_id: int, seat: Actor) -> None:
    with app.change(team_id) as team:
        schedule.retry(team, seat)
    _supervise(app, team_id)


def stop(app: App, team_id: int, seat: Actor) -> None:
    with app.change(team_id) as team:
        schedule.require(team, seat)
        revoked = team.seats[seat].keys
        seats.reseat(team, seat)
    keys.forget(revoked)


def decide(app: App, team_id: int, seat: Actor, denial: str, *, allow: bool) -> Denial:
    with app.change(team_id) as team:
        decided = denials.decide(team, seat, denial, allow=allow)
    _supervise(app, team_id)
    return decided


def wake(app: App, team_id: int) -> None:
    """After the person gave the team something to do: auto spawn, and a supervisor in place of one that was lost."""
    with app.teams.read(team_id) as team:
        spawned = {seat: usual(team.project, seat) for seat in schedule.to_spawn(team)}
    if spawned:
        with app.change(team_id) as team:
            for seat in schedule.to_spawn(team):
                schedule.launch(team, seat, spawned[seat])
    _supervise(app, team_id)
    waking.wake(app, team_id)


def reap(team: Team) -> None:
    """An engineer whose supervisor was killed would otherwise seem to work for ever."""
    for launched in list(team.launches):
        if not _supervising(launched.supervisor):
            schedule.abandon(team, launched.id)


def _supervising(pid: int) -> bool:
    return pid > 0 and background.is_running(pid, COMMAND)


def _supervise(app: App, team_id: int) -> None:
    with app.teams.read(team_id) as team:
        supervisors = [launched.supervisor for launched in team.launches]
    if supervisors and not any(map(_supervising, supervisors)):
        background.start(app, COMMAND, str(team_id))


def set_api_key(name: str, secret: str) -> None:
    if not keys.keep(client.key_name(name), words.required(secret, "API key")):
        instead = "Unlock the keyring, or log in with the client itself."
        raise Refusal(Code.UNAVAILABLE, "There is no usable keyring, and a key is never kept in the clear.", instead)


def forget_api_key(name: str) -> None:
    keys.forget([client.key_name(name)])
