"""A task's own diff, for its reviewer or the person."""

from __future__ import annotations  # Or a dataclass would load the lazy imports that its fields name.

from dataclasses import dataclass

from teammode.core import files
from teammode.core.records import Actor, Task, Verdict
from teammode.services.app import App
from teammode.services.looking import look
lazy from teammode.workspace.patches import Patch, patches


@dataclass(frozen=True, slots=True)
class Diff:
    task: Task
    contract: str
    content: str  # What an approval is bound to.
    authors: tuple[Actor, ...]
    patches: tuple[Patch, ...]
    findings: tuple[str, ...]  # From the last time that it was returned.
    since_findings: tuple[Patch, ...]


def of_task(app: App, team_id: int, id: str, *, request: int | None = None, fresh: bool = True) -> Diff:
    """`request` picks an earlier one. Without `fresh`, the files are as the app last saw them."""
    if fresh and request is None:
        look(app, team_id)
    with app.teams.read(team_id) as present:
        team = present if request in (None, present.number) else app.teams.past(team_id, request or 0)
        task = team.task(id)
        returned = next((each for each in reversed(task.reviews) if each.verdict is Verdict.CHANGES), None)
        whole = files.diff_of(team, task)
        fixes = files.diff_of(team, task, returned.round) if returned else []
        authors = sorted({edit.author for edits in files.edits_of(team, task).values() for edit in edits})
        project, contract, content = team.project, team.request.contract, files.content_of(team, task)
        spans = [(team.locate(file)[1], before, after) for file, before, after in whole + fixes]
        earlier = [(file.id, file.base) for file in team.files]
    found = tuple(patches(app.snapshots(project), spans, earlier))
    findings = returned.findings if returned else ()
    return Diff(task, contract, content, tuple(authors), found[: len(whole)], findings, found[len(whole) :])
