"""The request's timeline so far."""

import time
from functools import partial

from teammode.core.durations import duration
from teammode.core.progress import Progress
from teammode.core.timeline import Timeline
from teammode.services import history
from teammode.window import wording
from teammode.window.desk import Desk, Reader
from teammode.window.team.section import Section
from teammode.window.widgets.layout import STRETCH, Card, column, row
from teammode.window.widgets.text import heading, muted
from teammode.window.widgets.timeline import TimelineView

_REDRAW_SECONDS = 15


class Picture(Section):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._timeline, self._took = TimelineView(), muted()
        self._reader = Reader(desk, self, self._arrived)
        self.setLayout(
            column(Card(row(heading("Timeline"), STRETCH, self._took), self._timeline, gap=8, margins=(18, 12, 18, 14)))
        )

    def present(self, view: Progress) -> None:
        self.setHidden(view.request.split_at is None)
        if view.request.split_at is None:
            self._arrived(Timeline(0, 0, ()))
            return
        moment = time.monotonic() // _REDRAW_SECONDS if wording.is_open(view) else 0
        stamp = view.request.number, view.stage, view.paused, [task.state for task in view.tasks], moment
        self._reader.read(partial(self._read, view.team, view.request.number), stamp)

    def _read(self, team: int, number: int) -> Timeline:
        return history.of_request(self.desk.app, team, number).timeline

    def _arrived(self, timeline: Timeline) -> None:
        self._timeline.present(timeline)
        self._took.set(duration(timeline.end - timeline.start))
