"""What goes into the conflict log. It is read off a team's unsaved changes, so that no rule can forget to tell it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from zlib import crc32

from teammode.core import files, words
from teammode.core.claims import Conflict
from teammode.core.records import SEATS, Actor, Cause, RefusedClaim, Review, Stray, Task, TaskState, Verdict
from teammode.core.team import Team


class Kind(StrEnum):
    REFUSED_CLAIM = auto()
    DENIED_EDIT = auto()
    STRAY = auto()
    REVIEW_FINDING = auto()
    MERGE_CONFLICT = auto()
    AUDIT_FINDING = auto()

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


@dataclass(frozen=True, slots=True)
class Entry:
    team: int  # With `request`, 0 for an audit of no one request.
    request: int
    kind: Kind
    subject: str  # What its resolution finds it by.
    file: str
    description: str
    at: float
    resolution: str = ""
    resolved_at: float | None = None
    id: int = 0  # Given by the store.

    @property
    def label(self) -> str:
        """The suffix keeps it apart from the rows that another store has exported to the same file."""
        return f"K{self.id}-{crc32(repr(self.at).encode()) % 2**16:04x}"

    @property
    def status(self) -> str:
        return "open" if self.resolved_at is None else "resolved"


@dataclass(frozen=True, slots=True)
class Resolution:
    """For the open entries of a request that have this kind and subject. With no subject, for all of that kind."""

    request: int
    kind: Kind
    subject: str | None
    text: str


_CAUSES = {
    Cause.UNCLAIMED: "Changed under no claim.",
    Cause.FROZEN: "Changed while its task was in review.",
    Cause.PAUSED: "Changed while the team was paused.",
    Cause.PROTECTED: "A protected file changed.",
    Cause.CANCELLED: "Left on disk by a cancelled task.",
}
_CLOSINGS = {"complete": "The request was completed.", "cancel": "The person cancelled the request."}


def note_refusal(team: Team, seat: Actor, conflict: Conflict) -> None:
    refused = RefusedClaim(f"{seat} {conflict.held.id}", seat, conflict.wanted, conflict.held)
    _note(team, refused, f"{seat} could not claim {conflict.wanted}. {conflict.message}")


def note_denial(team: Team, seat: Actor, files: Iterable[str]) -> None:
    """Only an edit to the teammate's file is a conflict. One that merely lacks a claim is put right by claiming."""
    for file in files:
        if (held := team.claims.covering(file)) and held.holder is not seat:
            refused = RefusedClaim(f"{seat} {held.id}", seat, file, held, edit=True)
            _note(team, refused, f"{seat} was stopped from editing {words.listed([file])}, which {held.holder} holds.")


def _note(team: Team, refused: RefusedClaim, text: str) -> None:
    """Running into the same claim again adds nothing."""
    if team.busy and refused.id not in team.refusals:
        team.refusals.put(refused)
        team.log(refused.seat, "refused", text, news=False)


def follow(team: Team) -> list[Entry | Resolution]:
    """Call just before saving. Where two resolutions fit one entry, the first counts."""
    found: list[Entry | Resolution] = [
        Resolution(event.request, kind, None, _CLOSINGS[event.kind])
        for event in team.events
        if event.kind in _CLOSINGS
        for kind in Kind
        if kind is not Kind.AUDIT_FINDING
    ]
    if team.refusals:
        found += _refusals(team)
    for path, before in team.strays.replaced.items():
        if before and path not in team.strays:
            found.append(Resolution(team.number, Kind.STRAY, path, _how_settled(team, before)))
        elif not before and (stray := team.strays.get(path)):
            found.append(_entry(team, Kind.STRAY, path, team.locate(path)[1], _CAUSES[stray.cause]))
    for id, earlier in team.tasks.replaced.items():
        found += _of_task(team, earlier, team.tasks[id])
    return found


def _entry(team: Team, kind: Kind, subject: str, file: str, description: str) -> Entry:
    return Entry(team.id, team.number, kind, subject, file, description, team.now)


def _refusals(team: Team) -> Iterator[Entry | Resolution]:
    for new in filter(None, map(team.refusals.get, team.refusals.replaced)):
        whose = f"{new.held.holder}'s task {new.held.task}" if new.held.task else new.held.holder
        what = "edit was denied" if new.edit else "claim was refused"
        yield _entry(team, _kind_of(new), new.id, new.wanted, f"{new.seat}'s {what}: {whose} had it.")
    for table in (team.claims, team.leases):
        for id in table.replaced:
            now = table.get(id)
            for refusal in filter(None, (team.refusals.get(f"{seat} {id}") for seat in SEATS)):
                if not now or now.holder is not refusal.held.holder:
                    team.refusals.remove(refusal.id)
                    how = f"It passed to {now.holder}." if now else f"{refusal.held.holder}'s claim ended."
                    yield Resolution(team.number, _kind_of(refusal), refusal.id, how)


def _kind_of(refused: RefusedClaim) -> Kind:
    return Kind.DENIED_EDIT if refused.edit else Kind.REFUSED_CLAIM


def _how_settled(team: Team, stray: Stray) -> str:
    file = team.files[stray.id]
    if file.now == stray.before or not file.edits:
        return "The file is back as it was."
    last = file.edits[-1]
    if last.approved_by is Actor.PERSON:
        return "The person accepted it."
    return f"{last.author} took it into {last.task}." if last.task else "A merge replaced it."


def _of_task(team: Team, earlier: Task | None, task: Task) -> Iterator[Entry | Resolution]:
    if task.resolves and not earlier:
        for path in task.scope:
            yield _entry(team, Kind.MERGE_CONFLICT, task.id, path, f"A merge conflict became {task.owner}'s {task.id}.")
    for review in task.reviews[len(earlier.reviews) if earlier else 0 :]:
        yield from _findings(team, task, review)
    if task.state in (TaskState.DONE, TaskState.CANCELLED) and earlier and earlier.state is not task.state:
        last = task.reviews[-1] if task.state is TaskState.DONE and task.reviews else None
        how = f"{last.by.label} approved {task.id} in round {last.round}." if last else f"{task.id} was {task.state}."
        if task.resolves:
            yield Resolution(team.number, Kind.MERGE_CONFLICT, task.id, how)
        if any(review.findings for review in task.reviews):
            yield Resolution(team.number, Kind.REVIEW_FINDING, task.id, how)


def _findings(team: Team, task: Task, review: Review) -> Iterator[Entry | Resolution]:
    changed = {team.locate(file)[1] for file in files.edits_of(team, task)} if review.findings else set()
    subject = task.id if review.verdict is Verdict.CHANGES else f"{task.id} remark"
    for finding in review.findings:
        named = (word.rstrip(".") for word in re.findall(r"[\w./@-]+", finding))
        file = next((word for word in named if word in changed), words.listed(changed) if len(changed) == 1 else "")
        yield _entry(team, Kind.REVIEW_FINDING, subject, file, f"{review.by.label} on {task.id}: {finding}")
    if review.findings and review.verdict is Verdict.APPROVE:
        yield Resolution(
            team.number, Kind.REVIEW_FINDING, subject, "A remark with an approval, which asks for nothing."
        )
