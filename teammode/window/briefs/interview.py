"""The scoping interview. An agent leads it if one is installed, and a form does otherwise."""

from collections.abc import Callable, Mapping
from functools import partial

from teammode.core.briefs import scoping
from teammode.core.briefs.records import Purpose
from teammode.core.briefs.scoping import QUESTIONS, Answers
from teammode.core.launches.settings import Choice
from teammode.services.briefs import interview, steering
from teammode.services.briefs.interview import Reply
from teammode.window import wording
from teammode.window.briefs.approval import ApprovalPage, modes
from teammode.window.desk import Desk
from teammode.window.theme import Type
from teammode.window.widgets.buttons import Button
from teammode.window.widgets.client_field import ClientField
from teammode.window.widgets.fields import Editor, Field, Options, labelled
from teammode.window.widgets.form import Footer, Work
from teammode.window.widgets.layout import Card, row
from teammode.window.widgets.page import Page
from teammode.window.widgets.path_field import PathField
from teammode.window.widgets.text import Prose

_REQUIREMENTS = (
    "It converts cups to millilitres [check: pytest -q]\nThe README is clear [rubric: a newcomer can follow it]"
)


class InterviewPage(Page):
    """It and its brief are kept until the brief is approved, so that a look at another page loses nothing."""

    kept = True

    def __init__(self, desk: Desk, titles: Mapping[str, str], usual: Choice, approved: Callable[[int], object]) -> None:
        super().__init__(desk, "New brief", "Say what you want, not how to build it")
        self.brief = ApprovalPage(desk, ClientField(titles, usual), approved)
        self._exchanges: list[tuple[str, str]] = []
        self._asked = interview.OPENING
        self._agents = ClientField(titles, usual)
        self._talk, self._form = self._make_talk(), self._make_form()
        self._switch = Button("Fill in a form", lambda: self._lead(by_agent=self._talk.isHidden()))
        self.lay_out(self._talk, self._form, tools=(self._switch,), back=True, form=True)
        self._lead(by_agent=bool(usual))

    def go_on(self) -> None:
        """Open it where the person left off."""
        self.desk.open(self)
        if self.brief.editor.text():
            self.desk.open(self.brief)

    def _lead(self, *, by_agent: bool) -> None:
        self._talk.setVisible(by_agent)
        self._form.setVisible(not by_agent)
        self._switch.set("Fill in a form" if by_agent else "Have an agent ask")
        if not by_agent and not self._scope.text():
            self._scope.setPlainText("\n".join(answer for _, answer in self._exchanges))

    def _make_talk(self) -> Card:
        self._so_far = Prose("The interview so far", style=Type.SMALL, lines=14)
        self._question, self._answer = Prose("Question", self._asked, Type.STRONG), Editor("Your answer")
        card = Card(self._so_far, self._question, self._answer)
        card.body.addWidget(Footer(self.desk, card, "Answer", self._prepare_answer, self._heard, ((self._agents, 1),)))
        return card

    def _prepare_answer(self) -> Work:
        agents, said = self._agents.chosen, [*self._exchanges, (self._asked, self._answer.text())]
        return lambda: (said, interview.go_on(steering.chosen(agents, ""), said))

    def _heard(self, turn: tuple[list[tuple[str, str]], Reply]) -> None:
        said, reply = turn
        self._exchanges, self._asked = said, reply.question or "Is there anything to change in the brief?"
        self._so_far.say("\n\n".join(f"{question}\nYou: {answer}" for question, answer in said))
        self._question.say(self._asked)
        self._answer.clear()
        self._answer.setFocus()
        if reply.draft:
            self.brief.agents.choose(self._agents.chosen)
            self._edit(reply.draft)

    def _make_form(self) -> Card:
        title, audience = Field("Title", "Unit converter"), Field("Audience")
        self._scope = Editor("Scope")
        purpose = Options({each: (each.capitalize(), "") for each in Purpose}, Purpose.PRODUCTION, across=True)
        requirements, acceptance = Editor("Requirements", _REQUIREMENTS), Editor("Acceptance criteria", lines=3)
        mode, folder = modes(), PathField("Folder", "A new one in ~/teamwork_projects")
        project = self.desk.overview.project(self.desk.project)
        here = [Button(f"Use {wording.name_of(project)}", partial(folder.choose, project.root))] if project else []

        def prepare() -> Work:
            lists = (requirements.text(), acceptance.text())
            given = Answers(
                title.text(), self._scope.text(), purpose.chosen, audience.text(), *lists, mode.chosen, folder.text()
            )
            return partial(interview.draft, given)

        card = Card(
            labelled(QUESTIONS["title"], title),
            labelled(QUESTIONS["scope"], self._scope),
            labelled(QUESTIONS["purpose"], purpose),
            labelled(QUESTIONS["audience"], audience),
            labelled(QUESTIONS["requirements"], requirements, hint=f"One on each line. {scoping.CHECKS}"),
            labelled(QUESTIONS["acceptance"], acceptance, hint="One on each line."),
            labelled(QUESTIONS["mode"], mode),
            labelled(QUESTIONS["folder"], row((folder, 1), *here)),
            gap=14,
        )
        card.body.addWidget(Footer(self.desk, card, "Write the brief", prepare, self._edit))
        return card

    def _edit(self, draft: str) -> None:
        self.brief.editor.setPlainText(draft)
        if self.isVisible():  # An agent takes its time, and the person may have gone elsewhere.
            self.desk.open(self.brief)
