"""A small question over the window. It closes only once its service has said yes, so a refusal loses no typing."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from teammode.core.refusal import Refusal
from teammode.window import keys
from teammode.window.desk import Desk
from teammode.window.theme import Type
from teammode.window.widgets.buttons import Button, Look
from teammode.window.widgets.fields import Field
from teammode.window.widgets.layout import STRETCH, Part, column, row
from teammode.window.widgets.text import Problem, Text, muted

Work = Callable[[], Any]


class Submit(Button):
    """Runs a service once at a time.

    `prepare` reads the fields on the UI thread, and gives the call to make. Either of them may refuse.
    """

    def __init__(
        self,
        desk: Desk,
        label: str,
        prepare: Callable[[], Work],
        done: Callable[[Any], object] = lambda _: None,
        problem: Problem | None = None,
        look: Look = Look.PRIMARY,
    ) -> None:
        super().__init__(label, self._send, look)
        self._desk, self._prepare, self._done, self._problem = desk, prepare, done, problem

    def on_ctrl_enter(self, within: QWidget) -> None:
        shortcut = QShortcut(QKeySequence(keys.SEND), within)
        shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        shortcut.activated.connect(self.click)

    def _send(self) -> None:
        self.setEnabled(False)
        if self._problem:
            self._problem.say("")
        try:
            self._desk.run(self._prepare(), self._accepted, self._refused, owner=self)
        except Refusal as refusal:
            self._refused(refusal)

    def _accepted(self, result: object) -> None:
        self.setEnabled(True)
        self._done(result)

    def _refused(self, refusal: Refusal) -> None:
        self.setEnabled(True)
        (self._problem.explain if self._problem else self._desk.complain)(refusal)


class Footer(QWidget):
    """The end of every form: room for a refusal, then its button at the right, which Ctrl+Enter presses too."""

    def __init__(
        self,
        desk: Desk,
        form: QWidget,
        verb: str,
        prepare: Callable[[], Work],
        done: Callable[[Any], object],
        beside: tuple[Part, ...] = (STRETCH,),
        look: Look = Look.PRIMARY,
    ) -> None:
        super().__init__()
        self.problem = Problem()
        self.submit = Submit(desk, verb, prepare, done, self.problem, look)
        self.submit.on_ctrl_enter(form)
        self.setLayout(column(self.problem, row(*beside, self.submit), gap=12))


class Form(QDialog):
    def __init__(
        self,
        desk: Desk,
        title: str,
        *parts: Part,
        verb: str,
        prepare: Callable[[], Work],
        done: Callable[[Any], object] = lambda _: None,
        look: Look = Look.PRIMARY,
        width: int = 540,
    ) -> None:
        super().__init__(desk.window)
        self._done = done
        self.setWindowTitle("Team Mode")
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        leave = Button("Go back" if verb.startswith("Cancel") else "Cancel", self.reject)
        footer = Footer(desk, self, verb, prepare, self._finish, (STRETCH, leave), look)
        submit = footer.submit
        self._box = column(Text(title, Type.HEADING, lines=3), *parts, 4, footer, gap=12, margins=22)
        self.setLayout(self._box)
        self.setFixedSize(width, self._box.totalHeightForWidth(width))
        for field in self.findChildren(QLineEdit):
            field.returnPressed.connect(submit.click)
        typed = [each for each in self.findChildren(QWidget) if isinstance(each, QLineEdit | QPlainTextEdit)]
        next((each for each in typed if not each.isReadOnly()), leave if look is Look.DANGER else submit).setFocus()
        self.open()

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.LayoutRequest:  # A window does not follow wrapped text's height by itself.
            self.setFixedHeight(self._box.totalHeightForWidth(self.width()))
        return super().event(event)

    def _finish(self, result: object) -> None:
        self.accept()
        self._done(result)


def confirm(
    desk: Desk,
    title: str,
    effect: str,
    verb: str,
    call: Callable[[str], object],
    look: Look = Look.PRIMARY,
    *,
    asking: tuple[str, str] = ("Reason", "Why, if you want the engineers to know"),
    done: Callable[[Any], object] = lambda _: None,
) -> None:
    """Ask before a decision. `call` gets one line from the person, whose name and example are in `asking`."""
    line = Field(*asking)
    Form(
        desk,
        title,
        muted(effect, lines=4),
        line,
        verb=verb,
        prepare=lambda: partial(call, line.text()),
        done=done,
        look=look,
    )
