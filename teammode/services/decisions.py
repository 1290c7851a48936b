"""Decisions that only the person may take. No tool reaches this module."""

from collections.abc import Sequence

from teammode.core import claims, evidence, review, runs, split, tasks, words
from teammode.core.records import Actor, Criterion, Task, Verdict
from teammode.core.refusal import Code, Refusal
from teammode.services import diffs, landing
from teammode.services.app import App
from teammode.services.looking import looking
from teammode.workspace import spelling

PERSON = Actor.PERSON


def decide_command(app: App, team_id: int, command: str | None, *, approve: bool) -> str:
    """With no command given, the one that is waiting."""
    with app.change(team_id) as team:
        if command is None:
            asked = [each.id for each in runs.asked(team)]
            if len(asked) != 1:
                waiting = f"These are waiting: {words.listed(asked)}." if asked else "No command is waiting."
                raise Refusal(Code.INVALID, waiting, "Give the command's exact text.")
            command = asked[0]
        runs.decide(team, command := words.required(command, "command"), approve=approve)
    return command


def approve_split(app: App, team_id: int) -> None:
    with app.change(team_id) as team:
        split.confirm(team, PERSON)


def read_task(app: App, team_id: int, task: str) -> diffs.Diff:
    """An approval that follows is of what this gives."""
    found = diffs.of_task(app, team_id, task)
    with app.teams.change(team_id) as team:
        review.note_read(team, PERSON, found.task, found.content)
    return found


def review_task(
    app: App, team_id: int, task: str, verdict: Verdict, findings: Sequence[str] = (), saw: str = ""
) -> Task:
    """`saw` is the `content` of the diff that the person was shown. If the task has moved on, this is refused."""
    with looking(app, team_id), app.change(team_id) as team:
        reviewed = review.give(team, PERSON, task, verdict, findings, saw)
    landing.after_review(app, team_id)
    return reviewed


def confirm_evidence(app: App, team_id: int, criterion: str) -> None:
    """In place of an engineer who is away, or who was never seated for a solo request."""
    with looking(app, team_id), app.change(team_id) as team:
        team.require_request()
        evidence.confirm(team, PERSON, team.criterion(criterion))


def reassign(app: App, team_id: int, task: str, note: str = "") -> Task:
    with looking(app, team_id):
        with app.change(team_id) as team:
            moved = tasks.hand_off(team, PERSON, task, note or "Carry on with this task.")
        landing.advance(app, team_id)
    return moved


def cancel_task(app: App, team_id: int, task: str, reason: str = "") -> Task:
    with looking(app, team_id), app.change(team_id) as team:
        return tasks.stop(team, PERSON, task, reason or "No reason given.", cancel=True)


def free(app: App, team_id: int, given: Sequence[str]) -> list[str]:
    """Take paths or resources from their holder. The edits made so far stay in that task's diff."""
    wanted = spelling.claims(app.project_of(team_id).root, given)
    with looking(app, team_id), app.change(team_id) as team:
        if not (held := claims.named(team, wanted)):
            raise Refusal(Code.INVALID, f"Nobody holds {words.listed(wanted)}.", "Name a claim as the status shows it.")
        claims.free(team, PERSON, held)
    return [each.path for each in held]


def waive(app: App, team_id: int, criterion: str, reason: str = "") -> None:
    with app.change(team_id) as team:
        evidence.waive(team, criterion, reason)


def set_criterion(app: App, team_id: int, criterion: str | None, line: str) -> Criterion:
    """Replace a criterion or, with None, add one."""
    with app.change(team_id) as team:
        return evidence.reword(team, criterion, line)


def dismiss_question(app: App, team_id: int, seat: Actor) -> None:
    with app.change(team_id) as team:
        team.questions.remove(seat)
