"""What a team's state is made of.

Records are immutable and stored as JSON under their field names. A new field needs a default; a renamed or removed
one needs a migration.
"""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from teammode.core.launches.settings import LaunchSettings
from teammode.core.paths import DEFAULT_PROTECTED
from teammode.core.reporting.settings import RecordSettings


class Actor(StrEnum):
    A = "A"
    B = "B"
    PERSON = auto()
    APP = auto()

    @property
    def teammate(self) -> Actor:
        return Actor.B if self is Actor.A else Actor.A

    @property
    def label(self) -> str:
        return self.value if self in SEATS else f"The {self.value}"


SEATS = (Actor.A, Actor.B)


class Policy(StrEnum):
    ALLOW = auto()
    ASK = auto()
    READ_ONLY = "read-only"


@dataclass(frozen=True, slots=True)
class Settings:
    checks: tuple[str, ...] = ()
    policy: Policy = Policy.ALLOW
    protected: tuple[str, ...] = DEFAULT_PROTECTED
    check_seconds: float = 1800
    commit_tasks: bool = False
    file_tools: bool = False  # For chats with no file access of their own.
    team_on: bool = True  # Off, every request goes to one engineer.
    copied: tuple[str, ...] = ()  # Ignored files that each worktree gets a copy of.
    set_up: str = ""  # A command to run in each new worktree.
    records: RecordSettings = field(default_factory=RecordSettings)
    launch: LaunchSettings = field(default_factory=LaunchSettings)
    models: tuple[tuple[str, str, str], ...] = ()  # A client, a size such as "flash", and its model of that size.


@dataclass(frozen=True, slots=True)
class Project:
    id: int
    root: str
    settings: Settings
    site: str = ""  # As a team with worktrees sees the project: the folder that holds them.

    @property
    def watched(self) -> str:
        """The folder that snapshots are taken of, and that files and strays are named from."""
        return self.site or self.root


@dataclass(frozen=True, slots=True)
class Criterion:
    id: str
    text: str
    check: str = ""
    waived: str = ""  # The person's reason.


@dataclass(frozen=True, slots=True)
class Wish:
    """A request that has not opened yet."""

    goal: str
    criteria: tuple[Criterion, ...]
    by: Actor
    solo: bool | None = None  # The person's choice, if they made one.


@dataclass(frozen=True, slots=True)
class Control:
    id: str = ""
    paused_at: float | None = None
    pause_reason: str = ""
    ended_at: float | None = None
    queue: tuple[Wish, ...] = ()
    branch: str = ""  # Where the app last saw the repository.
    watch_trouble: str = ""  # Why the watcher polls or has stopped.


@dataclass(frozen=True, slots=True)
class Seat:
    id: Actor
    keys: tuple[str, ...] = ()  # Hashes, oldest first. Joining with one revokes those before it.
    joins: int = 0
    client: str = ""


@dataclass(frozen=True, slots=True)
class Presence:
    """How an engineer is keeping up. Changes here are not news, so they do not move the revision."""

    id: Actor
    seen: float = 0
    waiting_until: float = 0
    waiting_for: tuple[str, ...] = ()  # The claims that it is in line for.
    idle: bool = False  # Its last reply gave it nothing to do.
    stopped: bool = False  # A hook saw its turn end.
    empty_waits: int = 0
    empty_since: float = 0
    heard: int = 0  # The revision up to which it was given what was addressed to it.
    mail: int = 0  # The revision of the last thing addressed to it.
    read: tuple[tuple[str, str], ...] = ()  # For each task whose diff it read, the content that it saw.
    offered: int = 0  # What `heard` becomes once a cursor shows that a late reply arrived.


