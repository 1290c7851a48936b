"""What needs the person, each with its facts and buttons. The first is the one loud thing on the page."""

from functools import partial

from teammode.core import words
from teammode.core.needs import Kind, Need
from teammode.core.progress import Progress
from teammode.core.records import Outcome
from teammode.core.team import Stage
from teammode.window.desk import Desk
from teammode.window.team.answers import answers
from teammode.window.team.section import Section
from teammode.window.theme import Tone, Type
from teammode.window.widgets.buttons import Button, Look
from teammode.window.widgets.layout import Rows, column
from teammode.window.widgets.need import NeedCard
from teammode.window.widgets.text import Text, muted

_MOST = 5
_ICONS = {
    Kind.KICKOFF: "content-paste",
    Kind.RESUME: "pause-circle-outline",
    Kind.COMMAND: "console-line",
    Kind.QUESTION: "message-question-outline",
    Kind.SPLIT: "call-split",
    Kind.APPROVE_TASK: "file-eye-outline",
    Kind.SETTLE_TASK: "scale-balance",
    Kind.NUDGE: "sleep",
    Kind.WIPED: "backup-restore",
}
_CALM = (Kind.NOTHING, Kind.REQUEST)
_CODE = (Kind.COMMAND, Kind.PERMISSION)
# Its kind, its subjects and whether it comes first. Another subject gets another card, so a click never lands on it.
_Key = tuple[Kind, tuple[str, ...], bool]
_Shown = tuple[Need, tuple[str, ...], tuple[str, Tone]]


class Needs(Section):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._cards: Rows[_Key, _Shown] = Rows(partial(_NeedCard, self))
        self._more, self._trouble = muted(), Text(style=Type.SMALL, tone=Tone.WARN, lines=3)
        self.setLayout(column(self._cards, self._more, self._trouble))

    def present(self, view: Progress) -> None:
        shown = {}
        for place, need in enumerate(view.needs[:_MOST] or [view.recommended]):
            labels = tuple(label for label, _ in answers(self.desk, view, need))
            shown[need.kind, need.subjects, place == 0] = need, labels, _sign(view, need)
        self._cards.present(shown)
        self._more.say(f"And {len(view.needs) - _MOST:,} more after these." if view.needs[_MOST:] else "")
        self._trouble.say(view.watch_trouble)


def _sign(view: Progress, need: Need) -> tuple[str, Tone]:
    if need.kind not in _CALM:
        return _ICONS.get(need.kind, "alert-circle-outline"), Tone.WARN
    if view.stage is Stage.ENDED or view.request.outcome is Outcome.CANCELLED:
        return "flag-outline", Tone.MUTED
    return "check-decagram" if need.kind is Kind.REQUEST else "check-circle-outline", Tone.GOOD


class _NeedCard(NeedCard):
    def __init__(self, section: Needs, key: _Key) -> None:
        kind, _, first = key
        title, detail = Type.HEADING if first else Type.STRONG, Type.CODE if kind in _CODE else Type.SMALL
        super().__init__(loud=first and kind not in _CALM, title=title, detail=detail)
        self._section, self._loud = section, first and kind is not Kind.KICKOFF
        self._labels: tuple[str, ...] = ()

    def present(self, shown: _Shown) -> None:
        self._need, labels, sign = shown
        need = self._need
        names_files = need.kind is Kind.WIPED or (need.kind is Kind.STRAYS and need.subjects[1:])
        self.icon.set(*sign)
        self.say(need.title, need.detail, words.listed(need.subjects) if names_files else "")
        if labels != self._labels:
            self._labels = labels
            looks = [Look.PRIMARY if self._loud and label == labels[-1] else Look.PLAIN for label in labels]
            self.offer(*map(Button, labels, (partial(self._answer, label) for label in labels), looks, strict=True))

    def _answer(self, label: str) -> None:
        dict(answers(self._section.desk, self._section.view, self._need))[label]()
