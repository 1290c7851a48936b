"""Tools for joining, keeping up, talking, and registering a request."""

from typing import Annotated, Literal

from teammode.core import controls, files, requests, seats, steps
from teammode.core.requests import Placed
from teammode.core.team import Team
from teammode.services import landing, prompts, state
from teammode.services.engineer import news, reading
from teammode.services.engineer.call import Call
from teammode.services.engineer.definition import tool
from teammode.services.looking import look
from teammode.services.state import Json


@tool
def join(call: Call) -> Json:
    """Take your seat. Call it first, and again whenever you have lost track: it returns all you need to go on."""
    call.blocking()
    with call.enter(joining=True) as team:
        first = files.before_anyone_joined(team)
    if first:
        look(call.app, call.team_id)
    rules = prompts.render("rules").splitlines()
    with call.enter(joining=True) as team:
        seats.join(team, call.seat, call.key_hash, call.line.client)
        reply: Json = {"you": call.seat}
        if twice := seats.joined_twice(team):
            reply["warning"] = f"{twice}. If this is a second chat, tell the person that it needs the other kickoff."
        return call.reply(
            team, reply | {"rules": rules} | state.of(team, call.seat) | reading.briefing(call.app, team, call.seat)
        )


@tool
def status(
    call: Call,
    after: Annotated[int | None, "A revision: return only the news since it"] = None,
    wait: Annotated[float, "Seconds to wait for news"] = 0,
    show: Annotated[str, "Read in full: a task id, goal, criteria, contract, plans, tasks, claims or strays"] = "",
    page: int = 1,
) -> Json:
    """The team's state. With `after` and `wait`, sleeps until there is news."""
    with call.enter() as team:
        if show:
            text, pages = reading.page_of(reading.whole(call.app, team, show), page)
            return call.reply(team, {"text": text or "Nothing yet.", "page": page, "pages": pages})
        if after is None and not wait:
            return call.reply(team, state.of(team, call.seat))
        cursor = team.revision if after is None else min(after, team.revision)
        was_idle = team.presence[call.seat].idle

    def attempt(team: Team, time_is_up: bool) -> Json | None:
        call.app.teams.flush(team)
        if news.waiting(call.app, team, call.seat, cursor) or (was_idle and steps.next_step(team, call.seat).tool):
            fields = {"stage": team.stage, "paused": team.paused}
        elif time_is_up:
            fields = {}
        else:
            return None
        return call.reply(team, state.of(team, call.seat) if after is None else fields, after=cursor)

    if wait:
        return call.wait(wait, attempt)
    with call.enter() as team:
        return attempt(team, True) or {}


@tool
def say(call: Call, text: str, to: Literal["teammate", "person"] = "teammate") -> Json:
    """Send a short message to your teammate (the default), or put a question to the person."""
    with call.enter() as team:
        if to == "person":
            controls.ask_person(team, call.seat, text)
        else:
            controls.require_unpaused(team)
            controls.tell(team, call.seat, call.seat.teammate, text)
        return call.reply(team)


@tool
def request(
    call: Call, goal: str, criteria: Annotated[list[str], "One each. End one with [check: COMMAND] to have it run"]
) -> Json:
    """Register a new request that the person gave you. While another is open, it is queued."""
    wish = requests.wish(call.seat, goal, criteria)
    with call.looking() as tree:
        with call.change() as team:
            placed = requests.register(team, wish, tree)
        landing.advance(call.app, call.team_id)
    with call.enter() as team:
        reply: Json = {"request": placed}
        if placed is Placed.SAME:
            reply["note"] = "It is open already, as shown. If yours differs, call request again after your plan."
        return call.reply(team, reply | ({} if placed is Placed.QUEUED else state.of(team, call.seat)))
