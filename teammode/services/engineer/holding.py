"""While two launched engineers agree on the split, a reply that would end a turn waits for the teammate instead.

Holding a reply costs no tokens. Ending the turn and being resumed costs two model calls and a start of the client.
"""

from collections.abc import Callable

from teammode.core.launches import schedule
from teammode.core.team import Team
from teammode.services.engineer.call import Call
from teammode.services.state import Json

_TOOLS = ("join", "add_task", "confirm_split")


def held(call: Call, tool: str, run: Callable[[], Json]) -> Json:
    if tool not in _TOOLS:
        return run()
    with call.app.teams.read(call.team_id) as team:
        launched = call.seat in team.launches
    if not launched:
        return run()
    call.blocking()
    first = run()
    with call.app.teams.read(call.team_id) as team:
        if not team.presence[call.seat].idle:
            return first

    def attempt(team: Team, time_is_up: bool) -> Json | None:
        if time_is_up or not schedule.worth_waiting(team, call.seat):
            return call.reply(team, {"stage": team.stage})
        return None

    later = call.wait(call.line.longest_wait, attempt)
    news = [*first.pop("news", ()), *later.pop("news", ())]
    del first["revision"], first["next"]
    return ({"news": news} if news else {}) | first | later
