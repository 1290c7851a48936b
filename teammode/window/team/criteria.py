"""The open request's criteria, with the person's controls over them."""

from teammode.core.progress import Progress
from teammode.window import wording
from teammode.window.desk import Desk
from teammode.window.detail.evidence import EvidencePage
from teammode.window.team import deciding, steering
from teammode.window.team.criteria_card import CriteriaCard
from teammode.window.team.section import Section
from teammode.window.widgets.buttons import Button, Look
from teammode.window.widgets.layout import column


class Criteria(Section):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._controls = (
            Button("Run checks", lambda: steering.run_checks(desk, self.view), Look.QUIET),
            Button("Add…", lambda: deciding.edit_criterion(desk, self.view.team, None), Look.QUIET),
        )
        self._card = CriteriaCard(lambda id: desk.open(EvidencePage(desk, self.view, id)), *self._controls)
        self.setLayout(column(self._card))

    def present(self, view: Progress) -> None:
        self._card.present(view.criteria)
        for control in self._controls:
            control.setVisible(wording.is_open(view))
