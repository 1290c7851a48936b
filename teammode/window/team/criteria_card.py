"""A request's criteria, each with the state of its evidence."""

from collections.abc import Callable, Sequence
from functools import partial

from teammode.core import words
from teammode.core.evidence import Proof
from teammode.core.progress import CriterionProgress
from teammode.window import wording
from teammode.window.theme import Tone
from teammode.window.widgets.buttons import Act, Button, Tile
from teammode.window.widgets.layout import STRETCH, Card, row
from teammode.window.widgets.marks import Icon
from teammode.window.widgets.paged import Paged
from teammode.window.widgets.text import Text, heading, muted

_PAGE = 12


class CriteriaCard(Card):
    def __init__(self, open_criterion: Callable[[str], object], *controls: Button) -> None:
        self._count = muted()
        self._rows: Paged[str, CriterionProgress] = Paged(
            lambda id: _CriterionTile(partial(open_criterion, id)), "criteria", _PAGE, gap=0
        )
        top = row(heading("Success criteria"), 4, self._count, STRETCH, *controls, gap=6, margins=(8, 0, 0, 0))
        super().__init__(top, self._rows, gap=4, margins=(10, 12, 10, 8))

    def present(self, criteria: Sequence[CriterionProgress]) -> None:
        proofs = [each.proof for each in criteria]
        waived = f", {proofs.count(Proof.WAIVED)} waived" if Proof.WAIVED in proofs else ""
        self._count.set(f"{proofs.count(Proof.VERIFIED)} of {len(proofs)} verified{waived}")
        if len(criteria) > _PAGE:  # What is left must be in sight.
            criteria = sorted(criteria, key=lambda each: (each.proof.settled, each.proof is not Proof.FAILED))
        self._rows.present({each.criterion.id: each for each in criteria})


class _CriterionTile(Tile):
    def __init__(self, act: Act) -> None:
        super().__init__(act)
        self._icon, self._text, self._account = Icon(size=19), Text(lines=2), muted()
        self._account.setMaximumWidth(350)
        onward = Icon("chevron-right", size=16)
        self.setLayout(row(self._icon, (self._text, 1), self._account, onward, gap=10, margins=(8, 7, 6, 7)))

    def present(self, shown: CriterionProgress) -> None:
        icon, tone, state = wording.PROOFS[shown.proof]
        self._icon.set(icon, tone)
        self._text.set(shown.criterion.text)
        self._account.set(shown.account, tone if tone in (Tone.BAD, Tone.WARN) else Tone.MUTED)
        self.setAccessibleName(f"{shown.criterion.id} {words.brief(shown.criterion.text)}, {state}")
