"""Bounding what the snapshots keep."""

from teammode.core.records import Project
from teammode.core.team import Team
from teammode.services.app import App
from teammode.workspace.checkpoints import BUDGET_BYTES, Checkpoints
from teammode.workspace.files import disk_refusals
from teammode.workspace.replacements import Replacements


def prune(app: App, project: Project, budget: int = BUDGET_BYTES) -> None:
    """Delete old versions, except those that any request of the project, or an undo, refers to."""
    snapshots = app.snapshots(project)
    trees, blobs, reached = set[str](), set[str](), dict[int, int]()

    def read_on() -> None:
        for each in app.teams.all():
            if each.project == project.id and app.project_of(each.team).site == project.site:
                for number in range(reached.get(each.team, 1), each.requests + 1):
                    trees.update(_trees_of(team := app.teams.past(each.team, number)))
                    blobs.update(_blobs_of(team))
                reached[each.team] = each.requests

    read_on()  # Closed requests do not change, so no engineer has to wait while they are read.
    with snapshots.lock, disk_refusals():
        read_on()
        blobs.update(blob for replaced in Replacements(snapshots).history() for blob in replaced.values())
        Checkpoints(snapshots.objects).prune(trees, blobs, budget)


def _trees_of(team: Team) -> set[str]:
    trees = {team.request.base, team.request.tree}
    if team.busy:
        trees |= {*(run.tree for run in team.runs), *(shown.tree for shown in team.evidence)}
        trees |= {round.tree for round in team.rounds}
    return trees


def _blobs_of(team: Team) -> set[str]:
    blobs = {wipe.lost for wipe in team.wipes} if team.busy else set()
    for file in team.files:
        blobs |= {file.base, file.now, file.committed or ""}
        blobs |= {blob for edit in file.edits for blob in (edit.before, edit.after)}
    return blobs
