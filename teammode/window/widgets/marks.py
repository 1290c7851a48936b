"""Small painted signs: an icon, an engineer's letter, a pill."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from teammode.core.records import Actor
from teammode.window import icons, theme
from teammode.window.theme import Tone, Type


def fill_rounded(painter: QPainter, box: QRectF, colour: QColor, radius: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(box, radius, radius)


class Icon(QWidget):
    def __init__(self, name: str = "circle-outline", tone: Tone = Tone.MUTED, size: int = 20) -> None:
        super().__init__()
        self._look = name, tone
        self.setFixedSize(size, size)

    def set(self, name: str, tone: Tone) -> None:
        if (name, tone) != self._look:
            self._look = name, tone
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            icons.icon(*self._look).paint(painter, self.rect())


class Avatar(QWidget):
    def __init__(self, seat: Actor, size: int = 36) -> None:
        super().__init__()
        self._seat = seat
        self.setFixedSize(size, size)
        self.setAccessibleName(f"Engineer {seat}")
        letter = theme.font(Type.TITLE)
        letter.setPixelSize(round(size * 0.48))
        self.setFont(letter)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            fill_rounded(painter, QRectF(self.rect()), theme.colour(theme.tone_of(self._seat)), self.width() / 2)
            painter.setPen(theme.colour(Tone.ON_COLOUR))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._seat.value)


class Pill(QWidget):
    """A state in a word. A `solid` one is a badge."""

    def __init__(self, text: str = "", tone: Tone = Tone.MUTED, *, solid: bool = False) -> None:
        super().__init__()
        self._text, self._tone, self._solid = "", tone, solid
        self.setFont(theme.font(Type.TAG))
        self.setFixedSize(0, self.fontMetrics().height() + 6)
        self.set(text, tone)

    def set(self, text: str, tone: Tone) -> None:
        if (text, tone) != (self._text, self._tone):
            self._text, self._tone = text, tone
            self.setAccessibleName(text)
            width = max(self.height(), self.fontMetrics().horizontalAdvance(text) + (12 if self._solid else 20))
            self.setFixedWidth(width if text else 0)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            ground = theme.colour(self._tone, 1 if self._solid else 0.13)
            fill_rounded(painter, QRectF(self.rect()), ground, self.height() / 2)
            painter.setPen(theme.colour(Tone.ON_COLOUR if self._solid else self._tone))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._text)
