"""The person approves, starts and steers workflows."""

import os
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from teammode import locations
from teammode.core import words
from teammode.core.records import Actor, Project
from teammode.core.refusal import Code, Refusal
from teammode.core.workflows import runs
from teammode.core.workflows.records import CallState, RunState, Script, Setup, WorkflowRun
from teammode.runner import LAUNCHED
from teammode.services import background, projects, prompts
from teammode.services.app import App
from teammode.services.workflows import lifecycle, proposals, scripts, setups
from teammode.store.journal import Journal
from teammode.store.workflows import Workflows

COMMAND = "conduct"
_LOOK_AGAIN = 0.5  # Seconds. A killed process rings no bell.
_STOP_SECONDS = 30


def find(app: App, label: str, path: Path) -> WorkflowRun:
    """The run with a label such as W3 or, given none or a folder, the project's latest."""
    if (id := runs.id_in(label)) is not None:
        return lifecycle.current(app, id)
    if label and not os.path.isdir(label):
        why = f"{words.brief(label, 60)!r} is not a run's id, such as W3."
    elif latest := Workflows(app.database).latest(projects.find(app, Path(label or path)).id, 1):
        return lifecycle.current(app, latest[0].id)
    else:
        why = "This project has had no workflow run."
    raise Refusal(Code.INVALID, why, "See the runs and the saved scripts with: teammode workflow list")


def is_approved(app: App, project: int, script: Script) -> bool:
    return Workflows(app.database).approved(project, script.digest)


def script_of(app: App, run: WorkflowRun) -> Script:
    return Workflows(app.database).script(run.project, run.digest)


def propose(app: App, project: Project, name: str, script: Script, args: Mapping[str, str]) -> WorkflowRun:
    asked = None
    if team_id := projects.live_team(app, project.id):
        with app.teams.read(team_id) as team:
            asked = proposals.origin(team)
    return proposals.propose(app, project.id, name, script, args, Setup(), asked)


def create(app: App, project: Project, name: str, script: Script, args: Mapping[str, str], setup: Setup) -> WorkflowRun:
    """A run of a script that the person has just read and approved, or had approved before."""
    _require_person()
    setup = setups.chosen(app, project.id, setup)
    with app.database.transaction(write=True):
        return _approved(app, propose(app, project, name, script, args), script, setup)


def draft(app: App, project: Project, task: str, setup: Setup) -> WorkflowRun:
    """A run in which a read-only agent writes a script. That script is then proposed, and not approved."""
    task = words.required(task, "task")
    example = scripts.read(Path(locations.resource("workflows", "review-changes.py"))).text
    args = {"prompt": prompts.render("workflow/draft", task=task, example=example)}
    run = create(app, project, task, scripts.read(Path(locations.resource("workflows", "_draft.py"))), args, setup)
    return Workflows(app.database).put(replace(run, drafting=True))


def approve(app: App, id: int, setup: Setup) -> WorkflowRun:
    """A proposed run's script never changes, so this approves what the person was shown."""
    _require_person()
    run = lifecycle.current(app, id)
    runs.require_proposed(run)
    setup = setups.chosen(app, run.project, runs.overlaid(run.setup, setup))
    with app.database.transaction(write=True):
        runs.require_proposed(run := lifecycle.stored(app, id))
        proposals.withdraw_question(app, run)
        lifecycle.tell(app, run, Actor.PERSON, f"The person approved the workflow {run.label}.")
        return _approved(app, run, script_of(app, run), setup)


def _approved(app: App, run: WorkflowRun, script: Script, setup: Setup) -> WorkflowRun:
    store = Workflows(app.database)
    store.keep_script(run.project, script, approved=True)
    return store.put(
        replace(
            run,
            state=RunState.APPROVED if run.state is RunState.PROPOSED else run.state,
            digest=script.digest,
            setup=setup,
        )
    )


def decline(app: App, id: int, reason: str = "") -> WorkflowRun:
    reason = words.optional(reason, "reason")
    with app.database.transaction(write=True):
        runs.require_proposed(run := lifecycle.stored(app, id))
        proposals.withdraw_question(app, run)
        lifecycle.tell(app, run, Actor.PERSON, f"The person declined the workflow {run.label}.", reason)
        return Workflows(app.database).put(replace(run, state=RunState.DECLINED))


def revise(app: App, id: int, setup: Setup, script: Script | None = None) -> WorkflowRun:
    """Before a resume: other limits, another client, or a corrected script that the person has approved."""
    _require_person()
    runs.require_resumable(run := lifecycle.current(app, id))
    if script and run.has_role_agents:  # The app reads their answers, and relies on their form.
        raise Refusal(Code.INVALID, f"The script of {run.label} is the app's own.", "Resume it without --script.")
    setup = setups.chosen(app, run.project, runs.overlaid(run.setup, setup))
    with app.database.transaction(write=True):
        runs.require_resumable(run := lifecycle.stored(app, id))
        return _approved(app, run, script or script_of(app, run), setup)


def start(app: App, id: int) -> WorkflowRun:
    """Start or resume a run in the background."""
    runs.require_resumable(before := lifecycle.current(app, id))
    setups.client_of(before.setup)
    with app.database.bell.listen() as sleep:
        pid = background.start(app, COMMAND, str(id))
        while True:
            sleep(_LOOK_AGAIN)
            alive = background.is_running(pid, COMMAND)
            if (run := lifecycle.stored(app, id)).starts > before.starts:
                return run
            if not alive:
                raise Refusal(Code.UNAVAILABLE, f"{run.label} could not start in the background.", runs.next_step(run))


def stop(app: App, id: int) -> WorkflowRun:
    """Returns once it has stopped. Stopping a run that has ended does no harm."""
    deadline = time.monotonic() + _STOP_SECONDS
    with app.database.bell.listen() as sleep:
        Workflows(app.database).ask_to_stop(id)
        while (run := lifecycle.current(app, id)).state is RunState.RUNNING:
            if time.monotonic() > deadline:
                instead = "If you suspended it in a terminal, bring it back, and it stops."
                raise Refusal(Code.UNAVAILABLE, f"{run.label} was asked to stop, and has not yet.", instead)
            sleep(_LOOK_AGAIN)
    return run


def decide(app: App, id: int, agent: int, allowed: bool, question: str | None = None) -> str:
    """Answer what an agent is waiting for, and return its question. With `question`, only if it still asks that."""
    _require_person()
    run, journal = lifecycle.current(app, id), Journal(app.database, id)
    with app.database.transaction(write=True):
        call = next((each for each in journal.calls() if each.number == agent), None)
        if not call or call.state is not CallState.WAITING or question not in (None, call.note):
            raise Refusal(Code.STALE, f"Agent {agent} of {run.label} is not waiting for that.", runs.next_step(run))
        journal.decide(call.key, allowed)
    return call.note


def _require_person() -> None:
    if os.environ.get(LAUNCHED):
        instead = "An engineer can propose a script: teammode workflow propose FILE --key KEY"
        raise Refusal(Code.NEEDS_APPROVAL, "Only the person approves and starts workflows.", instead)
