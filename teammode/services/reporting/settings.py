"""The person's settings for records."""

from dataclasses import replace
from pathlib import Path

from teammode import locations
from teammode.core import words
from teammode.core.records import Settings
from teammode.core.reporting.settings import RecordSettings
from teammode.core.workflows.records import Setup
from teammode.services import projects
from teammode.services.app import App
from teammode.services.reporting import exports
from teammode.services.reporting.archive import Archive
from teammode.services.workflows import setups


def keep_in(app: App, project_id: int, folder: Path | None) -> None:
    """With None, no files are kept current."""
    chosen = ""
    if folder:
        archive = Archive(app, project_id)
        top = str(exports.destination(archive, folder))
        inside = locations.inside(archive.project.root, top)
        chosen = top if inside is None else inside or "."
    projects.configure(app, project_id, lambda old: replace(old, records=replace(old.records, keep_in=chosen)))


def audit_by_itself(app: App, project_id: int, on: bool, setup: Setup) -> str:
    """With nobody named in `setup`, whoever was named before. Returns what will happen from now on."""
    named = setups.chosen(app, project_id, setup) if setup.client or setup.command else None

    def change(old: Settings) -> Settings:
        new = RecordSettings(old.records.keep_in, on, named.client, named.command, named.folder) if named else None
        return replace(old, records=new or replace(old.records, audit=on))

    return described(projects.configure(app, project_id, change).settings.records)


def described(settings: RecordSettings) -> str:
    if settings.audits_itself:
        return f"The governance roles run by themselves, with {settings.client or words.brief(settings.command)}."
    why = "No client is set up for the governance roles" if settings.audit else "The governance roles run on demand"
    return f"{why}, so each reviewer is asked their questions."
