"""Takes what the governance roles found from a workflow's journal into the conflict log."""

import time
from pathlib import Path

from teammode import locations
from teammode.core import citations, words
from teammode.core.reporting.conflicts import Entry, Kind
from teammode.core.reporting.roles import Role
from teammode.core.workflows.records import CallState, WorkflowRun
from teammode.services.app import App
from teammode.store.conflicts import Conflicts
from teammode.store.journal import Journal


def collect(app: App, run: WorkflowRun) -> None:
    """Whenever an audit's run ends, and however. A resumed run, or a finding that is open already, adds nothing."""
    log, journal = Conflicts(app.database, run.project), Journal(app.database, run.id)
    team, request = (run.origin.team, run.origin.request) if run.origin else (0, 0)
    root, now = app.projects.get(run.project).root, time.time()
    collected = {entry.subject for entry in log.of_request(team, request)}
    known = {(entry.file, words.gist(entry.description)) for entry in log.still_open()}
    for call in journal.calls():
        if call.state is CallState.DONE and (subject := f"{run.label} {call.phase}") not in collected:
            for finding in journal.texts(call.key)[1]["findings"]:
                file = _existing(root, citations.file_of(finding.get("file", ""), call.folder))
                description = f"{Role(call.phase).label}: {words.printable(finding['finding']).strip()}"
                if (same := (file, words.gist(description))) not in known:
                    known.add(same)
                    log.apply([Entry(team, request, Kind.AUDIT_FINDING, subject, file, description, now)], team, now)


def _existing(root: str, named: str) -> str:
    """A model may name a file that is not there, or not the project's."""
    try:
        return locations.inside(root, str(Path(root, named).resolve(strict=True))) or ""
    except OSError, ValueError, RuntimeError:
        return ""
