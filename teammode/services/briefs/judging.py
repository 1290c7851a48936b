"""A round of gates: called on one tree, and counted only if the files are still that tree when it ends."""

import threading
from contextlib import suppress

from teammode.core import citations, paths, words
from teammode.core.briefs import duties, gates, roadmaps, text, verdicts
from teammode.core.briefs.duties import Duty
from teammode.core.briefs.records import Flag, Gate, Judgement
from teammode.core.refusal import Refusal
from teammode.core.team import COMBINED, Team
from teammode.core.workflows.records import CallState
from teammode.services import landing, prompts
from teammode.services.app import App
from teammode.services.briefs import dossier, procedures
from teammode.services.looking import looking
from teammode.store.journal import Journal
from teammode.workspace import spelling

_WRITERS = (Gate.CHALLENGER, Gate.SUCCESS_AUDITOR)  # They run things, in copies that are thrown away.


def call(app: App, team_id: int) -> None:
    with looking(app, team_id):
        landing.advance(app, team_id)
        with app.teams.read(team_id) as team:
            number = team.number
        seen = app.teams.past(team_id, number)
        if duties.duty(seen) is not Duty.CALL_GATES:
            return
        found, gating = dossier.gather(app, seen), seen.gatings[""]
        asked = [_asked(seen, gate, found) for gate in gating.gates]
        with app.change(team_id) as team:
            if duties.duty(team) is Duty.CALL_GATES and (team.number, team.gatings[""]) == (number, gating):
                name = f"Gates of {gating.milestone or f'request {number}'}, round {len(team.rounds) + 1}"
                run = procedures.order(app, team, name, "gates", {"gates": asked}, gating.agents)
                gates.begin(team, run, found.flags)


def _asked(team: Team, gate: Gate, found: dossier.Dossier) -> dict[str, object]:
    gating = team.gatings[""]
    roadmap = team.roadmaps[""] if gating.milestone else None
    ruled = verdicts.points(gate, roadmaps.requirements_of(team, gating.milestone), found.flags)
    prompt = prompts.render(
        f"briefs/{gate}",
        dossier=found,
        mode=gating.mode,
        milestone=team.milestones.get(gating.milestone),
        roadmap=roadmap,
        brief=roadmap and roadmap.brief,
        demands=[text.as_line(point) for point in ruled.values() if not isinstance(point, Flag)],
        flags={id: point for id, point in ruled.items() if isinstance(point, Flag)},
        commands=[each.check for each in team.criteria if each.check],
    )
    return {"role": gate.label, "prompt": prompt, "schema": verdicts.shape(gate, ruled), "writes": gate in _WRITERS}


def judge(app: App, team_id: int, interrupted: threading.Event) -> None:
    with app.teams.read(team_id) as team:
        if duties.duty(team) is not Duty.JUDGE:
            return
        run, gating = duties.run_of(team), team.gatings[""]
    result = procedures.carry_out(app, run, gating.agents, interrupted)
    copies = {call.phase: call.folder for call in Journal(app.database, run).calls() if call.state is CallState.DONE}
    with looking(app, team_id), app.change(team_id) as team:
        if not interrupted.is_set() and duties.run_of(team) == run:
            gates.finish(team, [_judgement(team, gate, result, copies.get(gate.label, "")) for gate in gating.gates])


def _judgement(team: Team, gate: Gate, result: procedures.Result, copy: str) -> Judgement:
    given = (result.value or {}).get(gate.label, {"problem": result.problem})
    if "answer" not in given:
        return Judgement(gate, words.brief(words.printable(given["problem"]), 1000), answered=False)
    requirements = roadmaps.requirements_of(team, team.gatings[""].milestone)
    ruled = verdicts.points(gate, requirements, gates.present(team).flags)
    return verdicts.read(gate, given["answer"], ruled, lambda cited: _claimable(team, citations.file_of(cited, copy)))


def _claimable(team: Team, given: str) -> str:
    """A finding stands even if its path is of no use."""
    with suppress(Refusal):
        path, *others = spelling.claims(team.workdir(COMBINED), [given])
        unfit = paths.is_resource(path) or paths.is_pattern(path)
        if not (others or unfit or paths.is_protected(path, team.project.settings.protected)):
            return path
    return ""
