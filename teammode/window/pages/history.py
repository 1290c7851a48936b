"""A project's requests, each with its picture."""

from functools import partial

from teammode.core.durations import duration
from teammode.core.progress import Progress
from teammode.services import history, progress
from teammode.services.history import Entry
from teammode.window import wording
from teammode.window.desk import Desk, Reader
from teammode.window.detail.request import RequestPage
from teammode.window.pages.of_project import PageOfProject
from teammode.window.registry import Place
from teammode.window.theme import Tone
from teammode.window.widgets.buttons import Button, Tile
from teammode.window.widgets.layout import Rows, column, row
from teammode.window.widgets.marks import Pill
from teammode.window.widgets.page import Empty, centred
from teammode.window.widgets.text import heading, muted
from teammode.window.widgets.timeline import TimelineView

_AT_A_TIME = 15


class HistoryPage(PageOfProject):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, Place.HISTORY, "Each request, and who worked, waited and reviewed")
        self._most = _AT_A_TIME
        self._entries: Rows[tuple[int, int], Entry] = Rows(partial(_EntryTile, desk), gap=14)
        self._earlier = Button("Show earlier requests", self._show_earlier)
        create = self.create_team_button()
        self._none = Empty("history", "No requests yet", "They show here from the moment that they open.", create)
        self._reader = Reader(desk, self, self._arrived)
        self.lay_out_project(self._entries, centred(self._earlier), self._none)
        self._earlier.hide()

    def show_project(self, view: Progress | None) -> None:
        stamp = self.project.id, self._most, view and (view.team, view.revision)
        self._reader.read(partial(history.of_project, self.desk.app, self.project.id, self._most + 1), stamp)

    def _arrived(self, entries: list[Entry]) -> None:
        self._entries.present({(each.team, each.request.number): each for each in entries[: self._most]})
        self._earlier.setVisible(len(entries) > self._most)
        self._none.setHidden(bool(entries))

    def _show_earlier(self) -> None:
        self._most += _AT_A_TIME
        self.refresh()


class _EntryTile(Tile):
    def __init__(self, desk: Desk, place: tuple[int, int]) -> None:
        read = partial(progress.of_request, desk.app, *place)
        super().__init__(lambda: desk.run(read, self._open, owner=self), Tone.CARD)
        self._desk = desk
        self._goal, self._when, self._outcome, self._timeline = heading(), muted(), Pill(), TimelineView()
        top = row((column(self._goal, self._when, gap=1), 1), self._outcome)
        self.setLayout(column(top, self._timeline, gap=10, margins=(18, 14, 18, 16)))

    def _open(self, view: Progress) -> None:
        if self.isVisible():  # The person may have gone elsewhere, or clicked twice, while it was read.
            self._desk.open(RequestPage(self._desk, view))

    def present(self, entry: Entry) -> None:
        request, took = entry.request, duration(entry.timeline.end - entry.timeline.start)
        self._goal.set(request.goal)
        self._when.set(wording.dotted(f"Request {request.number}", wording.date(request.opened_at), took))
        self._outcome.set(*wording.outcome(entry))
        self._timeline.present(entry.timeline)
        self.setAccessibleName(f"Request {request.number}")
