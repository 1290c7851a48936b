"""Rows, columns and cards, written as the list of what they hold."""

from collections.abc import Callable, Hashable, Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QScrollArea, QWidget

STRETCH = None
# A widget or a layout; either with its share of the spare room; a gap in pixels; or STRETCH.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None
Margins = int | tuple[int, int, int, int]
_AT_ONCE = 6  # New rows in one turn of the event loop.


def row(*parts: Part, gap: int = 8, margins: Margins = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, gap, margins)


def column(*parts: Part, gap: int = 8, margins: Margins = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, gap, margins)


def _box(direction: QBoxLayout.Direction, parts: tuple[Part, ...], gap: int, margins: Margins) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(gap)
    box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, int):
            box.addSpacing(item)
        elif isinstance(item, QLayout):
            box.addLayout(item, share)
        else:
            box.addWidget(item, share)
    return box


def holder(layout: QLayout) -> QWidget:
    """So that a layout can be shown and hidden as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


def refill(box: QBoxLayout, *widgets: QWidget) -> None:
    while item := box.takeAt(0):
        if old := item.widget():
            discard(old)
    for widget in widgets:
        box.addWidget(widget)


def scrolling(layout: QLayout, parent: QWidget | None = None, *, steady: bool = False) -> QScrollArea:
    """A `steady` one always leaves room for its bar, so that nothing shifts sideways as the content grows."""
    area, sheet = QScrollArea(parent), QWidget()
    sheet.setObjectName("sheet")
    area.setWidget(sheet)
    sheet.setLayout(layout)  # Last, since each move to another parent restyles all that is in it.
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    if steady:
        area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        area.verticalScrollBar().setEnabled(False)
        area.verticalScrollBar().rangeChanged.connect(lambda _, most: area.verticalScrollBar().setEnabled(most > 0))
    return area


class Card(QFrame):
    """`look` is one that the style sheet knows: card, need, well, drop or notice."""

    def __init__(self, *parts: Part, look: str = "card", gap: int = 10, margins: Margins = (18, 14, 18, 16)) -> None:
        super().__init__()
        self.setProperty("look", look)
        self.body = column(*parts, gap=gap, margins=margins)
        self.setLayout(self.body)


class Rows[K: Hashable, V](QWidget):
    """A widget for each key, kept for as long as the key is, so that an update moves neither focus nor scroll.

    `make(key)` builds one, which has a method `present(value)`, unless its key says all and its value is None.
    """

    def __init__(self, make: Callable[[K], QWidget], gap: int = 8) -> None:
        super().__init__()
        self._make = make
        self._wanted: Mapping[K, V] = {}
        self._shown: dict[K, V] = {}
        self.widgets: dict[K, QWidget] = {}
        self._box = column(gap=gap)
        self.setLayout(self._box)
        self._later = QTimer(self, singleShot=True, interval=1)
        self._later.timeout.connect(self._catch_up)
        self.hide()

    def present(self, values: Mapping[K, V]) -> None:
        self._wanted = values
        self._catch_up()
        self.setHidden(not values)

    def _catch_up(self) -> None:
        for key in [key for key in self.widgets if key not in self._wanted]:
            self._box.removeWidget(self.widgets[key])
            discard(self.widgets.pop(key))
            self._shown.pop(key, None)
        made = 0
        for place, (key, value) in enumerate(self._wanted.items()):
            if key not in self.widgets:
                if (made := made + 1) > _AT_ONCE:
                    self._later.start()
                    return
                self.widgets[key] = self._make(key)
            widget = self.widgets[key]
            if self._box.indexOf(widget) != place:
                self._box.removeWidget(widget)
                self._box.insertWidget(place, widget)
            if self._shown.get(key) != value:
                self._shown[key] = value
                widget.present(value)  # type: ignore[attr-defined]
