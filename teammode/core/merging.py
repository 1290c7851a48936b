"""Worktrees: what the app may commit, what it may overwrite, and what becomes of a conflict."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from teammode.core import paths, words
from teammode.core.records import SEATS, UNFINISHED, Actor, Edit, File, Task, TaskState, Worktrees
from teammode.core.team import COMBINED, Team

PLACES = (*SEATS, COMBINED)
_PORTS = 100


def parked_branch(branch: str, commit: str) -> str:
    return f"{branch}-unmerged-{commit[:7]}"


def branch_of(trees: Worktrees, place: str) -> str:
    return f"teammode/{trees.name}-{place}"


def ports(name: str, place: str) -> range:
    """Each worktree has its own, so that two development servers do not collide."""
    first = 20_000 + (int(name, 16) % 40 * len(PLACES) + PLACES.index(place)) * _PORTS
    return range(first, first + _PORTS)


def _finished(team: Team, edit: Edit) -> bool:
    return edit.approved_by is not None and (not edit.task or team.tasks[edit.task].state not in UNFINISHED)


def _finished_content(team: Team, file: File) -> str:
    finished = list(takewhile(lambda edit: _finished(team, edit), file.edits))
    return finished[-1].after if finished else file.base


def _committed(file: File) -> str:
    return file.base if file.committed is None else file.committed


def to_commit(team: Team, place: str) -> dict[str, str]:
    """Each file in a worktree whose approved content is not committed yet. A protected file never is."""
    return {
        file.id: blob
        for file in team.files
        if file.id.startswith(f"{place}/")
        and (blob := _finished_content(team, file)) != _committed(file)
        and not paths.is_protected(team.locate(file.id)[1], team.project.settings.protected)
    }


def message(team: Team, files: Collection[str]) -> str:
    ids = {edit.task for id in files for edit in team.files[id].edits if edit.task and _finished(team, edit)}
    tasks = [task for task in team.tasks if task.id in ids and not task.commit]
    if not tasks:
        return "Keep the changes that the person accepted\n"
    subject = "; ".join(words.brief(task.title, 72) for task in tasks)
    return "\n\n".join([subject, *(task.summary for task in tasks)]) + "\n"


def note_commit(team: Team, place: str, commit: str, blobs: Mapping[str, str]) -> None:
    for id, blob in blobs.items():
        file = team.files.put(replace(team.files[id], committed=blob))
        for task in (team.tasks[edit.task] for edit in file.edits if edit.task and _finished(team, edit)):
            team.tasks.put(replace(task, commit=task.commit or commit))
    note_tip(team, place, commit)


def note_tip(team: Team, place: str, commit: str) -> None:
    trees = team.sites[""]
    team.sites.put(replace(trees, tips=trees.tips | {place: commit}))


def moves_pending(trees: Worktrees) -> bool:
    """Whether files that the app merged into a worktree are yet to be written, or to be taken in as its own."""
    return bool(trees.moving) or any(not file.endswith("/") for file in trees.incoming)


def needs_mending(team: Team) -> bool:
    """Outside the step itself, this means that one was cut short."""
    trees = team.worktrees
    return trees is not None and not team.ended and (moves_pending(trees) or bool(trees.carrying or trees.delivering))


def in_use(team: Team, files: Collection[str]) -> list[str]:
    """Those of these files that hold work which is not committed, and so must not be written to."""
    return [id for id in files if (file := team.files.get(id)) and file.now != _committed(file)]


def open_conflict(team: Team, seat: Actor, scope: Sequence[str]) -> None:
    detail = (
        "Your worktree now has both sides' changes, with conflict markers where they disagree. Edit the files so that "
        "both sides' intent holds, and submit. Run no git command: the app commits."
    )
    title = f"Resolve the merge conflict in {words.listed(scope, 3)}"
    task = team.tasks.put(Task(f"T{len(team.tasks) + 1}", title, seat, tuple(scope), detail, resolves=True))
    team.sites.put(replace(team.sites[""], conflict=task.id, conflict_in=seat))
    text = f"Merging met a conflict in {words.listed(scope)}, which is now {seat}'s task {task.id}."
    team.log(Actor.APP, "merge", text, subject=task.id, to="AB")


def still_resolving(team: Team) -> bool:
    """A conflict does not go away by cancelling its task, so that opens another."""
    trees = team.sites[""]
    if not trees.conflict or (task := team.tasks[trees.conflict]).state is TaskState.DONE:
        return False
    if task.state is TaskState.CANCELLED:
        open_conflict(team, Actor(trees.conflict_in), task.scope)
    return True


def defer(team: Team, why: str) -> None:
    if why != team.sites[""].deferred:
        team.sites.put(replace(team.sites[""], deferred=why))
        text = f"The merge has to wait. {why}" if why else "The person asked for the merge to be tried again."
        team.log(Actor.APP, "merge", text, to="AB")


def left_behind(team: Team) -> dict[str, tuple[str, tuple[Edit, ...]]]:
    """After a handoff: each file in the giver's worktree, with its twin in the taker's and the edits to move."""
    found = {}
    for file in team.files:
        last = team.tasks[file.edits[-1].task] if file.edits and file.edits[-1].task else None
        place, path = team.locate(file.id)
        if last and last.state in UNFINISHED and place not in (last.owner, COMBINED) and file.id not in team.strays:
            others = [at for at, edit in enumerate(file.edits) if edit.task != last.id]
            found[file.id] = team.file_of(last.owner, path), file.edits[max(others, default=-1) + 1 :]
    return found


def carry(team: Team, source: str, target: str, edits: tuple[Edit, ...]) -> None:
    """The target must hold what the first edit started from."""
    before, old = edits[0].before, team.files[source]
    team.files.put(replace(old, now=before, edits=old.edits[: -len(edits)]))
    new = team.files.get(target) or File(target, before, before)
    team.files.put(replace(new, now=edits[-1].after, edits=(*new.edits, *edits)))
