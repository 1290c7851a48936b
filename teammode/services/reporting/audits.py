"""The governance roles. An audit is an ordinary workflow run, with one read-only agent for each role."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from teammode import locations
from teammode.core.records import Project, TaskState
from teammode.core.refusal import Code, Refusal
from teammode.core.reporting import roles
from teammode.core.reporting.conflicts import Entry, Kind
from teammode.core.reporting.final_check import Item
from teammode.core.reporting.roles import Role
from teammode.core.reporting.stories import Story
from teammode.core.reporting.work import Measure
from teammode.core.workflows.records import Origin, RunState, Script, Setup, WorkflowRun
from teammode.services import background, diffs, prompts
from teammode.services.app import App
from teammode.services.reporting import conflict_log, final_checks, reports
from teammode.services.reporting.archive import Archive
from teammode.services.reporting.summaries import Summary
from teammode.services.workflows import proposals, runs, scripts, setups
from teammode.store.workflows import Workflows

_MATERIAL = 100_000  # Characters.
_REMEMBERED = 200  # Runs.


def create(
    app: App,
    project_id: int,
    chosen: Collection[Role],
    setup: Setup,
    material: str = "",
    request: tuple[int, int] | None = None,
) -> WorkflowRun:
    """The person asks for an audit: of `material`, or else of a team's request, by default the latest."""
    archive, story = Archive(app, project_id), None
    if not chosen:
        raise Refusal(Code.INVALID, "No role was chosen.", "Choose at least one.")
    if not material:
        if not (story := archive.story(*request) if request else archive.latest_story()):
            raise Refusal(Code.INVALID, "This project has had no request to audit.", "Create a team first.")
        material = f"{reports.plan_of(archive, story)}\n{reports.report_of(archive, story, with_goal=False)}\n"
        material += _changes(app, story, [step.task.id for step in story.steps])
    setup = setup if setup.client or setup.command else usual(archive.project)
    run = runs.create(app, archive.project, "audit", _script(), _prompts(archive, chosen, material), setup)
    return Workflows(app.database).put(replace(run, occasion="asked", origin=_origin(story)))


def usual(project: Project) -> Setup:
    settings = project.settings.records
    return Setup(settings.client, settings.command, settings.folder)


def found_by(app: App, run: WorkflowRun) -> list[Entry]:
    archive = Archive(app, run.project)
    mine = (entry for entry in archive.conflicts.still_open() if entry.subject.startswith(f"{run.label} "))
    return conflict_log.shown(archive, mine)


class StandingAudits:
    """Those that the project's setting orders. Each occasion has one, however many processes see it."""

    def __init__(self, app: App, project_id: int) -> None:
        self._app, self._archive, self._store = app, Archive(app, project_id), Workflows(app.database)

    def after_task(self) -> None:
        """For the task that was approved last. Those before it had their turn."""
        story = self._archive.latest_story()
        done = story.team.tasks.having(TaskState.DONE) if story and story.team.busy else ()
        if story and (task := max(done, key=lambda task: task.reviews[-1].at, default=None)):
            occasion = f"after {task.id} of request {story.team.number}, team {story.team.id}"
            if (chosen := roles.after_task(story.team, task)) and not self._held(occasion):
                material = f"{reports.plan_of(self._archive, story)}\n{_changes(self._app, story, [task.id])}"
                self._start(occasion, chosen, material, story)

    def on_final_check(self, found: list[Item], number: int) -> None:
        """Once for each state of the work. An audit's own findings are no reason for another."""
        if story := self._archive.latest_story(number):
            audited = {entry.id for entry in self._archive.conflicts.still_open() if entry.kind is Kind.AUDIT_FINDING}
            others = [item.text for item in found if item.conflict not in audited]
            state = ascii([story.team.id, story.team.number, story.standing, others])
            listed = f"{final_checks.headline(found)}\n{final_checks.numbered(found)}"
            material = f"{listed}\n\n{reports.report_of(self._archive, story)}"
            self._start(f"Final Check {hashlib.sha256(state.encode()).hexdigest()[:8]}", roles.CRITICS, material, story)

    def on_summary(self, summary: Summary) -> None:
        """Once for a period with finished tasks, and again when it has more."""
        if done := summary.totals[Measure.TASKS_DONE]:
            self._start(f"summary {summary.period.name}, {done} done", roles.CRITICS, summary.markdown, None)

    def _start(self, occasion: str, chosen: Iterable[Role], material: str, story: Story | None) -> None:
        """The person's setting is the approval, and the script is the app's own."""
        app, project, script = self._app, self._archive.project.id, _script()
        args = _prompts(self._archive, chosen, material)
        setup = setups.chosen(app, project, usual(self._archive.project))
        with app.database.transaction(write=True):
            if self._held(occasion):
                return
            run = proposals.propose(app, project, f"audit: {occasion}", script, args, setup, _origin(story))
            self._store.keep_script(project, script, approved=True)
            self._store.put(replace(run, state=RunState.APPROVED, occasion=occasion))
        background.start(app, runs.COMMAND, str(run.id))

    def _held(self, occasion: str) -> bool:
        return any(run.occasion == occasion for run in self._store.latest(self._archive.project.id, _REMEMBERED))


def _script() -> Script:
    return scripts.read(Path(locations.resource("workflows", "_audit.py")))


def _origin(story: Story | None) -> Origin | None:
    return Origin(story.team.id, story.team.number, story.team.revision) if story else None


def _changes(app: App, story: Story, tasks: Iterable[str]) -> str:
    text = ""
    for task in tasks:
        if len(text) <= _MATERIAL:
            patches = diffs.of_task(app, story.team.id, task, request=story.team.number).patches
            text += f"The changes of {task}:\n{''.join(patch.text for patch in patches)}\n" if patches else ""
    return text


def _prompts(archive: Archive, chosen: Iterable[Role], material: str) -> dict[str, str]:
    shown = archive.hide(material[: 2 * _MATERIAL])[:_MATERIAL]
    return {
        role.value: prompts.render(
            "audit", brief=prompts.render(f"roles/{role}"), material=shown, cut=len(material) > _MATERIAL
        )
        for role in chosen
    }
