"""A large project as the person sees it: the roadmap, the gates, and who is at work."""

from dataclasses import dataclass
from pathlib import Path

from teammode.core import progress
from teammode.core.briefs import duties, view
from teammode.core.briefs.view import RoadmapView
from teammode.core.records import SEATS
from teammode.core.workflows.records import CallState
from teammode.services import launching
from teammode.services.app import App
from teammode.services.briefs import artifacts, waking
from teammode.store.journal import Journal


@dataclass(frozen=True, slots=True)
class Agent:
    role: str
    state: str
    doing: str
    run: int = 0  # With `number`, how to answer it or read its exchange. A and B have neither.
    number: int = 0

    @property
    def waits(self) -> bool:
        return self.state == CallState.WAITING and bool(self.run)


@dataclass(frozen=True, slots=True)
class Outlook:
    team: int
    view: RoadmapView
    agents: tuple[Agent, ...]
    artifacts: Path | None


def of(app: App, team_id: int) -> Outlook:
    waking.revive(app, team_id)
    with app.teams.change(team_id) as team:
        launching.reap(team)
        seen, run, watched = view.of(team), duties.run_of(team), duties.on_watch(team)
        engineers = [progress.engineer(team, seat) for seat in SEATS if watched]
        place = artifacts.folder(app, team) if seen.roadmap else None
        attended = any(not each.lost for each in team.sentinels)
    if place and not attended:
        artifacts.write(place, seen)
    calls = Journal(app.database, run).calls() if run and attended else []
    agents = [Agent(f"Worker {each.seat}", each.status, each.doing) for each in engineers]
    for call in (call for call in calls if call.state is not CallState.RETRIED):
        agents.append(
            Agent(call.phase, call.state, "" if call.state is CallState.DONE else call.note, run, call.number)
        )
    return Outlook(team_id, seen, tuple(agents), place)
