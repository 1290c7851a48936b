"""`next`: the one thing for an engineer to do now, derived from the state.

Steps name tasks, criteria and paths, and never quote an engineer: their text is the app's own instruction.
"""

from dataclasses import dataclass

from teammode.core import claims, evidence, files, helping, limits, review, runs, seats, split, tasks, words
from teammode.core.briefs import gates, milestones
from teammode.core.evidence import Proof
from teammode.core.records import UNFINISHED, Actor, Cause, Criterion, Permission, Policy, Staffing, Task, TaskState
from teammode.core.team import Stage, Team


@dataclass(frozen=True, slots=True)
class Step:
    tool: str  # Empty for waiting.
    text: str
    subject: str = ""  # A task or a criterion.


def _wait(for_what: str) -> Step:
    return Step("", for_what)


def next_step(team: Team, seat: Actor) -> Step:
    if team.paused:
        return _wait("Edit nothing while paused. Wait for the person to resume.")
    if team.busy and seat not in team.workers and team.request.split_at is None:
        return _wait(f"{team.request.lead} does this request alone, and you review it. Edit nothing, and wait.")
    match team.stage:
        case Stage.READY if milestones.live(team):
            return _wait("The app opens the next milestone as a request. Edit nothing, and wait.")
        case Stage.READY | Stage.ENDED:
            return _wait("No request is open. If the person gives you one, call request(goal, criteria). Else wait.")
        case Stage.JOINING:
            return _wait(f"Read the project, edit nothing, and wait for {seat.teammate} to join.")
        case Stage.PLANNING:
            return _plan(team, seat)
        case Stage.VERIFYING:
            return _verify(team, seat)
    return _review(team, seat) or _work(team, seat)


def spoken(team: Team, seat: Actor, step: Step, longest_wait: float = limits.WAIT_SECONDS) -> str:
    if step.tool:
        return step.text
    if seat in team.launches:
        return f"{step.text} To wait, end your turn now: the app resumes you when there is work."
    if seats.waited_enough(team, seat):
        return "Nothing has happened for a long time. End your turn; when the person nudges you, call status()."
    # One client takes identical calls in a row for a loop, so the wait varies.
    seconds = max(1, int(longest_wait) - team.presence[seat].empty_waits % 5)
    return f"{step.text} Call status(after={team.revision}, wait={seconds})."


def _plan(team: Team, seat: Actor) -> Step:
    other = seat.teammate
    if seat not in team.plans:
        if other not in team.workers:
            agree = f"you do this request alone, and {other} or the person reviews it."
        elif other in team.plans:
            agree = f"take what {other}'s plan leaves to you. Pass a contract only to replace the present one."
        else:
            agree = "propose a split between the two of you, and a contract for where the parts meet."
        return Step("plan", f"Read the code, edit nothing yet, and call plan(text, contract): {agree}")
    if found := split.fault(team):
        task, refusal = found
        if task.owner is not seat:
            return _wait(f"Wait for {other} to replace {task.id}.")
        call = f"stop_task(task='{task.id}', reason, cancel=true)"
        return Step("stop_task", f"{task.id} cannot go first. {refusal.message} Call {call}.", task.id)
    if not split.first_task(team, seat):
        return Step("add_task", f"Call add_task(title, paths) for your part. Keep off what {other} will edit.")
    if other in team.workers and (other not in team.plans or not split.first_task(team, other)):
        return _wait(f"Wait for {other}'s {'first task' if other in team.plans else 'plan'}.")
    waiting_on = split.unconfirmed(team)
    if seat in waiting_on:
        return Step(
            "confirm_split", "If `split` fits together, call confirm_split(). If not, correct the contract with plan."
        )
    return _wait(f"Edit nothing yet. Wait for {waiting_on[0].label.replace('The', 'the')} to confirm the split.")


def _review(team: Team, seat: Actor) -> Step | None:
    for task in team.tasks_in(TaskState.REVIEW):
        if changed := files.strays_of(team, task):
            if task.owner is seat:
                call = f"submit(task='{task.id}', summary)"
                return Step(
                    "submit", f"{words.listed(changed)} changed in review. Check it, then {call} again.", task.id
                )
        elif seat in task.awaiting:
            if review.last_read(team, seat, task) != task.content:
                return Step("diff", f"Review {task.id}: call diff(task='{task.id}').", task.id)
            call = f"review(task='{task.id}', verdict, findings)"
            return Step("review", f"Call {call}: 'approve', or 'changes' with concrete findings.", task.id)
    return None


