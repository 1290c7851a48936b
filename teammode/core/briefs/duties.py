"""What the Sentinel does next, and what it needs from the person. Both are derived, so a restart loses neither."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from teammode.core import words
from teammode.core.briefs import gates, milestones
from teammode.core.briefs.gates import Standing
from teammode.core.briefs.records import AUDIT, Phase, Route, Sentinel
from teammode.core.records import Actor
from teammode.core.team import Team

START_SECONDS = 30
POST_SECONDS = 600
RESTARTS = 2


class Duty(StrEnum):
    STUDY = auto()
    PLAN = auto()
    TAKE_OVER = auto()
    OPEN = auto()
    CALL_GATES = auto()
    JUDGE = auto()


class Matter(StrEnum):
    GATES = auto()
    ROADMAP = auto()
    AGENT = auto()


@dataclass(frozen=True, slots=True)
class Ask:
    matter: Matter
    title: str
    detail: str
    subjects: tuple[str, ...] = ()


def on_watch(team: Team) -> bool:
    """Whether the team needs its Sentinel."""
    return bool(milestones.live(team) or (team.gatings and team.busy))


def duty(team: Team) -> Duty | None:
    if team.paused or not on_watch(team):
        return None
    if team.busy and (standing := gates.standing(team)) in (Standing.DUE, Standing.RUNNING):
        return Duty.CALL_GATES if standing is Standing.DUE else Duty.JUDGE
    if not (roadmap := milestones.live(team)) or roadmap.hold:
        return None
    if not (following := milestones.upcoming(team)):
        return Duty.STUDY if roadmap.phase is Phase.STUDYING else Duty.PLAN
    if team.busy:
        return None
    prepared = following.instructions or following.id == AUDIT or roadmap.brief.route is not Route.GENERAL
    return Duty.OPEN if prepared else Duty.TAKE_OVER


def run_of(team: Team) -> int:
    """The workflow run that the present duty rests on, if it has one yet."""
    now, last = duty(team), gates.latest(team)
    if now is Duty.JUDGE and last:
        return last.run
    return team.roadmaps[""].run if now in (Duty.STUDY, Duty.PLAN, Duty.TAKE_OVER) else 0


def post_is_due(team: Team) -> bool:
    """Not while it waits for the person, when there would be nothing new to say for days."""
    going = milestones.live(team) and not team.paused and not any(asks(team))
    return bool(going) and abs(team.now - team.sentinels[""].posted_at) >= POST_SECONDS


def report(team: Team, asking: tuple[str, str, str] | None) -> None:
    sentinel = team.sentinels.put(replace(team.sentinels[""], asking=asking))
    if post_is_due(team):
        team.sentinels.put(replace(sentinel, posted_at=team.now))
        team.log(Actor.APP, "roadmap", milestones.headline(team), news=False)


def should_be_running(team: Team) -> bool:
    """Not a Sentinel that gave up, nor one that was only just asked for."""
    if not on_watch(team):
        return False
    sentinel = team.sentinels.get("")
    return not sentinel or (not sentinel.lost and bool(sentinel.pid or abs(team.now - sentinel.since) > START_SECONDS))


def successor(team: Team) -> Sentinel:
    """Of one that is gone. Whatever ends each of them at the same step would otherwise spend quota for ever."""
    restarts = sum(each.restarts + 1 for each in team.sentinels)
    if restarts > RESTARTS:
        return Sentinel(0, team.now, lost=True, problem=f"It was killed {restarts} times at the same step.")
    if restarts:
        team.log(Actor.APP, "roadmap", "The Sentinel's process was gone, so another takes over.", news=False)
    return Sentinel(0, team.now, restarts=restarts)


def asks(team: Team) -> Iterator[Ask]:
    if not (sentinel := team.sentinels.get("")) or not on_watch(team):
        return
    if sentinel.lost:
        detail = f"{sentinel.problem} Resume, and nothing that finished is done again."
        yield Ask(Matter.ROADMAP, "The Sentinel has stopped", detail.strip())
    elif sentinel.asking:
        run, agent, question = sentinel.asking
        yield Ask(Matter.AGENT, f"Agent {agent} of {run} waits for you", question, (run, agent))
    if (roadmap := milestones.live(team)) and roadmap.hold:
        yield Ask(Matter.ROADMAP, "The large project is held up", roadmap.hold)
    if team.busy and (last := gates.latest(team)):
        standing = gates.standing(team)
        if standing is Standing.BROKEN:
            silent = [f"{each.gate.label}: {each.summary}" for each in last.judgements if not each.answered]
            yield Ask(Matter.GATES, "A gate gave no verdict, so it has not passed", "\n".join(silent))
        elif standing is Standing.DISPUTED:
            why = "The engineers left the gates' findings" if last.tasks else f"The gates said no {gates.ROUNDS} times"
            found = [f"{gate.label}: {words.brief(finding.text, 300)}" for gate, finding in last.findings[:10]]
            yield Ask(Matter.GATES, f"{why}, so you decide", "\n".join(found))
