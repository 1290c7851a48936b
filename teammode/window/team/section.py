"""One block of the progress view."""

from PySide6.QtWidgets import QWidget

from teammode.core.progress import Progress
from teammode.window.desk import Desk


class Section(QWidget):
    view: Progress  # Set before each `present`, for its buttons to act on.

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk

    def present(self, view: Progress) -> None:
        raise NotImplementedError
