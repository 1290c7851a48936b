"""A folder or a file, typed or chosen."""

import os
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from teammode.core.refusal import Code, Refusal
from teammode.window.widgets.buttons import Button
from teammode.window.widgets.fields import Field
from teammode.window.widgets.layout import row


class PathField(QWidget):
    """For a folder or, given the `files` that its dialog should list, for one of those."""

    chosen = Signal()

    def __init__(self, name: str, example: str = "", text: str = "", files: str = "") -> None:
        super().__init__()
        self._files, self._kind = files, "file" if files else "folder"
        self.field, self.button = Field(name, example, text), Button(f"Choose {self._kind}…", self._browse)
        self.setLayout(row((self.field, 1), self.button))
        self.setFocusProxy(self.field)

    def text(self) -> str:
        return self.field.text().strip().strip('"')

    def full(self) -> Path:
        """A window has no current folder that the person could know, so a path is whole."""
        if not (path := Path(os.path.expanduser(self.text()))).is_absolute():
            raise Refusal(Code.BAD_PATH, f"That is not a {self._kind}'s full path.", f"Choose the {self._kind}.")
        return path

    def choose(self, path: str) -> None:
        self.field.setText(path)
        self.chosen.emit()

    def _browse(self) -> None:
        name, start = self.field.accessibleName(), self.text() or str(Path.home())
        if self._files:
            path = QFileDialog.getOpenFileName(self, name, start, self._files)[0]
        else:
            path = QFileDialog.getExistingDirectory(self, name, start)
        if path:
            self.choose(path)