@dataclass(frozen=True, slots=True)
class Chat:
    """A client's conversation, tied to a seat by the hook that saw it join."""

    id: str  # The client's session id.
    seat: Actor
    client: str
    key: str  # The hash that it joined with. The tie lasts while the seat has that key.
    joined_at: float
    told: int = 0  # The revision up to which a hook passed on its mail.
    work: str = ""  # What there was to do when its turn last ended.
    sent_on: int = 0  # How often it was sent on to that work.


class Outcome(StrEnum):
    OPEN = auto()
    COMPLETED = auto()
    CANCELLED = auto()


class Staffing(StrEnum):
    SPLIT = auto()
    SOLO = auto()
    QUESTION = auto()  # One engineer answers it.
    CHECK = auto()  # One engineer verifies its criteria.

    @property
    def edits(self) -> bool:
        return self in (Staffing.SPLIT, Staffing.SOLO)


@dataclass(frozen=True, slots=True)
class Request:
    number: int
    goal: str
    by: Actor
    opened_at: float
    base: str  # The tree when it opened.
    tree: str  # The tree when the app last looked.
    id: str = ""
    staffing: Staffing = Staffing.SPLIT
    why: str = ""
    staffed_by: Actor = Actor.APP
    lead: Actor = Actor.A  # Who does it, unless it is split.
    contract: str = ""
    confirmed: tuple[Actor, ...] = ()
    split_at: float | None = None
    verifier: Actor = Actor.A
    excused: tuple[Actor, ...] = ()  # Engineers who owe no task, because the person moved theirs.
    opened_in: int = 0  # The revision.
    follows: Outcome | None = None  # How the request before ended, if this one opened from the queue.
    outcome: Outcome = Outcome.OPEN
    closed_at: float | None = None
    summary: str = ""


@dataclass(frozen=True, slots=True)
class Plan:
    id: Actor
    text: str


class TaskState(StrEnum):
    TODO = auto()
    ACTIVE = auto()
    REVIEW = auto()
    CHANGES = auto()
    BLOCKED = auto()
    DONE = auto()
    CANCELLED = auto()


UNFINISHED = (TaskState.ACTIVE, TaskState.CHANGES, TaskState.TODO, TaskState.REVIEW, TaskState.BLOCKED)


class Verdict(StrEnum):
    APPROVE = auto()
    CHANGES = auto()


@dataclass(frozen=True, slots=True)
class Review:
    round: int
    by: Actor
    verdict: Verdict
    findings: tuple[str, ...]
    at: float
    opened_diff: bool


@dataclass(frozen=True, slots=True)
class Task:
    id: str
    title: str
    owner: Actor
    scope: tuple[str, ...]
    detail: str = ""
    after: tuple[str, ...] = ()
    state: TaskState = TaskState.TODO
    started: bool = False
    help: bool = False
    resolves: bool = False  # It settles a merge conflict, which may mean keeping one side as it is.
    note: str = ""  # The last handoff note, or the reason for stopping.
    note_by: Actor = Actor.APP
    summary: str = ""
    round: int = 0
    content: str = ""  # A digest of what was submitted.
    awaiting: tuple[Actor, ...] = ()  # Whose approval it still needs.
    reviews: tuple[Review, ...] = ()
    disputed: bool = False  # Returned too often: the person settles it.
    commit: str = ""  # Its commit, or "-" once an attempt has ended without one.


@dataclass(frozen=True, slots=True)
class Claim:
    id: str  # The folded path.
    path: str
    holder: Actor
    task: str  # Empty for a resource.
    since: float
    marks: str = ""  # Of its files when it was claimed, if known. While they match, a release needs no snapshot.


@dataclass(frozen=True, slots=True)
class RefusedClaim:
    """Kept for as long as the claim that was in the way, so that the conflict log learns when that ends."""

    id: str  # The seat, and that claim's id.
    seat: Actor
    wanted: str
    held: Claim
    edit: bool = False  # It tried to edit the file without claiming it.


