"""The templates in `resources/records`. Whatever one prints is hidden and escaped, so none can forget to."""

import os
import re
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cache
from itertools import islice

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context

from teammode import locations
from teammode.core import runs, words
from teammode.core.durations import duration
from teammode.core.reporting import escaping, stories

_HEADLINE, _LINE, _QUOTE = 120, 500, 4000  # Characters. Past them a text ends in an ellipsis.


class _Ready(str):
    """Markdown already, and so not escaped again."""


def render(name: str, hide: Callable[[str], str], /, **values: object) -> str:
    return _templates().get_template(f"{name}.md").render(hide=hide, **values).strip() + "\n"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(locations.resource("records")),
        undefined=StrictUndefined,
        finalize=_printed,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {
        "code": _code,
        "codes": _codes,
        "quote": _quote,
        "whole": _whole,
        "headline": _headline,
        "after_headline": _after_headline,
        "first_where": _first_where,
        "names": stories.names,
        "counted": words.counted,
        "duration": duration,
        "result": runs.result,
        "moment": lambda at: f"{datetime.fromtimestamp(at):%Y-%m-%d %H:%M}",
        "base_name": os.path.basename,
    }
    return templates


def _safe(context: Context, value: object, most: int) -> str:
    return words.brief(context["hide"](str(value)), most)


@pass_context
def _printed(context: Context, value: object) -> str:
    return value if isinstance(value, _Ready) else escaping.markdown(_safe(context, value, _LINE))


@pass_context
def _code(context: Context, value: object) -> str:
    return _Ready(escaping.code(_safe(context, value, _LINE)))


@pass_context
def _codes(context: Context, values: Iterable[object], most: int = 10) -> str:
    listed = list(values)
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return _Ready(", ".join(_code(context, each) for each in listed[:most]) + rest)


@pass_context
def _quote(context: Context, value: object) -> str:
    return _Ready(escaping.quote(_safe(context, value, _QUOTE)))


@pass_context
def _whole(context: Context, value: object) -> str:
    return _Ready(escaping.markdown(_safe(context, value, _QUOTE)))


@pass_context
def _headline(context: Context, value: str) -> str:
    return _title_and_rest(context["hide"](value))[0]


@pass_context
def _after_headline(context: Context, value: str) -> str:
    return _title_and_rest(context["hide"](value))[1]


def _title_and_rest(text: str) -> tuple[str, str]:
    """The first line or, of a long one, its first sentence. If even that has to be cut, the rest is the whole text."""
    title = text.partition("\n")[0]
    if len(title) > _HEADLINE:
        title = re.split(r"(?<=[.!?]) +(?=[A-Z])", title, maxsplit=1)[0]
    return words.brief(title, _HEADLINE), text if len(title) > _HEADLINE else text.removeprefix(title).strip()


def _first_where(values: Iterable[str], test: Callable[[str], bool], most: int) -> list[str]:
    return list(islice(filter(test, values), most))