def _work(team: Team, seat: Actor) -> Step:
    if task := team.active_task(seat):
        call = f"submit(task='{task.id}', summary)"
        if team.project.settings.policy is Policy.READ_ONLY:
            return Step("submit", f"Do {task.id} without editing any file, then report with {call}.", task.id)
        doing = f"Fix the findings on {task.id}" if task.reviews else f"Do {task.id}"
        text = f"{doing}, editing only what it claims (claim more first), then call {call}."
        return Step("submit", text + _strays(team, "claim it"), task.id)
    reason = ""
    for task in team.tasks_in(TaskState.CHANGES, TaskState.TODO, owner=seat):
        if not (obstacle := _obstacle(team, task)):
            fix = " to fix its findings" if task.state is TaskState.CHANGES else ""
            return Step("start_task", f"Call start_task(task='{task.id}'){fix}.", task.id)
        reason = reason or obstacle
    mine = team.tasks_in(*UNFINISHED, owner=seat)
    if not mine and seat in team.owing_a_task():
        nothing = "If nothing is left to do, block that task with stop_task(task, reason), and the person decides."
        return Step("add_task", f"The request needs an approved task of yours. Call add_task(title, paths). {nothing}")
    return _wait((reason or _idle_reason(seat, mine)) + _strays(team, "add_task for it") + helping.offer(team, seat))


def _obstacle(team: Team, task: Task) -> str:
    if task.disputed:
        return f"Wait for the person to settle {task.id}."
    if earlier := tasks.waits_on(team, task):
        return f"{task.id} has to wait for {words.listed(earlier)}."
    if not task.started and (found := claims.conflict(team, task.owner, task, task.scope)):
        return f"{task.id} has to wait: {found.message}"
    return ""


def _idle_reason(seat: Actor, mine: list[Task]) -> str:
    if blocked := [task.id for task in mine if task.state is TaskState.BLOCKED]:
        return f"{blocked[0]} is blocked, and the person was told. Once it can go on, start_task it. Until then, wait."
    if mine:
        return f"{mine[0].id} is in review. Add a task only if the goal needs more from you."
    return f"{seat.teammate} is still at work. Add a task only if the goal needs more from you."


def _strays(team: Team, remedy: str) -> str:
    """Never "revert it": the change may be the person's."""
    if not team.strays or team.project.settings.policy is Policy.READ_ONLY:
        return ""
    if loose := [stray.id for stray in team.strays if stray.cause is not Cause.PROTECTED]:
        if team.worktrees:
            remedy += " by its path in your workdir, or undo it if it is in another worktree"
        return f" Stray: {words.listed(loose, 3)}. If you made a stray, {remedy}; otherwise leave it to the person."
    return ""


def _verify(team: Team, seat: Actor) -> Step:
    proofs = {criterion: evidence.proof(team, criterion) for criterion in team.criteria}
    for criterion, proof in proofs.items():
        if proof is Proof.OFFERED and team.evidence[criterion.id].by is not seat:
            return Step(
                "verify",
                f"Judge {seat.teammate}'s evidence for {criterion.id} yourself. If it holds, call "
                f"verify(criterion='{criterion.id}') with nothing else. If not, add_task to fix the cause.",
                criterion.id,
            )
    if team.strays:
        return _wait("The request cannot complete until its strays are settled." + _strays(team, "add_task for it"))
    if seat is not team.request.verifier:
        left = "completes the request" if all(each.settled for each in proofs.values()) else "verifies the result"
        return _wait(f"All tasks are done. Wait while {seat.teammate} {left}.")
    pending = [_prove(team, criterion, proof) for criterion, proof in proofs.items() if not proof.settled]
    if team.worktrees and team.worktrees.deferred:
        return _wait("The result cannot be merged into the person's branch yet, and they were told. Wait.")
    if not pending and (held := gates.obstacle(team)):
        return _wait(f"{held} Wait.")
    if not pending and team.request.staffing is Staffing.QUESTION:
        return Step("complete", "Answer the goal's question, editing nothing: call complete(summary) with the answer.")
    if not pending:
        return Step("complete", "Every criterion is verified. Call complete(summary).")
    return next((step for step in pending if step.tool), pending[0])


def _prove(team: Team, criterion: Criterion, proof: Proof) -> Step:
    id, command = criterion.id, evidence.command_of(team, criterion)
    if proof is Proof.RUNNING:
        return _wait(f"The check for {id} is running; its result comes as news.")
    if proof is Proof.OFFERED:
        return _wait("Wait for your teammate to confirm your evidence.")
    if proof is Proof.FAILED:
        retry = f"If the files are not the cause, call verify(criterion='{id}') again."
        if team.project.settings.policy is Policy.READ_ONLY:
            return _wait(f"The check for {id} failed, and nothing may be edited. {retry} Else wait for the person.")
        return Step("add_task", f"The check for {id} failed. Call add_task(title, paths) to fix it. {retry}", id)
    if proof is Proof.UNAPPROVED and (criterion.check or runs.permission(team, command) is Permission.ASKED):
        return _wait(f"Wait for the person to decide on the command for {id}.")
    if not command and any(asked.id not in {c.check for c in team.criteria} for asked in runs.asked(team)):
        return _wait(f"Wait for the person to decide on the command, or verify {id} with a note of what you observed.")
    if command and proof is not Proof.UNAPPROVED:
        return Step("verify", f"Call verify(criterion='{id}'), and the app runs its check.", id)
    approved = words.listed([f"`{check}`" for check in team.project.settings.checks], 3) or "none yet"
    return Step(
        "verify",
        f"Check {id} yourself, then call verify(criterion='{id}') with a note of what you observed, or a command for "
        f"the app to run. Approved: {approved}. The person is asked about any other.",
        id,
    )
