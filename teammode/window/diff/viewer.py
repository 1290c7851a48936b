"""A list of changed files beside their diff."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from teammode.window.desk import Desk
from teammode.window.diff.code import Code
from teammode.window.diff.lines import Listing
from teammode.window.theme import Tone
from teammode.window.widgets.layout import Card, holder
from teammode.window.widgets.page import centred
from teammode.window.widgets.table import Cell, Table
from teammode.window.widgets.text import muted
lazy from teammode.workspace.patches import Patch


class DiffViewer(Card):
    def __init__(self, desk: Desk) -> None:
        self.files: Table[Patch] = Table("Changed files", {"File": 0, "Lines": 84}, _cells, lambda patch: patch.path)
        self.files.horizontalHeader().hide()
        self.files.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.code = Code(desk)
        self._both = QSplitter(childrenCollapsible=False)
        self._both.addWidget(self.files)
        self._both.addWidget(self.code)
        self._both.setStretchFactor(1, 1)
        self._both.setSizes([250, 750])
        self._why = muted("Reading the changes…")
        self._nothing = holder(centred(self._why))
        super().__init__((self._both, 1), (self._nothing, 1), margins=6)
        self._both.hide()
        self._following = False
        self.files.selectionModel().selectionChanged.connect(self._jump)
        self.files.clicked.connect(self._jump)
        self.code.verticalScrollBar().valueChanged.connect(self._follow)

    def present(self, listing: Listing, if_empty: str = "") -> None:
        self._why.set(if_empty)
        self._nothing.setHidden(bool(listing.patches))
        self._both.setVisible(bool(listing.patches))
        self.files.setVisible(len(listing.patches) > 1)
        if listing.patches != self.code.listing.patches:
            self.code.present(listing)
            self.files.present(listing.patches)
            self._follow(self.code.verticalScrollBar().value())

    def _jump(self) -> None:
        if not self._following and self.files.chosen and self.files.items == list(self.code.listing.patches):
            self._following = True
            self.code.verticalScrollBar().setValue(self.code.listing.starts[self.files.items.index(self.files.chosen)])
            self._following = False

    def _follow(self, top: int) -> None:
        if not self._following:
            self._following = True
            self.files.selectRow(self.code.file_at(top))
            self._following = False


def _cells(patch: Patch) -> list[Cell]:
    return [patch.path, (f"+{patch.added} −{patch.removed}", Tone.MUTED)]
