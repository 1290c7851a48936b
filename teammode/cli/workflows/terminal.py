"""A run with the person at the terminal: their approval, its live log, Ctrl+C and the exit status."""

import sys

import typer

from teammode.cli.door import app, show
from teammode.cli.interruption import interruption
from teammode.core.refusal import Code, Refusal
lazy from teammode.cli.workflows import text
lazy from teammode.core.workflows.records import RunState, Script, WorkflowRun
lazy from teammode.services.workflows import conductor, runs, views


def require_approval(script: Script, args: dict[str, str], approved: bool) -> None:
    if approved:
        return
    print(text.for_approval(script.text, args), file=sys.stderr)
    if not (sys.stdin.isatty() and typer.confirm("Run it?", err=True)):
        instead = "Read it, then run this again in a terminal, or with --yes."
        raise Refusal(Code.NEEDS_APPROVAL, "This exact script has no approval, so nothing was run.", instead)


def carry_out(run: WorkflowRun, background: bool, as_json: bool) -> WorkflowRun:
    if background:
        run = runs.start(app(), run.id)
    else:
        if not as_json:
            print(f"Running {run.label} with {run.setup.client or run.setup.command}.", file=sys.stderr)
        run = conductor.conduct(app(), run.id, text.print_question if as_json else text.print_line, interruption())
    facts = text.facts(views.of(app(), run.id)) if as_json else {}
    show(as_json, text.ending(run, run.summary or f"{run.label} is running."), **facts)
    return run


def exit_as(run: WorkflowRun) -> None:
    if run.state not in (RunState.COMPLETED, RunState.RUNNING):
        raise typer.Exit(1)
