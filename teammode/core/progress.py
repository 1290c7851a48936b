"""What the person sees of a team, as one immutable value that any thread may keep."""

from dataclasses import dataclass

from teammode.core import chats, evidence, needs, runs, seats, staffing, words
from teammode.core.evidence import Proof
from teammode.core.launches import view as launch_view
from teammode.core.needs import Need
from teammode.core.records import (
    SEATS,
    Actor,
    Claim,
    Criterion,
    Evidence,
    Plan,
    Project,
    Request,
    Run,
    Stray,
    Task,
    Wish,
    Worktrees,
)
from teammode.core.seats import Status
from teammode.core.team import Stage, Team


@dataclass(frozen=True, slots=True)
class Engineer:
    seat: Actor
    status: Status
    doing: str
    client: str
    guarded: bool  # One of its hooks was seen to fire.
    seen: float
    in_line_for: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class CriterionProgress:
    criterion: Criterion
    proof: Proof
    account: str
    evidence: Evidence | None
    run: Run | None


@dataclass(frozen=True, slots=True)
class Progress:
    team: int
    revision: int
    project: Project
    request: Request
    stage: Stage
    paused: bool
    engineers: tuple[Engineer, ...]
    plans: tuple[Plan, ...]
    tasks: tuple[Task, ...]
    claims: tuple[Claim, ...]  # Resources too.
    strays: tuple[Stray, ...]
    criteria: tuple[CriterionProgress, ...]
    queue: tuple[Wish, ...]
    needs: tuple[Need, ...]
    recommended: Need
    watch_trouble: str
    panel: launch_view.Panel
    staffing: str  # Split or solo, and why. Empty when there was nothing to decide.
    worktrees: Worktrees | None


def of(team: Team) -> Progress:
    return Progress(
        team=team.id,
        revision=team.revision,
        project=team.project,
        request=team.request,
        stage=team.stage,
        paused=team.paused,
        engineers=tuple(engineer(team, seat) for seat in SEATS),
        plans=tuple(team.plans),
        tasks=tuple(team.tasks),
        claims=(*team.leases, *team.claims),
        strays=tuple(team.strays),
        criteria=tuple(_criterion(team, criterion) for criterion in team.criteria),
        queue=team.control.queue,
        needs=tuple(needs.needs(team)),
        recommended=needs.recommended(team),
        watch_trouble=team.control.watch_trouble,
        staffing=staffing.described(team) if team.request.why else "",
        panel=launch_view.panel(team),
        worktrees=team.worktrees,
    )


def engineer(team: Team, seat: Actor) -> Engineer:
    status, line = seats.status(team, seat), seats.in_line_for(team, seat)
    if team.ended:
        doing = "Left with the team"
    elif rest := launch_view.resting(team, seat):
        status, doing = rest
    elif status is Status.ABSENT:
        doing = "Has not joined"
    elif twice := seats.joined_twice(team):
        doing = twice
    elif status is Status.QUIET:
        doing = f"Quiet, check {seat}'s window"
    elif status is Status.STOPPED:
        doing = "Has ended its turn"
    elif status is Status.WAITING:
        doing = f"Waiting for {words.listed(line, 2)}" if line else "Waiting"
    else:
        doing = f"Working on {task.id}" if (task := team.active_task(seat)) else "Working"
    return Engineer(
        seat, status, doing, team.seats[seat].client, chats.guarded(team, seat), team.presence[seat].seen, line
    )


def _criterion(team: Team, criterion: Criterion) -> CriterionProgress:
    proof, offer = evidence.proof(team, criterion), team.evidence.get(criterion.id)
    run = runs.latest(team, evidence.command_of(team, criterion))
    if proof is Proof.WAIVED:
        account = (
            f"Waived: {words.brief(criterion.waived, 60)}" if criterion.waived else "Yours to judge, by the answer"
        )
    elif proof is Proof.UNAPPROVED:
        account = "Its command is not approved"
    elif proof is Proof.OFFERED and offer:
        account = f"Evidence from {offer.by}, for {offer.by.teammate} to confirm"
    elif run:
        account = f"The check {runs.result(run)}"
    elif offer:
        account = f"Observed by {offer.by}" + (", and confirmed" if offer.confirmed else "")
    else:
        account = "Not run yet" if criterion.check else "No evidence yet"
    since = ", but files have changed since" if proof is Proof.STALE else ""
    since = ", before any change" if evidence.is_from_before_the_work(team, criterion) else since
    return CriterionProgress(criterion, proof, account + since, offer, run)
