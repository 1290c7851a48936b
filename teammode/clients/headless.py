"""Starting a client with no terminal, and what its output means. No process is handled here."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import partial
from typing import Any

from teammode.core.turns import Ending


class Rights(StrEnum):
    READ = auto()
    EDIT = auto()  # The working folder's files, and no more.


@dataclass(frozen=True)
class Turn:
    """One run of a client. Its prompt goes to standard input, which is then closed."""

    rights: Rights = Rights.EDIT
    model: str = ""  # Empty for the client's own default.
    resume: str = ""  # The `Session.id` of an earlier turn in the same folder.
    home: str = ""  # A data folder gives the client Team Mode's server and, where it takes them, hooks.
    server: bool = True  # False leaves the server out, for an agent that has no seat.
    commands: tuple[str, ...] = ()  # Shell commands that may run unasked, such as the approved checks.
    grants: tuple[str, ...] = ()  # The `Denied.grant` of each denial that the person overruled.


@dataclass(frozen=True)
class Launch:
    argv: tuple[str, ...]
    environment: Mapping[str, str] = field(default_factory=dict)  # Added to the runner's own.
    needs_connect: bool = False  # The client reads servers only from settings, so connect the working folder first.


@dataclass(frozen=True)
class Session:
    id: str


@dataclass(frozen=True)
class Text:
    """Words of the model. The answer is the last message, and a `ToolUse` ends a message."""

    text: str
    continues: bool = False  # True for a further piece of the same message.


@dataclass(frozen=True)
class ToolUse:
    tool: str
    detail: str  # The file or command, if any. Never a seat's key.


@dataclass(frozen=True)
class Denied:
    tool: str
    detail: str
    grant: str = ""  # What allows it through `Turn.grants`. Empty where the client has no such switch.


@dataclass(frozen=True)
class Usage:
    input_tokens: int
    output_tokens: int
    dollars: float | None = None
    cumulative: bool = False  # True when the figures cover the whole session, and not this turn alone.


@dataclass(frozen=True)
class Finished:
    """The client ended its turn in good order. That says nothing of the work."""


@dataclass(frozen=True)
class Failed:
    kind: Ending
    message: str


Event = Session | Text | ToolUse | Denied | Usage | Finished | Failed
Reader = Callable[[str], list[Event]]  # From one line of standard output, with its line end.
Calls = dict[str, str]  # The subjects of unfinished tool calls, by id: a denial names only the id.

_SIGNS = {
    Ending.SESSION_LOST: r"no conversation found|no rollout found|error resuming session",
    Ending.USAGE_LIMIT: r"(usage|rate|session|weekly).limit|hit your .*limit|quota|credit balance|\b429\b",
    Ending.LOGGED_OUT: r"not logged in|log ?in again|sign in again|/login|unauthori[sz]ed|api.key|\b401\b|auth method",
}


def failed(message: str) -> Failed:
    """Clients report most failures only in words, so the kind is read from those."""
    kinds = (kind for kind, signs in _SIGNS.items() if re.search(signs, message, re.IGNORECASE))
    return Failed(next(kinds, Ending.CRASHED), message.strip())


@dataclass(frozen=True)
class Headless:
    launch: Callable[[Turn], Launch]
    reader: Callable[[], Reader]  # A new one for each process.
    key_variable: str = ""  # Where the client looks for an API key.
    reports_end: bool = True
    settings_folder: str = ""  # A worktree that has it, even empty, gets the main checkout's hooks.
    brings_hooks: bool = False  # Given `Turn.home`, our hooks are sure to run, with no step by the person.
    models: Mapping[str, str] = field(default_factory=dict)  # Its names for `flash_lite`, `flash` and `pro`.

    def ended(self, status: int, errors: str) -> Finished | Failed:
        """The outcome of a process that exited with no `Finished` or `Failed`, from the end of its standard error."""
        if status:
            return failed(errors.strip() or f"The client exited with status {status}.")
        return Failed(Ending.CRASHED, "The client exited without a result.") if self.reports_end else Finished()


def json_lines(read: Callable[[Any, Calls], Iterable[Event]]) -> Callable[[], Reader]:
    """Clients mix notices into their streams and add shapes monthly, so a line that does not fit has no events."""

    def events(calls: Calls, line: str) -> list[Event]:
        try:
            return list(read(json.loads(line), calls))
        except ValueError, LookupError, TypeError, AttributeError, RecursionError:
            return []

    return lambda: partial(events, {})


def subject(arguments: Mapping[str, Any]) -> str:
    """What a tool call is about, for a line such as "last action"."""
    names = ("file_path", "notebook_path", "command", "pattern", "url", "task", "title")
    return next((str(arguments[name]) for name in names if name in arguments), "")
