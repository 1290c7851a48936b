"""The steps between requests: the study, the plan, and a fresh Orchestrator for each milestone."""

import threading
from dataclasses import replace
from typing import Any

from teammode.core import words
from teammode.core.briefs import duties, milestones, plans, roadmaps, routes, text
from teammode.core.briefs.duties import Duty
from teammode.core.briefs.records import AUDIT, Milestone, Route
from teammode.core.records import SEATS
from teammode.core.team import Team
from teammode.services import landing, launching, prompts
from teammode.services.app import App
from teammode.services.briefs import artifacts, procedures
from teammode.services.looking import looking

_NEIGHBOURS = 5  # A successor reads of this many milestones on each side, however long the plan is.
# Each study's script, and the roles that it needs a prompt for.
_STUDIES = {
    Route.GENERAL: ("explore", ("questions", "explorer")),
    Route.REVIEW: ("review", ("reviewer", "synthesis")),
    Route.PROOF: ("prove", ("prover", "searcher", "checker")),
}
_TOURNAMENT = ("tournament", ("entrant", "checker", "judge"))


def consult(app: App, team_id: int, duty: Duty, interrupted: threading.Event) -> None:
    with app.change(team_id) as team:
        if duties.duty(team) is not duty:
            return
        roadmap = team.roadmaps[""]
        if not roadmap.run:
            name, script, given = _ORDERS[duty](app, team)
            run = procedures.order(app, team, name, script, given, roadmap.agents)
            roadmap = team.roadmaps.put(replace(roadmap, run=run))
    result = procedures.carry_out(app, roadmap.run, roadmap.agents, interrupted)
    with app.change(team_id) as team:
        if interrupted.is_set() or duties.run_of(team) != roadmap.run:
            return
        if result.problem:
            milestones.hold(team, f"W{roadmap.run} did not finish. {words.brief(result.problem, 1500)}")
        elif duty is Duty.STUDY:
            roadmaps.take_study(team, result.value["text"], sound=result.value["sound"])
        elif duty is Duty.PLAN:
            roadmaps.take_plan(team, result.value["milestones"])
        else:
            roadmaps.take_over(team, _following(team), result.value["instructions"], result.value["note"])


def open_next(app: App, team_id: int) -> None:
    with looking(app, team_id) as tree:
        with app.change(team_id) as team:
            if duties.duty(team) is not Duty.OPEN:
                return
            milestone = _following(team)
            scratch = {seat: artifacts.scratch(app, team, seat) for seat in SEATS}
            template = "briefs/audit_goal" if milestone.id == AUDIT else "briefs/goal"
            goal = prompts.render(template, **_facts(app, team), milestone=milestone, scratch=scratch)
            roadmaps.open_milestone(team, milestone, goal, tree)
        landing.advance(app, team_id)
    launching.wake(app, team_id)


def _following(team: Team) -> Milestone:
    following = milestones.upcoming(team)
    assert following
    return following


def _facts(app: App, team: Team) -> dict[str, Any]:
    roadmap = team.roadmaps[""]
    return {
        "roadmap": roadmap,
        "brief": roadmap.brief,
        "mode": roadmap.brief.mode,
        "folder": artifacts.folder(app, team),
    }


def _study(app: App, team: Team) -> tuple[str, str, dict[str, Any]]:
    brief, facts = team.roadmaps[""].brief, _facts(app, team)
    script, roles = _TOURNAMENT if brief.entrants else _STUDIES[brief.route]
    sizes = {"entrants": brief.entrants, "angles": routes.ANGLES, "attempts": routes.ATTEMPTS, "most": routes.QUESTIONS}
    worded = {role: prompts.render(f"briefs/{role}", **facts, **sizes) for role in roles}
    return f"Study: {routes.name(brief)}", script, {**sizes, **worded}


def _plan(app: App, team: Team) -> tuple[str, str, dict[str, Any]]:
    demands = map(text.as_line, team.roadmaps[""].brief.demands)
    prompt = prompts.render("briefs/orchestrator", **_facts(app, team), demands=demands)
    return "Plan", "ask", {"role": "Orchestrator", "prompt": prompt, "schema": plans.PLAN}


def _take_over(app: App, team: Team) -> tuple[str, str, dict[str, Any]]:
    milestone = _following(team)
    prompt = prompts.render(
        "briefs/successor",
        **_facts(app, team),
        milestone=milestone,
        demands=map(text.as_line, roadmaps.requirements_of(team, milestone.id)),
        before=[team.milestones[id] for id in milestone.after[-_NEIGHBOURS:]],
        later=[each for each in milestones.in_order(team) if milestone.id in each.after][:_NEIGHBOURS],
    )
    return f"Take over {milestone.id}", "ask", {"role": "Orchestrator", "prompt": prompt, "schema": plans.HANDOVER}


_ORDERS = {Duty.STUDY: _study, Duty.PLAN: _plan, Duty.TAKE_OVER: _take_over}
