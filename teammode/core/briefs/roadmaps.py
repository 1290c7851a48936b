"""A roadmap's life: recorded, studied, planned, and opened one milestone at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from teammode.core import limits, requests, staffing, words
from teammode.core.briefs import gates, milestones, plans, routes
from teammode.core.briefs.records import AUDIT, Brief, Gating, Method, Milestone, Phase, Requirement, Roadmap, Route
from teammode.core.launches.settings import Choice
from teammode.core.records import Actor, Criterion, Outcome, Staffing, Wish
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team
from teammode.core.turns import Conversation

TRIES = 3
STUDY_CHARACTERS = 40_000


def require_room(team: Team) -> None:
    if current := milestones.live(team):
        why = f"The team is still at work on {words.brief(current.brief.title)!r}."
        raise Refusal(Code.CONFLICT, why, "Let it finish, or run: teammode brief cancel")


def record(team: Team, brief: Brief, agents: Choice) -> None:
    require_room(team)
    for id in list(team.milestones.ids()):
        team.milestones.remove(id)
    team.roadmaps.put(Roadmap(brief, agents, team.revision, Phase.STUDYING))
    team.log(
        Actor.PERSON, "brief", f"The person approved a brief. {routes.described(brief)}", words=brief.text, news=False
    )
    if not routes.studies(brief):
        _adopt(team, plans.undivided(brief))


def record_in_new_team(team: Team, brief: Brief, agents: Choice) -> None:
    """A team is created with a request. This one has no work in it, so it closes as the brief is recorded."""
    for id in list(team.criteria.ids()):
        team.criteria.remove(id)
    team.events[:] = [replace(event, to="") for event in team.events]  # No worker is to act on it.
    requests.close(team, Outcome.COMPLETED, "The brief is recorded. Each of its milestones is a request of its own.")
    record(team, brief, agents)


def take_study(team: Team, text: str, *, sound: bool) -> None:
    roadmap, text = team.roadmaps[""], words.brief(words.printable(text).strip(), STUDY_CHARACTERS)
    if not sound:  # Another study costs as much as the first, so that is the person's to ask for.
        team.roadmaps.put(replace(roadmap, run=0, fault=text))
        milestones.hold(team, f"Nothing survived checking. Resume to try again.\n{words.brief(text, 1500)}")
        return
    team.roadmaps.put(replace(roadmap, run=0, fault="", study=text, phase=Phase.PLANNING))
    if roadmap.brief.route is not Route.GENERAL:
        _adopt(team, plans.undivided(roadmap.brief))


def take_plan(team: Team, entries: Sequence[Mapping[str, Any]]) -> None:
    roadmap = team.roadmaps[""]
    try:
        _adopt(team, plans.read(roadmap.brief, entries))
    except Refusal as refusal:
        roadmap = team.roadmaps.put(replace(roadmap, run=0, fault=refusal.message, faults=roadmap.faults + 1))
        team.log(Actor.APP, "roadmap", "The Orchestrator's plan was refused.", words=refusal.message, news=False)
        if roadmap.faults % TRIES == 0:
            milestones.hold(team, f"{TRIES} plans were refused. The last: {refusal.message} Resume to ask again.")


def _adopt(team: Team, planned: Sequence[Milestone]) -> None:
    roadmap = team.roadmaps.put(replace(team.roadmaps[""], run=0, fault="", phase=Phase.BUILDING))
    for each in (*planned, plans.audit(roadmap.brief, planned)):
        team.milestones.put(each)
    listed = "\n".join(f"{each.id}. {each.title}" for each in planned)
    team.log(
        Actor.APP, "roadmap", f"The plan has {words.counted(len(planned), 'milestone')}.", words=listed, news=False
    )


def take_over(team: Team, milestone: Milestone, instructions: str, note: str) -> None:
    team.milestones.put(replace(milestone, instructions=words.printable(instructions).strip() or milestone.outcome))
    team.roadmaps.put(replace(team.roadmaps[""], run=0, note=words.printable(note).strip()))


def requirements_of(team: Team, id: str) -> list[Requirement]:
    """None for a request that is no milestone."""
    milestone = team.milestones.get(id)
    return [each for each in team.roadmaps[""].brief.demands if each.id in milestone.requirements] if milestone else []


def open_milestone(team: Team, milestone: Milestone, goal: str, tree: str) -> None:
    """Its checks come from the brief alone, so that no agent's plan can have the app run a command."""
    roadmap, wanted = team.roadmaps[""], requirements_of(team, milestone.id)
    if milestone.id == AUDIT:  # The Success Auditor judges the rest, and needs no engineer's word on it.
        wanted = [each for each in wanted if each.command]
    lines = [(_worded(each), each.command) for each in wanted]
    if not lines and milestone.id != AUDIT:
        lines = [(milestone.outcome, "")]
    criteria = tuple(Criterion(f"C{number}", *line) for number, line in enumerate(lines, 1))
    requests.register(team, Wish(words.brief(goal, limits.TEXT_BYTES), criteria, Actor.APP), tree)
    if milestone.id == AUDIT:
        staffing.assign(team, Staffing.CHECK, "It only checks.")
    elif len(milestone.tracks) > 1 and team.project.settings.team_on:
        staffing.assign(team, Staffing.SPLIT, "The milestone has parallel tracks.")
    else:
        staffing.assign(team, Staffing.SOLO, "The milestone is one piece of work.")
    for launched in list(team.launches):  # The request holds all that a worker needs, so no chat has to last for days.
        if not launched.running:
            team.launches.put(replace(launched, conversation=Conversation()))
    aim = f"{milestone.id}: {milestone.title}\n\n{milestone.outcome}"
    team.gatings.put(Gating(roadmap.brief.mode, roadmap.agents, milestone.id, aim=aim))
    team.milestones.put(replace(milestone, request=team.number, instructions=""))
    team.roadmaps.put(replace(roadmap, first=roadmap.first or team.number))


def _worded(requirement: Requirement) -> str:
    rubric = requirement.method is Method.RUBRIC and requirement.check != requirement.text
    return f"{requirement.id}: {requirement.text}" + (f" (judged by: {requirement.check})" if rubric else "")


def require_live(team: Team) -> Roadmap:
    if roadmap := milestones.live(team):
        return roadmap
    raise Refusal(Code.WRONG_STAGE, "This team is not at work on a brief.", "Write one: teammode brief new")


def resume(team: Team, agents: Choice) -> None:
    """With `agents`, they take over from those that were chosen before."""
    if roadmap := milestones.live(team):
        team.roadmaps.put(replace(roadmap, hold="", agents=agents or roadmap.agents))
    elif not (team.gatings and team.busy):
        require_live(team)
    if agents and team.gatings and team.busy:
        team.gatings.put(replace(team.gatings[""], agents=agents))
    if gates.standing(team) is gates.Standing.BROKEN:
        gates.retry(team)


def cancel(team: Team) -> None:
    """Finished milestones, and the open one's edits, stay on disk."""
    roadmap, following = require_live(team), milestones.upcoming(team)
    team.roadmaps.put(replace(roadmap, phase=Phase.CANCELLED, hold=""))
    team.log(Actor.PERSON, "roadmap", "The person cancelled the large project.", news=False)
    if following and following.request == team.number and team.busy:
        team.milestones.put(replace(following, request=0))
        requests.cancel(team, "The large project was cancelled.")
