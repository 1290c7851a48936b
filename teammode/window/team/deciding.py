"""The person's decisions on one task, criterion or claim."""

from collections.abc import Iterator
from functools import partial

from teammode.core import criteria, words
from teammode.core.evidence import Proof
from teammode.core.progress import CriterionProgress, Progress
from teammode.core.records import UNFINISHED, Criterion, Task, Verdict
from teammode.services import decisions
from teammode.window.desk import Desk
from teammode.window.widgets.buttons import Action, Look
from teammode.window.widgets.fields import Editor, Field
from teammode.window.widgets.form import Form, confirm
from teammode.window.widgets.text import muted


def approve(desk: Desk, team: int, task: Task, saw: str) -> None:
    work = partial(decisions.review_task, desk.app, team, task.id, Verdict.APPROVE, saw=saw)
    desk.run(work, lambda _: desk.tell(f"You approved {task.id}."))


def send_back(desk: Desk, team: int, task: Task) -> None:
    findings = Editor("Findings", "What has to change, one finding on each line", lines=6)
    Form(
        desk,
        f"Return {task.id} to {task.owner}",
        findings,
        verb="Return task",
        prepare=lambda: partial(decisions.review_task, desk.app, team, task.id, Verdict.CHANGES, findings.lines()),
    )


def reassign(desk: Desk, team: int, task: Task) -> None:
    title = f"Move {task.id} from {task.owner} to {task.owner.teammate}?"
    effect = "Its claims and unfinished edits move with it. Each engineer reviews the other's part."
    confirm(desk, title, effect, "Reassign", partial(decisions.reassign, desk.app, team, task.id))


def cancel_task(desk: Desk, team: int, task: Task) -> None:
    effect = "Its claims are freed. Its edits stay on disk, for you to accept or restore."
    cancel = partial(decisions.cancel_task, desk.app, team, task.id)
    confirm(desk, f"Cancel {task.id}?", effect, "Cancel task", cancel, Look.DANGER)


def free(desk: Desk, team: int, path: str) -> None:
    desk.run(partial(decisions.free, desk.app, team, [path]), lambda freed: desk.tell(f"Freed {words.listed(freed)}."))


def task_choices(desk: Desk, view: Progress, task: Task) -> Iterator[Action]:
    if task.state in UNFINISHED:
        yield f"Reassign to {task.owner.teammate}…", partial(reassign, desk, view.team, task)
        yield "Cancel task…", partial(cancel_task, desk, view.team, task)


def edit_criterion(desk: Desk, team: int, criterion: Criterion | None) -> None:
    line = Field("Criterion", "It works [check: pytest]", criteria.as_line(criterion) if criterion else "")
    dropped = "Changing it drops its evidence and any waiver. " if criterion else ""
    Form(
        desk,
        f"Edit {criterion.id}" if criterion else "Add a criterion",
        line,
        muted(f"{dropped}End it with [check: COMMAND] to have the app verify it.", lines=3),
        verb="Save",
        prepare=lambda: partial(
            decisions.set_criterion, desk.app, team, criterion.id if criterion else None, line.text()
        ),
    )


def waive(desk: Desk, team: int, criterion: Criterion) -> None:
    effect = f"The request can then complete without it: {criterion.text}"
    confirm(desk, f"Waive {criterion.id}?", effect, "Waive", partial(decisions.waive, desk.app, team, criterion.id))


def confirm_evidence(desk: Desk, team: int, criterion: str) -> None:
    desk.run(partial(decisions.confirm_evidence, desk.app, team, criterion))


def criterion_choices(desk: Desk, team: int, shown: CriterionProgress) -> Iterator[Action]:
    yield "Edit…", partial(edit_criterion, desk, team, shown.criterion)
    if shown.proof is not Proof.WAIVED:
        yield "Waive…", partial(waive, desk, team, shown.criterion)
    if shown.proof is Proof.OFFERED:
        yield "Confirm", partial(confirm_evidence, desk, team, shown.criterion.id)
