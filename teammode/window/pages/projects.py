"""Every approved project."""

from functools import partial

from teammode.core import words
from teammode.core.records import Project
from teammode.services.overview import Overview
from teammode.window import wording
from teammode.window.desk import Desk
from teammode.window.pages.project import POLICIES, ProjectPage
from teammode.window.registry import Place
from teammode.window.theme import Tone, Type
from teammode.window.widgets.buttons import Button, Look
from teammode.window.widgets.layout import STRETCH, Card, Rows, column, row
from teammode.window.widgets.marks import Icon, Pill
from teammode.window.widgets.page import Empty, Page
from teammode.window.widgets.text import Text, heading, muted

_Shown = tuple[Project, tuple[str, Tone]]


def no_projects(desk: Desk) -> Empty:
    add = Button(Place.ADD_PROJECT, partial(desk.go, Place.ADD_PROJECT), Look.PRIMARY)
    return Empty("folder-outline", "No projects yet", "A team works only in a folder that you approved.", add)


class ProjectsPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, Place.PROJECTS, "Where teams may work, and under which rules")
        self._cards: Rows[int, _Shown] = Rows(partial(_ProjectCard, desk), gap=14)
        self._none = no_projects(desk)
        self.lay_out(
            self._cards,
            self._none,
            tools=(Button(Place.ADD_PROJECT, partial(desk.go, Place.ADD_PROJECT), icon="plus"),),
        )

    def present(self, overview: Overview) -> None:
        self._cards.present({p.id: (p, wording.standing(overview.team_of(p.id))) for p in overview.projects})
        self._none.setHidden(bool(overview.projects))


class _ProjectCard(Card):
    _project: Project

    def __init__(self, desk: Desk, id: int) -> None:
        self._name, self._state, self._rules = heading(), Pill(), muted()
        self._root = Text(style=Type.CODE, tone=Tone.MUTED)
        facts = column(row(self._name, self._state, STRETCH), self._root, self._rules, gap=3)
        settings = Button("Project settings", lambda: desk.open(ProjectPage(desk, self._project)))
        icon = Icon("folder-outline", size=24)
        super().__init__(row(icon, 4, (facts, 1), settings, Button("Open", partial(desk.go, id))))

    def present(self, shown: _Shown) -> None:
        self._project, standing = shown
        settings = self._project.settings
        self._name.set(wording.name_of(self._project))
        self._state.set(*standing)
        self._root.set(self._project.root)
        checks = f"Checks: {words.listed(settings.checks, 3)}" if settings.checks else "No checks"
        self._rules.set(wording.dotted(f"Changes: {POLICIES[settings.policy][0].lower()}", checks))
