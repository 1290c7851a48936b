"""Whether a criterion is verified. Evidence counts only for the tree that it was made on."""

from dataclasses import replace
from enum import StrEnum, auto

from teammode.core import criteria, limits, runs, words
from teammode.core.records import Actor, Criterion, Evidence, Permission, Run, Staffing, TaskState
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team


class Proof(StrEnum):
    NONE = auto()
    UNAPPROVED = auto()  # Its command waits for the person, or was declined.
    RUNNING = auto()
    FAILED = auto()
    STALE = auto()
    OFFERED = auto()  # One engineer's evidence, which the other has yet to confirm.
    VERIFIED = auto()
    WAIVED = auto()

    @property
    def settled(self) -> bool:
        return self in (Proof.VERIFIED, Proof.WAIVED)


def command_of(team: Team, criterion: Criterion) -> str:
    return criterion.check or (offer.command if (offer := team.evidence.get(criterion.id)) else "")


def proof(team: Team, criterion: Criterion) -> Proof:
    if criterion.waived:
        return Proof.WAIVED
    offer = team.evidence.get(criterion.id)
    if command := command_of(team, criterion):
        if (found := _proof_by_running(team, command)) is not Proof.VERIFIED:
            return found
    elif offer is None:  # The person who asked a question judges its answer.
        return Proof.WAIVED if team.request.staffing is Staffing.QUESTION and not team.tasks else Proof.NONE
    elif offer.tree != team.request.tree:
        return Proof.STALE
    return Proof.OFFERED if offer and not offer.confirmed else Proof.VERIFIED


def is_from_before_the_work(team: Team, criterion: Criterion) -> bool:
    """Whether it passed only on the files as they were when a request to change them opened."""
    untouched = (
        team.request.tree == team.request.base and team.request.staffing.edits and not team.tasks.having(TaskState.DONE)
    )
    return untouched and proof(team, criterion) is Proof.VERIFIED


def _proof_by_running(team: Team, command: str) -> Proof:
    run = runs.latest(team, command)
    if run and run.finished_at is None:
        return Proof.RUNNING
    if run and run.passed and run.tree == team.request.tree:
        return Proof.VERIFIED
    if runs.permission(team, command) is not Permission.APPROVED:
        return Proof.UNAPPROVED
    if run is None:
        return Proof.NONE
    return Proof.FAILED if run.tree in ("", team.request.tree) else Proof.STALE


def verify(
    team: Team, seat: Actor, id: str, command: str = "", note: str = "", files: tuple[str, ...] = ()
) -> Run | None:
    """Offer or confirm evidence. Returns the run that it rests on, if any."""
    team.require_request()
    criterion = team.criterion(id)
    if criterion.waived:
        return None
    if criterion.check:
        if command not in ("", criterion.check):
            raise Refusal(
                Code.INVALID,
                f"{criterion.id} has its own check, and only the person can change it.",
                f"Call verify(criterion='{criterion.id}') with nothing else.",
            )
    elif command or note or files:
        _offer(team, Evidence(criterion.id, seat, team.request.tree, command, words.optional(note, "note"), files))
    else:
        confirm(team, seat, criterion)
    return runs.order(team, seat, command) if (command := command_of(team, criterion)) else None


def _offer(team: Team, offer: Evidence) -> None:
    earlier = team.evidence.get(offer.id)
    if earlier and earlier.command and earlier.command == offer.command and earlier.by is not offer.by:
        confirm(team, offer.by, team.criteria[offer.id])  # Both chose the same command.
    elif not earlier or replace(earlier, confirmed=False) != offer:
        team.evidence.put(offer)
        said = "\n".join(filter(None, (offer.command, offer.note)))
        text = (
            f"{offer.by} offered evidence for {offer.id}{f', with {words.listed(offer.files)}' if offer.files else ''}."
        )
        team.log(offer.by, "evidence", text, words=said, subject=offer.id, to=offer.by.teammate)


def confirm(team: Team, seat: Actor, criterion: Criterion) -> None:
    offer = team.evidence.get(criterion.id)
    again = (
        f"Call verify(criterion='{criterion.id}') with a command for the app to run, or a note of what you observed."
    )
    if offer is None:
        raise Refusal(Code.INVALID, f"{criterion.id} has no check, and nobody has offered evidence.", again)
    if not offer.command and offer.tree != team.request.tree:
        raise Refusal(Code.STALE, f"The files have changed since the evidence for {criterion.id} was offered.", again)
    if offer.confirmed:
        return
    if offer.by is not seat:
        team.evidence.put(replace(offer, confirmed=True))
        team.log(seat, "verify", f"{seat.label} confirmed the evidence for {offer.id}.", subject=offer.id)
    elif not offer.command or proof(team, criterion) is Proof.OFFERED:
        raise Refusal(Code.OWN_WORK, f"The evidence for {criterion.id} is yours, so {seat.teammate} confirms it.")


def waive(team: Team, id: str, reason: str) -> None:
    team.require_request()
    reason = words.optional(reason, "reason") or "No reason given."
    criterion = team.criteria.put(replace(team.criterion(id), waived=reason))
    team.log(Actor.PERSON, "waive", f"The person waived {criterion.id}.", words=reason, subject=criterion.id, to="AB")


def reword(team: Team, id: str | None, line: str) -> Criterion:
    """The person replaces a criterion, which drops its evidence and any waiver, or adds one."""
    team.require_request()
    id = team.criterion(id).id if id else f"C{len(team.criteria) + 1}"
    new, *more = criteria.parse([line])
    if more:
        raise Refusal(Code.INVALID, "That is more than one criterion.", "Give one line.")
    if any(words.gist(other.text) == words.gist(new.text) for other in team.criteria if other.id != id):
        raise Refusal(Code.INVALID, "Another criterion already says that.", "Edit that one instead.")
    limits.at_most(int(id[1:]), limits.CRITERIA, "criteria")
    criterion = team.criteria.put(replace(new, id=id))
    team.evidence.remove(id)
    if criterion.check:
        runs.propose(team, Actor.PERSON, criterion.check)
    team.log(Actor.PERSON, "criterion", f"The person set {id}.", words=criteria.as_line(new), subject=id, to="AB")
    return criterion
