"""The picture of a request: a lane for each engineer."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from teammode.core.durations import duration
from teammode.core.records import SEATS, Actor, Event
from teammode.core.timeline import Doing, Span, Timeline
from teammode.window import icons, theme, wording
from teammode.window.theme import Tone, Type
from teammode.window.widgets.marks import fill_rounded
from teammode.window.widgets.text import tip

_LANE, _GAP, _LEFT, _MARK = 22, 4, 22, 16
_VERBS = {
    Doing.PLANNING: "Plan",
    Doing.WORKING: "",
    Doing.REVIEWING: "Review",
    Doing.VERIFYING: "Verify",
    Doing.WAITING: "Wait",
    Doing.PAUSED: "Paused",
}


def totals(timeline: Timeline, seat: Actor) -> str:
    spent = {doing: seconds for doing in Doing if (seconds := timeline.seconds(seat, doing)) >= 0.5}
    return wording.dotted(*(f"{doing} {duration(seconds)}" for doing, seconds in spent.items()))


class TimelineView(QWidget):
    """Work is solid, in the engineer's colour; other tasks are tinted; waiting is a thin line."""

    def __init__(self) -> None:
        super().__init__()
        self._timeline, self._start = Timeline(0, 0, ()), 0.0
        self.setFixedHeight(2 * _LANE + _GAP)
        self.setFont(theme.font(Type.TAG))

    def present(self, timeline: Timeline) -> None:
        self._timeline = timeline
        # Hours may pass before the kickoffs are pasted, and would leave no room for the work.
        self._start = min(
            (span.start for span in timeline.spans if span.doing is not Doing.WAITING), default=timeline.start
        )
        self.setAccessibleName(". ".join(f"{seat}: {totals(timeline, seat)}" for seat in SEATS))
        self.update()

    def _box(self, span: Span) -> QRectF:
        left, top = self._x(span.start), SEATS.index(span.seat) * (_LANE + _GAP)
        return QRectF(left, top, max(1, self._x(span.end) - left - 2), _LANE)

    def _x(self, moment: float) -> float:
        start, end = self._start, self._timeline.end
        return _LEFT + (self.width() - _LEFT) * max(0, moment - start) / (end - start or 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for place, seat in enumerate(SEATS):
                top = place * (_LANE + _GAP)
                track = QRectF(_LEFT, top + _LANE / 2 - 1, self.width() - _LEFT - 2, 2)
                fill_rounded(painter, track, theme.colour(Tone.LINE), 1)
                painter.setPen(theme.colour(theme.tone_of(seat)))
                painter.drawText(QRectF(2, top, _LEFT, _LANE), Qt.AlignmentFlag.AlignVCenter, seat.value)
            drawn = QRectF()
            for span in self._timeline.spans:
                box = self._box(span)
                if span.doing is not Doing.WAITING and not drawn.contains(box):
                    drawn = box.adjusted(0, 0, 3, 0)  # Of a crowd of slivers, one stands for its neighbours.
                    self._draw(painter, span, box)
            for box, verdict in self._verdicts():
                approved = verdict.kind == "approve"
                fill_rounded(painter, box, theme.colour(Tone.CARD), _MARK / 2)
                mark = icons.icon(*(("check-circle", Tone.GOOD) if approved else ("arrow-left-circle", Tone.WARN)))
                mark.paint(painter, box.toRect())

    def _verdicts(self) -> Iterator[tuple[QRectF, Event]]:
        """As many as fit side by side."""
        free = dict.fromkeys(SEATS, 0.0)
        for verdict in self._timeline.verdicts:
            left = min(round(self._x(verdict.at)) - _MARK / 2, self.width() - _MARK)
            if left >= free[verdict.actor]:
                free[verdict.actor] = left + _MARK
                top = SEATS.index(verdict.actor) * (_LANE + _GAP) + (_LANE - _MARK) / 2
                yield QRectF(left, top, _MARK, _MARK), verdict

    def _draw(self, painter: QPainter, span: Span, box: QRectF) -> None:
        ground, ink = _colours(span)
        fill_rounded(painter, box, theme.colour(Tone.CARD), 5)
        fill_rounded(painter, box, ground, 5)
        painter.setPen(ink)
        for label in (f"{_VERBS[span.doing]} {span.task}".strip(), _VERBS[span.doing]):
            if self.fontMetrics().horizontalAdvance(label) + _MARK < box.width():
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, label)
                break

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            for span in (span for span in self._timeline.spans if self._box(span).contains(event.pos())):
                text = f"{span.seat}: {span.doing} {span.task}".strip() + f", {duration(span.end - span.start)}"
                QToolTip.showText(event.globalPos(), tip(text), self)
            for verdict in (verdict for box, verdict in self._verdicts() if box.contains(event.pos())):
                QToolTip.showText(event.globalPos(), tip(verdict.text), self)
            return True
        return super().event(event)


def _colours(span: Span) -> tuple[QColor, QColor]:
    own = theme.tone_of(span.seat)
    if span.doing is Doing.WORKING:
        return theme.colour(own), theme.colour(Tone.ON_COLOUR)
    tone = {Doing.PLANNING: Tone.MUTED, Doing.VERIFYING: Tone.GOOD, Doing.PAUSED: Tone.WARN}.get(span.doing, own)
    return theme.colour(tone, 0.16), theme.colour(tone)
