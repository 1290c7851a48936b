"""The keyboard: shortcuts, and the order of Tab."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QWidget

ADD_PROJECT = "Ctrl+O"
REQUEST = "Ctrl+N"
MESSAGE = "Ctrl+E"
PAUSE = "Ctrl+P"
CHECKS = "Ctrl+R"
NEEDED = "Ctrl+J"
NEXT_WAITING = "Ctrl+Shift+J"  # Among large projects.
SEND = "Ctrl+Return"
SEARCH = "Ctrl+F"
SETTINGS = "Ctrl+,"
BACK = "Esc"
CLOSE = "Ctrl+W"
QUIT = "Ctrl+Q"

EXPLAINED = {
    "Ctrl+1": "The first project, and so on to 9",
    "Alt+1": "The first page, and so on",
    NEEDED: "The next team that needs you",
    REQUEST: "New request",
    MESSAGE: "Message the engineers",
    PAUSE: "Pause or resume",
    CHECKS: "Run the checks now",
    SEARCH: "Search the activity or the tasks",
    SEND: "Send the form",
    BACK: "Go back",
    ADD_PROJECT: "Add a project",
    SETTINGS: "Settings",
    CLOSE: "Close the window",
    QUIT: "Quit. Teams go on working",
}


def order_as_laid_out(root: QWidget) -> None:
    """Qt tabs through widgets in the order that they were made, and here rows come and go."""
    for first, second in pairwise(_stops(root)):
        QWidget.setTabOrder(first, second)


def _stops(widget: QWidget) -> Iterator[QWidget]:
    def reading_order(child: QWidget) -> tuple[int, int]:
        line = next(
            other for other in children if other.y() <= child.geometry().center().y() <= other.geometry().bottom() + 1
        )
        return line.y(), child.mapTo(widget, QPoint()).x()

    # A page that was just opened has the focus itself, and Tab has to go on into it.
    if widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value or widget is QApplication.focusWidget():
        yield widget
    children = [each for each in widget.children() if isinstance(each, QWidget) and each.isVisible()]
    children = sorted((each for each in children if not each.isWindow() and each.height()), key=QWidget.y)
    for child in sorted(children, key=reading_order):
        yield from _stops(child)
