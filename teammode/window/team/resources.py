"""Who holds each shared resource, and who is in line."""

from teammode.core.progress import Progress
from teammode.window import wording
from teammode.window.desk import Desk
from teammode.window.team.held_row import HeldRow
from teammode.window.team.section import Section
from teammode.window.widgets.layout import Card, column
from teammode.window.widgets.paged import Paged


class Resources(Section):
    """A path shows here too while somebody waits for it."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._rows: Paged[str, str] = Paged(lambda path: HeldRow(desk, self.view.team, path), "resources", 6, gap=2)
        self.setLayout(column(Card(self._rows, margins=(18, 8, 10, 8))))

    def present(self, view: Progress) -> None:
        shown = {}
        for claim in view.claims:
            line = [
                each.seat for each in view.engineers if claim.path in each.in_line_for and each.seat != claim.holder
            ]
            if line or not claim.task:
                held = f"Held by {claim.holder}, taken {wording.ago(claim.since)}"
                shown[claim.path] = wording.dotted(held, f"{line[0]} is in line" if line else "")
        self._rows.present(shown)
        self.setHidden(not shown)
