"""A project's requests, each with its timeline."""

import sys
import time
from collections import defaultdict
from dataclasses import dataclass

from teammode.core import timeline
from teammode.core.records import Event, Outcome, Request
from teammode.core.timeline import Timeline
from teammode.services.app import App


@dataclass(frozen=True, slots=True)
class Entry:
    team: int
    request: Request
    timeline: Timeline
    abandoned: bool  # Its team was ended while it was open.


def of_project(app: App, project_id: int, most: int) -> list[Entry]:
    """The latest requests of all its teams, newest first."""
    entries: list[Entry] = []
    for each in reversed(app.teams.all()):
        if each.project == project_id and (room := most - len(entries)) > 0:
            numbers = range(max(1, each.requests - room + 1), each.requests + 1)
            entries += reversed(_entries(app, each.team, numbers))
    return entries


def of_request(app: App, team_id: int, number: int) -> Entry:
    return _entries(app, team_id, range(number, number + 1))[0]


def _entries(app: App, team_id: int, numbers: range) -> list[Entry]:
    events: dict[int, list[Event]] = defaultdict(list)
    requests = app.teams.requests(team_id, range(numbers.start, numbers.stop + 1))
    end = requests.pop().opened_in + 1 if requests[-1].number == numbers.stop else sys.maxsize
    for event in app.events.latest(team_id, None, revisions=range(requests[0].opened_in, end), kinds=timeline.KINDS):
        events[event.request].append(event)
    entries = []
    for request in requests:
        own = events[request.number][::-1]
        abandoned = request.outcome is Outcome.OPEN and any(event.kind == "end" for event in own)
        picture = timeline.of(own, request.opened_at, request.closed_at or time.time())
        entries.append(Entry(team_id, request, picture, abandoned))
    return entries
