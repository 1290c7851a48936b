"""What fills the window beside the sidebar."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from teammode.services.overview import Overview
from teammode.window.desk import Desk
from teammode.window.theme import Tone, Type
from teammode.window.widgets.buttons import Act, Button, Look
from teammode.window.widgets.layout import STRETCH, Card, Margins, Part, column, row, scrolling
from teammode.window.widgets.marks import Icon
from teammode.window.widgets.text import Quote, Text, muted

_TITLE_CHARACTERS = 70
_ALL_BUT_NOTHING = 10_000  # Times the share of the stretch below, which so gets room only while no such part shows.
_SIDE, _SCROLL_BAR = 28, 12
_FORM_WIDTH, _PAGE_WIDTH = 780, 1240


class Page(QWidget):
    kept = False  # One that opens over another page is thrown away on leaving it, unless it is kept.

    def __init__(self, desk: Desk, title: str = "", about: str = "") -> None:
        super().__init__()
        self.desk = desk
        self.title = Text(title, Type.TITLE, lines=2)
        self.about = muted(about)
        self._widest = 0
        self._centred: tuple[QBoxLayout, ...] = ()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def present(self, overview: Overview) -> None:
        """Called when the page is shown, and with each new overview while it is."""

    def lay_out(
        self, *parts: Part, tools: tuple[Part, ...] = (), back: bool = False, scroll: bool = True, form: bool = False
    ) -> None:
        """The title and `tools` stay put above the `parts`. A `form` keeps to a width that is easy to read."""
        leading: list[Part] = [Button("Back", self.desk.back, Look.PLAIN, "arrow-left", bare=True), 6] if back else []
        names = column(self.about, self.title, gap=1)
        top = row(*leading, (names, 1), 12, *tools, margins=(_SIDE, 20, _SIDE, 12))
        body = from_the_top(*parts, margins=(_SIDE, 4, _SIDE, 22))
        self.setLayout(column(top, (scrolling(body, self, steady=True) if scroll else body, 1), gap=0))
        if scroll:
            self._widest, self._centred = _FORM_WIDTH if form else _PAGE_WIDTH, (top, body)

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = max(_SIDE, (self.width() - self._widest) // 2)
        for box, bar in zip(self._centred, (0, _SCROLL_BAR), strict=False):
            margins = box.contentsMargins()
            box.setContentsMargins(side, margins.top(), side - bar, margins.bottom())


class WholeTitle(Card):
    """A title has room for a line or two. This shows a longer one in full."""

    def __init__(self, page: Page, caption: str) -> None:
        self._title, self._whole = page.title, Quote(caption)
        super().__init__(self._whole)
        self.hide()

    def set(self, text: str) -> None:
        long = len(text) > _TITLE_CHARACTERS or "\n" in text
        self._title.set(text)
        self._whole.say(text if long else "")
        self.setVisible(long)


def from_the_top(*parts: Part, margins: Margins = 0) -> QBoxLayout:
    """Cards, one below the other. Spare room goes to those with a share of it, or else stays below them."""
    shared = ((part[0], part[1] * _ALL_BUT_NOTHING) if isinstance(part, tuple) else part for part in parts)
    return column(*shared, STRETCH, gap=14, margins=margins)


def centred(*parts: Part) -> QBoxLayout:
    return row(STRETCH, *parts, STRETCH)


class Empty(Card):
    """Stands in for a list with nothing in it, and says what to do next."""

    def __init__(self, icon: str, title: str, advice: str, *buttons: Button) -> None:
        super().__init__(
            centred(Icon(icon, Tone.MUTED, 36)),
            centred(Text(title, Type.HEADING)),
            centred(muted(advice)),
            row(STRETCH, *buttons, STRETCH, margins=(0, 6, 0, 0)),
            margins=40,
        )
        self.hide()


def no_match(clear: Act) -> Empty:
    return Empty("magnify", "Nothing matches", "Try other words.", Button("Show everything", clear))
