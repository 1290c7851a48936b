"""What the person has to do, most pressing first, derived from the state."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

from teammode.core import evidence, files, limits, runs, seats, split, steps, wipes, words
from teammode.core.briefs import duties, gates, milestones
from teammode.core.evidence import Proof
from teammode.core.launches import caps
from teammode.core.launches import view as launch_view
from teammode.core.records import SEATS, UNFINISHED, Actor, Cause, Outcome, Permission, Policy, TaskState
from teammode.core.seats import Status
from teammode.core.team import Stage, Team

_STRAY_BECAUSE = {
    Cause.UNCLAIMED: "changed, and no task claims {it}",
    Cause.FROZEN: "changed during review",
    Cause.PAUSED: "changed during Pause",
    Cause.PROTECTED: "changed, though protected",
    Cause.CANCELLED: "changed in a task that was cancelled",
}


class Kind(StrEnum):
    KICKOFF = auto()
    RESUME = auto()
    WIPED = auto()
    PARKED = auto()
    CAP = auto()
    PERMISSION = auto()
    GATES = auto()
    ROADMAP = auto()
    AGENT = auto()
    MERGE = auto()
    EVIDENCE = auto()
    COMMAND = auto()
    CRITERION = auto()
    SPLIT = auto()
    APPROVE_TASK = auto()
    SETTLE_TASK = auto()
    BLOCKED_TASK = auto()
    QUESTION = auto()
    STRAYS = auto()
    NUDGE = auto()
    REQUEST = auto()
    NOTHING = auto()


@dataclass(frozen=True, slots=True)
class Need:
    kind: Kind
    title: str
    detail: str = ""
    subjects: tuple[str, ...] = ()  # Seats, a task, a criterion, a command or paths, by kind.


def recommended(team: Team) -> Need:
    return next(needs(team), None) or _calm(team)


def needs(team: Team) -> Iterator[Need]:
    if team.ended:
        return
    if team.paused:
        detail = team.control.pause_reason or "Everything is kept, and the engineers go on when you resume."
        yield Need(Kind.RESUME, "The team is paused", detail)
    if wiped := wipes.alarming(team):
        title = f"Work in {words.counted(len(wiped), 'file')} was wiped"
        yield Need(Kind.WIPED, title, "It is kept. If that was not meant, recover it.", tuple(wiped))
    for ask in launch_view.asks(team):
        kind, subjects = (Kind.PERMISSION, (ask.seat, ask.denial)) if ask.denial else (Kind.PARKED, (ask.seat,))
        yield Need(kind, ask.title, ask.detail, subjects)
    if cap := launch_view.cap_in_the_way(team):
        yield Need(Kind.CAP, f"This request has reached its {cap}", caps.RAISE)
    if absent := tuple(seat for seat in SEATS if not _on_hand(team, seat) and _is_wanted(team, seat)):
        paste = "Paste each kickoff into its own chat" if absent[1:] else f"Paste {absent[0]}'s kickoff into its chat"
        twice = seats.joined_twice(team)
        yield Need(Kind.KICKOFF, twice or paste, f"{paste}, and not the same one into both." if twice else "", absent)
    for question in team.questions:
        yield Need(Kind.QUESTION, f"{question.id} wrote to you", question.text, (question.id,))
    yield from _decisions(team)
    for asked in duties.asks(team):
        yield Need(Kind(asked.matter), asked.title, asked.detail, asked.subjects)
    for cause, because in _STRAY_BECAUSE.items() if team.strays else ():
        if paths := tuple(stray.id for stray in team.strays if stray.cause is cause):
            what, it = (f"{len(paths):,} files", "them") if paths[1:] else (paths[0], "it")
            detail = "The earlier content is kept. The request cannot complete until this is settled."
            yield Need(Kind.STRAYS, f"{what} {because.format(it=it)}", detail, paths)
    if team.busy and team.worktrees and team.worktrees.deferred:
        yield Need(Kind.MERGE, "The result is ready, and waits to be merged", team.worktrees.deferred)
    for seat in (seat for seat in SEATS if seat not in team.launches):
        if seats.status(team, seat) in (Status.QUIET, Status.STOPPED) and steps.next_step(team, seat).tool:
            detail = f"{seat} has work to do. If its turn has ended, paste the nudge."
            yield Need(Kind.NUDGE, f"{seat} is quiet, check {seat}'s window", detail, (seat,))


def _decisions(team: Team) -> Iterator[Need]:
    for command in runs.asked(team):
        yield Need(Kind.COMMAND, f"{command.by} asks the app to run a command", command.id, (command.id,))
    if team.stage is Stage.PLANNING and split.unconfirmed(team) == [Actor.PERSON]:
        firsts = filter(None, (split.first_task(team, seat) for seat in SEATS))
        detail = "\n".join(f"{task.owner}: {task.title} ({words.listed(task.scope)})" for task in firsts)
        yield Need(Kind.SPLIT, "Approve the split", detail)
    for task in team.tasks_in(TaskState.REVIEW, TaskState.CHANGES, TaskState.BLOCKED):
        if files.strays_of(team, task):  # They come first: until then an approval would be refused as stale.
            continue
        if task.disputed:
            title = f"Settle {task.id}, which was returned {limits.REVIEW_ROUNDS} times"
            yield Need(Kind.SETTLE_TASK, title, "\n".join(task.reviews[-1].findings), (task.id,))
        elif task.awaiting and not any(_on_hand(team, actor) for actor in task.awaiting):
            yield Need(Kind.APPROVE_TASK, f"Approve {task.id}: {words.brief(task.title)}", task.summary, (task.id,))
        elif task.state is TaskState.BLOCKED:
            yield Need(Kind.BLOCKED_TASK, f"{task.id} is blocked", task.note, (task.id,))
    for offer in team.evidence if team.busy else ():
        if not _on_hand(team, offer.by.teammate) and evidence.proof(team, team.criteria[offer.id]) is Proof.OFFERED:
            yield Need(
                Kind.EVIDENCE, f"Confirm {offer.by}'s evidence for {offer.id}", offer.note or offer.command, (offer.id,)
            )
    for criterion in team.criteria if team.busy else ():
        proof, id = evidence.proof(team, criterion), criterion.id
        if (
            proof is Proof.UNAPPROVED
            and criterion.check
            and runs.permission(team, criterion.check) is not Permission.ASKED
        ):
            yield Need(Kind.CRITERION, f"Edit or waive {id}, whose check is not approved", criterion.check, (id,))
        elif proof is Proof.FAILED and team.project.settings.policy is Policy.READ_ONLY:
            title = f"The check for {id} failed, and the project is read-only"
            yield Need(Kind.CRITERION, title, "Waive it, or allow changes.", (id,))


def _is_wanted(team: Team, seat: Actor) -> bool:
    verifying = seat is team.request.verifier and team.stage is Stage.VERIFYING
    return seat in team.workers or verifying or bool(team.tasks_in(*UNFINISHED, owner=seat))


def _on_hand(team: Team, actor: Actor) -> bool:
    """Whether this is an engineer who can be expected to act. If not, it falls to the person."""
    return actor in SEATS and (team.seats[actor].joins > 0 or actor in team.launches)


def _calm(team: Team) -> Need:
    match team.stage:
        case Stage.ENDED:
            kept = "".join(f"\nUnmerged work: {place}" for place in team.worktrees.kept) if team.worktrees else ""
            return Need(Kind.NOTHING, "This team has ended", "Its files and history stay as they were." + kept)
        case Stage.READY if milestones.live(team):
            doing = milestones.headline(team)
        case Stage.VERIFYING if gates.standing(team) in (gates.Standing.DUE, gates.Standing.RUNNING):
            doing = "The gates are judging the result."
        case Stage.READY:
            done = "is complete" if team.request.outcome is Outcome.COMPLETED else "was cancelled"
            return Need(Kind.REQUEST, f"Request {team.number} {done}. Give the team its next one", team.request.summary)
        case Stage.VERIFYING:
            left = sum(evidence.proof(team, each) not in (Proof.VERIFIED, Proof.WAIVED) for each in team.criteria)
            doing = f"{team.request.verifier} is verifying the result, with {left} of {len(team.criteria)} to go."
        case Stage.PLANNING:
            doing = "A and B are agreeing on a split." if team.workers[1:] else f"{team.request.lead} is planning."
        case _:
            done_so_far = len(team.tasks.having(TaskState.DONE))
            total = len(team.tasks) - len(team.tasks.having(TaskState.CANCELLED))
            doing = f"{done_so_far} of {words.counted(total, 'task')} done."
    return Need(Kind.NOTHING, "Nothing needs you", doing)
