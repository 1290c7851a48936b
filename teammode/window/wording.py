"""How the window puts the team's state into a few words, and which tone goes with them."""

import time
from collections.abc import Iterable
from pathlib import PurePath

from teammode.core import words
from teammode.core.durations import duration
from teammode.core.evidence import Proof
from teammode.core.progress import Progress
from teammode.core.records import UNFINISHED, Actor, Outcome, Project, Task, TaskState, Verdict
from teammode.core.team import Stage
from teammode.services.history import Entry
from teammode.window.theme import Tone

PROOFS = {
    Proof.NONE: ("circle-outline", Tone.MUTED, "No evidence"),
    Proof.UNAPPROVED: ("hand-back-right-outline", Tone.WARN, "Not approved"),
    Proof.RUNNING: ("progress-clock", Tone.ACCENT, "Running"),
    Proof.FAILED: ("close-circle", Tone.BAD, "Failed"),
    Proof.STALE: ("clock-alert-outline", Tone.WARN, "Stale"),
    Proof.OFFERED: ("circle-half-full", Tone.ACCENT, "To confirm"),
    Proof.VERIFIED: ("check-circle", Tone.GOOD, "Verified"),
    Proof.WAIVED: ("minus-circle-outline", Tone.MUTED, "Waived"),
}
_TASK_STATES = {
    TaskState.TODO: ("To do", Tone.MUTED),
    TaskState.ACTIVE: ("Active", Tone.ACCENT),
    TaskState.REVIEW: ("In review", Tone.ACCENT),
    TaskState.CHANGES: ("Returned", Tone.WARN),
    TaskState.BLOCKED: ("Blocked", Tone.BAD),
    TaskState.DONE: ("Done", Tone.GOOD),
    TaskState.CANCELLED: ("Cancelled", Tone.MUTED),
}


def dotted(*parts: str) -> str:
    return "  ·  ".join(filter(None, parts))


def name_of(project: Project, among: Iterable[Project] = ()) -> str:
    """Its folder's name, with as many folders above it as tell it from the others."""
    parts, others = PurePath(project.root).parts, [PurePath(each.root).parts for each in among if each.id != project.id]
    kept = next((n for n in range(1, len(parts)) if all(other[-n:] != parts[-n:] for other in others)), len(parts))
    return str(PurePath(*parts[-kept:]))


def who(actor: Actor) -> str:
    return {Actor.PERSON: "you", Actor.APP: "the app"}.get(actor, actor.value)


def client(name: str) -> str:
    """Most clients give their name as a package's, such as `some-agent-mcp-client`."""
    parts = name.removesuffix("-mcp-client").split("-")
    return " ".join("CLI" if part == "cli" else part[:1].upper() + part[1:] for part in parts)


def ago(moment: float) -> str:
    return "just now" if (seconds := time.time() - moment) < 60 else f"{duration(seconds)} ago"


def date(moment: float, *, seconds: bool = False) -> str:
    return time.strftime("%d %b, %H:%M:%S" if seconds else "%d %b %Y, %H:%M", time.localtime(moment)).lstrip("0")


def standing(view: Progress | None) -> tuple[str, Tone]:
    """A team in a word or three."""
    if view is None or view.stage is Stage.ENDED:
        return "Team ended" if view else "No team yet", Tone.MUTED
    if view.paused:
        return "Paused", Tone.WARN
    stage = view.stage.capitalize()
    if view.stage is Stage.VERIFYING:
        stage += f", {sum(each.proof.settled for each in view.criteria)} of {len(view.criteria)}"
    return stage, Tone.WARN if view.needs else Tone.GOOD if view.stage is Stage.READY else Tone.ACCENT


def task_state(task: Task, view: Progress) -> tuple[str, Tone]:
    if view.stage is Stage.ENDED and task.state in UNFINISHED:
        return "Unfinished", Tone.MUTED
    if task.state is TaskState.TODO and task.after:
        earlier = [each.id for each in view.tasks if each.id in task.after and each.state in UNFINISHED]
        if earlier:
            return f"After {words.listed(earlier, 2)}", Tone.MUTED
    return _TASK_STATES[task.state]


def task_review(task: Task, view: Progress) -> str:
    """Who reviews it, and how that has gone."""
    last = task.reviews[-1] if task.reviews else None
    if task.state is TaskState.CANCELLED or (view.stage is Stage.ENDED and task.state in UNFINISHED):
        return ""
    if task.awaiting:
        return f"Round {task.round}, with {' and '.join(map(who, task.awaiting))} for review"
    if last and last.verdict is Verdict.CHANGES:
        return f"Round {last.round}: {words.counted(len(last.findings), 'finding')} from {who(last.by)}"
    if last and task.state is TaskState.DONE:
        return f"Approved by {who(last.by)}" + (f" in round {last.round}" if last.round > 1 else "")
    return f"{task.owner.teammate} will review"


def is_open(view: Progress) -> bool:
    return view.stage not in (Stage.READY, Stage.ENDED)


def outcome(entry: Entry) -> tuple[str, Tone]:
    tones = {Outcome.OPEN: Tone.ACCENT, Outcome.COMPLETED: Tone.GOOD, Outcome.CANCELLED: Tone.MUTED}
    ended = entry.request.outcome
    return ("Team ended", Tone.MUTED) if entry.abandoned else (ended.capitalize(), tones[ended])
