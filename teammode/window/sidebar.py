"""Each project with how its team is doing, and the pages."""

from functools import partial

from PySide6.QtWidgets import QFrame

from teammode.core.records import SEATS
from teammode.services.overview import Overview
from teammode.window import registry, wording
from teammode.window.desk import Desk
from teammode.window.registry import Place
from teammode.window.theme import Tone, Type
from teammode.window.widgets.buttons import Button, Look, Tile
from teammode.window.widgets.layout import STRETCH, Rows, column, row, scrolling
from teammode.window.widgets.marks import Avatar, Icon, Pill
from teammode.window.widgets.text import Text, muted, tip

_Standing = tuple[str, str, str, Tone, int, bool]


class _TeamTile(Tile):
    def __init__(self, desk: Desk, project: int) -> None:
        super().__init__(partial(desk.go, project), when_chosen=Tone.RAISED)
        self._name, self._stage = Text(style=Type.STRONG), muted()
        self._badge, self._dot = Pill(solid=True), Icon("circle-medium", size=26)
        names = column(self._name, self._stage, gap=0)
        self.setLayout(row((names, 1), self._badge, self._dot, gap=4, margins=(12, 8, 10, 8)))

    def present(self, standing: _Standing) -> None:
        name, root, stage, tone, needs, chosen = standing
        self._name.set(name)
        self._stage.set(stage)
        self._badge.set(str(needs) if needs else "", Tone.WARN)
        self._dot.set("circle-medium", tone)
        self._dot.setHidden(bool(needs))
        self.choose(chosen)
        self.setToolTip(tip(root))
        self.setAccessibleName(f"{name}, {stage}{', needs you' if needs else ''}")


class Sidebar(QFrame):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setFixedWidth(17 * self.fontMetrics().horizontalAdvance("M") + 16)
        self._teams: Rows[int, _Standing] = Rows(partial(_TeamTile, desk), gap=2)
        self._none = muted("None yet.", lines=2)
        self._badges = {place: Pill(solid=True) for place in (*registry.LISTED, Place.SETTINGS)}
        self._pages = {place: self._page_tile(desk, place) for place in self._badges}
        pages = column(*(self._pages[place] for place in registry.LISTED), gap=1)
        brand = row(*(Avatar(seat, 24) for seat in SEATS), 5, Text("Team Mode", Type.HEADING), STRETCH, gap=3)
        add = Button(Place.ADD_PROJECT, partial(desk.go, Place.ADD_PROJECT), Look.QUIET, "plus", bare=True)
        teams = row(Text("TEAMS", Type.TAG, Tone.MUTED), STRETCH, add, margins=(12, 0, 7, 0))
        middle = column(teams, self._teams, row(12, self._none), 12, pages, STRETCH, gap=4, margins=(10, 0, 10, 0))
        self.setLayout(
            column(
                row(brand, margins=(22, 22, 10, 14)),
                (scrolling(middle), 1),
                row(self._pages[Place.SETTINGS], margins=10),
                gap=0,
                margins=(0, 0, 1, 0),
            )
        )

    def present(self, overview: Overview, place: Place | int | None) -> None:
        standings = {}
        for project in overview.projects:
            view = overview.team_of(project.id)
            needs = len(view.needs) if view else 0
            name = wording.name_of(project, overview.projects)
            standings[project.id] = name, project.root, *wording.standing(view), needs, project.id == place
        self._teams.present(standings)
        self._none.setHidden(bool(standings))
        for title, tile in self._pages.items():
            tile.choose(title == place)

    def badge(self, title: Place, waiting: int) -> None:
        self._badges[title].set(str(waiting) if waiting else "", Tone.WARN)

    def _page_tile(self, desk: Desk, title: Place) -> Tile:
        icon = registry.PAGES[title][0]
        tile = Tile(partial(desk.go, title), when_chosen=Tone.RAISED)
        tile.setAccessibleName(title)
        tile.setLayout(row(Icon(icon, size=18), (Text(title), 1), self._badges[title], gap=10, margins=(12, 6, 10, 6)))
        return tile
