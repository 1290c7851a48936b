"""A list of records in columns. Only the rows on screen cost anything."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from teammode.core import words
from teammode.window import theme
from teammode.window.theme import Tone

Index = QModelIndex | QPersistentModelIndex
Cell = str | tuple[str, Tone]
TOP = QModelIndex()
_DISPLAY, _FOREGROUND = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ForegroundRole.value


def plain_table(view: QTableView, name: str, row_height: int) -> None:
    view.setAccessibleName(name)
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    view.verticalHeader().hide()
    view.verticalHeader().setMinimumSectionSize(1)
    view.verticalHeader().setDefaultSectionSize(row_height)


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView, titles: Sequence[str], cells: Callable[[Any], Sequence[Cell]]) -> None:
        super().__init__(parent)
        self._titles, self._cells = titles, cells
        self._drawn: dict[int, list[tuple[str, Tone]]] = {}
        self.records: list[Any] = []

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.records)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self._titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        return self._titles[section] if role == _DISPLAY and orientation is Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = _DISPLAY) -> object:
        if role != _DISPLAY and role != _FOREGROUND:
            return None
        if (row := index.row()) not in self._drawn:
            if len(self._drawn) > 500:
                self._drawn.clear()
            cells = ((cell, Tone.TEXT) if isinstance(cell, str) else cell for cell in self._cells(self.records[row]))
            self._drawn[row] = [(words.printable(text[:300]).replace("\n", "  "), tone) for text, tone in cells]
        text, tone = self._drawn[row][index.column()]
        return text if role == _DISPLAY else theme.colour(tone)

    def splice(self, start: int, end: int, new: Sequence[Any]) -> None:
        if (more := len(new) - (end - start)) > 0:
            self.beginInsertRows(TOP, end, end + more - 1)
        elif more:
            self.beginRemoveRows(TOP, end + more, end - 1)
        self.records[start:end] = new
        self._drawn.clear()
        if more:
            (self.endInsertRows if more > 0 else self.endRemoveRows)()


class Table[T](QTableView):
    """`widths` has each column's title; one of width zero takes what is left. An update keeps scroll and selection."""

    def __init__(
        self, name: str, widths: Mapping[str, int], cells: Callable[[T], Sequence[Cell]], key: Callable[[T], Hashable]
    ) -> None:
        super().__init__()
        self._model, self._key = _Model(self, list(widths), cells), key
        self.setModel(self._model)
        plain_table(self, name, self.fontMetrics().height() + 14)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        for column, width in enumerate(widths.values()):
            if width:
                header.resizeSection(column, width)
            else:
                header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    @property
    def items(self) -> list[T]:
        return self._model.records

    @property
    def chosen(self) -> T | None:
        rows = self.selectionModel().selectedRows()
        return self.items[rows[0].row()] if rows else None

    def splice(self, start: int, end: int, new: Sequence[T]) -> None:
        """Replace `items[start:end]`."""
        self._model.splice(start, end, new)
        self.viewport().update()

    def present(self, records: Sequence[T]) -> None:
        chosen = self.chosen
        self.splice(0, len(self.items), records)
        if chosen is not None and (self.chosen is None or self._key(self.chosen) != self._key(chosen)):
            self.clearSelection()
            for row in (row for row, each in enumerate(records) if self._key(each) == self._key(chosen)):
                self.selectRow(row)
                break
