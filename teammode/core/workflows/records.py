"""What is kept of a workflow's run. Like all records, these are stored as JSON, so a new field needs a default."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from teammode.core.records import Actor
from teammode.core.turns import Conversation, Spend


@dataclass(frozen=True, slots=True)
class Script:
    digest: str  # Of its exact bytes. An approval is for this alone.
    content: bytes

    @property
    def text(self) -> str:
        return self.content.decode("utf-8-sig").replace("\r\n", "\n")


@dataclass(frozen=True, slots=True)
class Setup:
    """Who answers a run's agent calls, and its limits. An empty or zero field is not chosen."""

    client: str = ""
    command: str = ""
    folder: str = ""  # Where `command` was typed, since its program may be a relative path.
    at_once: int = 0
    agents: int = 0
    seconds: float = 0


@dataclass(frozen=True, slots=True)
class Origin:
    """The team's request at the moment that a run was asked for."""

    team: int
    request: int
    revision: int
    by: Actor = Actor.PERSON


class RunState(StrEnum):
    PROPOSED = auto()
    DECLINED = auto()
    APPROVED = auto()
    RUNNING = auto()
    COMPLETED = auto()
    FAILED = auto()
    INCOMPLETE = auto()  # Cut short by a limit, or interrupted.
    STOPPED = auto()


RESUMABLE = (RunState.APPROVED, RunState.FAILED, RunState.INCOMPLETE, RunState.STOPPED)


@dataclass(frozen=True, slots=True)
class WorkflowRun:
    project: int
    name: str
    digest: str
    state: RunState
    asked_at: float
    args: dict[str, str] = field(default_factory=dict)
    setup: Setup = Setup()
    origin: Origin | None = None
    drafting: bool = False  # Its result is a script, to be proposed.
    drafted: int = 0  # The run that proposes it.
    occasion: str = ""  # Set for an audit, whose findings go to the conflict log.
    source: str = ""  # The folder that copies are made of, if not the project's own.
    quiet: bool = False  # Whoever ordered it tells the person how it ended.
    starts: int = 0
    seconds: float = 0
    problem: str = ""
    summary: str = ""
    id: int = 0  # Given by the store.

    @property
    def label(self) -> str:
        return f"W{self.id}"

    @property
    def has_role_agents(self) -> bool:
        """The app ordered it for the team, so it counts towards the request's caps."""
        return self.quiet or bool(self.occasion)


class CallState(StrEnum):
    QUEUED = auto()  # For paths that another agent holds, the end of a Pause, or a higher cap.
    RUNNING = auto()
    WAITING = auto()  # For the person.
    DONE = auto()
    FAILED = auto()
    STOPPED = auto()
    RETRIED = auto()  # It failed, and its item was tried again with another call.


UNDER_WAY = (CallState.QUEUED, CallState.RUNNING, CallState.WAITING)


@dataclass(frozen=True, slots=True)
class Worktree:
    top: str
    branch: str  # Empty on none.
    start: str  # The commit that it was made from.


@dataclass(frozen=True, slots=True)
class AgentCall:
    """One turn of one agent. Its prompt and answer are kept beside it, and read only when needed."""

    run: int
    key: str
    number: int
    after: str = ""  # The key of the conversation's turn before.
    state: CallState = CallState.RUNNING
    phase: str = ""
    title: str = ""
    paths: tuple[str, ...] = ()
    note: str = ""  # Its last action, the start of its answer, its question for the person, or why it failed.
    spent: Spend = field(default_factory=Spend)
    conversation: Conversation = field(default_factory=Conversation)
    folder: str = ""
    worktree: Worktree | None = None


@dataclass(frozen=True, slots=True)
class AgentClaim:
    run: int
    agent: int  # The call's number.
    path: str


class LineKind(StrEnum):
    LOG = auto()
    PRINT = auto()
    PHASE = auto()
    ERROR = auto()
    NOTE = auto()
    AGENT = auto()


@dataclass(frozen=True, slots=True)
class Line:
    kind: LineKind
    text: str
    id: int = 0  # Given by the store.

    @property
    def shown(self) -> str:
        return f"== {self.text}" if self.kind is LineKind.PHASE else self.text
