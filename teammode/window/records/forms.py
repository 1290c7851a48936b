"""The questions that the Records page asks: where to export, and who audits what."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QBoxLayout

from teammode.core import words
from teammode.core.records import Project
from teammode.core.reporting.roles import CRITICS, Role
from teammode.core.workflows.records import Setup
from teammode.services.reporting import audits, exports, settings
from teammode.services.workflows import runs
from teammode.window.desk import Desk
from teammode.window.widgets.fields import Tick
from teammode.window.widgets.form import Form
from teammode.window.widgets.layout import column
from teammode.window.widgets.path_field import PathField
from teammode.window.widgets.text import muted
from teammode.window.workflows.forms import ask_who


def ask_to_export(desk: Desk, project: Project) -> None:
    kept = project.settings.records.keep_in
    folder = PathField(
        "Folder", "A folder, in the project or outside it", str(Path(project.root, kept)) if kept else ""
    )
    keep = Tick("Keep these files current", bool(kept))

    def export(given: str, keep_current: bool) -> str:
        to = project.root / Path(words.required(given, "folder")).expanduser()
        outcome = exports.export(desk.app, project.id, to)
        settings.keep_in(desk.app, project.id, to if keep_current else None)
        return outcome.described()

    Form(
        desk,
        "Export the records",
        muted("Plans, steps, summaries and the conflict log. What you wrote there is never overwritten.", lines=3),
        folder,
        keep,
        verb="Export",
        prepare=lambda: partial(export, folder.text(), keep.isChecked()),
        done=desk.tell,
    )


def ask_to_audit(
    desk: Desk,
    project: Project,
    request: tuple[int, int] | None,
    material: str = "",
    offered: Collection[Role] = tuple(Role),
) -> None:
    def start(chosen: list[Role], setup: Setup) -> str:
        run = runs.start(desk.app, audits.create(desk.app, project.id, chosen, setup, material, request).id)
        return f"The audit is running as {run.label}. Its findings go to the conflict log."

    def ask(who: QBoxLayout, named: Callable[[], Setup]) -> None:
        boxes = {role: Tick(role.label, role in CRITICS) for role in offered}
        Form(
            desk,
            "Audit this summary" if material else "Audit this request",
            muted("Each role is one read-only agent, on your client's quota.", lines=2),
            column(*boxes.values()),
            who,
            verb="Start the audit",
            prepare=lambda: partial(start, [role for role, box in boxes.items() if box.isChecked()], named()),
            done=desk.tell,
        )

    ask_who(desk, project, audits.usual(project), ask)


def ask_about_audits(desk: Desk, project: Project) -> None:
    save = partial(settings.audit_by_itself, desk.app, project.id)

    def ask(who: QBoxLayout, named: Callable[[], Setup]) -> None:
        on = Tick("Run the governance roles by themselves", project.settings.records.audit)
        when = (
            "The adversarial reviewer and the conflict auditor read the remaining steps after each task, and each "
            "Final Check. Security reads a task that deletes a file or edits three or more. While this is off, the "
            "task's reviewer is asked their questions."
        )
        Form(
            desk,
            "Governance",
            on,
            muted(when, lines=6),
            who,
            verb="Save",
            prepare=lambda: partial(save, True, named()) if on.isChecked() else partial(save, False, Setup()),
            done=desk.tell,
        )

    ask_who(desk, project, audits.usual(project), ask)
