"""The life of the desktop app, from its first window to the last thread."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from PySide6.QtCore import QEvent, QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QWidget

from teammode.core.refusal import Refusal
from teammode.services.app import App
from teammode.window import libraries
from teammode.window.desk import Desk, Notice
from teammode.window.instance import Instance
from teammode.window.shell import Shell
from teammode.window.theme import Theme
from teammode.window.tray import Tray
lazy from teammode.window.rescue import Rescue

_INTERRUPTS = signal.SIGINT, signal.SIGTERM
_RESTORE = 100  # Qt itself ends the loop with 1 when the display goes, as at logout.


def run() -> None:
    """A store that cannot be opened, or that the person wants replaced, leads to the rescue window and back."""
    theme, restored = Theme(start_qt()), ""
    while True:
        try:
            app, trouble = App(), ""
        except Refusal as refusal:
            print(trouble := str(refusal), file=sys.stderr)
        if not trouble and not _work_in(app, theme, restored):
            return
        rescue = Rescue(theme, trouble)
        if not rescue.exec() and trouble:
            sys.exit(1)
        restored = rescue.outcome


def _work_in(app: App, theme: Theme, greeting: str) -> bool:
    """Until the person quits, or asks to restore a backup. Returns whether it was the latter."""
    with closing(app), closing(Instance(app.home)) as instance:
        if not instance.first:
            print("Team Mode is already open for this data folder.")
            return False
        with opened(app, theme) as shell:
            instance.called.connect(shell.come_forward)
            tray = Tray(shell)
            shell.closed.connect(lambda: tray.keeps_running or QApplication.exit())
            shell.desk.restoring.connect(lambda: QApplication.exit(_RESTORE))
            if greeting:
                shell.desk.tell(Notice(greeting, stays=True))
            QApplication.setQuitOnLastWindowClosed(False)
            return until_quit() == _RESTORE


def until_quit() -> int:
    """Run the event loop. A signal ends it when Python next runs, which is by the feed's next tick."""
    for interrupt in _INTERRUPTS:
        signal.signal(interrupt, lambda *_: QApplication.exit())
    code = QApplication.exec()
    for interrupt in _INTERRUPTS:
        signal.signal(interrupt, signal.SIG_DFL)
    return code


def start_qt() -> QApplication:
    qInstallMessageHandler(_report)
    application = QApplication(["teammode"])
    application.setApplicationName("Team Mode")
    application.setDesktopFileName("teammode")
    # Each call from Qt into Python waits this long for a busy worker thread, and a repaint makes hundreds.
    sys.setswitchinterval(0.0002)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler would never run while Qt waits.
    return application


@contextmanager
def opened(app: App, theme: Theme, ribbon: QWidget | None = None) -> Iterator[Shell]:
    with closing(Desk(app, theme)) as desk:
        shell = Shell(desk, ribbon)
        shell.show()
        QApplication.processEvents()  # The frame is painted before what fills it is imported.
        from teammode.services.watching import keep_watching  # Not lazily: it has to be loaded before the freeze.

        desk.start()
        gc.freeze()  # A full collection over all that was imported would stall the window.
        gc.enable()
        try:
            with keep_watching(app):
                yield shell
        finally:
            shell.hide()
            shell.deleteLater()
            QApplication.sendPostedEvents(shell, QEvent.Type.DeferredDelete)


def _report(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
    if kind is QtMsgType.QtFatalMsg and "platform plugin" in message:  # Qt would abort, and advise reinstalling.
        print(f"The window could not open on this display. {libraries.WITHOUT_A_WINDOW}", file=sys.stderr, flush=True)
        os._exit(1)
    if sys.stderr:
        print(message, file=sys.stderr)
