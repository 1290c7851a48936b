"""The first run, and every project after it: a folder, its checks and its change policy."""

from functools import partial

from PySide6.QtCore import QProcess, QTimer

from teammode import locations
from teammode.core.records import Policy, Project
from teammode.core.refusal import Refusal
from teammode.services import projects
from teammode.services.overview import Overview
from teammode.window.desk import Desk, Reader
from teammode.window.pages.project import checks_field, policy_field
from teammode.window.registry import Place
from teammode.window.theme import Tone
from teammode.window.widgets.buttons import Button
from teammode.window.widgets.form import Footer, Work
from teammode.window.widgets.layout import STRETCH, Card, column, row
from teammode.window.widgets.marks import Icon
from teammode.window.widgets.page import Page, centred
from teammode.window.widgets.path_field import PathField
from teammode.window.widgets.text import Problem, captioned, heading, muted

_STEPS = (
    ("folder-check-outline", "Approve a project", "Teams work only where you let them."),
    ("flag-outline", "Give a goal", "With criteria that the app checks."),
    ("content-paste", "Paste two kickoffs", "Into two agents, from any vendors."),
)


class AddProjectPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, Place.ADD_PROJECT, "Two AI engineers, one team, and nothing unreviewed")
        self.folder, self._folder_problem = PathField("Project folder", "Or type its path"), Problem()
        self._checks, checks = checks_field(())
        self._policy, policy = policy_field(Policy.ALLOW)
        self._suggested = ""
        self._suggest = Reader(desk, self, self._offer, self._folder_problem.explain)
        self._details = Card(
            checks, policy, Footer(desk, self, "Approve project", self._approval, self._approved), gap=14
        )
        drop = Card(
            centred(Icon("folder-open-outline", Tone.ACCENT, 48)),
            centred(heading("Drop a project's folder here")),
            centred(muted("A git repository, a folder inside one, or a plain folder. Nothing in it is changed yet.")),
            10,
            self.folder,
            self._folder_problem,
            look="drop",
            margins=(26, 34, 26, 26),
        )
        steps = (
            column(Icon(icon, Tone.ACCENT, 24), heading(title), muted(text, lines=3), STRETCH, gap=4)
            for icon, title, text in _STEPS
        )
        self._steps = Card(row(*((step, 1) for step in steps), gap=20))
        demo = Button("Watch the demo", self._watch_demo, icon="play-circle-outline")
        about = captioned("See it first", "Two scripted engineers build a small feature. No account needed.")
        self.lay_out(drop, self._details, self._steps, Card(row((about, 1), demo)), form=True)
        self._typing = QTimer(self, singleShot=True, interval=350)
        self._typing.timeout.connect(self._look)
        self.folder.field.textEdited.connect(lambda: self._typing.start())
        self.folder.field.returnPressed.connect(self._look)
        self.folder.chosen.connect(self._look)
        self.setFocusProxy(self.folder)
        self._show_details(False)

    def present(self, overview: Overview) -> None:
        self.title.set(Place.ADD_PROJECT if overview.projects else "Welcome to Team Mode")

    def _show_details(self, shown: bool) -> None:
        self._details.setVisible(shown)
        self._steps.setHidden(shown)
        self.folder.button.recommend(not shown)

    def _look(self) -> None:
        self._typing.stop()
        try:
            self._suggest.read(partial(projects.suggested_checks, self.folder.full()))
        except Refusal as refusal:
            self._folder_problem.explain(refusal if self.folder.text() else "")

    def _offer(self, checks: list[str]) -> None:
        self._folder_problem.say("")
        if self._checks.text() == self._suggested:  # What the person typed is theirs.
            self._suggested = "\n".join(checks)
            self._checks.setPlainText(self._suggested)
        self._show_details(True)

    def _approval(self) -> Work:
        return partial(projects.approve, self.desk.app, self.folder.full(), self._checks.lines(), self._policy.chosen)

    def _approved(self, project: Project) -> None:
        self.folder.field.clear()
        self._checks.clear()
        self._suggested = ""
        self._show_details(False)
        self.desk.go(project.id)

    def _watch_demo(self) -> None:
        program, *arguments = locations.own_command("demo")
        if QProcess.startDetached(program, arguments)[0]:
            self.desk.tell("The demo opens in a window of its own, on a scratch project.")
        else:
            self.desk.complain("The demo could not start. Try `teammode demo` in a terminal.")
