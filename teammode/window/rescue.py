"""Putting a backup back. This window stands alone, since the store has to be closed, and may not open at all."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog

from teammode import locations
from teammode.core.refusal import Refusal
from teammode.services import backups
from teammode.window.background import Background
from teammode.window.preferences import Preferences
from teammode.window.theme import Theme, Type
from teammode.window.widgets.buttons import Button, Look
from teammode.window.widgets.fields import labelled
from teammode.window.widgets.layout import STRETCH, column, row
from teammode.window.widgets.path_field import PathField
from teammode.window.widgets.text import Problem, Prose, Text

_EFFECT = "The present store is kept beside the restored one, and no file of your projects is touched."


class Rescue(QDialog):
    """`trouble` is why the store could not be opened, if that is what led here."""

    outcome = ""

    def __init__(self, theme: Theme, trouble: str) -> None:
        super().__init__()
        theme.choose(Preferences(Path(locations.data_folder())).scheme)
        self._background, self._problem = Background(self), Problem()
        self._file = PathField("Backup", "The backup's zip file", files="Backups (*.zip);;All files (*)")
        self._restore = Button("Restore", self._start, Look.PRIMARY)
        self._file.field.returnPressed.connect(self._restore.click)
        title = Text("Team Mode cannot open its data" if trouble else "Restore a backup", Type.TITLE)
        others = (
            [Button("Quit", self.reject), Button("Try again", self.accept)]
            if trouble
            else [Button("Cancel", self.reject)]
        )
        backup = labelled("Backup to restore", self._file, hint=_EFFECT)
        buttons = row(STRETCH, *others, self._restore)
        self.setLayout(
            column(title, Prose("Why", trouble), backup, self._problem, STRETCH, buttons, gap=14, margins=24)
        )
        self.setWindowTitle(title.text())
        self.resize(680, 330 if trouble else 270)
        self._file.setFocus()

    def _start(self) -> None:
        try:
            restore = partial(backups.restore, self._file.full())
        except Refusal as refusal:
            self._refused(refusal)
        else:
            self.setEnabled(False)
            self._background.run(self, restore, self._restored, self._refused)

    def _refused(self, refusal: Refusal) -> None:
        self.setEnabled(True)
        self._file.setFocus()
        self._problem.explain(refusal)

    def _restored(self, outcome: str) -> None:
        self.outcome = outcome
        self.accept()
