"""How far the request has come."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from teammode.core.progress import Progress
from teammode.core.records import Outcome, TaskState
from teammode.core.team import Stage
from teammode.window import icons, theme
from teammode.window.theme import Tone, Type
from teammode.window.widgets.marks import fill_rounded

_STEPS = {
    Stage.JOINING: "Join",
    Stage.PLANNING: "Plan",
    Stage.IMPLEMENTING: "Implement",
    Stage.REVIEWING: "Review",
    Stage.VERIFYING: "Verify",
}
_GAP, _BAR = 6, 5


class Stages(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._state = 0, "", Tone.ACCENT
        self.setFixedHeight(self.fontMetrics().height() + _BAR + 8)

    def present(self, view: Progress) -> None:
        completed = view.request.outcome is Outcome.COMPLETED
        self.setHidden(view.stage not in _STEPS and not completed)
        at = list(_STEPS).index(view.stage) if view.stage in _STEPS else len(_STEPS)
        state = at, "paused" if view.paused else _count(view), Tone.WARN if view.paused else Tone.ACCENT
        if state != self._state:
            self._state = state
            self.update()
        self.setAccessibleName(f"Stage: {view.stage}")

    def paintEvent(self, event: QPaintEvent) -> None:
        at, note, tone = self._state
        width = (self.width() - _GAP * (len(_STEPS) - 1)) / len(_STEPS)
        with QPainter(self) as painter:
            for place, name in enumerate(_STEPS.values()):
                left = place * (width + _GAP)
                bar = Tone.GOOD if place < at else tone if place == at else Tone.LINE
                fill_rounded(painter, QRectF(left, 0, width, _BAR), theme.colour(bar), _BAR / 2)
                box = QRectF(left, _BAR + 5, width, self.height())
                if place < at:
                    icons.icon("check", Tone.GOOD).paint(painter, round(left), _BAR + 6, 15, 15)
                    box.adjust(19, 0, 0, 0)
                painter.setFont(theme.font(Type.STRONG if place == at else Type.SMALL))
                painter.setPen(theme.colour(Tone.TEXT if place == at else Tone.MUTED))
                painter.drawText(box, Qt.AlignmentFlag.AlignLeft, name)
                if place == at:
                    box.adjust(painter.fontMetrics().horizontalAdvance(name) + 7, 1, 0, 0)
                    painter.setFont(theme.font(Type.SMALL))
                    painter.setPen(theme.colour(Tone.MUTED))
                    painter.drawText(box, Qt.AlignmentFlag.AlignLeft, note)


def _count(view: Progress) -> str:
    if view.stage is Stage.VERIFYING:
        return f"{sum(each.proof.settled for each in view.criteria)} of {len(view.criteria)}"
    if view.stage in (Stage.IMPLEMENTING, Stage.REVIEWING):
        states = [task.state for task in view.tasks if task.state is not TaskState.CANCELLED]
        return f"{states.count(TaskState.DONE):,} of {len(states):,}"
    return ""
