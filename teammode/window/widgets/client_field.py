"""Who plays an agent: one of the clients that the app can start, or a command."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from teammode.core import words
from teammode.core.launches.settings import Choice
from teammode.window.widgets.fields import Field, Picker
from teammode.window.widgets.layout import row


class ClientField(QWidget):
    """For a `seat`, it also asks for the model."""

    def __init__(self, titles: Mapping[str, str], usual: Choice, seat: str = "") -> None:
        super().__init__()
        whose = f" for {seat}" if seat else ""
        self._client = Picker(f"Client{whose}", {**titles, "": "A command"}, 150)
        self._command = Field(f"Command{whose}", "A program that reads a prompt on standard input")
        self._model = Field(f"Model{whose}", "The client's default model")
        line = row(self._client, (self._command, 1), (self._model, 1))
        line.addStretch(0)
        self.setLayout(line)
        self._model.setVisible(bool(seat))
        self._client.currentIndexChanged.connect(self._picked)
        self.choose(usual)

    def choose(self, choice: Choice) -> None:
        self._client.choose(choice.client)
        self._picked()
        self._command.setText(choice.command)
        self._model.setText(choice.model)

    def _picked(self) -> None:
        self._command.setHidden(bool(self._client.chosen))
        self._model.clear()  # One client's models mean nothing to another.

    @property
    def chosen(self) -> Choice:
        """An empty command is refused, since a service would take it for "the usual client", which costs money."""
        client = self._client.chosen
        return Choice(client, "" if client else words.required(self._command.text(), "command"), self._model.text())
