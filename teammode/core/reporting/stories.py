"""A request as its records tell it: its steps, who changed what, and what proves each criterion."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum, auto

from teammode.core import evidence, runs, words
from teammode.core.briefs.view import GatesView, gates_of_request
from teammode.core.evidence import Proof
from teammode.core.records import UNFINISHED, Actor, Criterion, Edit, Evidence, Outcome, Run, Task, TaskState, Verdict
from teammode.core.team import Team, number_of

STEP_COLUMNS = ("step", "agent", "action", "inputs", "outputs", "status", "notes")
_VERDICTS = {Proof.NONE: "Not verified", Proof.UNAPPROVED: "Command not approved", Proof.OFFERED: "To be confirmed"}


class Status(StrEnum):
    """In the order in which they need the person's eye."""

    BLOCKED = auto()
    IN_PROGRESS = auto()
    PENDING = auto()
    DONE = auto()


@dataclass(frozen=True, slots=True)
class Change:
    path: str
    how: str
    task: str  # Empty for a stray that the person accepted.
    authors: tuple[Actor, ...]
    approvers: tuple[Actor, ...]  # Empty while any part of it lacks approval.
    last_round: int


@dataclass(frozen=True, slots=True)
class Step:
    team: int
    request: int
    task: Task
    status: Status
    changes: tuple[Change, ...]
    notes: str

    @property
    def unfinished(self) -> bool:
        return self.task.state in UNFINISHED

    def changed_after(self, round: int) -> list[str]:
        return [change.path for change in self.changes if change.last_round >= round]

    def row(self, hide: Callable[[str], str]) -> tuple[str, ...]:
        task = self.task
        inputs, outputs = "; ".join([*task.scope, *task.after]), "; ".join(change.path for change in self.changes)
        return task.id, task.owner, hide(task.title), hide(inputs), hide(outputs), self.status, hide(self.notes)


@dataclass(frozen=True, slots=True)
class Proven:
    criterion: Criterion
    proof: Proof
    run: Run | None
    offer: Evidence | None
    failed_before: bool

    @property
    def verdict(self) -> str:
        if self.proof is Proof.WAIVED and not self.criterion.waived:
            return "For the person to judge"
        return _VERDICTS.get(self.proof, self.proof.capitalize())


@dataclass(frozen=True, slots=True)
class Story:
    team: Team
    steps: tuple[Step, ...]
    changes: tuple[Change, ...]
    criteria: tuple[Proven, ...]
    gates: GatesView | None

    @property
    def goal(self) -> str:
        gating = self.team.gatings.get("")
        return gating.aim if gating and gating.aim else self.team.request.goal

    @property
    def standing(self) -> str:
        outcome = self.team.request.outcome
        if outcome is not Outcome.OPEN:
            return outcome.capitalize()
        return "Unfinished: the team was ended" if self.team.ended else f"In progress: {self.team.stage}"

    @property
    def accepted(self) -> list[Change]:
        """Strays that the person answered for, which include what a cancelled task left behind."""
        cancelled = {task.id for task in self.team.tasks.having(TaskState.CANCELLED)}
        return [c for c in self.changes if Actor.PERSON in c.approvers and (not c.task or c.task in cancelled)]

    def count(self, state: TaskState) -> int:
        return len(self.team.tasks.having(state))


def story(team: Team) -> Story:
    changes = _changes(team)
    by_task = defaultdict(list)
    for change in changes:
        by_task[change.task].append(change)
    steps = (
        Step(team.id, team.number, task, _status(team, task), tuple(by_task[task.id]), _notes(team, task))
        for task in sorted(team.tasks, key=number_of)
    )
    criteria = tuple(_proven(team, each) for each in team.criteria)
    return Story(team, tuple(steps), changes, criteria, gates_of_request(team))


def blocked_first(steps: Iterable[Step]) -> list[Step]:
    return sorted((step for step in steps if step.unfinished), key=lambda step: list(Status).index(step.status))


def _changes(team: Team) -> tuple[Change, ...]:
    """What the app wrote, as it carried work between worktrees, is nobody's change."""
    found: dict[tuple[str, str], list[Edit]] = defaultdict(list)
    for file in team.files:
        for edit in file.edits:
            if edit.author is not Actor.APP:
                found[team.locate(file.id)[1], edit.task].append(edit)
    return tuple(
        _change(path, task, edits)
        for (path, task), edits in sorted(found.items())
        if edits[0].before != edits[-1].after
    )


def _change(path: str, task: str, edits: list[Edit]) -> Change:
    how = "added" if not edits[0].before else "changed" if edits[-1].after else "deleted"
    approvers = [edit.approved_by for edit in edits if edit.approved_by]
    approved = tuple(sorted(set(approvers))) if len(approvers) == len(edits) else ()
    return Change(path, how, task, tuple(sorted({edit.author for edit in edits})), approved, edits[-1].round)


def _status(team: Team, task: Task) -> Status:
    if task.state is TaskState.DONE:
        return Status.DONE
    if task.state in (TaskState.BLOCKED, TaskState.CANCELLED) or task.disputed or team.ended:
        return Status.BLOCKED
    return Status.PENDING if task.state is TaskState.TODO else Status.IN_PROGRESS


def _notes(team: Team, task: Task) -> str:
    last = task.reviews[-1] if task.reviews else None
    if task.state is TaskState.CANCELLED:
        return f"Cancelled. {task.note}".strip()
    if task.state is TaskState.DONE and last:
        approvals = [each for each in task.reviews if (each.round, each.verdict) == (last.round, Verdict.APPROVE)]
        return f"Approved by {names(each.by for each in approvals)} in round {last.round}."
    if task.state is TaskState.BLOCKED:
        return task.note
    if team.ended:
        return "The team was ended first."
    if task.disputed:
        return "Returned too often, so the person settles it."
    if task.state is TaskState.REVIEW:
        return f"In review with {names(task.awaiting)}."
    if task.state is TaskState.CHANGES and last:
        return f"Returned with {words.counted(len(last.findings), 'finding')}."
    earlier = [id for id in task.after if team.tasks[id].state in UNFINISHED]
    return f"Waits on {words.listed(earlier)}." if earlier else ""


def names(actors: Iterable[Actor]) -> str:
    return " and ".join(actor.label.replace("The", "the") for actor in actors)


def _proven(team: Team, criterion: Criterion) -> Proven:
    command = evidence.command_of(team, criterion)
    run = runs.latest(team, command)
    offer = team.evidence.get(criterion.id)
    return Proven(criterion, evidence.proof(team, criterion), run, offer, runs.failed_before(team, command))
