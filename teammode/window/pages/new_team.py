"""A project with no live team: give it a goal."""

from functools import partial

from teammode.core.records import Project
from teammode.services import teams
from teammode.services.overview import Overview
from teammode.window import wording
from teammode.window.desk import Desk
from teammode.window.pages.project import ProjectPage
from teammode.window.widgets.buttons import Button
from teammode.window.widgets.fields import Tick
from teammode.window.widgets.form import Footer, Work
from teammode.window.widgets.layout import Card
from teammode.window.widgets.page import Page
from teammode.window.widgets.request_fields import RequestFields


class NewTeamPage(Page):
    def __init__(self, desk: Desk, project: Project, *, back: bool = False) -> None:
        super().__init__(desk, f"Create a team in {wording.name_of(project)}", project.root)
        self._project = project
        self._fields = RequestFields(project)
        self._worktrees = Tick("Give each engineer its own git worktree, and merge the result at the end")
        create = Footer(desk, self, "Create team", self._creation, lambda _: desk.go(project.id))
        settings = Button("Project settings", lambda: desk.open(ProjectPage(desk, self._project)), icon="cog-outline")
        form = Card(self._fields, self._worktrees, create, gap=14)
        self.lay_out(form, tools=(settings,), back=back, form=True)
        self.setFocusProxy(self._fields.goal)

    def present(self, overview: Overview) -> None:
        self._project = overview.project(self._project.id) or self._project
        self._fields.offer(self._project.settings.checks)

    def _creation(self) -> Work:
        solo, worktrees = self._fields.solo, self._worktrees.isChecked()
        return partial(
            teams.create, self.desk.app, self._project, *self._fields.typed(), solo=solo, worktrees=worktrees
        )
