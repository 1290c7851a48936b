"""The outcome of a click, floating at the foot of the window."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from teammode.window.desk import Notice
from teammode.window.theme import Tone
from teammode.window.widgets.buttons import Button, Look
from teammode.window.widgets.layout import Card, row
from teammode.window.widgets.marks import Icon
from teammode.window.widgets.text import Text

_SECONDS = 6
_ICONS = {Tone.GOOD: "check-circle", Tone.ACCENT: "information"}


class Notices(Card):
    def __init__(self, over: QWidget) -> None:
        super().__init__(look="notice", margins=(14, 10, 8, 10))
        self.setParent(over)
        self._over = over
        self._notice = Notice("")
        self._icon, self._text = Icon(), Text(lines=6)
        self._button = Button("", self._press, Look.QUIET)
        dismiss = Button("Dismiss notice", self.hide, Look.QUIET, "close", bare=True)
        self.body.addLayout(row(self._icon, (self._text, 1), self._button, dismiss, gap=10))
        self._timer = QTimer(self, singleShot=True, interval=_SECONDS * 1000)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def present(self, notice: Notice) -> None:
        self._notice = notice
        self._icon.set(_ICONS.get(notice.tone, "alert-circle"), notice.tone)
        self._text.set(notice.text)
        self._button.set(notice.button[0] if notice.button else "")
        self._button.setVisible(notice.button is not None)
        self.show()
        self.place()
        self.raise_()
        if notice.stays:
            self._timer.stop()
        else:
            self._timer.start()

    def place(self) -> None:
        self.body.activate()
        width = min(self.sizeHint().width() + 8, self._over.width() - 80, 720)
        height = self.heightForWidth(width)
        self.setGeometry((self._over.width() - width) // 2, self._over.height() - height - 20, width, height)

    def _press(self) -> None:
        self.hide()
        if self._notice.button:
            self._notice.button[1]()
