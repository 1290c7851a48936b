"""When a launched engineer is started, resumed, tried again, stopped or parked."""

from collections.abc import Iterable
from dataclasses import replace

from teammode.core import seats, staffing, steps
from teammode.core.launches import caps
from teammode.core.launches.records import Hold, Launched
from teammode.core.launches.settings import Choice
from teammode.core.records import SEATS, Actor, Event, Permission
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Stage, Team
from teammode.core.turns import Conversation, Ending, Spend

BACKOFF_SECONDS = (2, 10, 60)  # Before each further try at the same work. After the last, the seat is parked.
START_SECONDS = 30  # How long a supervising process may take to appear.

# Trying again cannot help with these.
_PARKS = {Ending.MISSING: Hold.MISSING, Ending.LOGGED_OUT: Hold.LOGGED_OUT, Ending.USAGE_LIMIT: Hold.USAGE_LIMIT}
_SETBACKS = {Ending.FINISHED: Hold.STALLED, Ending.TIMEOUT: Hold.TIMEOUT}


def launch(team: Team, seat: Actor, choice: Choice, *, take_over: bool = False) -> None:
    before = team.launches.get(seat)
    if before and before.choice == choice:
        retry(team, seat)
        return
    if team.seats[seat].joins and not before:
        if not take_over:
            instead = "Take the seat over to put that chat out. Its tasks and claims stay with the seat."
            raise Refusal(Code.CONFLICT, f"A chat has already joined as {seat}.", instead)
        seats.reseat(team, seat)
    team.launches.put(Launched(seat, choice, team.now, before.supervisor if before else 0))
    team.log(Actor.PERSON, "launch", f"{seat} was launched with {choice.client or 'a command'}.", news=False)
    staffing.decide(team)
    lead = team.request.lead
    if team.busy and not (team.tasks or team.seats[lead].joins or lead in team.launches):
        staffing.lead(team, seat)


def to_spawn(team: Team) -> list[Actor]:
    """Auto spawn fills the empty seats as a request opens, and not a seat that the person empties later."""
    if not (team.project.settings.launch.auto_spawn and team.busy) or any(seat in team.tallies for seat in SEATS):
        return []
    return [seat for seat in SEATS if seat not in team.launches and not team.seats[seat].joins]


def require(team: Team, seat: Actor) -> Launched:
    if launched := team.launches.get(seat):
        return launched
    raise Refusal(Code.INVALID, f"{seat} is not a launched engineer.", "Launch it first.")


def retry(team: Team, seat: Actor) -> None:
    launched = require(team, seat)
    if not launched.hold and team.busy and (cap := caps.reached(team)):
        raise Refusal(Code.INVALID, f"This request has reached its {cap}.", caps.RAISE)
    if not launched.running:
        team.launches.put(replace(launched, since=team.now, work="", setbacks=0, retry_at=0, hold=None, problem=""))


def adopt(team: Team, seat: Actor, supervisor: int) -> None:
    """No turn of an earlier supervisor is still running, so it begins again."""
    launched = team.launches[seat]
    hold = None if launched.hold is Hold.UNSUPERVISED else launched.hold
    team.launches.put(replace(launched, supervisor=supervisor, running=False, work="", hold=hold))


def abandon(team: Team, seat: Actor) -> None:
    """Its supervisor is not running. One that was only just started is given time."""
    launched = team.launches[seat]
    if launched.supervisor or abs(team.now - launched.since) > START_SECONDS:
        team.launches.put(replace(launched, supervisor=0, running=False, hold=launched.hold or Hold.UNSUPERVISED))


def work(team: Team, seat: Actor, unheard: Iterable[Event] = ()) -> str:
    """What is worth a turn, in words that change when the work does. Other news waits for the next turn."""
    if team.paused or team.ended:
        return ""
    step = steps.next_step(team, seat)
    found = [f"message {event.id}" for event in unheard if event.kind == "message" and seat in event.to][:1]
    if team.busy and not team.seats[seat].joins and (step.tool or seat in team.workers):
        found.append("join")
    elif step.tool:
        task = team.tasks.get(step.subject)
        found.append(f"{step.tool} {team.number} {step.subject} {task.round if task else ''}")
    return ", ".join(found)


