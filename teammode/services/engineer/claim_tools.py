"""Tools for claims. Neither starts a process, unless a released file was edited and its content has to be kept."""

from typing import Annotated

from teammode.core import claims, controls, files, steps, words
from teammode.core.claims import Conflict
from teammode.core.records import Claim, TaskState
from teammode.core.refusal import Refusal
from teammode.core.team import Team
from teammode.services.engineer import news
from teammode.services.engineer.call import Call
from teammode.services.engineer.definition import tool
from teammode.services.state import Json
from teammode.workspace import marks


@tool
def claim(
    call: Call,
    paths: Annotated[list[str], "Files, folders, patterns, or resources such as @browser"],
    wait: Annotated[float, "Seconds to wait in line if one is held"] = 0,
) -> Json:
    """Claim more paths for your active task, before you edit them. You get all or none."""

    def attempt(team: Team, time_is_up: bool) -> Json | None:
        if team.paused and not time_is_up:
            return None
        controls.require_unpaused(team)
        try:
            adopted = claims.claim(team, call.seat, wanted)
        except Conflict as conflict:
            if steps.next_step(team, call.seat).tool in ("diff", "review"):  # That may be what frees the path.
                raise
            if wait:
                claims.require_safe_wait(team, call.seat, conflict.held)
            if not time_is_up and not news.person_wrote(call.app, team, call.seat):
                return None
            raise Refusal(conflict.code, conflict.message, _way_round(team, call, conflict.held)) from conflict
        notes = {"joined_your_diff": adopted, "changed_by_teammate": files.changed_by_teammate(team, call.seat, wanted)}
        return call.reply(team, {name: words.listed(found, 20) for name, found in notes.items() if found})

    with call.change() as team:
        wanted = call.spelled(team, paths)
        if not wait:
            return attempt(team, True) or {}
    return call.wait(wait, attempt, tuple(wanted))


def _way_round(team: Team, call: Call, held: Claim) -> str:
    if held.holder is call.seat and team.tasks[held.task].state is not TaskState.REVIEW:
        return f"It is your own claim for {held.task}: release it, then claim it again."
    # The wait varies, since one client takes identical calls in a row for a loop.
    seconds = max(1, int(call.line.longest_wait) - int(team.now) // max(1, int(call.line.longest_wait)) % 5)
    return f"Do without it for now, ask for it with say, or get in line: claim again with wait={seconds}."


@tool
def release(call: Call, paths: list[str]) -> Json:
    """Free paths or resources that you no longer need. Your edits stay in your task's diff."""
    with call.change() as team:
        root = team.workdir(call.seat)
        given = call.spelled(team, paths)
        held = claims.releasable(team, call.seat, given)
        if all(not each.task or marks.untouched(root, each.path, each.marks) for each in held):
            claims.free(team, call.seat, held)
            return call.reply(team)
    with call.looking(), call.change() as team:
        claims.free(team, call.seat, claims.releasable(team, call.seat, given))
        return call.reply(team)
