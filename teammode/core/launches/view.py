"""What the person sees of launched engineers, and what they are asked."""

from collections.abc import Iterator
from dataclasses import dataclass

from teammode.core.launches import caps, schedule
from teammode.core.launches.records import Denial, Hold, Launched, Tally
from teammode.core.launches.settings import Choice
from teammode.core.records import SEATS, Actor, Permission
from teammode.core.seats import Status
from teammode.core.team import Team
from teammode.core.turns import Spend

_LAST_LINES = 3  # Of what the client said. The activity feed has the rest.

# For each hold: what happened to the engineer, and what the person can do.
_HOLDS = {
    Hold.MISSING: ("could not be started", "Mend that and retry, or launch another client."),
    Hold.LOGGED_OUT: ("is logged out", "Log in with the client in a terminal, or set an API key. Then retry."),
    Hold.USAGE_LIMIT: ("has hit a usage limit", "Retry once the limit is over, or launch another client in its seat."),
    Hold.CRASHED: ("keeps crashing", "Retry, or launch another client in its seat."),
    Hold.TIMEOUT: ("keeps running out of time", "Raise the timeout in the team panel, and retry."),
    Hold.STALLED: ("keeps ending its turn with its work undone", "Send it a message and retry, or try another model."),
    Hold.UNSUPERVISED: ("was stopped along with the app", "Retry, and it goes on where it was."),
}


@dataclass(frozen=True, slots=True)
class Ask:
    seat: Actor
    title: str
    detail: str
    denial: str = ""  # Its id, if this asks for a permission.


@dataclass(frozen=True, slots=True)
class Agent:
    seat: Actor
    choice: Choice
    running: bool
    hold: Hold | None
    trouble: str  # Why it is parked, and what to do.
    doing: str
    action: str
    turns: int
    spent: Spend
    denials: tuple[Denial, ...]

    @property
    def usage(self) -> str:
        return Tally(self.seat, self.turns, self.spent).usage


@dataclass(frozen=True, slots=True)
class Panel:
    agents: tuple[Agent, ...]
    cap: str  # The one that this request has reached, if any.
    roles: str  # What its role agents have used, if it has had any.


def panel(team: Team) -> Panel:
    agents = tuple(_agent(team, team.launches[seat]) for seat in SEATS if seat in team.launches)
    roles = team.tallies.get(caps.ROLES)
    return Panel(agents, caps.reached(team), roles.usage if roles else "")


def _agent(team: Team, launched: Launched) -> Agent:
    seat, tally = launched.id, team.tallies.get(launched.id) or Tally(launched.id)
    doing = "Left with the team" if team.ended else rest[1] if (rest := resting(team, seat)) else "Working"
    return Agent(
        seat=seat,
        choice=launched.choice,
        running=launched.running and not team.ended,
        hold=launched.hold,
        trouble=_trouble(launched),
        doing=doing,
        action=launched.action,
        turns=tally.turns,
        spent=tally.spent,
        denials=launched.denials,
    )


def _trouble(launched: Launched) -> str:
    if not launched.hold:
        return ""
    said = "" if launched.hold is Hold.UNSUPERVISED else "\n".join(launched.problem.splitlines()[-_LAST_LINES:])
    return f"{said}\nIts work is kept. {_HOLDS[launched.hold][1]}".strip()


def resting(team: Team, seat: Actor) -> tuple[Status, str] | None:
    """How a launched engineer stands, unless it is at work like any other."""
    if not (launched := team.launches.get(seat)):
        return None
    if launched.running:
        return None if team.seats[seat].joins else (Status.WORKING, "Starting")
    if launched.hold:
        return Status.STOPPED, f"Parked: it {_HOLDS[launched.hold][0]}"
    if team.paused:
        return Status.WAITING, "Asleep until you resume"
    if team.busy and (cap := caps.reached(team)):
        return Status.STOPPED, f"Stopped at the {cap}"
    if launched.setbacks:
        return Status.WAITING, f"About to try again ({launched.setbacks} of {len(schedule.BACKOFF_SECONDS)})"
    if schedule.waits_for_person(team, seat):
        return Status.WAITING, "Asleep, waiting for your answer"
    return Status.WAITING, "Asleep until there is work" if launched.supervisor else "Starting"


def asks(team: Team) -> Iterator[Ask]:
    for launched in team.launches if team.busy else ():
        seat = launched.id
        if launched.hold:
            yield Ask(seat, f"{seat} {_HOLDS[launched.hold][0]}", _trouble(launched))
        for denial in launched.denials:
            if denial.permission is Permission.ASKED:
                opens = f"Allowing it grants: {denial.grant}" if denial.grant else "Its client cannot allow just this."
                yield Ask(seat, f"{seat} was denied {denial.tool}", f"{denial.detail}\n{opens}".strip(), denial.id)


def cap_in_the_way(team: Team) -> str:
    """The cap that the person has to raise, once it holds an agent up."""
    idle = caps.ROLES in team.tallies or any(not launched.running for launched in team.launches)
    return caps.reached(team) if team.busy and idle else ""