def due(team: Team, seat: Actor, work: str) -> bool:
    launched = team.launches[seat]
    if launched.running or launched.hold or team.paused or team.ended or caps.reached(team):
        return False
    if team.busy and any(each.untold for each in launched.denials):
        return True
    if not work:
        return False
    if launched.setbacks:
        return not launched.since <= team.now < launched.retry_at  # A clock that was set back must not add to it.
    return work != launched.work or not waits_for_person(team, seat)


def waits_for_person(team: Team, seat: Actor) -> bool:
    return seat in team.questions or any(each.permission is Permission.ASKED for each in team.launches[seat].denials)


def worth_waiting(team: Team, seat: Actor) -> bool:
    """Before the split, an engineer with no step has nothing else to do, and a busy teammate soon gives it one."""
    other = team.launches.get(seat.teammate)
    if team.stage not in (Stage.JOINING, Stage.PLANNING) or not other or steps.next_step(team, seat).tool:
        return False
    return bool(theirs := work(team, other.id)) and (other.running or due(team, other.id, theirs))


def must_stop(team: Team, seat: Actor) -> bool:
    """Whether a turn that is under way has to be cut short."""
    launched = team.launches.get(seat)
    return not (launched and launched.running) or team.paused or team.ended or bool(caps.overspent(team))


def begin(team: Team, seat: Actor, work: str, folder: str) -> Launched:
    launched = team.launches[seat]
    # Clients resume only in the same folder. And the last try leaves behind a conversation that may be the cause.
    if folder != launched.folder or launched.setbacks == len(BACKOFF_SECONDS):
        launched = replace(launched, conversation=Conversation(), folder=folder)
    caps.count(team, seat, 1, Spend())
    seats.note_activity(team, seat)
    return team.launches.put(replace(launched, running=True, since=team.now, work=work))


def note(team: Team, seat: Actor, session: str, action: str) -> None:
    """An action shows that the client has read its kickoff, and so that its session is worth resuming."""
    if action and (launched := team.launches.get(seat)) and launched.running:
        conversation = replace(launched.conversation, session=session or launched.conversation.session)
        team.launches.put(replace(launched, conversation=conversation, action=action))
        seats.note_activity(team, seat)


def interrupt(team: Team, seat: Actor) -> None:
    """The app cut the turn short, which is no setback."""
    if (launched := team.launches.get(seat)) and launched.running:
        _rest(team, replace(launched, work=""))


def end(
    team: Team, seat: Actor, ending: Ending, problem: str, conversation: Conversation, spent: Spend, left: str
) -> None:
    """`left` is the work that there is now. A turn that ends in good order and leaves the same work did nothing."""
    caps.count(team, seat, 0, spent)
    if not (launched := team.launches.get(seat)) or not launched.running:
        return
    resumable = bool(launched.conversation.session)
    if ending is Ending.SESSION_LOST and resumable:
        _rest(team, replace(launched, conversation=Conversation(), work=""))
        return
    if resumable or ending is Ending.FINISHED:
        launched = replace(launched, conversation=conversation)
    undone = left == launched.work
    if ending in _PARKS:
        _park(team, replace(launched, problem=problem), _PARKS[ending])
    elif not left or (ending is Ending.FINISHED and (not undone or waits_for_person(team, seat))):
        _rest(team, replace(launched, setbacks=0, problem=""))
    elif (earlier := launched.setbacks if undone else 0) < len(BACKOFF_SECONDS):
        retry_at = team.now + BACKOFF_SECONDS[earlier]
        _rest(team, replace(launched, setbacks=earlier + 1, retry_at=retry_at, problem=problem))
    else:
        _park(team, replace(launched, problem=problem), _SETBACKS.get(ending, Hold.CRASHED))


def _park(team: Team, launched: Launched, hold: Hold) -> None:
    _rest(team, replace(launched, hold=hold))
    text = f"{launched.id} is parked until the person acts: {hold.replace('_', ' ')}."
    team.log(Actor.APP, "parked", text, words=launched.problem, news=False)


def _rest(team: Team, launched: Launched) -> None:
    team.launches.put(replace(launched, running=False, since=team.now))
    seats.end_wait(team, launched.id, empty=False)  # It may have been in line for a claim.
