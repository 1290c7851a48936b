"""A project's switches and limits for launched engineers."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout

from teammode.core import words
from teammode.core.records import Project, Settings
from teammode.core.refusal import Code, Refusal
from teammode.services import launching, projects
from teammode.window.desk import Desk
from teammode.window.theme import Tone
from teammode.window.widgets.buttons import Look
from teammode.window.widgets.fields import Field, Tick
from teammode.window.widgets.form import Footer, Work
from teammode.window.widgets.layout import Card
from teammode.window.widgets.text import Text, heading, muted

# For each of `LaunchSettings`' numbers: its label, its type and what it means.
_NUMBERS = {
    "turn_seconds": ("Timeout", float, "seconds that one turn may run"),
    "monitor_seconds": ("Monitor interval", float, "seconds between reports of what an engineer does"),
    "turn_cap": ("Turn cap", int, "turns in one request, for both seats and the role agents"),
    "token_cap": ("Token cap", int, "tokens in one request"),
    "dollar_cap": ("Spending cap", float, "dollars in one request, where the client reports a price"),
}


class Limits(Card):
    _project: Project

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._shown: dict[str, tuple[int, float]] = {}
        self._team_on, self._auto_spawn = Tick("Team on"), Tick("Auto spawn")
        self._fields = {name: Field(label, "No cap" * name.endswith("cap")) for name, (label, *_) in _NUMBERS.items()}
        self._reached, self._roles = Text(lines=2, tone=Tone.WARN), muted()
        super().__init__(heading("Limits"), self._reached, self._roles)
        footer = Footer(desk, self, "Save limits", self._prepare, lambda _: desk.tell("Saved."), look=Look.PLAIN)
        grid = QGridLayout()
        grid.setHorizontalSpacing(12)
        grid.setColumnStretch(2, 1)
        switches = {
            self._team_on: "Off gives every request to one engineer.",
            self._auto_spawn: "Launch empty seats, as they last were, when a request opens.",
        }
        for place, (box, meaning) in enumerate(switches.items()):
            box.setMinimumHeight(28)
            grid.addWidget(box, place, 0)
            grid.addWidget(muted(meaning), place, 1, 1, 2)
        for place, (name, (label, _, meaning)) in enumerate(_NUMBERS.items(), len(switches)):
            self._fields[name].setFixedWidth(120)
            self._fields[name].returnPressed.connect(footer.submit.click)
            for at, part in enumerate((Text(label), self._fields[name], muted(meaning))):
                grid.addWidget(part, place, at)
        self._team_on.clicked.connect(self._switch_team)
        self._auto_spawn.clicked.connect(self._switch_auto_spawn)
        self.body.addLayout(grid)
        self.body.addWidget(footer)

    def present(self, project: Project, reached: str, roles: str) -> None:
        """`roles` is what the role agents have used in this request."""
        self._project = project
        self._roles.say(roles and f"Role agents: {roles}")
        self._reached.say(reached and f"This request has reached its {reached}. Raise it, and the work goes on.")
        self._team_on.setChecked(project.settings.team_on)
        self._auto_spawn.setChecked(project.settings.launch.auto_spawn)
        for name, field in self._fields.items():
            value = getattr(project.settings.launch, name)
            if self._shown.get(name) != (project.id, value):  # Otherwise what the person is typing stays.
                self._shown[name] = project.id, value
                field.setText(f"{value:.12g}" if value else "")

    def _switch_team(self, on: bool) -> None:
        self._switch(lambda old: replace(old, team_on=on))

    def _switch_auto_spawn(self, on: bool) -> None:
        self._switch(lambda old: replace(old, launch=replace(old.launch, auto_spawn=on)))

    def _switch(self, change: Callable[[Settings], Settings]) -> None:
        """Each saves only itself, since the other may be showing a state from before its own click was saved."""
        self._desk.run(partial(projects.configure, self._desk.app, self._project.id, change))

    def _prepare(self) -> Work:
        numbers = _numbers({name: field.text() for name, field in self._fields.items()})
        return partial(launching.configure, self._desk.app, self._project.id, lambda old: replace(old, **numbers))


def _numbers(typed: Mapping[str, str]) -> dict[str, Any]:
    numbers = {}
    for name, (label, kind, _) in _NUMBERS.items():
        try:
            numbers[name] = kind(typed[name].strip() or 0)
        except ValueError:
            why = f"The {label.lower()} cannot be {words.brief(typed[name], 40)!r}."
            raise Refusal(Code.INVALID, why, "Give a plain number, such as 20.") from None
    return numbers
