"""The brief in an editor, and the one confirmation that covers its exact text."""

from collections.abc import Callable, Mapping
from functools import partial

from teammode.core.briefs import scoping, text
from teammode.core.briefs.records import Mode
from teammode.core.briefs.routes import Asked
from teammode.core.launches.settings import Choice
from teammode.runner import client
from teammode.services import launching
from teammode.services.briefs import steering
from teammode.services.briefs.steering import Terms
from teammode.window.desk import Desk
from teammode.window.theme import Type
from teammode.window.widgets.buttons import Action, Look, MenuButton
from teammode.window.widgets.client_field import ClientField
from teammode.window.widgets.fields import Editor, Options, Output, Tick, labelled
from teammode.window.widgets.form import Footer, Form, Work
from teammode.window.widgets.layout import STRETCH, Card, row
from teammode.window.widgets.page import Page
from teammode.window.widgets.text import Prose


def with_agents(desk: Desk, go_on: Callable[[Mapping[str, str], Choice], object]) -> None:
    """Give `go_on` what a `ClientField` needs: the clients on offer, and the first that is installed, if any is."""
    desk.run(lambda: (launching.offered(), Choice(next(iter(client.installed()), ""))), lambda found: go_on(*found))


def modes() -> Options[Mode]:
    return Options({mode: (mode.capitalize(), what) for mode, what in scoping.OFF_LIMITS.items()}, Mode.DEVELOPMENT)


def ask_for_gates(desk: Desk, team: int) -> None:
    def ask(titles: Mapping[str, str], usual: Choice) -> None:
        mode, agents = modes(), ClientField(titles, usual)
        Form(
            desk,
            "Put the open request behind the Critic, the Challenger and the Auditor",
            labelled(scoping.QUESTIONS["mode"], mode),
            labelled("Agents", agents),
            verb="Switch the gates on",
            prepare=lambda: partial(steering.gate, desk.app, team, mode.chosen, agents.chosen),
            width=700,
        )

    with_agents(desk, ask)


class ApprovalPage(Page):
    """`approved` is told the project's id."""

    kept = True

    def __init__(self, desk: Desk, agents: ClientField, approved: Callable[[int], object]) -> None:
        super().__init__(desk, "The brief", "Edit it as you like. Nothing starts until you approve it")
        self.editor, self.agents, self._approved = Editor("Brief", lines=20, style=Type.CODE), agents, approved
        self._paste, self._worktrees = (
            Tick("I paste A's and B's kickoffs"),
            Tick("Give each engineer its own git worktree"),
        )
        path = MenuButton("Path", self._paths, Look.PLAIN, "chevron-down", bare=False)
        footer = Footer(desk, self, "Review and approve…", self._prepare, self._confirm, (STRETCH, path))
        self._problem = footer.problem
        choices = row(self._paste, self._worktrees, STRETCH, gap=18)
        self.lay_out(Card(self.editor, labelled("Agents", agents), choices, footer, gap=14), back=True, form=True)

    def _paths(self) -> list[Action]:
        return [(each.capitalize(), partial(self._route, each)) for each in Asked]

    def _route(self, asked: Asked) -> None:
        self._problem.say("")
        self.desk.run(
            partial(text.with_path, self.editor.text(), asked), self.editor.setPlainText, self._problem.explain, self
        )

    def _prepare(self) -> Work:
        chosen = {"launch": not self._paste.isChecked(), "worktrees": self._worktrees.isChecked()}
        return partial(steering.terms, self.desk.app, self.editor.text(), self.agents.chosen, **chosen)

    def _confirm(self, terms: Terms) -> None:
        app = self.desk.app
        Form(
            self.desk,
            f"Approve {terms.brief.title}",
            Output("Brief to approve", terms.brief.text, 11),
            Prose("What you approve", "\n".join(terms.lines), lines=11),
            verb="Approve and start",
            prepare=lambda: lambda: app.project_of(steering.approve(app, terms)[0]).id,
            done=self._approved,
            width=760,
        )
