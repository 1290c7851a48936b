"""Rows of which there may be hundreds. Laying them all out would stall the window, so they come a page at a time."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from itertools import islice

from PySide6.QtWidgets import QWidget

from teammode.window.widgets.buttons import Button, Look
from teammode.window.widgets.layout import STRETCH, Rows, column, holder, row
from teammode.window.widgets.text import muted


class Paged[K: Hashable, V](QWidget):
    """Like `Rows`. The pager stands above them, so that it stays under the pointer as they change."""

    def __init__(self, make: Callable[[K], QWidget], what: str, size: int, gap: int = 8) -> None:
        super().__init__()
        self._size, self._first = size, 0
        self._values: Mapping[K, V] = {}
        self._rows: Rows[K, V] = Rows(make, gap)
        self._place = muted()
        back = Button(f"Previous {what}", partial(self._turn, -size), Look.QUIET, "chevron-left", bare=True)
        on = Button(f"Next {what}", partial(self._turn, size), Look.QUIET, "chevron-right", bare=True)
        self._pager = holder(row(STRETCH, self._place, 4, back, on, gap=2))
        self.setLayout(column(self._pager, self._rows, gap=2))
        self.hide()

    def present(self, values: Mapping[K, V]) -> None:
        self._values, size, count = values, self._size, len(values)
        self._first = max(0, min(self._first, (count - 1) // size * size))
        end = min(self._first + size, count)
        self._rows.present(dict(islice(values.items(), self._first, end)))
        self._place.set(f"{self._first + 1:,} to {end:,} of {count:,}")
        self._pager.setVisible(count > size)
        self.setHidden(not values)

    def _turn(self, by: int) -> None:
        self._first += by
        self.present(self._values)
