"""A period's work. Each thing that happened belongs to exactly one local day, so days add up to weeks and months."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from enum import StrEnum, auto

from teammode.core import runs, words
from teammode.core.records import Outcome, TaskState, Verdict
from teammode.core.reporting.conflicts import Entry
from teammode.core.reporting.periods import Period, day_of
from teammode.core.reporting.stories import Story


class Measure(StrEnum):
    REQUESTS_OPENED = auto()
    REQUESTS_COMPLETED = auto()
    REQUESTS_CANCELLED = auto()
    TASKS_DONE = auto()
    TASKS_RETURNED = auto()
    CHECKS_PASSED = auto()
    CHECKS_FAILED = auto()
    CONFLICTS_OPENED = auto()
    CONFLICTS_RESOLVED = auto()
    COMMITS = auto()

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


@dataclass(frozen=True, slots=True)
class Happening:
    at: float
    measure: Measure
    name: str = ""  # Of the request, task, conflict or commit. One with no name is only counted.
    title: str = ""
    detail: str = ""
    paths: tuple[str, ...] = ()


class Diary:
    def __init__(self) -> None:
        self.days: dict[date, list[Happening]] = defaultdict(list)

    def add(self, happenings: Iterable[Happening]) -> None:
        for happening in happenings:
            self.days[day_of(happening.at)].append(happening)

    def during(self, days: Iterable[date], measure: Measure) -> list[Happening]:
        found = (each for day in days for each in self.days.get(day, ()) if each.measure is measure)
        return sorted(found, key=lambda each: (each.at, each.name))

    def totals(self, days: Iterable[date]) -> dict[Measure, int]:
        counts = Counter(each.measure for day in days for each in self.days.get(day, ()))
        return {measure: counts[measure] for measure in Measure}

    def by_day(self, period: Period) -> dict[date, dict[Measure, int]]:
        return {day: self.totals([day]) for day in period.days}


def of_request(story: Story) -> Iterator[Happening]:
    request = story.team.request
    name, title = f"Request {request.number}", story.goal.partition("\n")[0]
    yield Happening(request.opened_at, Measure.REQUESTS_OPENED, name, title, story.standing)
    if request.closed_at is not None:
        measure = Measure.REQUESTS_COMPLETED if request.outcome is Outcome.COMPLETED else Measure.REQUESTS_CANCELLED
        yield Happening(request.closed_at, measure, name, title, request.summary)
    for step in story.steps:
        task = step.task
        yield from (Happening(r.at, Measure.TASKS_RETURNED) for r in task.reviews if r.verdict is Verdict.CHANGES)
        if task.state is TaskState.DONE:
            paths = tuple(change.path for change in step.changes)
            detail = f"By {task.owner}. {step.notes}"
            yield Happening(task.reviews[-1].at, Measure.TASKS_DONE, f"{name}, {task.id}", task.title, detail, paths)
    for run in story.team.runs:
        if run.finished_at is not None and run.passed:
            yield Happening(run.finished_at, Measure.CHECKS_PASSED)
        elif run.finished_at is not None:
            yield Happening(run.finished_at, Measure.CHECKS_FAILED, name, run.command, words.brief(runs.result(run)))


def opening(entry: Entry) -> Happening:
    if entry.resolved_at is not None:
        return Happening(entry.at, Measure.CONFLICTS_OPENED)
    paths = (entry.file,) if entry.file and not entry.file.startswith("@") else ()
    return Happening(entry.at, Measure.CONFLICTS_OPENED, entry.label, entry.description, entry.kind.label, paths)


def resolving(entry: Entry) -> Happening:
    return Happening(entry.resolved_at or 0, Measure.CONFLICTS_RESOLVED)
