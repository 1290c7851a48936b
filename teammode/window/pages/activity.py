"""The raw feed of all of a project's teams, searchable, newest first."""

from functools import partial

from teammode.core.progress import Progress
from teammode.services import activity
from teammode.services.activity import Row
from teammode.window import theme, wording
from teammode.window.desk import Desk, Reader
from teammode.window.pages.of_project import PageOfProject
from teammode.window.registry import Place
from teammode.window.theme import Tone
from teammode.window.widgets.fields import Search
from teammode.window.widgets.layout import Card
from teammode.window.widgets.page import Empty, no_match
from teammode.window.widgets.table import Cell, Table
from teammode.window.widgets.text import Prose, Quote

_COLUMNS = {"When": 140, "Who": 80, "What happened": 0, "In their words": 0}
_MOST_UNREAD = 2000  # Rows kept below the screen while the page is left open on a busy team.
_Query = tuple[int, str]  # A project, and the words searched for.
_Found = tuple[_Query, Row | None, list[Row]]  # With the row that they come after.


class ActivityPage(PageOfProject):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, Place.ACTIVITY, "All that was done and said")
        self._search = Search("Search the activity", self)
        self._search.textChanged.connect(self.refresh)
        self._query: _Query | None = None
        self.table: Table[Row] = Table("Activity", _COLUMNS, _cells, lambda row: row.event.id)
        self.table.selectionModel().selectionChanged.connect(self._show_chosen)
        self.table.verticalScrollBar().valueChanged.connect(self._scrolled)
        self._text, self._words = Prose("What happened", lines=3), Quote("In their words", lines=7)
        self._card, self._detail = Card(self.table, margins=6), Card(self._text, self._words)
        create = self.create_team_button()
        self._none = Empty("format-list-bulleted", "No activity yet", "It begins with the first team.", create)
        self._no_match = no_match(self._search.clear)
        self._newest, self._older = Reader(desk, self, self._put_newest), Reader(desk, self, self._put_older)
        parts = (self._card, 1), self._detail, self._none, self._no_match
        self.lay_out_project(*parts, tools=(self._search,), scroll=False)
        self._detail.hide()

    def show_project(self, view: Progress | None) -> None:
        query = self.project.id, self._search.text()
        self._newest.read(partial(self._read, query, None))

    def _read(self, query: _Query, before: Row | None) -> _Found:
        return query, before, activity.page(self.desk.app, *query, before)

    def _put_newest(self, found: _Found) -> None:
        query, _, rows = found
        table, bar = self.table, self.table.verticalScrollBar()
        if query == self._query and table.items and table.items[0] in rows:
            top, new = bar.value(), rows.index(table.items[0])
            table.splice(0, 0, rows[:new])
            if top:  # The person is reading further down.
                table.updateGeometries()
                bar.setValue(top + new)
            elif len(table.items) > _MOST_UNREAD:
                table.splice(_MOST_UNREAD, len(table.items), [])
        else:
            self._query = query
            table.splice(0, len(table.items), [])
            table.splice(0, 0, rows)
            self._show_chosen()
        self._card.setVisible(bool(rows))
        self._none.setVisible(not rows and not query[1])
        self._no_match.setVisible(not rows and bool(query[1]))

    def _scrolled(self, top: int) -> None:
        items = self.table.items
        if self._query and items and top > len(items) - activity.PAGE // 2:
            self._older.read(partial(self._read, self._query, items[-1]), (self._query, items[-1], items[0]))

    def _put_older(self, found: _Found) -> None:
        query, before, rows = found
        if query == self._query and self.table.items[-1:] == [before]:
            self.table.splice(len(self.table.items), len(self.table.items), rows)

    def _show_chosen(self) -> None:
        row = self.table.chosen
        self._detail.setVisible(row is not None)
        if row:
            self._text.say(row.event.text)
            self._words.say(row.event.words)


def _cells(row: Row) -> list[Cell]:
    event = row.event
    who = wording.who(event.actor).capitalize(), theme.tone_of(event.actor)
    return [(wording.date(event.at, seconds=True), Tone.MUTED), who, event.text, (event.words, Tone.MUTED)]
