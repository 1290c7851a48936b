"""Tools for verifying criteria and completing a request."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated

from teammode.core import evidence, requests, runs, steps, words
from teammode.core.records import Run
from teammode.core.team import Team
from teammode.services import checks, landing
from teammode.services.engineer.call import Call
from teammode.services.engineer.definition import tool
from teammode.services.reporting import upkeep
from teammode.services.state import Json
from teammode.workspace import exhibits


@tool
def verify(
    call: Call,
    criterion: str,
    command: Annotated[str, "For the app to run. The person must have approved it"] = "",
    note: Annotated[str, "What you observed"] = "",
    files: Annotated[list[str] | None, "Screenshots or logs that show it"] = None,
) -> Json:
    """Have the app run a criterion's check. If it has none, offer evidence, or pass nothing to confirm your
    teammate's."""
    command, note = words.optional(command, "command"), words.optional(note, "note")
    with call.looking():
        landing.advance(call.app, call.team_id)
        with call.change() as team:
            team.require_request()
            project, number, asked = (
                replace(team.project, root=team.workdir(call.seat)),
                team.number,
                team.criterion(criterion),
            )
            if command and not asked.check and not asked.waived:
                runs.propose(team, call.seat, command)  # This stands even though the call is refused.
        kept = exhibits.keep(project, files or (), call.app.folder(project) / "evidence")
        with call.change() as team:
            run = evidence.verify(team, call.seat, criterion, command, note, kept)
            new = checks.unstarted(team)
    checks.start(call.app, call.team_id, new)

    def answer(team: Team) -> Json:
        if team.number != number:
            return call.reply(team, {"verified": False})
        proof = evidence.proof(team, team.criteria[asked.id])
        reply: Json = {"verified": proof is evidence.Proof.VERIFIED}
        if proof is evidence.Proof.OFFERED:
            reply["note"] = "Your evidence is recorded. It counts once your teammate confirms it."
        if run and (latest := team.runs[run.id]).finished_at is None:
            return still_running(call, team, reply | {"running": True})
        if run and not latest.passed:
            raise runs.failure(team, call.seat, latest)
        return call.reply(team, reply | ({"result": runs.result(latest)} if run else {}))

    return after_runs(call, number, [run] if run else [], answer)


@tool
def complete(call: Call, summary: Annotated[str, "For the person: what was delivered"]) -> Json:
    """Finish the request, once every task is approved and every criterion verified. Reruns stale checks."""
    words.required(summary, "summary")
    if ordered := _try_to_complete(call, summary, run_stale=True):
        after_runs(call, *ordered, lambda team: {"ended": True})
        _try_to_complete(call, summary, run_stale=False)
    left = upkeep.after_completion(call.app, call.team_id)
    with call.enter() as team:
        return call.reply(team, {"completed": True} | ({"final_check_for_the_person": left} if left else {}))


def _try_to_complete(call: Call, summary: str, *, run_stale: bool) -> tuple[int, list[Run]] | None:
    """Returns the request's number and the runs that it has to wait for, if there are any."""
    with call.looking():
        with call.change() as team:
            if requests.just_completed(team, call.seat):
                return None
        landing.advance(call.app, call.team_id)
        with call.change() as team:
            ordered = requests.refresh_evidence(team, call.seat) if run_stale else []
            new, number = checks.unstarted(team), team.number
            if not ordered:
                requests.require_complete(team, call.seat)
        if ordered:
            checks.start(call.app, call.team_id, new)
            return number, ordered
        landing.deliver(call.app, call.team_id)
        with call.change() as team:
            requests.complete(team, call.seat, summary)
        landing.advance(call.app, call.team_id)  # For a request that the queue has just opened.
    return None


def after_runs(call: Call, number: int, ordered: Sequence[Run], answer: Callable[[Team], Json]) -> Json:
    """Answer when the runs have ended, or when the client would give up."""

    def attempt(team: Team, time_is_up: bool) -> Json | None:
        pending = {run.id for run in runs.running(team)} if team.number == number else set()
        call.answered = {("run", run.id) for run in ordered if run.id not in pending}
        return answer(team) if time_is_up or len(call.answered) == len(ordered) else None

    return call.wait(call.line.longest_wait, attempt)


def still_running(call: Call, team: Team, fields: Json) -> Json:
    call.app.teams.flush(team)
    waiting = steps.Step("", "The check goes on, and its result comes as news.")
    return call.reply(team, fields, instead=steps.spoken(team, call.seat, waiting, call.line.longest_wait))
