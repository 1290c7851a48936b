"""Things to type in and choose from. Each has a name for screen readers."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence, QShortcut, QTextOption
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QSpinBox,
    QWidget,
)

from teammode.core import limits, words
from teammode.window import keys, theme
from teammode.window.theme import Type
from teammode.window.widgets.layout import Part, column, row
from teammode.window.widgets.text import Text, muted


def labelled(title: str, *parts: Part, hint: str = "") -> QBoxLayout:
    return column(Text(title, Type.STRONG), *([muted(hint, lines=4)] if hint else []), *parts, gap=6)


class Field(QLineEdit):
    def __init__(self, name: str, example: str = "", text: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(example)
        self.setMaxLength(2 * limits.TEXT_BYTES)  # Past the limit, so that too much is refused and not cut.
        self.setText(text)


class Editor(QPlainTextEdit):
    def __init__(
        self, name: str, example: str = "", text: str = "", lines: int | None = 4, style: Type = Type.BODY
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(example)
        self.setPlainText(text)
        self.setTabChangesFocus(True)
        self.setFont(theme.font(style))
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        if lines:
            self.setFixedHeight(self.fontMetrics().lineSpacing() * lines + 24)

    def text(self) -> str:
        return self.toPlainText()

    def lines(self) -> tuple[str, ...]:
        return tuple(filter(None, (line.strip() for line in words.printable(self.text()).splitlines())))


class Output(Editor):
    """What a program printed, or a text that is only to be read. With no `lines`, it takes the room that there is."""

    def __init__(self, name: str, text: str = "", lines: int | None = None) -> None:
        super().__init__(name, text=text, lines=lines, style=Type.CODE)
        self.setReadOnly(True)
        self.setTextInteractionFlags(self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard)
        self._text = text

    def set(self, text: str) -> None:
        """Shows the end, where a result or an error is."""
        if text != self._text:
            self._text = text
            self.setPlainText(text.rstrip())
            self.moveCursor(self.textCursor().MoveOperation.End)


class Options[T](QWidget):
    """One of a few, each with a title and what it means."""

    def __init__(self, options: Mapping[T, tuple[str, str]], chosen: T, *, across: bool = False) -> None:
        super().__init__()
        self.buttons = {value: QRadioButton(title) for value, (title, _) in options.items()}
        parts = [
            row(self.buttons[value], *([(muted(meaning, lines=2), 1)] if meaning else []), gap=10)
            for value, (_, meaning) in options.items()
        ]
        self.setLayout(row(*parts, None, gap=18) if across else column(*parts))
        widest = max(button.sizeHint().width() for button in self.buttons.values())
        for button in self.buttons.values():
            button.setAccessibleName(button.text())
            button.setMinimumWidth(0 if across else widest + 8)
        self.buttons[chosen].setChecked(True)

    @property
    def chosen(self) -> T:
        return next(value for value, button in self.buttons.items() if button.isChecked())


class Picker[T](QComboBox):
    """One of a list, which may change while it is on screen. Only the person's choice sends a signal."""

    def __init__(self, name: str, titles: Mapping[T, str] | None = None, width: int = 170) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedWidth(width)
        self._titles: dict[T, str] = {}
        self.offer(titles or {})

    def offer(self, titles: Mapping[T, str]) -> None:
        if titles != self._titles:
            kept = [self.chosen] if self._titles else []
            self._titles = dict(titles)
            with QSignalBlocker(self):
                self.clear()
                self.addItems([self._fitted(title) for title in titles.values()])
            for value in kept:
                self.choose(value)

    def _fitted(self, title: str) -> str:
        return self.fontMetrics().elidedText(words.printable(title), Qt.TextElideMode.ElideRight, self.width() - 42)

    @property
    def chosen(self) -> T:
        return list(self._titles)[self.currentIndex()]

    def choose(self, value: T) -> None:
        """One that is not on offer changes nothing."""
        if value in self._titles:
            with QSignalBlocker(self):
                self.setCurrentIndex(list(self._titles).index(value))


class Tick(QCheckBox):
    def __init__(self, label: str, checked: bool = False) -> None:
        super().__init__(label)
        self.setAccessibleName(label)
        self.setChecked(checked)


class Number(QSpinBox):
    def __init__(self, name: str, value: int, least: int, most: int, unit: str = "") -> None:
        super().__init__(minimum=least, maximum=most, suffix=unit)
        self.setAccessibleName(name)
        self.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.setValue(value)


class Search(Field):
    def __init__(self, name: str, page: QWidget) -> None:
        super().__init__(name, name)
        self.setFixedWidth(200)
        self.setMaxLength(200)
        QShortcut(QKeySequence(keys.SEARCH), page).activated.connect(self.setFocus)
