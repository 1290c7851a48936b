"""A team's state: what lasts, and its latest request. The rules in this package change it, and the store saves it."""

from dataclasses import replace
from enum import StrEnum, auto
from typing import Any

from teammode.core.briefs.records import Gating, Milestone, Roadmap, Round, Sentinel
from teammode.core.launches.records import Launched, Tally
from teammode.core.records import (
    SEATS,
    UNFINISHED,
    Actor,
    Chat,
    Claim,
    Command,
    Control,
    Criterion,
    Event,
    Evidence,
    File,
    Outcome,
    Plan,
    Presence,
    Project,
    Question,
    RefusedClaim,
    Request,
    Run,
    Seat,
    Staffing,
    Stray,
    Task,
    TaskState,
    Wipe,
    Worktrees,
)
from teammode.core.refusal import Code, Refusal
from teammode.core.table import ClaimTable, Table
from teammode.core.words import brief

COMBINED = "combined"


class Stage(StrEnum):
    READY = auto()
    JOINING = auto()
    PLANNING = auto()
    IMPLEMENTING = auto()
    REVIEWING = auto()
    VERIFYING = auto()
    ENDED = auto()


class Team:
    def __init__(self, id: int, project: Project) -> None:
        self.id = id
        self.approved = project
        self.now = 0.0  # Set by whoever is about to apply a rule.
        self.revision = 0
        self.events: list[Event] = []  # Not saved yet.
        self.controls = Table(Control)
        self.seats = Table(Seat)
        self.presence = Table(Presence)
        self.chats = Table(Chat)
        self.launches = Table(Launched)
        self.sites = Table(Worktrees)
        self.commands = Table(Command, lambda command: command.permission)
        self.questions = Table(Question)
        self.leases = Table(Claim)
        self.roadmaps = Table(Roadmap)
        self.milestones = Table(Milestone)
        self.sentinels = Table(Sentinel)
        # Each table with the name that it is stored under, and its request's number (0 if it outlasts requests).
        self.tables: dict[tuple[int, str], Table[Any]] = {
            (0, "control"): self.controls,
            (0, "seat"): self.seats,
            (0, "presence"): self.presence,
            (0, "chat"): self.chats,
            (0, "launched"): self.launches,
            (0, "worktrees"): self.sites,
            (0, "command"): self.commands,
            (0, "question"): self.questions,
            (0, "lease"): self.leases,
            (0, "roadmap"): self.roadmaps,
            (0, "milestone"): self.milestones,
            (0, "sentinel"): self.sentinels,
        }
        self.turn_to(0)

    def turn_to(self, number: int) -> None:
        """Start on empty tables for another request. The earlier one's stay only while they have unsaved changes."""
        self.number = number
        self.requests = Table(Request)
        self.criteria = Table(Criterion)
        self.plans = Table(Plan)
        self.tasks = Table(Task, lambda task: task.state)
        self.claims = ClaimTable()
        self.refusals = Table(RefusedClaim)
        self.files = Table(File)
        self.strays = Table(Stray)
        self.wipes = Table(Wipe)
        self.tallies = Table(Tally)
        self.runs = Table(Run, lambda run: run.command)
        self.evidence = Table(Evidence)
        self.gatings = Table(Gating)
        self.rounds = Table(Round)
        if number:
            self.tables = {place: table for place, table in self.tables.items() if not place[0] or table.replaced} | {
                (number, "request"): self.requests,
                (number, "criterion"): self.criteria,
                (number, "plan"): self.plans,
                (number, "task"): self.tasks,
                (number, "claim"): self.claims,
                (number, "refusal"): self.refusals,
                (number, "file"): self.files,
                (number, "stray"): self.strays,
                (number, "wipe"): self.wipes,
                (number, "tally"): self.tallies,
                (number, "run"): self.runs,
                (number, "evidence"): self.evidence,
                (number, "gating"): self.gatings,
                (number, "round"): self.rounds,
            }

    @property
    def worktrees(self) -> Worktrees | None:
        return self.sites.get("")

    @property
    def project(self) -> Project:
        return replace(self.approved, site=trees.site) if (trees := self.worktrees) else self.approved

    def workdir(self, place: str) -> str:
        """Where an engineer edits or, for `COMBINED`, where checks run."""
        trees = self.worktrees
        return f"{trees.site}/{place}/{trees.prefix}".rstrip("/") if trees else self.approved.root

    def locate(self, file: str) -> tuple[str, str]:
        """The worktree that a watched file lies in, if any, and its path as claims name it."""
        if not (trees := self.worktrees):
            return "", file
        place, _, path = file.partition("/")
        return (place, path.removeprefix(trees.prefix)) if path.startswith(trees.prefix) else (COMBINED, path)

    def file_of(self, place: str, path: str) -> str:
        return f"{place}/{trees.prefix}{path}" if (trees := self.worktrees) else path

    def claim_on(self, file: str) -> Claim | None:
        """A claim spans both worktrees, but accounts only for changes in its holder's."""
        place, path = self.locate(file)
        claim = self.claims.covering(path)
        return claim if claim and place in ("", claim.holder) else None

    @property
    def workers(self) -> tuple[Actor, ...]:
        """Who plans and does the request."""
        return SEATS if self.request.staffing is Staffing.SPLIT else (self.request.lead,)

    @property
    def control(self) -> Control:
        return self.controls[""]

    @property
    def request(self) -> Request:
        """The open request, or else the last one. A team is created with its first."""
        return self.requests[""]

    @property
    def paused(self) -> bool:
        return self.control.paused_at is not None

    @property
    def ended(self) -> bool:
        return self.control.ended_at is not None

    @property
    def busy(self) -> bool:
        return self.request.outcome is Outcome.OPEN and not self.ended

    @property
    def stage(self) -> Stage:
        if not self.busy:
            return Stage.ENDED if self.ended else Stage.READY
        if self.request.split_at is None or not self.tasks:
            if not all(self.seats[seat].joins for seat in self.workers):
                return Stage.JOINING
            if self.request.split_at is None:
                return Stage.PLANNING
        if any(self.tasks.having(state) for state in UNFINISHED if state is not TaskState.REVIEW):
            return Stage.IMPLEMENTING
        if self.tasks.having(TaskState.REVIEW):
            return Stage.REVIEWING
        return Stage.IMPLEMENTING if self.owing_a_task() else Stage.VERIFYING

    def require_stage(self, doing: str, *stages: Stage) -> None:
        if (stage := self.stage) not in stages:
            raise Refusal(Code.WRONG_STAGE, f"The team is {stage}, so you cannot {doing} now.")

    def require_request(self) -> None:
        if not self.busy:
            raise Refusal(Code.WRONG_STAGE, "No request is open.")

    def task(self, id: str) -> Task:
        if task := self.tasks.get(id.strip().upper()):
            return task
        known = f"The tasks are T1 to T{len(self.tasks)}." if self.tasks else "No task has been added yet."
        raise Refusal(Code.INVALID, f"There is no task {brief(id, 40)!r}. {known}")

    def criterion(self, id: str) -> Criterion:
        if criterion := self.criteria.get(id.strip().upper()):
            return criterion
        raise Refusal(Code.INVALID, f"There is no criterion {brief(id, 40)!r}. They are C1 to C{len(self.criteria)}.")

    def tasks_in(self, *states: TaskState, owner: Actor | None = None) -> list[Task]:
        """State by state, oldest first."""
        return [
            task
            for state in states
            for task in sorted(self.tasks.having(state), key=number_of)
            if owner in (None, task.owner)
        ]

    def active_task(self, seat: Actor) -> Task | None:
        return next((task for task in self.tasks.having(TaskState.ACTIVE) if task.owner is seat), None)

    def owing_a_task(self) -> list[Actor]:
        """Engineers with no approved task in this request. One that they wrote part of, and handed over, counts."""
        done = self.tasks.having(TaskState.DONE)
        owing = [seat for seat in self.workers if self.request.staffing.edits and seat not in self.request.excused]
        if self.request.staffing is not Staffing.SPLIT and done:  # It may have been handed over.
            return []
        return [seat for seat in owing if not any(task.owner is seat for task in done) and not self._wrote_some(seat)]

    def _wrote_some(self, seat: Actor) -> bool:
        edits = (edit for file in self.files for edit in file.edits if edit.author is seat)
        return any(self.tasks[edit.task].state is TaskState.DONE for edit in edits)

    def log(
        self, actor: Actor, kind: str, text: str, *, words: str = "", subject: str = "", to: str = "", news: bool = True
    ) -> None:
        revision = self.revision + news
        self.events.append(Event(revision, self.number, self.now, actor, kind, text, words, subject, to, news))
        for seat in to:
            self.presence.put(replace(self.presence[seat], mail=revision))

    @property
    def changed(self) -> bool:
        return bool(self.events) or any(table.replaced for table in self.tables.values())

    def advance(self) -> None:
        """Give unsaved changes their revision, unless nobody could see them."""
        unseen = (self.presence, self.chats, self.launches, self.tallies, self.sentinels, self.refusals)
        seen = any(table.replaced for table in self.tables.values() if table not in unseen)
        self.revision += seen or any(event.news for event in self.events)

    def mark_saved(self) -> None:
        self.events.clear()
        for table in self.tables.values():
            table.replaced.clear()

    def undo(self) -> None:
        self.events.clear()
        for table in self.tables.values():
            table.undo()


def number_of(record: Task | Run | Criterion) -> int:
    return int(record.id[1:])
