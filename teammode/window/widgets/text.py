"""Text on screen. None of it is ever read as markup, and none can widen the window."""

import html
import math

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import QBoxLayout, QLabel, QTextEdit, QWidget

from teammode.core import words
from teammode.window import theme
from teammode.window.theme import Tone, Type
from teammode.window.widgets.layout import column

_WRAP = QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere
_MOST_ON_A_LINE = 400  # Characters. Shaping the rest of a long text would only cost time.


def tip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so say that it is, and escape it."""
    return f"<p style='white-space: pre-wrap'>{html.escape(words.brief(text, 1000))}</p>" if text else ""


class Text(QLabel):
    """At most `lines` lines, then an ellipsis and a tooltip."""

    def __init__(self, text: str = "", style: Type = Type.BODY, tone: Tone = Tone.TEXT, lines: int = 1) -> None:
        super().__init__()
        self._tone, self._lines = tone, lines
        self._shown = ""
        self._heights: dict[int, int] = {}
        self._hint: QSize | None = None
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setFont(theme.font(style))
        self._step = math.ceil(self.fontMetrics().height() * (1.1 if lines > 1 else 1))
        self.setWordWrap(lines > 1)  # It is painted here, but this is what makes layouts ask for `heightForWidth`.
        self.set(text)

    def set(self, text: str, tone: Tone | None = None) -> None:
        if tone and tone is not self._tone:
            self._tone = tone
            self.update()
        text = words.printable(words.brief(text, max(1000, _MOST_ON_A_LINE * self._lines)))
        if text != self.text():
            self._shown = text.replace("\n", "\u2028" if self._lines > 1 else " ")[: _MOST_ON_A_LINE * self._lines]
            self._heights, self._hint = {}, None
            self.setText(text)

    def say(self, text: str, tone: Tone | None = None) -> None:
        """Like `set`, but it takes no room while it is empty."""
        self.set(text, tone)
        self.setHidden(not text)

    def sizeHint(self) -> QSize:
        if self._hint is None:
            self._hint = QSize(self.fontMetrics().horizontalAdvance(self._shown) + 2, self._step)
        return self._hint

    def minimumSizeHint(self) -> QSize:
        return QSize(min(36, self.sizeHint().width()), self._step)

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            self._heights[width] = self._step * (max(1, self._broken(width).lineCount()) if self._lines > 1 else 1)
        return self._heights[width]

    def _broken(self, width: int) -> QTextLayout:
        layout, option = QTextLayout(self._shown, self.font()), QTextOption()
        option.setWrapMode(_WRAP)
        option.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
        layout.setTextOption(option)
        layout.beginLayout()
        while layout.lineCount() < self._lines and (line := layout.createLine()).isValid():
            line.setLineWidth(width)
        layout.endLayout()
        return layout

    def _rows(self) -> list[str]:
        if self._lines == 1:
            return [self._shown]
        layout, units = self._broken(self.width()), self._shown.encode("utf-16-le")  # Qt counts in these.
        starts = [2 * layout.lineAt(number).textStart() for number in range(layout.lineCount())]
        pieces = (units[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False))
        return [piece.decode("utf-16-le", "replace").replace("\u2028", " ").rstrip() for piece in pieces]

    def paintEvent(self, event: QPaintEvent) -> None:
        rows, metrics, cut = self._rows(), self.fontMetrics(), False
        top = (self.height() - self._step * len(rows) + self._step - metrics.height()) / 2 + metrics.ascent()
        with QPainter(self) as painter:
            painter.setPen(theme.colour(self._tone))
            for number, row in enumerate(rows):
                fitted = metrics.elidedText(row, Qt.TextElideMode.ElideRight, self.width() + 1)
                painter.drawText(QPointF(0, round(top) + number * self._step), fitted)
                cut |= fitted != row
        self.setToolTip(tip(self.text()) if cut else "")


def muted(text: str = "", lines: int = 1) -> Text:
    return Text(text, Type.SMALL, Tone.MUTED, lines)


def heading(text: str = "") -> Text:
    return Text(text, Type.HEADING)


def captioned(title: str, about: str) -> QBoxLayout:
    return column(heading(title), muted(about, lines=2), gap=1)


class Problem(Text):
    """Where a form explains a refusal."""

    def __init__(self) -> None:
        super().__init__("", Type.SMALL, Tone.BAD, lines=6)
        self.hide()

    def explain(self, why: object) -> None:
        self.say(str(why))


class Prose(QTextEdit):
    """Somebody's own words, whole and selectable. It is as tall as they are, and scrolls past `lines`."""

    def __init__(self, name: str, text: str = "", style: Type = Type.BODY, lines: int = 12) -> None:
        super().__init__()
        self._text, self._lines = "", lines
        self.setAccessibleName(name)
        self.setReadOnly(True)
        self.setFont(theme.font(style))
        self.setWordWrapMode(_WRAP)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(40)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()
        self.say(text)

    def say(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setPlainText(words.printable(text))
        if not text or self.parent():
            self.setHidden(not text)

    def _fit(self) -> None:
        line, height = self.fontMetrics().height(), math.ceil(self.document().size().height())
        scrolls, bar = height > line * (self._lines + 0.5), Qt.ScrollBarPolicy
        self.setFixedHeight(line * self._lines if scrolls else max(height, line))
        self.setVerticalScrollBarPolicy(bar.ScrollBarAlwaysOn if scrolls else bar.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if scrolls else Qt.FocusPolicy.ClickFocus)


class Quote(QWidget):
    """Prose under a caption. With nothing to say, it takes no room."""

    def __init__(self, caption: str, style: Type = Type.BODY, lines: int = 12) -> None:
        super().__init__()
        self._caption, self._prose = Text(caption, Type.TAG, Tone.MUTED), Prose(caption, style=style, lines=lines)
        self.setLayout(column(self._caption, self._prose, gap=3))
        self.hide()

    def say(self, text: str, caption: str = "") -> None:
        self._caption.set(caption or self._caption.text())
        self._prose.say(text)
        self.setHidden(not text)
