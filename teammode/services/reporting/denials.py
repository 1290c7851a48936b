"""Takes denied edits into the conflict log."""

from teammode.core.records import Actor
from teammode.core.reporting import conflicts
from teammode.services.app import App
from teammode.workspace import denied_edits


def collect(app: App, team_id: int) -> None:
    """Before an engineer's call, which may end the claim that was in the way, and before the log is read."""
    if denied_edits.any_left(str(app.home), team_id):
        with app.teams.change(team_id) as team:
            for seat, files in denied_edits.take(str(app.home), team_id):
                conflicts.note_denial(team, Actor(seat), files)
