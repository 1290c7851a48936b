"""Every agent but A and B is started by a shipped workflow script, whose journal is what makes a restart cheap."""

import json
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from teammode import locations
from teammode.core.launches.settings import Choice
from teammode.core.refusal import Refusal
from teammode.core.reporting.secrets import HIDDEN
from teammode.core.team import COMBINED, Team
from teammode.core.workflows.options import INHERIT, Workspace
from teammode.core.workflows.records import RunState, Setup, WorkflowRun
from teammode.services.app import App
from teammode.services.reporting.archive import Archive
from teammode.services.workflows import conductor, lifecycle, scripts
from teammode.store.workflows import Workflows

_TRIES = 2


@dataclass(frozen=True, slots=True)
class Result:
    value: Any  # None if the script gave none.
    problem: str  # Empty only if all of it went well.


def order(app: App, team: Team, name: str, script_name: str, given: Mapping[str, Any], agents: Choice) -> int:
    """Call it in the transaction that records the run's id. Approving the brief approved these scripts."""
    store, project = Workflows(app.database), team.project
    script = scripts.read(Path(locations.resource("workflows", f"_{script_name}.py")))
    store.keep_script(project.id, script, approved=True)
    args = {"order": json.dumps(given), "options": _options(agents)}
    source = team.workdir(COMBINED) if team.worktrees and team.busy else ""
    run = WorkflowRun(project.id, name, script.digest, RunState.APPROVED, time.time(), args, source=source, quiet=True)
    return store.put(run).id


def _options(agents: Choice) -> str:
    """For every agent. Its copy of the project is its scratch folder."""
    return json.dumps({"workspace": Workspace.SCRATCH, "model": agents.model or INHERIT})


def carry_out(app: App, id: int, agents: Choice, interrupted: threading.Event) -> Result:
    """Start the run, or go on with it. Agents that fail get one more try, and those that finished get none."""
    run = lifecycle.current(app, id)
    try:
        for _ in range(_TRIES):
            if run.state not in (RunState.COMPLETED, RunState.RUNNING):
                setup = Setup(agents.client, agents.command, app.projects.get(run.project).root)
                Workflows(app.database).put(replace(run, setup=setup, args=run.args | {"options": _options(agents)}))
            if run.state is not RunState.COMPLETED:
                run = conductor.conduct(app, id, lambda line: None, interrupted)
            if run.state is not RunState.FAILED:
                break
    except Refusal as refusal:
        return Result(None, str(refusal))
    file = lifecycle.result_file(app, run)
    left = file.read_text("utf-8") if file.exists() else ""
    problem = "" if run.state is RunState.COMPLETED else run.problem or f"{run.label} was {run.state}."
    hide = Archive(app, run.project).hide  # What a role quotes goes on to the engineers, and to other roles.
    return Result(_hidden(json.loads(left), hide) if left else None, hide(problem))


def _hidden(value: Any, hide: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {name: _hidden(each, hide) for name, each in value.items()}
    if isinstance(value, list):
        return [_hidden(each, hide) for each in value]
    return hidden if isinstance(value, str) and HIDDEN in (hidden := hide(value)) else value
