"""A run is first proposed: by the person, by an agent that drafted it, or by an engineer. Nothing here approves."""

import time
from collections.abc import Mapping
from dataclasses import replace

from teammode.core import controls, limits, words
from teammode.core.records import Actor
from teammode.core.team import Team
from teammode.core.workflows import runs
from teammode.core.workflows.records import Origin, RunState, Script, Setup, WorkflowRun
from teammode.services.app import App
from teammode.store.workflows import Workflows


def origin(team: Team, by: Actor = Actor.PERSON) -> Origin:
    return Origin(team.id, team.number, team.revision, by)


def propose(
    app: App, project: int, name: str, script: Script, args: Mapping[str, str], setup: Setup, asked: Origin | None
) -> WorkflowRun:
    store = Workflows(app.database)
    name = words.brief(words.one_line(name), 64)
    with app.database.transaction(write=True):
        store.keep_script(project, script, approved=False)
        return store.put(
            WorkflowRun(project, name, script.digest, RunState.PROPOSED, time.time(), {**args}, setup, asked)
        )


def from_engineer(app: App, team: Team, seat: Actor, name: str, script: Script, args: Mapping[str, str]) -> WorkflowRun:
    """It waits for the person even if they approved this script before: its arguments, and the cost, are new."""
    args = {name: words.without_keys(value) for name, value in args.items()}
    waiting = Workflows(app.database).latest(team.project.id, None, RunState.PROPOSED)
    for run in waiting:
        if (run.digest, run.args) == (script.digest, args) and run.origin and run.origin.by is seat:
            return run
    limits.at_most(len(waiting) + 1, runs.PROPOSALS, "workflows that wait for approval")
    run = propose(app, team.project.id, name, script, args, Setup(), origin(team, seat))
    controls.ask_person(team, seat, _question(run))
    return run


def withdraw_question(app: App, run: WorkflowRun) -> None:
    """The person has answered it. Anything else that the engineer asked still stands."""
    if run.origin:
        with app.teams.change(run.origin.team) as team:
            if question := team.questions.get(run.origin.by):
                if rest := question.text.replace(_question(run), "").strip():
                    team.questions.put(replace(question, text=rest))
                else:
                    team.questions.remove(question.id)


def _question(run: WorkflowRun) -> str:
    return f"I propose the workflow {run.label} ({run.name}). {runs.next_step(run)}"
