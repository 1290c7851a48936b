"""Days, ISO weeks and months, in local time."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum, auto

from teammode.core import words
from teammode.core.refusal import Code, Refusal

_YEARS = range(1971, 3000)  # What every platform can turn into a time.
_DAY = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d)")
_WEEK = re.compile(r"(\d{4})[- ]?w(\d\d?)")
_MONTH = re.compile(r"(\d{4})[-/.](\d\d?)")


class Span(StrEnum):
    DAILY = auto()
    WEEKLY = auto()
    MONTHLY = auto()


_FORMS = {
    Span.DAILY: "YYYY-MM-DD (2026-05-14), today or yesterday",
    Span.WEEKLY: "an ISO week as YYYY-Www (2026-W20), or a day in it as YYYY-MM-DD, today or yesterday",
    Span.MONTHLY: "YYYY-MM (2026-05), or a day in it as YYYY-MM-DD, today or yesterday",
}


@dataclass(frozen=True, slots=True, order=True)
class Period:
    first: date
    span: Span

    @property
    def after(self) -> Period:
        days = {Span.DAILY: 1, Span.WEEKLY: 7, Span.MONTHLY: 31}[self.span]
        return around(self.span, self.first + timedelta(days))

    @property
    def before(self) -> Period:
        return around(self.span, self.first - timedelta(1))

    @property
    def days(self) -> list[date]:
        return [self.first + timedelta(number) for number in range((self.after.first - self.first).days)]

    @property
    def name(self) -> str:
        year, week, _ = self.first.isocalendar()
        day = self.first.isoformat()
        return {Span.DAILY: day, Span.WEEKLY: f"{year}-W{week:02}", Span.MONTHLY: day[:7]}[self.span]


def around(span: Span, day: date) -> Period:
    back = {Span.DAILY: 0, Span.WEEKLY: day.weekday(), Span.MONTHLY: day.day - 1}[span]
    return Period(day - timedelta(back), span)


def day_of(moment: float) -> date:
    return date.fromtimestamp(moment)


def moments(first: date, last: date) -> tuple[float, float]:
    """Holds every moment of these days. It has an hour to spare, since some places move their clocks at midnight."""
    start, end = (datetime(day.year, day.month, day.day).timestamp() for day in (first, last + timedelta(1)))
    return start - 3600, end + 3600


def parse(span: Span, given: str, today: date) -> Period:
    text = words.printable(given).strip().lower()
    with suppress(ValueError):
        if (day := _day_in(span, text, today)) and day.year in _YEARS:
            return around(span, day)
    why = f"{words.brief(given, 40)!r} is not a date that a {span} summary takes."
    raise Refusal(Code.INVALID, why, f"Give {_FORMS[span]}.")


def _day_in(span: Span, text: str, today: date) -> date | None:
    if text in ("", "today", "yesterday"):
        return today - timedelta(text == "yesterday")
    if found := _DAY.fullmatch(text):
        return date(*(int(part) for part in found.groups() if part))
    if span is Span.WEEKLY and (found := _WEEK.fullmatch(text)):
        return date.fromisocalendar(int(found[1]), int(found[2]), 1)
    if span is Span.MONTHLY and (found := _MONTH.fullmatch(text)):
        return date(int(found[1]), int(found[2]), 1)
    return None
