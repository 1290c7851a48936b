"""The demo, played in a window of its own on a scratch data folder."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from teammode.core.refusal import Refusal
from teammode.demo.play import LABEL, PACE, play, scratch_app
from teammode.services.app import App
from teammode.window import desktop
from teammode.window.shell import Shell
from teammode.window.theme import Theme, Tone, Type
from teammode.window.widgets.layout import column, row
from teammode.window.widgets.marks import Pill
from teammode.window.widgets.text import Text, muted


class Ribbon(QFrame):
    """Says all along that the engineers are scripted, and tells the story."""

    said = Signal(str)
    started = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("ribbon")
        self.line = Text("Setting up a scratch project…", Type.STRONG)
        story = column(self.line, muted(f"{LABEL} Nothing in this window is kept.", lines=2), gap=1)
        self.setLayout(row(Pill("Scripted demo", Tone.ACCENT, solid=True), (story, 1), gap=14, margins=(28, 9, 28, 9)))
        self.said.connect(self._say)

    def _say(self, line: str) -> None:
        if line != LABEL:
            self.line.set(line)


def run() -> None:
    with playing(Theme(desktop.start_qt()), PACE):
        desktop.until_quit()


@contextmanager
def playing(theme: Theme, pace: float) -> Iterator[Shell]:
    stop, ribbon = threading.Event(), Ribbon()

    def tell(app: App) -> None:
        try:
            play(app, lambda team: ribbon.started.emit(app.project_of(team).id), ribbon.said.emit, pace, stop)
        except Refusal as refusal:
            ribbon.said.emit(str(refusal))

    with scratch_app() as app, desktop.opened(app, theme, ribbon) as shell:
        ribbon.started.connect(shell.desk.go)
        shell.stack.place = 0  # No project has this id, so there is no page until the team exists.
        player = threading.Thread(target=tell, args=(app,), name="demo")
        player.start()
        try:
            yield shell
        finally:
            stop.set()
            player.join()
