"""The conflict log, filtered by status, type and words."""

from collections.abc import Callable
from functools import partial

from teammode.core import words
from teammode.core.reporting.conflicts import Entry, Kind
from teammode.services.reporting import conflict_log
from teammode.window import wording
from teammode.window.pages.of_project import PageOfProject
from teammode.window.records.pane import Pane
from teammode.window.theme import Tone
from teammode.window.widgets.buttons import Button
from teammode.window.widgets.fields import Field, Picker
from teammode.window.widgets.form import confirm
from teammode.window.widgets.layout import Card, column, holder, row
from teammode.window.widgets.page import Empty, from_the_top
from teammode.window.widgets.table import Cell, Table
from teammode.window.widgets.text import Prose, muted

_WIDTHS = {"Opened": 104, "Status": 88, "Type": 124, "File": 130, "Description": 0}
_STATUSES = {"": "Any status", "open": "Open", "resolved": "Resolved"}
_KINDS: dict[Kind | None, str] = {None: "Any type", **{kind: kind.label for kind in Kind}}


class ConflictPane(Pane):
    def __init__(self, page: PageOfProject) -> None:
        super().__init__(page)
        self._all: list[Entry] = []
        self._shown: list[Entry] = []
        self._words = Field("Filter", "Filter")
        self._status, self._kind = Picker("Status", _STATUSES, 130), Picker("Type", _KINDS, 160)
        for changed in (self._words.textChanged, self._status.currentIndexChanged, self._kind.currentIndexChanged):
            changed.connect(self._filter)
        self.table: Table[Entry] = Table("Conflicts", _WIDTHS, _cells, lambda entry: entry.id)
        self.table.selectionModel().selectionChanged.connect(self._show_chosen)
        self._count, self._about, self._detail = muted(), muted(), Prose("Description", lines=5)
        self._resolve = Button("Resolve…", self._ask_to_resolve)
        self._chosen = Card(row((column(self._about, self._detail, gap=4), 1), self._resolve, gap=14))
        tools = row((self._words, 1), self._status, self._kind, Button("Copy as CSV", self._copy, icon="content-copy"))
        self._body = holder(column(tools, (Card(self.table, margins=6), 1), self._chosen, self._count, gap=10))
        advice = "Refused claims, strays, merge conflicts and the findings of reviews and audits come here."
        self._none = Empty("check-circle-outline", "No conflicts", advice)
        self.setLayout(from_the_top((self._body, 1), self._none))
        self._chosen.hide()

    def reading(self) -> Callable[[], list[Entry]]:
        return partial(conflict_log.entries, self.desk.app, self.project.id, only_open=False)

    def take(self, found: list[Entry]) -> None:
        self._all = found[::-1]
        self._body.setVisible(bool(found))
        self._none.setVisible(not found)
        self._filter()

    def _filter(self) -> None:
        self._shown = conflict_log.filtered(self._all, self._status.chosen, self._kind.chosen, self._words.text())
        self.table.present(self._shown)
        self._count.set(f"{len(self._shown):,} of {words.counted(len(self._all), 'conflict')}")
        self._show_chosen()

    def _show_chosen(self) -> None:
        self._chosen.setVisible(bool(entry := self.table.chosen))
        if entry:
            request = f"Request {entry.request}" if entry.request else ""
            self._about.set(wording.dotted(entry.label, wording.date(entry.at), request, entry.file))
            self._detail.say("\n".join(filter(None, (entry.description, entry.resolution))))
            self._resolve.setVisible(entry.resolved_at is None)

    def _copy(self) -> None:
        self.desk.run(
            partial(conflict_log.as_csv, self._shown), lambda text: self.desk.copy(text, "The rows were copied.")
        )

    def _ask_to_resolve(self) -> None:
        if entry := self.table.chosen:
            confirm(
                self.desk,
                f"Resolve {entry.label}?",
                entry.description,
                "Resolve",
                partial(conflict_log.resolve, self.desk.app, self.project.id, entry.label),
                asking=("Note", "How it was resolved"),
                done=lambda _: self.refresh(),
            )


def _cells(entry: Entry) -> tuple[Cell, ...]:
    status = entry.status.capitalize(), Tone.WARN if entry.resolved_at is None else Tone.GOOD
    day = wording.date(entry.at).partition(",")[0], Tone.MUTED
    return day, status, entry.kind.label, entry.file, entry.description
