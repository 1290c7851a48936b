"""What is stored of an engineer that the app starts itself. Changes here are not news to the engineers."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from teammode.core import words
from teammode.core.launches.settings import Choice
from teammode.core.records import Actor, Permission
from teammode.core.turns import Conversation, Spend


class Hold(StrEnum):
    """Why a seat is parked until the person acts."""

    MISSING = auto()
    LOGGED_OUT = auto()
    USAGE_LIMIT = auto()
    CRASHED = auto()
    TIMEOUT = auto()
    STALLED = auto()
    UNSUPERVISED = auto()


@dataclass(frozen=True, slots=True)
class Denial:
    """Something that the client's own permissions did not let the engineer do."""

    id: str
    tool: str
    detail: str
    grant: str  # What the client is given if the person allows it. Empty if it has no such switch.
    permission: Permission = Permission.ASKED
    told: bool = False  # The engineer has heard the decision.

    @property
    def untold(self) -> bool:
        return self.permission is not Permission.ASKED and not self.told


@dataclass(frozen=True, slots=True)
class Launched:
    id: Actor
    choice: Choice
    since: float  # When it was launched, or last began or ended a turn.
    supervisor: int = 0  # The process that looks after it.
    running: bool = False
    work: str = ""  # What there was to do when its last turn began.
    setbacks: int = 0  # Turns in a row that left that work undone.
    retry_at: float = 0
    hold: Hold | None = None
    problem: str = ""
    conversation: Conversation = field(default_factory=Conversation)
    folder: str = ""  # Where that conversation was held.
    action: str = ""
    denials: tuple[Denial, ...] = ()


@dataclass(frozen=True, slots=True)
class Tally:
    """What was used in one request: by the launched engineers in one seat or, under `Actor.APP`, by role agents."""

    id: Actor
    turns: int = 0
    spent: Spend = field(default_factory=Spend)

    @property
    def who(self) -> str:
        return "Role agents" if self.id is Actor.APP else self.id

    @property
    def usage(self) -> str:
        return ", ".join(filter(None, [words.counted(self.turns, "turn"), self.spent.text]))
