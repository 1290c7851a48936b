"""What is checked before a task that was done in a worktree goes to review."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from teammode.core import files, words
from teammode.core.records import Actor, Task
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team
from teammode.services.app import App
from teammode.services.merging.site import Site
from teammode.workspace import marks, submodules, worktrees
from teammode.workspace.files import disk_refusals


def require_submittable(app: App, team_id: int, seat: Actor, id: str) -> None:
    """Call it inside `looking`."""
    with app.teams.read(team_id) as team:
        task, workdir = team.task(id), team.workdir(seat)
    if task.owner is not seat:
        return
    if task.resolves and (marked := [path for path in task.scope if _has_markers(Path(workdir, path))]):
        raise Refusal(Code.INCOMPLETE, f"{words.listed(marked)} still has conflict markers.")
    _require_no_work_in_submodules(Site(app, team_id), task)
    _require_no_work_in_main_checkout(app, team_id, task)


def _require_no_work_in_submodules(site: Site, task: Task) -> None:
    repository = site.worktree(task.owner).repository
    linked, changed = submodules.listed(repository), submodules.changed(repository)
    with site.read() as team:
        prefix = team.sites[""].prefix
        edited = (file.partition("/")[2] for file, _, _ in files.diff_of(team, task))
        found = {folder for path in edited if (folder := submodules.holding(path, linked))}
        for folder in (each for each in changed if each.startswith(prefix)):
            if any(held.task == task.id for held in team.claims.overlapping(f"{folder.removeprefix(prefix)}/")):
                found.add(folder)
    if found:
        raise Refusal(
            Code.INCOMPLETE,
            f"{words.listed(sorted(found))} is a submodule or another repository, where changes cannot be merged.",
            "Move your work there out of the worktree, leave the folder as the last commit has it, and submit again. "
            "If the task needs that work, tell the person where it is with say(to='person').",
        )


def _require_no_work_in_main_checkout(app: App, team_id: int, task: Task) -> None:
    with app.teams.read(team_id) as team:
        trees, root, workdir = team.sites[""], team.project.root, team.workdir(task.owner)
        suspect = any(marks.maybe_touched(root, held.path, held.since) for held in team.claims.having(task.id))
    dirty = worktrees.uncommitted(worktrees.repository_with_commit(Path(root))) if suspect else []
    with app.change(team_id) as team:
        misplaced = _claimed(
            team, task, [path.removeprefix(trees.prefix) for path in dirty if path.startswith(trees.prefix)]
        )
        warning = f"{team.number}:{task.id}:{words.listed(misplaced, 100)}"
        if not misplaced or warning == trees.warned:  # They may be the person's, so the engineer's word stands.
            return
        team.sites.put(replace(team.sites[""], warned=warning))
    raise Refusal(
        Code.STRAY_CHANGES,
        f"{words.listed(misplaced)} changed in the main checkout, {root}, but you work in {workdir}.",
        "If you made those edits, move them to your own folder. If not, leave them. Then submit again.",
    )


def _claimed(team: Team, task: Task, paths: Sequence[str]) -> list[str]:
    return [
        path
        for path in paths
        if (held := team.claims.covering(path))
        and held.task == task.id
        and marks.maybe_touched(team.project.root, path, held.since)
    ]


def _has_markers(file: Path) -> bool:
    with disk_refusals():
        content = b"\n" + file.read_bytes() if file.is_file() else b""
    return b"\n<<<<<<< " in content and b"\n>>>>>>> " in content
