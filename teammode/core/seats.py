"""Who sits in each seat, and how they are keeping up."""

from dataclasses import replace
from enum import StrEnum, auto

from teammode.core import limits, staffing
from teammode.core.records import SEATS, Actor, Control, Presence, Seat
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team

_UNUSED_KEYS = 16
_SEEN_EVERY = 5  # Seconds. Recording every call would make each read a write.


class Status(StrEnum):
    ABSENT = auto()
    WORKING = auto()
    WAITING = auto()
    QUIET = auto()
    STOPPED = auto()


def set_up(team: Team) -> None:
    team.controls.put(Control())
    for seat in SEATS:
        team.seats.put(Seat(seat))
        team.presence.put(Presence(seat))


def issue_key(team: Team, seat: Actor, key_hash: str) -> None:
    """The seat's present key goes on working until this one joins."""
    keys = team.seats[seat].keys
    team.seats.put(replace(team.seats[seat], keys=(*keys[:1], *keys[1:][-_UNUSED_KEYS:], key_hash)))


def reseat(team: Team, seat: Actor) -> None:
    """Put the seat's chat out at once. Its tasks and claims wait for the next one."""
    team.seats.put(Seat(seat))
    team.presence.put(Presence(seat))
    team.launches.remove(seat)
    team.log(Actor.PERSON, "reseat", f"The person is seating a new engineer as {seat}.")


def unknown_key() -> Refusal:
    return Refusal(
        Code.BAD_KEY,
        "That key is unknown, or was replaced.",
        "Use the key from your latest kickoff, exactly. If it is lost, ask the person to paste the kickoff again.",
    )


def require_key(team: Team, seat: Actor, key_hash: str) -> None:
    if team.ended:
        raise Refusal(Code.ENDED, "The person ended this team.", "Stop: make no more edits or calls.")
    if key_hash not in team.seats[seat].keys:
        raise unknown_key()


def require_joined(team: Team, seat: Actor, key_hash: str) -> None:
    if not team.seats[seat].joins or key_hash != team.seats[seat].keys[0]:
        raise Refusal(Code.NOT_JOINED, "This key has not joined the team yet.", "Call join().")


def join(team: Team, seat: Actor, key_hash: str, client: str) -> None:
    before = team.seats[seat]
    keys = before.keys[before.keys.index(key_hash) :]
    team.seats.put(replace(before, keys=keys, joins=before.joins + 1, client=client or before.client))
    staffing.seated(team, seat)
    team.log(seat, "join", f"{seat} joined{' again' if before.joins else ''}.")


def joined_twice(team: Team) -> str:
    """The warning for one kickoff pasted into both chats, if that seems to have happened."""
    for seat in team.workers if len(team.workers) > 1 and not team.launches else ():
        if team.seats[seat].joins > 1 and not team.seats[seat.teammate].joins and team.request.split_at is None:
            return f"{seat} joined twice and {seat.teammate} has not joined"
    return ""


def note_activity(team: Team, seat: Actor) -> None:
    presence = team.presence[seat]
    if presence.stopped or not 0 <= team.now - presence.seen < _SEEN_EVERY:
        # A long gap is sleep or a finished turn, not time spent waiting.
        gap = team.now - max(presence.seen, presence.waiting_until) > limits.QUIET_SECONDS
        team.presence.put(
            replace(presence, seen=team.now, stopped=False, empty_waits=0 if gap else presence.empty_waits)
        )


def begin_wait(team: Team, seat: Actor, seconds: float, claims: tuple[str, ...] = ()) -> None:
    team.presence.put(replace(team.presence[seat], waiting_until=team.now + seconds, waiting_for=claims))


def end_wait(team: Team, seat: Actor, *, empty: bool, took: float = 0) -> None:
    before = team.presence[seat]
    team.presence.put(
        replace(
            before,
            seen=team.now,
            waiting_until=0,
            waiting_for=(),
            empty_waits=before.empty_waits + 1 if empty else 0,
            empty_since=before.empty_since if before.empty_waits else team.now - took,
        )
    )


def is_waiting(team: Team, seat: Actor) -> bool:
    presence = team.presence[seat]
    return presence.seen - _SEEN_EVERY <= team.now < presence.waiting_until  # The clock may have been set back.


def in_line_for(team: Team, seat: Actor) -> tuple[str, ...]:
    return team.presence[seat].waiting_for if is_waiting(team, seat) else ()


def waited_enough(team: Team, seat: Actor) -> bool:
    presence = team.presence[seat]
    patience = limits.IDLE_SECONDS if team.busy or team.roadmaps else limits.READY_SECONDS
    return presence.empty_waits > 0 and presence.seen - presence.empty_since >= patience


def status(team: Team, seat: Actor) -> Status:
    presence = team.presence[seat]
    if not team.seats[seat].joins:
        return Status.ABSENT
    if is_waiting(team, seat):
        return Status.WAITING
    if team.ended or presence.stopped or waited_enough(team, seat):
        return Status.STOPPED
    silence = team.now - presence.seen
    if presence.idle:  # Told to wait, it should be back within moments.
        return Status.WAITING if silence < limits.WAIT_SECONDS else Status.QUIET
    return Status.WORKING if silence < limits.QUIET_SECONDS else Status.QUIET
