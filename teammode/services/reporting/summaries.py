"""A day's, week's or month's work, with its git history."""

from dataclasses import dataclass
from datetime import date
from functools import cache

from teammode.core.reporting import periods, stories, work
from teammode.core.reporting.periods import Period
from teammode.core.reporting.work import Diary, Happening, Measure
from teammode.services.app import App
from teammode.services.reporting.archive import Archive
from teammode.workspace import chronicle

_OPEN_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Summary:
    period: Period
    markdown: str
    totals: dict[Measure, int]
    days: dict[date, dict[Measure, int]]  # For a day's summary, those of its week.


def summary(app: App, project_id: int, period: Period, *, with_week: bool = False) -> Summary:
    """A period that takes in today also says what is open now."""
    archive, diary = Archive(app, project_id), Diary()
    charted = periods.around(periods.Span.WEEKLY, period.first) if with_week and not period.days[1:] else period
    first, last = charted.first, charted.days[-1]
    for story in archive.stories_during(first, last):
        diary.add(work.of_request(story))
    add_conflicts_and_commits(archive, diary, first, last)
    text = text_of(archive, diary, period)
    if date.today() in period.days:
        text += "\n" + _open_now(archive, diary, period)
    return Summary(period, text, diary.totals(period.days), diary.by_day(charted))


def _open_now(archive: Archive, diary: Diary, period: Period) -> str:
    """The period's own open conflicts are in its summary already."""
    own = sum(bool(each.name) for each in diary.during(period.days, Measure.CONFLICTS_OPENED))
    others = [each for each in archive.conflicts.still_open(_OPEN_SHOWN) if periods.day_of(each.at) not in period.days]
    return archive.render(
        "open",
        steps=stories.blocked_first(step for story in archive.last_stories() for step in story.steps),
        own=own,
        conflicts=others,
        unshown=archive.conflicts.count_open() - own - len(others),
        most=_OPEN_SHOWN,
        exists=archive.exists,
    )


def add_conflicts_and_commits(archive: Archive, diary: Diary, first: date, last: date) -> None:
    start, end = periods.moments(first, last)
    diary.add(map(work.opening, archive.conflicts.opened(start, end)))
    diary.add(map(work.resolving, archive.conflicts.resolved(start, end)))
    diary.add(
        Happening(commit.at, Measure.COMMITS, commit.id[:10], commit.subject, commit.author, commit.paths)
        for commit in chronicle.commits(archive.root, start, end)
    )


def text_of(archive: Archive, diary: Diary, period: Period) -> str:
    days = period.days
    return archive.render(
        "summary",
        period=period,
        totals=diary.totals(days),
        days={day: totals for day, totals in diary.by_day(period).items() if any(totals.values())},
        named={measure: [each for each in diary.during(days, measure) if each.name] for measure in Measure},
        exists=cache(archive.exists),
    )
