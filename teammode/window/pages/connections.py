"""A project's clients, a check that they can reach Team Mode, and the HTTP server."""

import time
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from teammode.core.progress import Progress
from teammode.core.records import Project
from teammode.services.app import App
from teammode.services.connections import ClientView
from teammode.services.overview import TICK_SECONDS
from teammode.window.desk import Desk, Reader
from teammode.window.pages import connecting
from teammode.window.pages.of_project import PageOfProject
from teammode.window.pages.serving import Serving
from teammode.window.registry import Place
from teammode.window.theme import Tone, Type
from teammode.window.widgets.buttons import Act, Button, Look
from teammode.window.widgets.form import Submit, Work
from teammode.window.widgets.layout import STRETCH, Card, Rows, column, row
from teammode.window.widgets.marks import Icon, Pill
from teammode.window.widgets.text import Problem, Text, captioned, muted
lazy from teammode.services import doctor
lazy from teammode.services.doctor import Diagnosis

_GUARDS = {
    True: ("Clients with hooks", "An edit outside an engineer's claims is stopped before it happens."),
    False: ("Other clients", "Such an edit is caught afterwards."),
}
_HEALTH = {
    "ok": ("check-circle", Tone.GOOD),
    "to_do": ("alert-circle", Tone.WARN),
    "broken": ("close-circle", Tone.BAD),
}


class ConnectionsPage(PageOfProject):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, Place.CONNECTIONS, "How each agent client reaches Team Mode")
        self._clients: dict[bool, Rows[tuple[Project, str], ClientView]] = {
            hooks: Rows(lambda key: _Client(desk, key[0], self._look), gap=6) for hooks in _GUARDS
        }
        self._findings: Rows[int, Diagnosis] = Rows(lambda _: _Finding())
        self._diagnoses: dict[int, list[Diagnosis]] = {}  # By project.
        self._problem = Problem()
        self._reader = Reader(desk, self, self._arrived, self._problem.explain)
        examine = Submit(desk, "Check the set-up", self._examination, self._examined, look=Look.PLAIN)
        doctor = captioned("Doctor", "Starts the server and each hook, as a client would.")
        self.lay_out_project(
            self._problem,
            *(Card(captioned(*_GUARDS[hooks]), rows) for hooks, rows in self._clients.items()),
            Card(row((doctor, 1), examine), self._findings),
            Serving(desk),
        )

    def show_project(self, view: Progress | None) -> None:
        self._findings.present(dict(enumerate(self._diagnoses.get(self.project.id, ()))))
        self._look((self.project, time.monotonic() // TICK_SECONDS))

    def _look(self, stamp: object = None) -> None:
        """A client's settings are not in the store, so no commit announces a change to them."""
        project = self.project
        self._reader.read(lambda: (project, connecting.clients(self.desk, project)), stamp)

    def _arrived(self, found: tuple[Project, list[ClientView]]) -> None:
        project, clients = found
        self._problem.say("")
        for hooks, rows in self._clients.items():
            rows.present({(project, client.name): client for client in clients if client.hooks == hooks})

    def _examination(self) -> Work:
        return partial(_examine, self.desk.app, self.project)

    def _examined(self, found: tuple[int, list[Diagnosis]]) -> None:
        self._diagnoses[found[0]] = found[1]
        self.refresh()


def _examine(app: App, project: Project) -> tuple[int, list[Diagnosis]]:
    return project.id, doctor.examine(app, Path(project.root))


class _Client(QWidget):
    _client: ClientView

    def __init__(self, desk: Desk, project: Project, after: Act) -> None:
        super().__init__()
        self._title, self._about, self._state = Text(style=Type.STRONG), muted(lines=2), Pill()
        self._connect = Button("Connect…", lambda: connecting.propose(desk, project, self._client, True, after))
        self._undo = Button("Disconnect…", lambda: connecting.propose(desk, project, self._client, False, after))
        names = column(STRETCH, row(self._title, self._state, STRETCH), self._about, STRETCH, gap=1)
        self.setLayout(row((names, 1), self._undo, self._connect))

    def present(self, client: ClientView) -> None:
        self._client, state = client, client.state.value
        self._title.set(client.title)
        self._about.say(client.problem or (client.then if state == "connected" else ""))
        text, tone = connecting.STATES[state]
        self._state.set("" if state == "not_connected" else text, tone)
        self._connect.setVisible(state != "connected")
        self._connect.setAccessibleName(f"Connect {client.title}")
        self._undo.setVisible(state in ("connected", "outdated"))
        self._undo.setAccessibleName(f"Disconnect {client.title}")


class _Finding(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._icon, self._text, self._fix = Icon(size=18), Text(lines=4), muted(lines=4)
        self.setLayout(row(column(self._icon, STRETCH, gap=0), (column(self._text, self._fix, gap=1), 1), gap=10))

    def present(self, found: Diagnosis) -> None:
        self._icon.set(*_HEALTH[found.health])
        self._text.set(f"{found.subject}: {found.text}")
        self._fix.say(found.fix)
