"""Things to press."""

from collections.abc import Callable, Iterable
from enum import StrEnum, auto

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QButtonGroup, QMenu, QPushButton, QSizePolicy, QWidget

from teammode.core import words
from teammode.window import icons, theme
from teammode.window.theme import Tone
from teammode.window.widgets.layout import row
from teammode.window.widgets.marks import fill_rounded
from teammode.window.widgets.text import tip

Act = Callable[[], object]
Action = tuple[str, Act]  # A label, and what pressing it does.


class Look(StrEnum):
    PLAIN = auto()
    PRIMARY = auto()
    DANGER = auto()
    QUIET = auto()
    TAB = auto()


_ICON_TONES = {Look.PLAIN: Tone.TEXT, Look.PRIMARY: Tone.ON_COLOUR, Look.DANGER: Tone.BAD, Look.QUIET: Tone.MUTED}


def literal(label: str) -> str:
    """In a button or a menu, one ampersand would mark a shortcut, and a tab would start a column."""
    return words.brief(" ".join(words.printable(label).split()), 60).replace("&", "&&")


class Button(QPushButton):
    """A `bare` one shows only its icon, and has its label as a tooltip."""

    def __init__(
        self, label: str, act: Act | None = None, look: Look = Look.PLAIN, icon: str = "", *, bare: bool = False
    ) -> None:
        super().__init__()
        self._look, self._icon, self._bare, self._act = look, "", bare, act
        self.setProperty("look", look.value)
        self.setProperty("bare", bare)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setIconSize(QSize(17, 17))
        self.set(label, icon)
        self.clicked.connect(self._pressed)

    def set(self, label: str, icon: str = "") -> None:
        if (label, icon) != (self.accessibleName(), self._icon):
            self._icon = icon
            self.setAccessibleName(label)
            if self._bare:
                self.setToolTip(tip(label))
            else:
                self.setText(f"{' ' if icon else ''}{literal(label)}")
            self._tint()

    def recommend(self, recommended: bool) -> None:
        """Make it the loud one, or a plain one."""
        if (look := Look.PRIMARY if recommended else Look.PLAIN) is not self._look:
            self._look = look
            self.setProperty("look", look.value)
            self.style().polish(self)
            self._tint()

    def _pressed(self) -> None:
        if self._act:
            self._act()

    def _tint(self) -> None:
        if self._icon:
            self.setIcon(icons.icon(self._icon, _ICON_TONES[self._look]))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """By the second click, the button under the pointer may be the answer to the next question."""
        if self._bare:
            super().mouseDoubleClickEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not _clicks(self, event):
            super().keyPressEvent(event)


class MenuButton(Button):
    """`choices` is asked each time that it opens. None among them is a separator."""

    def __init__(
        self,
        label: str,
        choices: Callable[[], Iterable[Action | None]],
        look: Look = Look.QUIET,
        icon: str = "dots-horizontal",
        *,
        bare: bool = True,
    ) -> None:
        super().__init__(label, self._drop_down, look, icon, bare=bare)
        self._choices = choices

    def _drop_down(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for choice in self._choices():
            if choice:
                menu.addAction(literal(choice[0])).triggered.connect(lambda _=False, act=choice[1]: act())
            else:
                menu.addSeparator()
        corner = self.rect().bottomRight()
        corner.setX(corner.x() - menu.sizeHint().width() if self._bare else 0)
        menu.popup(self.mapToGlobal(corner))


class Tabs(QWidget):
    """A few views of one thing, by their titles. `turned` is told the place of the one that the person chose."""

    def __init__(self, titles: Iterable[str], turned: Callable[[int], object]) -> None:
        super().__init__()
        self._group = QButtonGroup(self)
        for place, title in enumerate(titles):
            tab = Button(title, look=Look.TAB)
            tab.setCheckable(True)
            self._group.addButton(tab, place)
        self._group.idClicked.connect(turned)
        self.setLayout(row(*self._group.buttons(), gap=2))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.choose(0)

    @property
    def chosen(self) -> int:
        return self._group.checkedId()

    def choose(self, place: int) -> None:
        self._group.button(place).setChecked(True)


class Tile(QAbstractButton):
    """A block of other widgets that is pressed as one. On the ground of a card, it has a card's outline."""

    def __init__(self, act: Act, ground: Tone | None = None, when_chosen: Tone = Tone.CHOSEN) -> None:
        super().__init__()
        self._act, self._ground, self._when_chosen, self._chosen = act, ground, when_chosen, False
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.clicked.connect(self._pressed)

    def choose(self, chosen: bool) -> None:
        if chosen != self._chosen:
            self._chosen = chosen
            self.update()

    def _pressed(self) -> None:
        self._act()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not _clicks(self, event):
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        box, card = QRectF(self.rect()), self._ground is Tone.CARD
        radius = 12 if card else 8
        with QPainter(self) as painter:
            if ground := self._when_chosen if self._chosen else self._ground:
                fill_rounded(painter, box, theme.colour(ground), radius)
            if self.underMouse() and not self._chosen:
                fill_rounded(painter, box, theme.colour(Tone.TEXT, 0.05), radius)
            if self.hasFocus():
                _outline(painter, box, Tone.ACCENT, 2, radius)
            elif card:
                _outline(painter, box, Tone.LINE, 1, radius)


def _outline(painter: QPainter, box: QRectF, tone: Tone, width: int, radius: int) -> None:
    half = width / 2
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(theme.colour(tone), width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box.adjusted(half, half, -half, -half), radius - half, radius - half)


def _clicks(button: QAbstractButton, event: QKeyEvent) -> bool:
    """Enter presses the button that has the focus, as Space does."""
    if enter := event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
        button.click()
    return enter
