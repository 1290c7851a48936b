"""What the person sees of a roadmap and of gates, as one immutable value."""

from dataclasses import dataclass
from enum import StrEnum, auto

from teammode.core.briefs import duties, gates, milestones, routes
from teammode.core.briefs.duties import Ask
from teammode.core.briefs.gates import Standing
from teammode.core.briefs.records import Flag, Gate, Judgement, Milestone, Mode, Roadmap, gates_of
from teammode.core.team import Team


class Status(StrEnum):
    DONE = auto()
    OVERRULED = auto()
    ACTIVE = auto()
    READY = auto()
    WAITING = auto()


@dataclass(frozen=True, slots=True)
class Mark:
    gate: Gate
    verdict: str  # In a word or two.
    judgement: Judgement | None


@dataclass(frozen=True, slots=True)
class Step:
    milestone: Milestone
    status: Status
    depth: int  # The longest chain of milestones before it.
    marks: tuple[Mark, ...]


@dataclass(frozen=True, slots=True)
class GatesView:
    request: int
    milestone: str
    mode: Mode
    standing: Standing
    round: int
    marks: tuple[Mark, ...]
    flags: tuple[Flag, ...]
    overruled: str


@dataclass(frozen=True, slots=True)
class RoadmapView:
    roadmap: Roadmap | None
    live: bool
    path: str
    headline: str
    steps: tuple[Step, ...]
    gates: GatesView | None  # Of the latest request.
    asks: tuple[Ask, ...]


def of(team: Team) -> RoadmapView:
    roadmap, now = team.roadmaps.get(""), gates_of_request(team)
    depths: dict[str, int] = {}
    steps = []
    for each in milestones.in_order(team):
        depths[each.id] = max((depths[id] + 1 for id in each.after), default=0)
        status = _status(team, each)
        marks = now.marks if now and status is Status.ACTIVE else _marks(gates_of(each.id), each.judgements)
        steps.append(Step(each, status, depths[each.id], marks))
    return RoadmapView(
        roadmap,
        bool(milestones.live(team)),
        routes.name(roadmap.brief) if roadmap else "",
        milestones.headline(team) if roadmap else "",
        tuple(steps),
        now,
        tuple(duties.asks(team)),
    )


def _status(team: Team, milestone: Milestone) -> Status:
    if milestone.done:
        return Status.OVERRULED if milestone.overruled else Status.DONE
    if milestone.request:
        return Status.ACTIVE
    return Status.READY if all(team.milestones[id].done for id in milestone.after) else Status.WAITING


def gates_of_request(team: Team) -> GatesView | None:
    if not (gating := team.gatings.get("")):
        return None
    standing, last = gates.standing(team), gates.latest(team)
    stale = bool(last and (last.dropped or last.tree != team.request.tree))
    unjudged = "judging" if standing is Standing.RUNNING else "not yet"
    marks = _marks(gating.gates, last.judgements if last else (), unjudged, stale)
    flags, overruled = (last.flags, "" if stale else last.overruled) if last else ((), "")
    return GatesView(team.number, gating.milestone, gating.mode, standing, len(team.rounds), marks, flags, overruled)


def _marks(
    wanted: tuple[Gate, ...], judgements: tuple[Judgement, ...], unjudged: str = "not yet", stale: bool = False
) -> tuple[Mark, ...]:
    given = {each.gate: each for each in judgements}
    return tuple(
        Mark(gate, "passed earlier files" if stale and each.passed else gates.verdict(each), each)
        if (each := given.get(gate))
        else Mark(gate, unjudged, None)
        for gate in wanted
    )
