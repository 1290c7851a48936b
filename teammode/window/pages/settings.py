"""The window's own settings, and its shortcuts."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog, QGridLayout

from teammode import locations
from teammode.services import backups
from teammode.window import keys
from teammode.window.desk import Desk
from teammode.window.preferences import Switch
from teammode.window.registry import Place
from teammode.window.theme import Type
from teammode.window.widgets.buttons import Button
from teammode.window.widgets.fields import Options, Tick
from teammode.window.widgets.layout import STRETCH, Card, row
from teammode.window.widgets.marks import Pill
from teammode.window.widgets.page import Page
from teammode.window.widgets.text import Prose, Text, captioned, heading, muted

_SCHEMES = {Qt.ColorScheme.Unknown: "As the system", Qt.ColorScheme.Light: "Light", Qt.ColorScheme.Dark: "Dark"}


class SettingsPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, Place.SETTINGS, "Each project also has its own, under Projects")
        schemes = Options({each: (title, "") for each, title in _SCHEMES.items()}, desk.preferences.scheme, across=True)
        for scheme, button in schemes.buttons.items():
            button.clicked.connect(lambda _=False, scheme=scheme: self._choose(scheme))
        switches = [Tick(switch.value, desk.preferences.is_on(switch)) for switch in Switch]
        for switch, box in zip(Switch, switches, strict=True):
            box.toggled.connect(partial(desk.preferences.turn, switch))
        shortcuts = QGridLayout()
        for place, (key, what) in enumerate(keys.EXPLAINED.items()):
            line, side = divmod(place, 2)
            name = QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)
            shortcuts.addLayout(row(Pill(name), STRETCH), line, side * 2)
            shortcuts.addWidget(Text(what, Type.SMALL), line, side * 2 + 1)
            shortcuts.setColumnStretch(side * 2 + 1, 1)
        scratch = desk.app.home != Path(locations.data_folder())  # As the demo's is.
        backing = () if scratch else (Button("Restore…", desk.restoring.emit), Button("Back up…", self._back_up))
        self.lay_out(
            Card(heading("Appearance"), schemes),
            Card(heading("When you look away"), *switches, muted("Teams go on working with the window closed.")),
            Card(heading("Shortcuts"), shortcuts),
            Card(
                row(
                    (captioned("Data folder", "A backup holds every team, its history and the kept files."), 1),
                    *backing,
                ),
                Prose("Data folder", str(desk.app.home), Type.CODE),
            ),
            form=True,
        )

    def _back_up(self) -> None:
        suggested = str(Path.home() / f"teammode-{date.today()}.zip")
        never_replaced = QFileDialog.Option.DontConfirmOverwrite
        if file := QFileDialog.getSaveFileName(self, "Back up all stored data", suggested, options=never_replaced)[0]:
            self.desk.run(partial(backups.back_up, Path(file)), lambda _: self.desk.tell(f"Backed up to {file}."))

    def _choose(self, scheme: Qt.ColorScheme) -> None:
        self.desk.preferences.scheme = scheme
        self.desk.theme.choose(scheme)
