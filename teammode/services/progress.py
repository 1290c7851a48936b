"""What the person reads."""

from contextlib import suppress

from teammode.core import progress
from teammode.core.progress import Progress
from teammode.core.refusal import Refusal
from teammode.services import checks, launching
from teammode.services.app import App
from teammode.services.briefs import waking
from teammode.services.looking import look


def of(app: App, team_id: int) -> Progress:
    """As the store has it, after what time alone changes: leases that ran out, and checks whose process died."""
    with suppress(Refusal):
        waking.revive(app, team_id)
        with app.change(team_id) as team:
            checks.reap(team)
            launching.reap(team)
    with app.teams.read(team_id) as team:
        return progress.of(team)


def catch_up(app: App, team_id: int) -> str:
    """Look at the files first, if a request is open. Returns why that failed, if it did."""
    with app.teams.read(team_id) as team:
        busy = team.busy
    try:
        if busy:
            look(app, team_id)
    except Refusal as refusal:
        return str(refusal)
    return ""


def of_request(app: App, team_id: int, number: int) -> Progress:
    return progress.of(app.teams.past(team_id, number))
