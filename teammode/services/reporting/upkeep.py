"""What happens to the records by itself. Every tool's module imports this one, so the rest is loaded when needed."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

from teammode.core import words
from teammode.core.records import Actor, Outcome, Task
from teammode.core.refusal import Refusal
from teammode.core.reporting import roles
from teammode.core.team import Team
from teammode.services import prompts
from teammode.services.app import App
from teammode.store.conflicts import Conflicts
lazy from teammode.core.reporting.final_check import Item
lazy from teammode.services.reporting import exports, final_checks, reports
lazy from teammode.services.reporting.archive import Archive
lazy from teammode.services.reporting.audits import StandingAudits
lazy from teammode.services.reporting.summaries import Summary

_REST_SECONDS = 3
_TOLD_ITEMS = 5


def review_questions(team: Team, task: Task) -> str:
    """What the roles would ask after this task, for its reviewer, unless agents of their own will."""
    asked = () if team.project.settings.records.audits_itself else roles.after_task(team, task)
    return " ".join(prompts.render(f"roles/{role}").partition("\n")[0] for role in asked)


def after_change(app: App, team_id: int) -> None:
    """Audit a task that has just been approved, and keep the exported files current."""
    project = app.project_of(team_id).id
    _audit(app, project, lambda audits: audits.after_task())
    keep_current(app, project)


def after_summary(app: App, project_id: int, summary: Summary) -> None:
    _audit(app, project_id, lambda audits: audits.on_summary(summary))


def after_final_check(app: App, project_id: int, found: list[Item], number: int = 0) -> None:
    _audit(app, project_id, lambda audits: audits.on_final_check(found, number))


def _audit(app: App, project_id: int, start: Callable[[StandingAudits], None]) -> None:
    if app.projects.get(project_id).settings.records.audits_itself:
        with _trouble_noted(app, project_id, "The governance roles could not start."):
            start(StandingAudits(app, project_id))


def after_completion(app: App, team_id: int) -> list[str]:
    """Run the Final Check for the request that was completed last, once, and return its first items."""
    with app.teams.read(team_id) as team:
        project, number = team.project.id, team.number - team.busy
    if not number:
        return []
    archive, said = Archive(app, project), ""
    with _trouble_noted(app, project, "The Final Check could not run."):
        story = archive.story(team_id, number)
        found = final_checks.items(archive, story)
        said = final_checks.numbered(found)
        with app.teams.change(team_id) as team:
            request = story.team.request
            if request.outcome is Outcome.COMPLETED and not reports.final_check_at_completion(app, team_id, request):
                team.log(Actor.APP, "final", final_checks.headline(found), words=said, subject=str(number), news=False)
        after_final_check(app, project, found, number)
    keep_current(app, project)
    lines = [words.brief(line, 200) for line in said.splitlines()]
    return [*lines[:_TOLD_ITEMS], f"And {len(lines) - _TOLD_ITEMS} more."] if len(lines) > _TOLD_ITEMS else lines


def keep_current(app: App, project_id: int) -> None:
    project = app.projects.get(project_id)
    if not (folder := project.settings.records.keep_in):
        return
    mark, today = app.folder(project) / "kept-current", date.today()
    with _trouble_noted(app, project_id, "The exported records could not be kept current."):
        since = None
        with suppress(FileNotFoundError, ValueError):
            day, _, kept = mark.read_text("utf-8").partition(" ")
            since = date.fromisoformat(day) if kept == folder else None
        exports.export(app, project_id, Path(project.root, folder), since)
        mark.write_text(f"{today} {folder}", "utf-8")


@contextmanager
def _trouble_noted(app: App, project_id: int, text: str) -> Iterator[None]:
    """Records never make the action that led to them fail. The activity feed gets the cause, once."""
    try:
        yield
    except (Refusal, OSError) as error:
        said = words.printable(str(error))
        for team_id in [each.team for each in app.teams.all() if each.project == project_id][-1:]:
            with app.teams.change(team_id) as team:
                recent = range(team.request.opened_in, team.revision + 1)
                told = app.events.latest(team_id, 5, revisions=recent, kinds=["records"])
                if all(event.words != said for event in told):
                    team.log(Actor.APP, "records", text, words=said, news=False)


class Keeper:
    """For the process that watches a project: it catches the changes that no review or completion follows."""

    def __init__(self, app: App, team_id: int) -> None:
        self._app, self._team_id = app, team_id
        self._seen: object = None
        self._due = 0.0

    def tend(self) -> None:
        with self._app.teams.read(self._team_id) as team:
            project, revision = team.project, team.revision
        if project.settings.records.keep_in and time.monotonic() >= self._due:
            state = revision, Conflicts(self._app.database, project.id).count_open(), date.today()
            if state != self._seen:
                keep_current(self._app, project.id)
                self._seen, self._due = state, time.monotonic() + _REST_SECONDS
