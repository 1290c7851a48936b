"""Workflows in a terminal. The script's log goes to standard output, and progress to standard error."""

import sys
from dataclasses import asdict
from typing import Any

from teammode.core import words
from teammode.core.workflows import runs
from teammode.core.workflows.records import Line, LineKind, RunState, WorkflowRun
lazy from teammode.services.workflows.scripts import Saved
lazy from teammode.services.workflows.views import RunView


def print_line(line: Line) -> None:
    progress = line.kind in (LineKind.AGENT, LineKind.NOTE, LineKind.ERROR)
    print(line.shown, file=sys.stderr if progress else sys.stdout, flush=True)


def print_question(line: Line) -> None:
    """Beside `--json`, the person must still hear that an agent waits for them."""
    if line.kind is LineKind.NOTE:
        print_line(line)


def for_approval(text: str, args: dict[str, str]) -> str:
    numbered = (f"{number:4}  {line}" for number, line in enumerate(text.rstrip("\n").split("\n"), 1))
    given = (f"Argument {name!r}: {value!r}" for name, value in args.items())
    return "\n".join([*numbered, "", *given, runs.SCRIPT_RIGHTS])


def ending(run: WorkflowRun, summary: str) -> str:
    if run.drafted:
        return f"{summary}\nIts script is proposed as W{run.drafted}."
    return summary if run.state in (RunState.COMPLETED, RunState.DECLINED) else f"{summary}\n{runs.next_step(run)}"


def agents(view: RunView) -> str:
    phases = [phase.progress for phase in view.phases]
    calls = [
        "  ".join(
            filter(
                None,
                (
                    f"{call.number:4}",
                    f"{call.state:8}",
                    words.brief(call.title, 50),
                    call.spent.text,
                    call.note and f"-> {call.note}",
                ),
            )
        )
        for call in view.calls
    ]
    return "\n".join([*phases, *calls])


def listing(found: list[WorkflowRun], saved: list[Saved]) -> str:
    lines = [f"  {run.label:6} {run.state:11} {run.name}" for run in found] or ["  None yet."]
    scripts = [f"  {each.name:20} {each.about}{' (example)' * each.example}" for each in saved]
    return "\n".join(["Runs:", *lines, "Scripts, for teammode workflow run NAME:", *scripts])


def run_facts(run: WorkflowRun) -> dict[str, Any]:
    facts = {name: getattr(run, name) for name in ("name", "state", "args", "seconds", "problem", "summary")}
    return {"id": run.label, **facts, **({"proposed": f"W{run.drafted}"} if run.drafted else {})}


def facts(view: RunView) -> dict[str, Any]:
    shown = ("number", "state", "phase", "title", "note", "spent", "folder", "worktree")
    return run_facts(view.run) | {
        "log": [line.text for line in view.lines if line.kind in (LineKind.LOG, LineKind.PRINT)],
        "phases": [asdict(phase) for phase in view.phases],
        "agents": [{name: call[name] for name in shown} for call in map(asdict, view.calls)],
    }
