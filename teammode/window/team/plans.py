"""The plans and the contract: open while the split is being agreed, and folded away after."""

from teammode.core.progress import Progress
from teammode.core.records import SEATS
from teammode.core.team import Stage
from teammode.window.desk import Desk
from teammode.window.team.section import Section
from teammode.window.widgets.buttons import Button, Look
from teammode.window.widgets.layout import STRETCH, Card, column, holder, row
from teammode.window.widgets.text import Quote, heading


class Plans(Section):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._planning: bool | None = None
        self._plans = {seat: Quote(f"{seat}'s plan") for seat in SEATS}
        self._contract = Quote("Contract")
        plans = row(*((column(plan, STRETCH), 1) for plan in self._plans.values()), gap=24)
        self._body = holder(column(plans, self._contract, gap=12, margins=(0, 0, 8, 6)))
        self._fold = Button("", lambda: self._unfold(self._body.isHidden()), Look.QUIET)
        top = row(heading("Plans and contract"), STRETCH, self._fold)
        self.setLayout(column(Card(top, self._body, margins=(18, 10, 10, 10))))

    def present(self, view: Progress) -> None:
        self.setHidden(not view.plans)
        if (planning := view.stage is Stage.PLANNING) != self._planning:
            self._planning = planning
            self._unfold(planning)
        texts = {plan.id: plan.text for plan in view.plans}
        for seat, plan in self._plans.items():
            plan.say(texts.get(seat, ""))
        self._contract.say(view.request.contract)

    def _unfold(self, unfolded: bool) -> None:
        self._body.setVisible(unfolded)
        self._fold.set("Hide plans" if unfolded else "Show plans")
