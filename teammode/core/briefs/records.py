"""What is kept of a large project. Like all records, these are stored as JSON, so a new field needs a default."""

from dataclasses import dataclass
from enum import StrEnum, auto

from teammode.core.launches.settings import Choice

AUDIT = "Audit"  # The id of every roadmap's last step.


class Purpose(StrEnum):
    DEMO = auto()
    PRODUCTION = auto()
    EVALUATION = auto()
    EXPLORATION = auto()


class Mode(StrEnum):
    """Each forbids all that the one before it does."""

    DEVELOPMENT = auto()
    DEMO = auto()
    BENCHMARK = auto()


class Route(StrEnum):
    """What the person knows as the project's path. In code, a path is a file's."""

    GENERAL = auto()
    ITERATIVE = auto()
    REVIEW = auto()
    PROOF = auto()


class Method(StrEnum):
    CHECK = auto()
    METRIC = auto()
    RUBRIC = auto()


@dataclass(frozen=True, slots=True)
class Requirement:
    id: str  # R1, or A1 for an acceptance criterion.
    text: str
    method: Method
    check: str  # The command, or the rubric.

    @property
    def command(self) -> str:
        return "" if self.method is Method.RUBRIC else self.check


@dataclass(frozen=True, slots=True)
class Brief:
    text: str  # As the person approves it. All the rest is read from this.
    title: str
    folder: str
    scope: str
    purpose: Purpose
    audience: str
    mode: Mode
    requirements: tuple[Requirement, ...]
    acceptance: tuple[Requirement, ...]
    route: Route
    why: str  # Of the route.
    entrants: int = 0  # In its tournament, if it asks for one.

    @property
    def demands(self) -> tuple[Requirement, ...]:
        return (*self.requirements, *self.acceptance)

    @property
    def commands(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.command for each in self.demands if each.command))


class Phase(StrEnum):
    STUDYING = auto()
    PLANNING = auto()
    BUILDING = auto()
    DONE = auto()
    CANCELLED = auto()


@dataclass(frozen=True, slots=True)
class Roadmap:
    brief: Brief
    agents: Choice
    approved_in: int  # The team's revision, which tells this roadmap from the team's others.
    phase: Phase
    id: str = ""
    run: int = 0  # The workflow run of the step under way.
    hold: str = ""  # Why it waits for the person.
    study: str = ""  # What the Explorers found, or the review or proof.
    fault: str = ""  # Why the last study or plan was turned down.
    faults: int = 0
    note: str = ""  # From the last Orchestrator to its successor.
    first: int = 0  # The request of its first milestone.
    passed: int = 0  # The request of the last one that is done.

    @property
    def live(self) -> bool:
        return self.phase not in (Phase.DONE, Phase.CANCELLED)


class Gate(StrEnum):
    CRITIC = auto()
    CHALLENGER = auto()
    AUDITOR = auto()
    SUCCESS_AUDITOR = auto()

    @property
    def label(self) -> str:
        return self.replace("_", " ").title()


@dataclass(frozen=True, slots=True)
class Finding:
    text: str
    path: str = ""
    test_path: str = ""
    test: str = ""  # A failing test, whole.


@dataclass(frozen=True, slots=True)
class Judgement:
    """One gate's verdict."""

    gate: Gate
    summary: str
    findings: tuple[Finding, ...] = ()
    answered: bool = True  # False if it crashed or answered nonsense, and then `summary` says how.

    @property
    def passed(self) -> bool:
        return self.answered and not self.findings


@dataclass(frozen=True, slots=True)
class Milestone:
    id: str
    title: str
    outcome: str
    after: tuple[str, ...] = ()
    requirements: tuple[str, ...] = ()
    tracks: tuple[str, ...] = ()  # Parts that can be done side by side.
    instructions: str = ""  # From the Orchestrator that took it over. Kept until its request opens.
    request: int = 0
    done: bool = False
    summary: str = ""
    judgements: tuple[Judgement, ...] = ()  # Of its last round, without their findings' tests.
    rounds: int = 0
    overruled: str = ""  # The person's reason, if they let it through.


@dataclass(frozen=True, slots=True)
class Gating:
    """A request has this if it completes only through gates."""

    mode: Mode
    agents: Choice
    milestone: str = ""
    id: str = ""
    aim: str = ""  # A milestone's goal as the records give it, without the instructions for A and B.

    @property
    def gates(self) -> tuple[Gate, ...]:
        return gates_of(self.milestone)


def gates_of(milestone: str) -> tuple[Gate, ...]:
    return (Gate.SUCCESS_AUDITOR,) if milestone == AUDIT else (Gate.CRITIC, Gate.CHALLENGER, Gate.AUDITOR)


@dataclass(frozen=True, slots=True)
class Flag:
    """What a mechanical check noticed."""

    text: str
    path: str = ""
    binding: bool = False  # The mode forbids it outright, so no auditor can excuse it.


@dataclass(frozen=True, slots=True)
class Round:
    id: str
    tree: str
    run: int
    flags: tuple[Flag, ...] = ()
    judgements: tuple[Judgement, ...] = ()  # Empty while it runs.
    tasks: tuple[str, ...] = ()  # That its findings became.
    dropped: bool = False  # The files changed under it, or the person asked for another.
    decided: bool = False  # The person sent it back, which starts the count of rounds again.
    overruled: str = ""

    @property
    def findings(self) -> list[tuple[Gate, Finding]]:
        return [(each.gate, finding) for each in self.judgements for finding in each.findings]


@dataclass(frozen=True, slots=True)
class Sentinel:
    """The process that carries a team's roadmap on, and runs its gates."""

    pid: int  # 0 until it has started.
    since: float
    id: str = ""
    posted_at: float = 0
    restarts: int = 0  # After kills, since a duty was last finished.
    lost: bool = False  # It waits for the person to resume.
    problem: str = ""
    asking: tuple[str, str, str] | None = None  # The run and number of an agent that waits, and its question.
