"""The milestones in the order that they are done, with a line to each from those that it builds on."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from teammode.core.briefs.view import Mark, Status, Step
from teammode.window import icons, theme, wording
from teammode.window.theme import Tone, Type
from teammode.window.widgets.buttons import Tile
from teammode.window.widgets.layout import STRETCH, Rows, column, row, scrolling
from teammode.window.widgets.marks import Pill
from teammode.window.widgets.text import Text, muted

_LOOKS = {
    Status.DONE: ("check-circle", Tone.GOOD),
    Status.OVERRULED: ("alert-circle", Tone.WARN),
    Status.ACTIVE: ("record-circle", Tone.ACCENT),
    Status.READY: ("circle-outline", Tone.ACCENT),
    Status.WAITING: ("circle-outline", Tone.MUTED),
}
_NODE = 20
_GUTTER = 56
_ROWS = 6.5


def tone_of(mark: Mark) -> Tone:
    if mark.judgement and not mark.judgement.passed:
        return Tone.BAD
    return {"passed": Tone.GOOD, "judging": Tone.ACCENT}.get(mark.verdict, Tone.MUTED)


class _StepTile(Tile):
    def __init__(self, choose: Callable[[], object], height: int) -> None:
        super().__init__(choose)
        self._title, self._about = Text(style=Type.STRONG), muted()
        self._pills = [Pill() for _ in range(3)]
        self.setFixedHeight(height)
        self.setLayout(row((column(self._title, self._about, gap=0), 1), *self._pills, gap=4, margins=(10, 6, 8, 6)))

    def present(self, shown: tuple[Step, bool]) -> None:
        step, chosen = shown
        each = step.milestone
        after = f"after {', '.join(each.after)}" if each.after else ""
        tracks = f"{len(each.tracks)} tracks" if each.tracks[1:] else ""
        self._title.set(each.title)
        self._about.set(wording.dotted(each.id, step.status, after, tracks))
        marks = step.marks if each.request else ()
        for pill, mark in zip_longest(self._pills, marks):
            pill.setVisible(bool(mark))
            if mark:
                pill.set(f"{mark.gate.label}: {mark.verdict}", tone_of(mark))
        self.setAccessibleName(f"{each.id} {each.title}")
        self.choose(chosen)


class _Lines(QWidget):
    def __init__(self, height: int) -> None:
        super().__init__()
        self._height = height
        self._steps: Sequence[Step] = ()
        self._chosen = ""
        self.setFixedWidth(_GUTTER)

    def present(self, steps: Sequence[Step], chosen: str) -> None:
        self._steps, self._chosen = steps, chosen
        self.setMinimumHeight(len(steps) * self._height)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        rows = {step.milestone.id: at for at, step in enumerate(self._steps)}
        x, edge = _GUTTER - _NODE // 2 - 2, _NODE / 2
        edges = [(before, step.milestone.id) for step in self._steps for before in step.milestone.after]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for ends in sorted(edges, key=lambda ends: self._chosen in ends):
                top, bottom = ((rows[id] + 0.5) * self._height for id in ends)
                if (span := rows[ends[1]] - rows[ends[0]]) == 1:
                    line = QPainterPath(QPointF(x, top + edge))
                    line.lineTo(x, bottom - edge)
                else:  # It bows out, so as not to seem to pass through those between.
                    bow = x - edge - min(10 * span, 44)
                    line = QPainterPath(QPointF(x - edge, top))
                    line.cubicTo(bow, top, bow, bottom, x - edge, bottom)
                tone = Tone.ACCENT if self._chosen in ends else Tone.EDGE
                painter.strokePath(line, QPen(theme.colour(tone), 1.6, c=Qt.PenCapStyle.RoundCap))
            for at, step in enumerate(self._steps):
                box = QRect(x - _NODE // 2, at * self._height + (self._height - _NODE) // 2, _NODE, _NODE)
                icons.icon(*_LOOKS[step.status]).paint(painter, box)


class Roadmap(QWidget):
    """A long one scrolls, so that the verdicts below it stay in sight."""

    def __init__(self, choose: Callable[[str], object]) -> None:
        super().__init__()
        self._height = height = 2 * self.fontMetrics().height() + 16
        self._chosen = ""
        self._lines = _Lines(height)
        self._rows: Rows[str, tuple[Step, bool]] = Rows(lambda id: _StepTile(partial(choose, id), height), gap=0)
        self._area = scrolling(row(self._lines, (column(self._rows, STRETCH, gap=0), 1), gap=4))
        self.setLayout(column(self._area))

    def present(self, steps: Sequence[Step], chosen: str) -> None:
        self._lines.present(steps, chosen)
        self._rows.present({step.milestone.id: (step, step.milestone.id == chosen) for step in steps})
        self._area.setFixedHeight(round(min(len(steps), _ROWS) * self._height))
        tile = self._rows.widgets.get(chosen)
        if chosen != self._chosen and tile and self._lines.height() >= len(steps) * self._height:  # Once laid out.
            self._chosen = chosen
            self._area.ensureWidgetVisible(tile, 0, self._height)
