"""A request opens, waits in the queue, completes or is cancelled."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from enum import StrEnum, auto

from teammode.core import criteria, evidence, limits, runs, staffing, words
from teammode.core.briefs import gates, milestones
from teammode.core.evidence import Proof
from teammode.core.records import UNFINISHED, Actor, Outcome, Request, Run, TaskState, Wish
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team


class Placed(StrEnum):
    OPENED = auto()
    SAME = auto()
    QUEUED = auto()


def wish(by: Actor, goal: str, lines: Sequence[str], solo: bool | None = None) -> Wish:
    return Wish(words.required(goal, "goal"), criteria.parse(lines), by, solo)


def register(team: Team, new: Wish, tree: str) -> Placed:
    if team.number and team.busy:
        return Placed.SAME if _is_the_open_one(team, new) else _queue(team, new)
    _open(team, new, tree, None)
    return Placed.OPENED


def _is_the_open_one(team: Team, new: Wish) -> bool:
    """The person often gives one request to both chats, and each engineer words it in its own way."""
    goals = [words.gist(goal) for goal in (team.request.goal, new.goal)]
    same_criteria = [words.gist(c.text) for c in team.criteria] == [words.gist(c.text) for c in new.criteria]
    if new.by is Actor.PERSON:
        return goals[0] == goals[1] and same_criteria
    just_told = team.request.by is new.by.teammate and new.by not in team.plans
    alike = SequenceMatcher(None, goals[0].split()[:200], goals[1].split()[:200]).ratio() >= 0.7
    return goals[0] == goals[1] or (just_told and alike)


def _queue(team: Team, new: Wish) -> Placed:
    queue = team.control.queue
    if all(words.gist(w.goal) != words.gist(new.goal) or (new.by is Actor.PERSON and w != new) for w in queue):
        limits.at_most(len(queue) + 1, limits.QUEUED_REQUESTS, "queued requests")
        team.controls.put(replace(team.control, queue=(*queue, new)))
        team.log(new.by, "queue", f"{new.by.label} queued a request for after this one.", words=new.goal)
    return Placed.QUEUED


def unqueue(team: Team, which: int | Wish) -> None:
    """By its place, counted from 1, or by what it says, which holds even if the queue has moved meanwhile."""
    queue = list(team.control.queue)
    if isinstance(which, Wish) and which not in queue:
        raise Refusal(Code.STALE, "That request is no longer queued.", "If it has opened, cancel it instead.")
    place = queue.index(which) + 1 if isinstance(which, Wish) else which
    if not 1 <= place <= len(queue):
        raise Refusal(Code.INVALID, f"The queue has {words.counted(len(queue), 'request')}.", "Pick one of those.")
    team.log(Actor.PERSON, "unqueue", "The person dropped a queued request.", words=queue.pop(place - 1).goal)
    team.controls.put(replace(team.control, queue=tuple(queue)))


def _open(team: Team, new: Wish, tree: str, follows: Outcome | None) -> None:
    team.turn_to(team.number + 1)
    team.requests.put(
        Request(team.number, new.goal, new.by, team.now, tree, tree, follows=follows, opened_in=team.revision + 1)
    )
    said = "\n".join([new.goal, *(f"{each.id}. {criteria.as_line(each)}" for each in new.criteria)])
    told = "AB".replace(new.by, "") if follows is None else "AB"
    team.log(new.by, "request", f"{new.by.label} opened request {team.number}.", words=said, to=told)
    for criterion in new.criteria:
        team.criteria.put(criterion)
        if criterion.check:
            runs.propose(team, new.by, criterion.check)
    staffing.decide(team, solo=new.solo)


def just_completed(team: Team, seat: Actor) -> bool:
    """Whether a `complete` comes second, for a request that the teammate or an earlier try has completed."""
    if team.busy:
        request, presence = team.request, team.presence[seat]
        # A request with nothing to plan shows no sign of being taken up, other than having been heard of.
        unplanned = seat not in team.plans and request.split_at is None
        untouched = unplanned if request.staffing.edits else presence.heard < request.opened_in <= presence.mail
        return request.follows is Outcome.COMPLETED and untouched
    return team.request.outcome is Outcome.COMPLETED


def require_work_done(team: Team) -> None:
    team.require_request()
    if team.request.split_at is None:
        raise Refusal(Code.INCOMPLETE, "The split is not confirmed yet, so no work has been done.")
    if left := [f"{task.id} ({task.state})" for task in team.tasks_in(*UNFINISHED)]:
        raise Refusal(Code.INCOMPLETE, f"Unfinished: {words.listed(left)}.")
    if owing := team.owing_a_task():
        raise Refusal(Code.INCOMPLETE, f"Each engineer needs an approved task, and {owing[0]} has none.")
    if team.strays:
        raise Refusal(Code.STRAY_CHANGES, f"Changed outside any task: {words.listed(team.strays.ids())}.")


def refresh_evidence(team: Team, seat: Actor) -> list[Run]:
    """Order the runs that completion lacks."""
    require_work_done(team)
    lacking = [
        c for c in team.criteria if evidence.proof(team, c) not in (Proof.VERIFIED, Proof.WAIVED, Proof.UNAPPROVED)
    ]
    commands = dict.fromkeys(filter(None, (evidence.command_of(team, criterion) for criterion in lacking)))
    return [runs.order(team, seat, command) for command in commands]


def require_complete(team: Team, seat: Actor) -> None:
    require_work_done(team)
    proofs = {criterion: evidence.proof(team, criterion) for criterion in team.criteria}
    for criterion, proof in proofs.items():
        if proof is Proof.FAILED and (run := runs.latest(team, evidence.command_of(team, criterion))):
            raise runs.failure(team, seat, run)
    if left := [f"{criterion.id} ({proof})" for criterion, proof in proofs.items() if not proof.settled]:
        raise Refusal(Code.INCOMPLETE, f"Not verified on the files as they are now: {words.listed(left)}.")
    gates.require_passed(team)


def complete(team: Team, seat: Actor, summary: str) -> None:
    summary = words.required(summary, "summary")
    require_complete(team, seat)
    team.log(seat, "complete", f"{seat} completed request {team.number}.", words=summary, to=seat.teammate)
    close(team, Outcome.COMPLETED, summary)


def cancel(team: Team, reason: str) -> None:
    """Edits stay on disk. To the next request they are changes that were there before it."""
    team.require_request()
    reason = words.optional(reason, "reason")
    for task in team.tasks_in(*UNFINISHED):
        team.tasks.put(replace(task, state=TaskState.CANCELLED, awaiting=(), disputed=False))
    text = f"The person cancelled request {team.number}. Stop work on it, and leave the files as they are."
    team.log(Actor.PERSON, "cancel", text, words=reason, to="AB")
    close(team, Outcome.CANCELLED, reason)


def close(team: Team, outcome: Outcome, summary: str) -> None:
    for table in (team.claims, team.leases, team.strays):
        for id in list(table.ids()):
            table.remove(id)
    for presence in list(team.presence):
        team.presence.put(replace(presence, waiting_for=()))
    for command in runs.asked(team):
        team.commands.remove(command.id)
    for run in runs.running(team):
        runs.finish(team, replace(run, problem="was stopped, because the request closed"))
    closed = team.requests.put(replace(team.request, outcome=outcome, closed_at=team.now, summary=summary))
    milestones.note_closed(team)
    if queue := team.control.queue:
        team.controls.put(replace(team.control, queue=queue[1:]))
        _open(team, queue[0], closed.tree, outcome)
