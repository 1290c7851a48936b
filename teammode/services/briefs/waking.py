"""Starting a team's Sentinel, and another when it was killed."""

from collections.abc import Callable
from dataclasses import replace

from teammode.core.briefs import duties
from teammode.core.briefs.records import Sentinel
from teammode.core.team import Team
from teammode.services import background
from teammode.services.app import App

COMMAND = "sentinel"


def wake(app: App, team_id: int) -> None:
    """After the person acted, which also gives a Sentinel that had given up a new start."""
    _start_if(app, team_id, duties.on_watch, lambda team: Sentinel(0, team.now))


def revive(app: App, team_id: int) -> None:
    """For whatever looks at the team now and then. The engineers would otherwise wait for ever, with nobody told."""
    _start_if(app, team_id, duties.should_be_running, duties.successor)


def _start_if(app: App, team_id: int, wanted: Callable[[Team], bool], following: Callable[[Team], Sentinel]) -> None:
    with app.teams.read(team_id) as team:
        if not wanted(team) or _running(team):
            return
    with app.teams.change(team_id) as team:
        if not wanted(team) or _running(team) or team.sentinels.put(following(team)).lost:
            return
    pid = background.start(app, COMMAND, str(team_id))
    with app.teams.change(team_id) as team:  # At once, so that the next caller starts no second one while it loads.
        if (sentinel := team.sentinels.get("")) and not (sentinel.pid or sentinel.lost):
            team.sentinels.put(replace(sentinel, pid=pid))


def _running(team: Team) -> bool:
    sentinel = team.sentinels.get("")
    return bool(sentinel and sentinel.pid and background.is_running(sentinel.pid, COMMAND))
