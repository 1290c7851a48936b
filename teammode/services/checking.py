"""The process that carries out a batch of checks, and records what each showed."""

import os
import secrets
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from teammode import locations
from teammode.core import runs, words
from teammode.core.records import Run
from teammode.core.refusal import Refusal
from teammode.core.team import COMBINED
from teammode.runner import MARK
from teammode.services import checks
from teammode.services.app import App
from teammode.services.looking import look
from teammode.services.worktrees import environment
from teammode.workspace import imports
from teammode.workspace.commands import run_command


def carry_out(app: App, team_id: int, number: int, ids: Sequence[str]) -> None:
    """One project's checks never run at once: they share ports and caches."""
    checks.note_process(app, team_id, number, ids, os.getpid())  # Its starter may have been killed before it could.
    with FileLock(app.folder(app.project_of(team_id)) / "checks.lock"), _warded() as mark:
        for id in ids:
            _run(app, team_id, number, id, mark)


@contextmanager
def _warded() -> Iterator[dict[str, str]]:
    """If this process is killed, a warden ends whatever has these variables. No timeout would, and ports stay taken."""
    mark = f"{MARK}{secrets.token_hex(8).upper()}"
    with subprocess.Popen(
        locations.own_command("warden", mark), stdin=subprocess.PIPE, start_new_session=True
    ) as warden:
        yield {mark: "check"}
        warden.kill()  # A build tool's daemon may outlive a check that ended by itself.


def _run(app: App, team_id: int, number: int, id: str, mark: dict[str, str]) -> None:
    def wanted() -> Run | None:
        with app.teams.read(team_id) as team:
            return checks.wanted(team, number, id)

    if not (run := wanted()):
        return
    with app.teams.read(team_id) as team:
        project, trees, workdir = team.project, team.worktrees, team.workdir(COMBINED)
    try:
        tree = look(app, team_id)
        with imports.kept_to(workdir, project.root) as (variables, report):
            variables = mark | (variables | environment(trees, COMBINED) if trees else {})
            outcome = run_command(
                run.command, Path(workdir), project.settings.check_seconds, lambda: not wanted(), variables
            )
            foreign = report.read_text("utf-8").splitlines()
        run = replace(run, tree=tree, status=outcome.status, seconds=outcome.seconds, output=outcome.output)
        if outcome.ended:
            run = replace(run, problem=f"was stopped after {outcome.seconds:.0f} s, at the project's timeout")
        elif foreign:
            remedy = "Install the project in each worktree, with a set-up command"
            run = replace(
                run, problem=f"proves nothing: it ran {words.listed(foreign, 2)} in the main checkout. {remedy}"
            )
        elif moved := app.snapshots(project).changes(tree, look(app, team_id)):
            said = "passed" if run.passed else f"failed with exit status {run.status}"
            remedy = "If the check itself writes there, list that in .gitignore, or have the person change the check"
            problem = f"{said}, but proves nothing: {words.listed(moved)} changed meanwhile. {remedy}"
            run = replace(run, tree="", problem=problem)
    except Refusal as refusal:
        run = replace(run, problem=f"could not run. {refusal.message.rstrip('.')}")
    with app.teams.change(team_id) as team:
        if checks.wanted(team, number, id):
            runs.finish(team, run)
