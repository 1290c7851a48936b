"""A project's activity feed, a page at a time."""

from dataclasses import dataclass

from teammode.core.records import Event
from teammode.services.app import App

PAGE = 200


@dataclass(frozen=True, slots=True)
class Row:
    team: int
    event: Event


def page(app: App, project_id: int, containing: str = "", before: Row | None = None) -> list[Row]:
    """Newest first, through all of its teams. Pass a page's last row as `before` for the next one."""
    rows: list[Row] = []
    for team in (each.team for each in reversed(app.teams.all()) if each.project == project_id):
        if len(rows) < PAGE and (not before or team <= before.team):
            last = before.event if before and team == before.team else None
            events = app.events.latest(team, PAGE - len(rows), before=last, containing=containing.strip())
            rows += (Row(team, event) for event in events)
    return rows
