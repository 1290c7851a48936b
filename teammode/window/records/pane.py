"""What the page's panes share."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from teammode.core.records import Project
from teammode.window.desk import Reader
from teammode.window.pages.of_project import PageOfProject
from teammode.window.widgets.buttons import Button


class Pane(QWidget):
    """It reads only while it is on screen, and only when something that it shows may have changed."""

    def __init__(self, page: PageOfProject) -> None:
        super().__init__()
        self.desk, self._page = page.desk, page
        self._stamp: object = None
        self._reader = Reader(self.desk, self, self._arrived)

    @property
    def project(self) -> Project:
        return self._page.project

    def present(self, stamp: object) -> None:
        if stamp != self._stamp:
            self._stamp = stamp
            self.refresh()

    def forget(self) -> None:
        """Files and commits change with no word to the store, so a pane reads afresh when it comes into sight."""
        self._stamp = None

    def refresh(self) -> None:
        project, read = self.project.id, self.reading()
        self._reader.read(lambda: (project, read()))

    def _arrived(self, found: tuple[int, Any]) -> None:
        if found[0] == self.project.id:
            self.take(found[1])

    def reading(self) -> Callable[[], Any]:
        """The call to make off the UI thread."""
        raise NotImplementedError

    def take(self, found: Any) -> None:
        raise NotImplementedError

    def copy_button(self, what: str, text: Callable[[], str]) -> Button:
        button = Button("Copy", lambda: self.desk.copy(text(), f"The {what} was copied."), icon="content-copy")
        button.setAccessibleName(f"Copy the {what}")
        return button
