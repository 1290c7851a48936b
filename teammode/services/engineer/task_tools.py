"""Tools for planning, and for taking up and putting down tasks."""

from typing import Annotated

from teammode.core import helping, split, tasks, words
from teammode.core.team import Team
from teammode.services import landing
from teammode.services.engineer import reading
from teammode.services.engineer.call import Call
from teammode.services.engineer.definition import tool
from teammode.services.state import Json

Paths = Annotated[list[str], "Files, folders (src/) or patterns (tests/**/*.py), relative to the project"]


@tool
def plan(
    call: Call,
    text: str,
    contract: Annotated[str, "Shared note on where the two parts meet: names, signatures, data shapes"] = "",
) -> Json:
    """Post your plan: what you will do, and what your teammate will. Call it again to change the contract."""
    call.catch_up()
    with call.change() as team:
        added = split.plan(team, call.seat, text, contract)
        note = "Your teammate's contract came first and holds. Yours stands below it; you see both before confirming."
        return call.reply(team, {"note": note} if added else {})


@tool
def add_task(
    call: Call,
    title: str,
    paths: Paths,
    detail: str = "",
    after: Annotated[list[str] | None, "Ids of tasks that must finish first"] = None,
    as_help: Annotated[bool, "Optional work, taken on while idle"] = False,
) -> Json:
    """Add a task for yourself, with the paths that it will edit."""
    with call.change() as team:
        task = tasks.add(team, call.seat, title, call.spelled(team, paths), detail, after or ())
        if as_help:
            helping.mark(team, task)
        return call.reply(team, {"task": task.id})


@tool
def confirm_split(call: Call) -> Json:
    """Agree to both first tasks and the contract. When both of you have, the tasks start with their claims."""
    with call.change() as team:
        split.confirm(team, call.seat)
        return call.reply(team, _holding(team, call))


@tool
def start_task(call: Call, task: str) -> Json:
    """Make one of your tasks the active one, and claim its paths."""
    call.catch_up()
    with call.change() as team:
        started = tasks.start(team, call.seat, task)
        return call.reply(team, _holding(team, call) | {"about": reading.about(started)})


def _holding(team: Team, call: Call) -> Json:
    task = team.active_task(call.seat)
    if task is None:
        return {}
    holding = {"task": task.id, "holds": words.listed([held.path for held in team.claims.having(task.id)], 20)}
    return holding | ({"workdir": team.workdir(call.seat)} if team.worktrees else {})


@tool
def handoff(call: Call, task: str, note: Annotated[str, "What is done, and what is left"]) -> Json:
    """Give your task to your teammate, with its claims and unfinished edits."""
    with call.looking():
        with call.change() as team:
            tasks.hand_off(team, call.seat, task, note)
        landing.advance(call.app, call.team_id)
    with call.enter() as team:
        return call.reply(team)


@tool
def stop_task(call: Call, task: str, reason: str, cancel: bool = False) -> Json:
    """Mark your task blocked, which keeps its claims, or cancel it, which leaves its edits as strays."""
    with call.looking(), call.change() as team:
        tasks.stop(team, call.seat, task, reason, cancel=cancel)
        return call.reply(team)
