"""The HTTP server, run for as long as the window is open, for a client that cannot start a program."""

from functools import partial

from teammode.services.app import App
from teammode.window.desk import Desk
from teammode.window.theme import Tone, Type
from teammode.window.widgets.buttons import Look
from teammode.window.widgets.fields import Field, Number
from teammode.window.widgets.form import Submit, Work
from teammode.window.widgets.layout import STRETCH, Card, row
from teammode.window.widgets.marks import Pill
from teammode.window.widgets.text import Problem, Quote, Text, heading, muted
lazy from teammode.server.http import HttpServer

_ABOUT = (
    "Only this computer can reach it, and it stops when you quit the app. A web chat cannot reach it by itself:"
    " that needs a tunnel of your own, whose host name goes here."
)


class Serving(Card):
    def __init__(self, desk: Desk) -> None:
        self._app = desk.app
        self._server: HttpServer | None = None
        self._state, problem = Pill("Off"), Problem()
        self._port = Number("Port", 8765, 0, 65535)
        self._hosts = Field("Tunnel host", "A tunnel's host name, if you use one")
        self._switch = Submit(desk, "Start server", self._switching, self._switched, problem, Look.PLAIN)
        self._url, self._files_url = Quote("Address", Type.CODE), Quote("For a chat with no file access", Type.CODE)
        super().__init__(
            row(heading("HTTP server"), self._state, STRETCH),
            muted(_ABOUT, lines=4),
            row(Text("Port"), self._port, (self._hosts, 1), self._switch),
            problem,
            self._url,
            self._files_url,
        )
        desk.closing.connect(self._stop)

    def _switching(self) -> Work:
        if self._server:
            return self._server.stop
        return partial(_start, self._app, self._port.value(), self._hosts.text().split())

    def _switched(self, server: HttpServer | None) -> None:
        self._server = server
        self._state.set(*(("On", Tone.GOOD) if server else ("Off", Tone.MUTED)))
        self._switch.set("Stop server" if server else "Start server")
        self._url.say(server.url if server else "")
        self._files_url.say(server.files_url if server else "")
        for field in (self._port, self._hosts):
            field.setEnabled(not server)

    def _stop(self) -> None:
        if self._server:
            self._server.stop()


def _start(app: App, port: int, hosts: list[str]) -> HttpServer:
    server = HttpServer(app, port, hosts)
    server.start()
    return server
