"""Planning: two plans, a contract, and two first tasks that both engineers confirm."""

from dataclasses import replace

from teammode.core import claims, files, words
from teammode.core.paths import fold
from teammode.core.records import Actor, Claim, Plan, Policy, Task, TaskState
from teammode.core.refusal import Code, Refusal
from teammode.core.table import ClaimTable
from teammode.core.team import Stage, Team, number_of


def plan(team: Team, seat: Actor, text: str, contract: str = "") -> bool:
    """True if the contract was added to the teammate's, and did not replace it."""
    team.require_stage("post a plan", Stage.PLANNING, Stage.IMPLEMENTING, Stage.REVIEWING, Stage.VERIFYING)
    posted, contract = Plan(seat, words.required(text, "plan")), words.optional(contract, "contract")
    presence, standing = team.presence[seat], team.request.contract
    own, unseen = contract, seat not in team.plans and presence.mail > presence.heard
    if added := bool(contract and standing and standing not in contract and unseen):  # Both planned at once.
        contract = f"{standing}\n\n{seat} wrote the rest at the same time. Where they differ, the above holds.\n{own}"
    if posted != team.plans.get(seat):
        team.plans.put(posted)
        team.log(seat, "plan", f"{seat} posted a plan.", words=posted.text, to=seat.teammate)
    if contract and contract != team.request.contract:
        did = "added to" if added else "changed" if standing else "set"
        team.requests.put(replace(team.request, contract=contract))
        tasks_changed(team, check=False)
        team.log(seat, "contract", f"{seat} {did} the contract.", words=own, to=seat.teammate)
    return added


def first_task(team: Team, seat: Actor) -> Task | None:
    return next(iter(team.tasks_in(TaskState.TODO, owner=seat)), None)


def fault(team: Team) -> tuple[Task, Refusal] | None:
    """What keeps the first tasks from starting together, with the task that has to give way."""
    firsts = sorted(filter(None, (first_task(team, seat) for seat in team.workers)), key=number_of)
    for task in firsts:
        if any(team.tasks[id].state is not TaskState.CANCELLED for id in task.after):
            instead = "Call add_task with no `after`, and write to the contract where the other part is not there yet."
            return task, Refusal(Code.INVALID, "Both first tasks start at once, so neither can wait.", instead)
        if "**" in task.scope and team.workers[1:]:
            return task, Refusal(
                Code.CONFLICT, f"A first task on the whole project leaves {task.owner.teammate} nothing."
            )
    if len(firsts) < 2:
        return None
    early, late = firsts
    if words.gist(early.title) == words.gist(late.title):
        return late, Refusal(Code.INVALID, f"{early.owner}'s first task, {early.id}, already has that title.")
    taken = ClaimTable()
    for path in early.scope:
        taken.put(Claim(fold(path), path, early.owner, early.id, team.now))
    for path in late.scope:
        if held := next(taken.overlapping(path), None):
            return late, claims.Conflict(path, held, "plans to edit")
    return None


def tasks_changed(team: Team, *, check: bool) -> None:
    """Confirmations are of the split as it stood, so a change voids them."""
    if team.request.split_at is not None:
        return
    if check and (found := fault(team)):
        raise found[1]
    team.requests.put(replace(team.request, confirmed=()))


def confirm(team: Team, by: Actor) -> None:
    team.require_request()
    if team.request.split_at is not None:
        return
    team.require_stage("confirm the split", Stage.PLANNING)
    missing = [f"{seat}'s plan" for seat in team.workers if seat not in team.plans]
    missing += [f"{seat}'s first task" for seat in team.workers if not first_task(team, seat)]
    if missing:
        raise Refusal(Code.INCOMPLETE, f"The split still lacks {words.listed(missing)}.")
    if found := fault(team):
        raise found[1]
    if by not in team.request.confirmed:
        team.requests.put(replace(team.request, confirmed=(*team.request.confirmed, by)))
        team.log(by, "confirm", f"{by.label} confirmed the split{'' if unconfirmed(team) else ', so work starts'}.")
    start_if_agreed(team)


def unconfirmed(team: Team) -> list[Actor]:
    needed = (*team.workers, Actor.PERSON) if team.project.settings.policy is Policy.ASK else team.workers
    return [actor for actor in needed if actor not in team.request.confirmed]


def start_if_agreed(team: Team) -> None:
    if team.busy and team.request.split_at is None and not unconfirmed(team):
        team.requests.put(replace(team.request, split_at=team.now))
        for task in filter(None, [first_task(team, seat) for seat in team.workers]):
            activate(team, task)


def activate(team: Team, task: Task) -> Task:
    """A task gets its scope the first time. After that it has whatever it still holds."""
    if not task.started and team.project.settings.policy is not Policy.READ_ONLY:
        claims.grant(team, task.owner, task, task.scope)
    task = team.tasks.put(replace(task, state=TaskState.ACTIVE, started=True))
    team.log(task.owner, "start", f"{task.owner} started {task.id}.", subject=task.id)
    files.adopt_strays(team, task)
    return task
