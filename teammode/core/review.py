"""Cross-review. Each edit is approved by somebody who did not write it, in exactly the content that they saw."""

from collections.abc import Sequence
from dataclasses import replace

from teammode.core import claims, files, limits, tasks, words
from teammode.core.records import SEATS, Actor, Edit, Policy, Presence, Review, Task, TaskState, Verdict
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team


def submit(team: Team, seat: Actor, id: str, summary: str) -> Task:
    summary = words.required(summary, "summary")
    task = tasks.owned(team, seat, id)
    if task.state is TaskState.DONE and task.summary == summary:
        return task
    if not task.started:
        raise Refusal(Code.WRONG_STAGE, f"{task.id} has not been started.")
    tasks.require_state(task, "submitted", TaskState.ACTIVE, TaskState.CHANGES, TaskState.REVIEW, TaskState.TODO)
    tasks.require_undisputed(task)
    files.adopt_strays(team, task)
    policy = team.project.settings.policy
    if not files.diff_of(team, task) and policy is not Policy.READ_ONLY and not task.resolves:
        unclaimed = f" Outside its claims, {words.listed(team.strays.ids())} changed." if team.strays else ""
        raise Refusal(
            Code.NO_CHANGES,
            f"{task.id} has changed nothing under its claims.{unclaimed}",
            f"Make the change and submit again, or call stop_task(task='{task.id}', reason, cancel=true).",
        )
    content = files.content_of(team, task)
    if task.state is TaskState.REVIEW and content == task.content and set(_reviewers(team, task)) <= {*task.awaiting}:
        return task
    awaiting = (_reviewers(team, task) or (seat.teammate,)) + ((Actor.PERSON,) if policy is Policy.ASK else ())
    task = team.tasks.put(
        replace(task, state=TaskState.REVIEW, summary=summary, round=task.round + 1, content=content, awaiting=awaiting)
    )
    told = seat.teammate if seat.teammate in awaiting else ""  # A hook passes this on to one who is busy editing.
    team.log(seat, "submit", f"{seat} submitted {task.id} for review.", words=summary, subject=task.id, to=told)
    return task


def _reviewers(team: Team, task: Task) -> tuple[Actor, ...]:
    """After a handoff both engineers may have written a part, and each reviews the other's."""
    authors = {e.author for edits in files.edits_of(team, task).values() for e in edits if e.approved_by is None}
    return tuple(seat for seat in SEATS if seat.teammate in authors)


def last_read(team: Team, reader: Actor, task: Task) -> str:
    """The content that an engineer or the person saw in the task's diff since their last verdict, if they looked."""
    return dict(_presence(team, reader).read).get(f"{team.number}:{task.id}", "")


def note_read(team: Team, reader: Actor, task: Task, content: str) -> None:
    place, presence = f"{team.number}:{task.id}", _presence(team, reader)
    others = [entry for entry in presence.read if entry[0] != place][-20:]
    team.presence.put(replace(presence, read=(*others, (place, content))))


def _presence(team: Team, reader: Actor) -> Presence:
    return team.presence.get(reader) or Presence(reader)


def give(team: Team, by: Actor, id: str, verdict: Verdict, findings: Sequence[str] = (), saw: str = "") -> Task:
    """`saw` is the content that the window shows. Otherwise it is what the reviewer last read."""
    team.require_request()
    task = team.task(id)
    limits.at_most(len(findings), limits.FINDINGS, "findings")
    words.optional("".join(findings), "findings")
    found = tuple(filter(None, (words.optional(finding, "finding") for finding in findings)))
    if by not in task.awaiting and not task.disputed and _repeats(task, by, verdict, found):
        return task
    _require_reviewer(task, by)
    if verdict is Verdict.CHANGES and not found:
        raise Refusal(Code.INVALID, "Returning a task needs findings.", "Review again, and list what has to change.")
    saw = saw or last_read(team, by, task)
    note_read(team, by, task, "")
    if verdict is Verdict.APPROVE:
        _require_fresh(team, task, saw)
    task = replace(task, reviews=(*task.reviews, Review(task.round, by, verdict, found, team.now, bool(saw))))
    return _approve(team, task, by) if verdict is Verdict.APPROVE else _send_back(team, task, by)


def _repeats(task: Task, by: Actor, verdict: Verdict, findings: tuple[str, ...]) -> bool:
    return any((r.round, r.by, r.verdict, r.findings) == (task.round, by, verdict, findings) for r in task.reviews)


def _require_reviewer(task: Task, by: Actor) -> None:
    if by is Actor.PERSON and task.disputed:
        return
    if by is task.owner and by not in task.awaiting:
        raise Refusal(Code.OWN_WORK, f"{task.id} is your own work, so {by.teammate} reviews it.")
    tasks.require_state(task, "reviewed", TaskState.REVIEW)
    if by is not Actor.PERSON and by not in task.awaiting:
        raise Refusal(Code.OWN_WORK, f"What is left to review in {task.id} is not yours to approve.")


def _require_fresh(team: Team, task: Task, saw: str) -> None:
    if changed := files.strays_of(team, task):
        raise Refusal(
            Code.STALE, f"{words.listed(changed)} changed after {task.id} was submitted, so {task.owner} must resubmit."
        )
    if saw and saw != files.content_of(team, task):
        raise Refusal(Code.STALE, f"{task.id} has changed since you read its diff. Read it again.")


def _approve(team: Team, task: Task, by: Actor) -> Task:
    def counts(edit: Edit) -> bool:
        return edit.approved_by is None and edit.author is not by

    files.approve(team, task, by, counts)
    awaiting = () if by is Actor.PERSON else tuple(actor for actor in task.awaiting if actor is not by)
    task = team.tasks.put(
        replace(task, awaiting=awaiting, disputed=False, state=TaskState.REVIEW if awaiting else TaskState.DONE)
    )
    if not awaiting:
        claims.drop(team, task)
        # Whoever has just acted is surely awake, so the final checks are theirs.
        team.requests.put(replace(team.request, verifier=by if by in SEATS else task.owner))
    rest = f" It still awaits {words.listed(awaiting)}." if awaiting else ""
    notes = "\n".join(task.reviews[-1].findings)
    team.log(by, "approve", f"{by.label} approved {task.id}.{rest}", words=notes, subject=task.id, to=task.owner)
    return task


def _send_back(team: Team, task: Task, by: Actor) -> Task:
    returns = 0
    for review in task.reviews:  # The person's own verdict starts the count again.
        returns = 0 if review.by is Actor.PERSON else returns + (review.verdict is Verdict.CHANGES)
    task = team.tasks.put(replace(task, state=TaskState.CHANGES, awaiting=(), disputed=returns >= limits.REVIEW_ROUNDS))
    findings = task.reviews[-1].findings
    text = f"{by.label} returned {task.id} with {words.counted(len(findings), 'finding')}."
    team.log(by, "changes", text, words="\n".join(findings), subject=task.id, to=task.owner)
    return task
