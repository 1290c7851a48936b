"""What stands above a task's diff: the engineers' words on one side, and the reviews on the other."""

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from teammode.core import words
from teammode.core.progress import Progress
from teammode.core.records import Review, Task, Verdict
from teammode.window import wording
from teammode.window.desk import Desk
from teammode.window.team.held_row import HeldRow
from teammode.window.theme import Tone, Type
from teammode.window.widgets.layout import STRETCH, Card, Rows, column, row, scrolling
from teammode.window.widgets.marks import Icon
from teammode.window.widgets.paged import Paged
from teammode.window.widgets.text import Prose, Quote, Text, muted

_TALLEST = 210
_WHOLE = 5000  # Lines. The card scrolls, so the texts in it need not.


class TaskFacts(Card):
    def __init__(self, desk: Desk, team: int) -> None:
        self._quotes = {name: Quote(name, lines=_WHOLE) for name in ("Summary", "Detail", "Note", "Contract")}
        self._scope = Quote("Scope", Type.CODE)
        self._claims: Paged[str, str] = Paged(partial(HeldRow, desk, team), "claims", 10, gap=0)
        self._reviews: Rows[int, Review] = Rows(lambda _: _Round())
        self._unreviewed = muted("None yet.")
        said = column(*self._quotes.values(), self._scope, self._claims, STRETCH, gap=10)
        reviews = column(Text("Reviews", Type.TAG, Tone.MUTED), self._reviews, self._unreviewed, STRETCH, gap=4)
        self._area = scrolling(row((said, 1), (reviews, 1), gap=24, margins=(16, 10, 12, 10)))
        super().__init__(self._area, margins=2)
        self._sheet = self._area.findChild(QWidget, "sheet") or self
        self._sheet.installEventFilter(self)

    def present(self, task: Task, view: Progress, live: bool) -> None:
        self._quotes["Summary"].say(task.summary)
        self._quotes["Detail"].say(task.detail)
        self._quotes["Note"].say(task.note, f"Note from {wording.who(task.note_by)}")
        self._quotes["Contract"].say(view.request.contract)
        claims = {claim.path: "" for claim in view.claims if claim.task == task.id and live}
        self._scope.say("" if claims else words.listed(task.scope, 20))
        self._claims.present(claims)
        self._reviews.present(dict(reversed(list(enumerate(task.reviews)))))
        self._unreviewed.setHidden(bool(task.reviews))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            wanted = max(self._sheet.heightForWidth(self._sheet.width()), self._sheet.minimumSizeHint().height())
            self._area.setFixedHeight(min(wanted, _TALLEST))
        return False


class _Round(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._icon, self._title = Icon(size=17), Text(style=Type.STRONG)
        self._findings = Prose("Findings", lines=_WHOLE)
        self.setLayout(column(row(self._icon, (self._title, 1)), row(25, self._findings, gap=0), gap=2))

    def present(self, review: Review) -> None:
        approved = review.verdict is Verdict.APPROVE
        self._icon.set(*(("check-circle", Tone.GOOD) if approved else ("arrow-u-left-top", Tone.WARN)))
        unread = "" if review.opened_diff or not approved else ", without opening the diff"
        verdict = "approved" if approved else "returned"
        self._title.set(f"Round {review.round}: {verdict} by {wording.who(review.by)}{unread}")
        self._findings.say("\n".join(f"• {finding}" for finding in review.findings))
