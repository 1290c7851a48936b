"""One project's settings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QBoxLayout

from teammode.core.records import Policy, Project
from teammode.services import commits, projects, relocation
from teammode.window import wording
from teammode.window.desk import Desk
from teammode.window.theme import Type
from teammode.window.widgets.buttons import Button
from teammode.window.widgets.fields import Editor, Field, Number, Options, Tick, labelled
from teammode.window.widgets.form import Form, Submit, Work
from teammode.window.widgets.layout import STRETCH, Card, row
from teammode.window.widgets.page import Page
from teammode.window.widgets.path_field import PathField
from teammode.window.widgets.text import Problem, Text, heading, muted

POLICIES = {
    Policy.ALLOW: ("Allow", "The engineers edit what they claim, and review each other."),
    Policy.ASK: ("Ask me", "You also approve the split, and each finished task."),
    Policy.READ_ONLY: ("Read only", "The engineers read and report, and change nothing."),
}
_SWITCHES = {
    "team_on": "Team on: share requests between two engineers",
    "commit_tasks": "Commit each approved task, with only its own edits",
    "file_tools": "Give file tools to chats that have no file access of their own",
}


def checks_field(checks: Sequence[str]) -> tuple[Editor, QBoxLayout]:
    editor = Editor("Checks", "pytest", "\n".join(checks), 3, Type.CODE)
    return editor, labelled("Checks", editor, hint="Commands that the app may run without asking, one on each line.")


def policy_field(policy: Policy) -> tuple[Options[Policy], QBoxLayout]:
    options = Options(POLICIES, policy)
    return options, labelled("Changes", options)


class ProjectPage(Page):
    def __init__(self, desk: Desk, project: Project) -> None:
        super().__init__(desk, f"Settings of {wording.name_of(project)}", project.root)
        self._project, settings = project, project.settings
        self._checks, checks = checks_field(settings.checks)
        self._policy, policy = policy_field(settings.policy)
        self._timeout = Number("A check's timeout", round(settings.check_seconds), 1, 86400, " s")
        self._protected = Editor("Protected paths", "", "\n".join(settings.protected), 8, Type.CODE)
        self._copied = Editor("Files to copy", ".env", "\n".join(settings.copied), 2, Type.CODE)
        self._set_up = Field("Set-up command", "npm ci", settings.set_up)
        self._switches = {name: Tick(label, getattr(settings, name)) for name, label in _SWITCHES.items()}
        self._guard = Tick("Install a pre-commit hook that refuses another task's files")
        self._guard.setEnabled(False)
        self._guarded = False
        problem = Problem()
        save = Submit(desk, "Save", self._saving, self._saved, problem)
        save.on_ctrl_enter(self)
        self.lay_out(
            problem,
            Card(policy, checks, row(Text("Stop a check after"), self._timeout, STRETCH), gap=14),
            Card(labelled("Protected paths", self._protected, hint="Nobody may claim these, and no diff shows them.")),
            Card(heading("Team, git and chats"), *self._switches.values(), self._guard),
            Card(
                heading("Worktrees"),
                labelled("Ignored files to copy into each", self._copied),
                labelled("Command to run in each new one", self._set_up),
            ),
            tools=(Button("Folder moved…", self._ask_where), save),
            back=True,
            form=True,
        )
        desk.run(partial(commits.is_guarded, project), self._show_guard, owner=self)

    def _show_guard(self, guarded: bool) -> None:
        self._guarded = guarded
        self._guard.setChecked(guarded)
        self._guard.setEnabled(True)

    def _saving(self) -> Work:
        typed = {
            "checks": self._checks.lines(),
            "policy": self._policy.chosen,
            "check_seconds": self._timeout.value(),
            "protected": self._protected.lines(),
            "copied": self._copied.lines(),
            "set_up": self._set_up.text().strip(),
        } | {name: box.isChecked() for name, box in self._switches.items()}
        app, project, guard, guarded = self.desk.app, self._project, self._guard.isChecked(), self._guarded
        # Only what was edited here, so that a change made meanwhile by command is not undone.
        edited: dict[str, Any] = {
            name: value for name, value in typed.items() if value != getattr(project.settings, name)
        }

        def save() -> None:
            projects.configure(app, project.id, lambda settings: replace(settings, **edited))
            if guard and not guarded:
                commits.install_guard(app, project)
            elif guarded and not guard:
                commits.remove_guard(Path(project.root))

        return save

    def _ask_where(self) -> None:
        app, old = self.desk.app, Path(self._project.root)
        place = PathField("New place", text=str(old))
        about = muted("After you move or rename the folder, say where it is. Its teams and history follow.", lines=3)
        Form(
            self.desk,
            "Where is the project now?",
            about,
            place,
            verb="Use this folder",
            prepare=lambda: partial(relocation.move, app, old, place.full()),
            done=lambda moved: self._saved(None, *moved[1]),
        )

    def _saved(self, _: object, *remarks: str) -> None:
        self.desk.tell(" ".join(["Saved.", *remarks]))
        self.desk.back()
