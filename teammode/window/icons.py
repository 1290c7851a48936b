"""Material Design Icons, drawn from the font that QtAwesome ships.

Importing that package would load eleven more fonts, and through QtPy every class of Qt's: a quarter of the start.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from teammode.window import theme
from teammode.window.theme import Tone


@cache
def icon(name: str, tone: Tone = Tone.MUTED) -> QIcon:
    """It takes its colour each time that it is painted, and so follows the scheme."""
    return QIcon(_Glyph(chr(int(_font()[1][name], 16)), tone))


@cache
def _font() -> tuple[str, dict[str, str]]:
    """Its family, and each name's code point."""
    package = find_spec("qtawesome")
    assert package and package.origin
    folder = Path(package.origin).with_name("fonts")
    face, names = (next(folder.glob(f"materialdesignicons6-*.{kind}")) for kind in ("ttf", "json"))
    (family,) = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(face)))
    return family, json.loads(names.read_bytes())


class _Glyph(QIconEngine):
    def __init__(self, character: str, tone: Tone) -> None:
        super().__init__()
        self._character, self._tone = character, tone

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        font = QFont(_font()[0])
        font.setPixelSize(max(1, round(rect.height() * 0.92)))
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        painter.save()
        painter.setFont(font)
        painter.setPen(theme.colour(self._tone))
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self._character)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return picture