@dataclass(frozen=True, slots=True)
class Edit:
    """A stretch of changes to one file by one author. A blob is "MODE SHA", or empty for no file."""

    before: str
    after: str
    author: Actor
    task: str
    round: int = 0  # How many times the task had been submitted before.
    approved_by: Actor | None = None


@dataclass(frozen=True, slots=True)
class File:
    """A file that changed during the request. Its edits form a chain from `base`, with no gap."""

    id: str
    base: str
    now: str
    edits: tuple[Edit, ...] = ()
    committed: str | None = None  # In a worktree: the blob that the app last committed, if not `base`.

    @property
    def accounted(self) -> str:
        return self.edits[-1].after if self.edits else self.base


@dataclass(frozen=True, slots=True)
class Worktrees:
    """A team's three worktrees, which lie side by side in `site` as `A`, `B` and `combined`."""

    name: str
    site: str
    prefix: str  # From the top of the repository to the project, ending in a slash unless empty.
    branch: str  # The person's, which completed work is merged into.
    tips: dict[str, str]  # Each worktree's commit, as the app left it.
    id: str = ""
    request: int = 1  # The request that they were last made ready for.
    incoming: tuple[str, ...] = ()  # What the app is writing just now. A folder ends in a slash.
    moving: tuple[str, str, tuple[str, ...]] | None = None  # Its worktree, commit and conflicts, to resume.
    carrying: tuple[tuple[str, str, str, str], ...] = ()  # A handoff's files, to resume: from, to, before and after.
    delivering: tuple[str, tuple[str, ...]] | None = None  # The commit and files on their way to the person's checkout.
    conflict: str = ""  # The task that is settling a merge conflict.
    conflict_in: str = ""
    deferred: str = ""  # Why the result cannot be merged into the person's branch yet.
    warned: str = ""  # The edits in the main checkout that the last submit was refused for.
    kept: tuple[str, ...] = ()  # After End Team, where unmerged work is.


class Cause(StrEnum):
    UNCLAIMED = auto()
    FROZEN = auto()
    PAUSED = auto()
    PROTECTED = auto()
    CANCELLED = auto()


@dataclass(frozen=True, slots=True)
class Stray:
    id: str
    before: str
    now: str
    cause: Cause
    at: float


@dataclass(frozen=True, slots=True)
class Wipe:
    """A version of a file that was deleted or put back to an older state, and that `recover` brings back."""

    id: str
    lost: str
    now: str
    author: Actor | None  # None if no task had it.
    at: float
    alarming: bool = False


class Permission(StrEnum):
    ASKED = auto()
    APPROVED = auto()
    DECLINED = auto()


@dataclass(frozen=True, slots=True)
class Command:
    id: str  # Its exact text.
    permission: Permission
    by: Actor


@dataclass(frozen=True, slots=True)
class Run:
    id: str
    command: str
    by: Actor
    asked_at: float
    pid: int = 0
    finished_at: float | None = None
    tree: str = ""  # Empty if the tree changed while it ran.
    status: int | None = None
    problem: str = ""  # Why it proves nothing, such as a timeout.
    seconds: float = 0
    output: str = ""

    @property
    def passed(self) -> bool:
        return self.status == 0 and not self.problem


@dataclass(frozen=True, slots=True)
class Evidence:
    id: str  # Its criterion.
    by: Actor
    tree: str
    command: str = ""
    note: str = ""
    files: tuple[str, ...] = ()  # Copies, kept in the data folder.
    confirmed: bool = False


@dataclass(frozen=True, slots=True)
class Question:
    id: Actor
    text: str
    at: float


@dataclass(frozen=True, slots=True)
class Event:
    """One line of the activity feed. `text` is the app's wording, and `words` are the actor's own."""

    revision: int
    request: int
    at: float
    actor: Actor
    kind: str
    text: str
    words: str = ""
    subject: str = ""  # A task, criterion or run.
    to: str = ""  # The seats that must hear it, as "A", "B" or "AB".
    news: bool = True
    id: int = 0  # Given by the store.
