"""Requests that wait for the open one to close."""

from functools import partial

from PySide6.QtWidgets import QWidget

from teammode.core.progress import Progress
from teammode.core.records import Wish
from teammode.core.team import Stage
from teammode.services import teams
from teammode.window import wording
from teammode.window.desk import Desk
from teammode.window.team.section import Section
from teammode.window.theme import Tone, Type
from teammode.window.widgets.buttons import Button, Look
from teammode.window.widgets.layout import Card, column, row
from teammode.window.widgets.paged import Paged
from teammode.window.widgets.text import Text, heading, muted


class Queue(Section):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._rows: Paged[int, Wish] = Paged(lambda place: _Queued(desk, self.view.team, place), "requests", 6, gap=2)
        self.setLayout(column(Card(heading("Up next"), self._rows, gap=6, margins=(18, 14, 10, 10))))

    def present(self, view: Progress) -> None:
        self._rows.present(dict(enumerate(view.queue, 1)))
        self.setHidden(not view.queue or view.stage is Stage.ENDED)


class _Queued(QWidget):
    def __init__(self, desk: Desk, team: int, place: int) -> None:
        super().__init__()
        self._goal, self._by = Text(), muted()
        drop = Button("Drop", lambda: desk.run(partial(teams.unqueue, desk.app, team, self._wish)), Look.QUIET)
        self.setLayout(row(Text(str(place), Type.STRONG, Tone.MUTED), (self._goal, 1), self._by, drop, gap=10))

    def present(self, wish: Wish) -> None:
        self._wish = wish
        self._goal.set(wish.goal)
        self._by.set(f"From {wording.who(wish.by)}")
