"""Starting checks. They run in a process of their own, so that a result outlives the call that asked for it."""

from collections.abc import Sequence
from dataclasses import replace

from teammode.core import evidence, runs
from teammode.core.records import Actor, Permission, Run
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team
from teammode.services import background
from teammode.services.app import App
from teammode.services.looking import looking

COMMAND = "run-checks"
_START_SECONDS = 30


def run_now(app: App, team_id: int) -> list[Run]:
    """The person runs the project's checks and the criteria's, whatever was run before."""
    with looking(app, team_id), app.change(team_id) as team:
        team.require_request()
        commands = dict.fromkeys(
            [*(evidence.command_of(team, c) for c in team.criteria), *team.project.settings.checks]
        )
        approved = [command for command in commands if runs.permission(team, command) is Permission.APPROVED]
        if not approved:
            raise Refusal(Code.INVALID, "There is no approved check to run.", "Add one to the project or a criterion.")
        ordered = [runs.order(team, Actor.PERSON, command, again=True) for command in approved]
        new = unstarted(team)
    start(app, team_id, new)
    return ordered


def wait_for(app: App, team_id: int, ordered: Sequence[Run]) -> list[Run]:
    with app.database.bell.listen() as sleep:
        while True:
            with app.change(team_id) as team:
                reap(team)
                current = [team.runs.get(run.id) or run for run in ordered]
                if all(run.finished_at is not None for run in current) or not runs.running(team):
                    return current
            sleep(1)


def unstarted(team: Team) -> list[str]:
    """The runs ordered in this transaction. Whoever ordered them starts them, once it has committed."""
    return [id for id, before in team.runs.replaced.items() if before is None]


def start(app: App, team_id: int, ids: Sequence[str]) -> None:
    if not ids:
        return
    with app.teams.read(team_id) as team:
        number = team.number
    note_process(app, team_id, number, ids, background.start(app, COMMAND, str(team_id), str(number), *ids))


def note_process(app: App, team_id: int, number: int, ids: Sequence[str], pid: int) -> None:
    with app.teams.change(team_id) as team:
        for id in ids:
            if (run := wanted(team, number, id)) and not run.pid:
                team.runs.put(replace(run, pid=pid))


def reap(team: Team) -> None:
    """A run whose process was killed would otherwise be waited on for ever."""
    for run in runs.running(team):
        if not background.is_running(run.pid, COMMAND) if run.pid else abs(team.now - run.asked_at) > _START_SECONDS:
            runs.finish(team, replace(run, problem="was interrupted, so it has to run again"))


def wanted(team: Team, number: int, id: str) -> Run | None:
    run = team.runs.get(id) if team.number == number and team.busy else None
    return run if run and run.finished_at is None else None
