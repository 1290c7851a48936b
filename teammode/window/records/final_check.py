"""The Final Check, with a button that makes each item a request."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from teammode.core.reporting.final_check import Item
from teammode.core.requests import Placed
from teammode.services.reporting import final_checks, follow_ups
from teammode.window.pages.of_project import PageOfProject
from teammode.window.records.pane import Pane
from teammode.window.theme import Tone, Type
from teammode.window.widgets.buttons import Button, Look
from teammode.window.widgets.form import Submit
from teammode.window.widgets.layout import STRETCH, Card, column, row, scrolling
from teammode.window.widgets.page import Empty
from teammode.window.widgets.paged import Paged
from teammode.window.widgets.text import Text, heading


class FinalCheckPane(Pane):
    def __init__(self, page: PageOfProject) -> None:
        super().__init__(page)
        self._found: list[Item] = []
        self._headline = heading()
        self._rows: Paged[Item, int] = Paged(self._row, "items", 20)
        advice = "No step, known issue, file in tmp/, change outside the plan or conflict is left."
        self._clear = Empty("check-circle-outline", "Nothing is open", advice)
        again = Button("Check again", self.refresh, icon="refresh")
        copy = self.copy_button("Final Check", lambda: final_checks.numbered(self._found) or self._headline.text())
        body = scrolling(column(self._rows, self._clear, STRETCH))
        self.setLayout(column(row(self._headline, STRETCH, again, copy), (body, 1), gap=10))

    def reading(self) -> Callable[[], list[Item]]:
        return partial(final_checks.on_demand, self.desk.app, self.project.id)

    def take(self, found: list[Item]) -> None:
        self._found = found
        self._headline.set(final_checks.headline(found))
        self._rows.present({item: number for number, item in enumerate(found, 1)})
        self._clear.setVisible(not found)

    def _row(self, item: Item) -> QWidget:
        def prepare() -> Callable[[], Placed]:
            return partial(follow_ups.request, self.desk.app, self.project.id, item)

        return _Row(item, Submit(self.desk, "Follow up", prepare, self._placed, look=Look.PLAIN))

    def _placed(self, placed: Placed) -> None:
        self.desk.tell("It is queued for after this request." if placed is Placed.QUEUED else "It is the open request.")


class _Row(Card):
    def __init__(self, item: Item, button: Button) -> None:
        number = Text("", Type.STRONG, Tone.MUTED)
        super().__init__(row(number, (Text(item.text, lines=4), 1), button, gap=12), margins=(16, 10, 12, 10))
        self._number, self._button = number, button
        number.setFixedWidth(30)

    def present(self, number: int) -> None:
        self._number.set(f"{number}.")
        self._button.setAccessibleName(f"Follow up on item {number}")
