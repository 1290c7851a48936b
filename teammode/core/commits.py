"""What may go into a commit."""

from collections.abc import Iterable
from dataclasses import replace

from teammode.core import files, words
from teammode.core.records import Actor, Task, TaskState
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team

TASK_VARIABLE = "TEAMMODE_TASK"  # git does not know who commits, so the committer names their task.
NO_COMMIT = "-"


def require_own(team: Team, staged: Iterable[str], task_id: str) -> None:
    task = team.tasks.get(task_id.strip().upper())
    # A finished task may have edited a shared file that another task has claimed since.
    reviewed = files.edits_of(team, task) if task and task.state is TaskState.DONE else {}
    held = [
        f"{path} ({claim.holder}, {claim.task})"
        for path in staged
        if (claim := team.claims.covering(path)) and not (task and claim.task == task.id) and path not in reviewed
    ]
    if held:
        raise Refusal(
            Code.CONFLICT,
            f"This commit holds files of {'another' if task else 'an'} unfinished task: {words.listed(held)}.",
            f"Leave them out: git commit -- FILE... If that task is yours, set {TASK_VARIABLE} to its id.",
        )


def due(team: Team) -> list[Task]:
    """Finished tasks that the app has yet to commit."""
    wanted = team.project.settings.commit_tasks and not team.ended
    return [task for task in team.tasks_in(TaskState.DONE) if not task.commit] if wanted else []


def note(team: Team, request: int, task_id: str, commit: str, why_not: str) -> None:
    """While hooks ran, the person may have gone on to another request, whose tasks have the same ids."""
    same = team.number == request
    if same:
        team.tasks.put(replace(team.tasks[task_id], commit=commit or NO_COMMIT))
    text = f"{task_id} was committed as {commit[:10]}." if commit else f"{task_id} was not committed."
    team.log(Actor.APP, "commit", text, words=words.printable(why_not), subject=task_id if same else "")


def message(task: Task) -> str:
    return f"{words.brief(' '.join(task.title.split()), 72)}\n\n{task.summary}\n"
