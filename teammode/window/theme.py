"""The colours and type sizes. The palette and the style sheet are both made from them."""

import sys
from enum import Enum
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from teammode import locations
from teammode.core.records import Actor


class Tone(Enum):
    """A colour, as (light, dark)."""

    GROUND = "#f6f7f9", "#15171c"
    SIDE = "#eceef2", "#101216"
    CARD = "#ffffff", "#1e2128"
    RAISED = "#ffffff", "#2f343f"  # The chosen one in the sidebar.
    WELL = "#f4f5f8", "#262a33"
    HOVER = "#e6e9ef", "#2f343f"
    LINE = "#dfe2e8", "#30353f"
    EDGE = "#c6cbd5", "#474e5c"
    TEXT = "#1a1d24", "#e8eaef"
    MUTED = "#5a6373", "#9fa8b8"
    ACCENT = "#2a58d6", "#84a7ff"
    ON_COLOUR = "#ffffff", "#10131a"
    GOOD = "#14743a", "#5bcf86"
    WARN = "#875900", "#efbb55"
    BAD = "#bb2b22", "#ff8d84"
    A = "#7445dc", "#b79bff"
    B = "#08766c", "#4ed0c1"
    NEED = "#fff5df", "#322917"
    NEED_LINE = "#edcf8a", "#66511f"
    ADDED = "#e7f7ec", "#19301f"
    REMOVED = "#fdecea", "#3a2022"
    CHOSEN = "#dfe8fd", "#2a3a5f"


class Type(Enum):
    """A style of text, as (size against the body's, weight)."""

    TITLE = 1.6, QFont.Weight.Bold
    HEADING = 1.1, QFont.Weight.DemiBold
    STRONG = 1.0, QFont.Weight.DemiBold
    BODY = 1.0, QFont.Weight.Normal
    SMALL = 0.93, QFont.Weight.Normal
    TAG = 0.85, QFont.Weight.DemiBold
    CODE = 0.88, QFont.Weight.Normal


class Theme(QObject):
    """Follows the system's scheme as it changes, unless the person chose one."""

    dark = False

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._application = application
        self._chosen = Qt.ColorScheme.Unknown
        application.setStyle("Fusion")
        body = application.font()
        if sys.platform == "linux":  # There is no one system face here.
            body.setFamilies(["Inter", body.family()])
            body.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
        body.setPointSizeF(max(body.pointSizeF(), 10.5))
        application.setFont(body)
        application.setWindowIcon(QIcon(locations.resource("window", "icon.svg")))
        application.styleHints().colorSchemeChanged.connect(self._apply)

    def choose(self, scheme: Qt.ColorScheme) -> None:
        self._chosen = scheme
        self._application.styleHints().setColorScheme(scheme)  # For the title bar, where the platform allows.
        self._apply()

    def _apply(self) -> None:
        system = self._application.styleHints().colorScheme()
        Theme.dark = (system if self._chosen is Qt.ColorScheme.Unknown else self._chosen) is Qt.ColorScheme.Dark
        palette, role = QPalette(colour(Tone.CARD), colour(Tone.GROUND)), QPalette.ColorRole
        for tone, roles in {
            Tone.TEXT: (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText),
            Tone.CARD: (role.Base, role.ToolTipBase),
            Tone.WELL: (role.AlternateBase,),
            Tone.MUTED: (role.PlaceholderText,),
            Tone.CHOSEN: (role.Highlight,),
            Tone.ACCENT: (role.Accent, role.Link),
        }.items():
            for each in roles:
                palette.setColor(each, colour(tone))
        folder = Path(locations.resource("window"))
        tokens = {tone.name.lower(): colour(tone).name() for tone in Tone}
        sheet = Template((folder / "style.qss").read_text(encoding="utf-8"))
        self._application.setPalette(palette)
        self._application.setStyleSheet(
            sheet.substitute(tokens, folder=folder.as_posix(), scheme="dark" if self.dark else "light")
        )


def colour(tone: Tone, opacity: float = 1) -> QColor:
    found = QColor(tone.value[Theme.dark])
    found.setAlphaF(opacity)
    return found


def font(style: Type) -> QFont:
    body = QApplication.font()
    found = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont) if style is Type.CODE else QFont(body)
    found.setPointSizeF(body.pointSizeF() * style.value[0])
    found.setWeight(style.value[1])
    return found


def tone_of(actor: Actor) -> Tone:
    return {Actor.A: Tone.A, Actor.B: Tone.B, Actor.PERSON: Tone.ACCENT}.get(actor, Tone.MUTED)
