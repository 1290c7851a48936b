"""The questions that the Workflows page asks. A script is always shown whole beside the button that approves it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QBoxLayout

from teammode.core.launches.settings import Choice
from teammode.core.records import Project
from teammode.core.workflows.records import Script, Setup, WorkflowRun
from teammode.core.workflows.runs import SCRIPT_RIGHTS, args
from teammode.services import launching
from teammode.services.workflows import runs, scripts, setups
from teammode.services.workflows.views import RunView
from teammode.window.desk import Desk
from teammode.window.widgets.client_field import ClientField
from teammode.window.widgets.fields import Editor, Output, labelled
from teammode.window.widgets.form import Form, Work, confirm
from teammode.window.widgets.layout import Part
from teammode.window.widgets.text import muted

Make = Callable[[Setup], WorkflowRun]


def ask_who(
    desk: Desk, project: Project, usual: Setup, ask: Callable[[QBoxLayout, Callable[[], Setup]], object]
) -> None:
    """Give `ask` the field in which the person says who answers a run's agent calls, and a way to read it."""

    def show(found: tuple[dict[str, str], Setup]) -> None:
        titles, setup = found
        field = ClientField(titles, Choice(setup.client, setup.command))
        ask(
            labelled("Agents", field),
            lambda: Setup(field.chosen.client, field.chosen.command, setup.folder or project.root),
        )

    desk.run(lambda: (launching.offered(), setups.usual(desk.app, project.id, usual)), show)


class Forms:
    def __init__(self, desk: Desk, project: Project, started: Callable[[WorkflowRun], object]) -> None:
        self._desk, self._app, self._project, self._started = desk, desk.app, project, started

    def run(self, file: Path) -> None:
        def ask(script: Script) -> None:
            given = Editor("Arguments", "NAME=VALUE, one on each line", lines=2)

            def read() -> Make:
                return partial(runs.create, self._app, self._project, file.stem, script, args(given.lines()))

            self._ask(f"Run {file.stem}", "Approve and run", read, *_shown(script.text), labelled("Arguments", given))

        self._desk.run(partial(scripts.read, file), ask)

    def draft(self) -> None:
        task = Editor("Task", "Check every file in src/api for endpoints that skip authentication", lines=5)
        note = muted("An agent writes the script. Nothing of it runs until you have read and approved it.", lines=2)

        def read() -> Make:
            return partial(runs.draft, self._app, self._project, task.text())

        self._ask("Describe a task", "Write the script", read, note, task)

    def approve(self, view: RunView) -> None:
        run, parts = view.run, _shown(view.script)
        if run.args:
            given = "\n".join(f"{name}={value!r}" for name, value in run.args.items())
            parts.append(labelled("Arguments", Output("Arguments", given, 3)))
        make = partial(runs.approve, self._app, run.id)
        self._ask(f"Approve {run.label}: {run.name}", "Approve and run", lambda: make, *parts, usual=run.setup)

    def decline(self, run: WorkflowRun) -> None:
        decline, why = partial(runs.decline, self._app, run.id), ("Reason", "Why, for whoever proposed it")
        confirm(
            self._desk,
            f"Decline {run.label}?",
            "Nothing of it runs.",
            "Decline",
            decline,
            asking=why,
            done=self._started,
        )

    def save(self, run: WorkflowRun) -> None:
        def save(name: str) -> str:
            return f"Saved {scripts.save(self._project, name, runs.script_of(self._app, run))}."

        effect, name = "It is then listed under Run a script.", ("Name", "A name, such as check-endpoints")
        confirm(self._desk, "Save the script in the project", effect, "Save", save, asking=name, done=self._desk.tell)

    def _ask(self, title: str, verb: str, read: Callable[[], Make], *parts: Part, usual: Setup | None = None) -> None:
        """A form that ends with who answers the agents' calls, and that starts the run."""

        def ask(who: QBoxLayout, chosen: Callable[[], Setup]) -> None:
            def prepare() -> Work:
                make, setup = read(), chosen()
                return lambda: runs.start(self._app, make(setup).id)

            Form(self._desk, title, *parts, who, verb=verb, prepare=prepare, done=self._started, width=760)

        ask_who(self._desk, self._project, usual or Setup(), ask)


def _shown(text: str) -> list[Part]:
    return [Output("Script to approve", text, 14), muted(SCRIPT_RIGHTS, lines=2)]
