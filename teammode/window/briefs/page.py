"""A project's roadmap, with its gates and its agents."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut

from teammode.core.briefs.duties import Ask, Matter
from teammode.core.briefs.view import Status
from teammode.core.launches.settings import Choice
from teammode.core.progress import Progress
from teammode.services.briefs import steering, views
from teammode.services.briefs.views import Outlook
from teammode.window import keys, wording
from teammode.window.briefs import approval
from teammode.window.briefs.cards import Agents, Verdicts, decision
from teammode.window.briefs.interview import InterviewPage
from teammode.window.briefs.roadmap import Roadmap
from teammode.window.desk import Desk, Reader
from teammode.window.pages.of_project import PageOfProject
from teammode.window.registry import Place
from teammode.window.theme import Type
from teammode.window.widgets.buttons import Action, Button, Look, MenuButton
from teammode.window.widgets.form import Form
from teammode.window.widgets.layout import Card, Rows, column, holder, row
from teammode.window.widgets.page import Empty
from teammode.window.widgets.text import Text, muted, tip

_REFRESH_MILLISECONDS = 500  # What agents do is not in the overview.


class BriefsPage(PageOfProject):
    def __init__(self, desk: Desk) -> None:
        super().__init__(
            desk, Place.LARGE_PROJECTS, "One brief, carried through gated milestones", _REFRESH_MILLISECONDS
        )
        self._outlook: Outlook | None = None
        self._picked = ""  # The milestone that the person picked. Until they do, the page follows the work.
        self._seeking = False
        self._interview: InterviewPage | None = None
        self._reader = Reader(desk, self, self._show)
        self._next = Button("Next that waits", self.go_to_next, icon="bell-outline", bare=True)
        self._next.setToolTip(tip(f"The next that waits for you ({keys.NEXT_WAITING})"))
        QShortcut(QKeySequence(keys.NEXT_WAITING), self).activated.connect(self.go_to_next)
        self._decisions: Rows[tuple[int, Ask], None] = Rows(partial(decision, desk))
        self._name, self._headline, self._terms = Text(style=Type.HEADING, lines=2), Text(lines=3), muted(lines=2)
        self._roadmap, self._verdicts, self._agents = Roadmap(self._choose), Verdicts(), Agents()
        names = column(self._name, self._headline, self._terms, gap=2)
        self._plan = Card(row((names, 1), MenuButton("More", self._more)), self._roadmap)
        self._all = holder(
            column(self._decisions, self._plan, row((self._verdicts, 2), (self._agents, 1), gap=14), gap=14)
        )
        self._all.hide()
        self._gate = Button("Put the open request behind gates…", self._put_behind_gates)
        self._none, self._new_brief = self._invitation(self._gate), Button("New brief", self._new, icon="plus")
        self.lay_out_project(self._all, self._none, tools=(self._next, self._new_brief))
        self._new_brief.hide()

    def without_projects(self) -> Empty:
        return self._invitation()  # A brief can bring its own folder.

    def _invitation(self, *others: Button) -> Empty:
        new, advice = Button("New brief", self._new, Look.PRIMARY), "Say what you want, and approve the brief once."
        return Empty("map-marker-path", "No large project here yet", advice, *others, new)

    def show_project(self, view: Progress | None) -> None:
        self._next.setVisible(bool(self._waiting))
        self._gate.setVisible(bool(view and wording.is_open(view)))
        if view:
            self._reader.read(partial(views.of, self.desk.app, view.team))
        else:
            self._show(None)

    @property
    def _team(self) -> Progress | None:
        return self.desk.overview.team_of(self.project.id)

    @property
    def _waiting(self) -> list[int]:
        teams = self.desk.overview.teams
        return [view.project.id for view in teams if any(need.kind.value in list(Matter) for need in view.needs)]

    def go_to_next(self) -> None:
        """To the next project in which something waits for the person, with the focus on its answer."""
        if waiting := self._waiting:
            here = self.project.id
            answering = any(card.isAncestorOf(self.focusWidget()) for card in self._decisions.widgets.values())
            later = [id for id in sorted(waiting) if id > here or (id == here and not answering)]
            self._seeking = True
            self.desk.project = later[0] if later else min(waiting)
            self.refresh()

    def _new(self) -> None:
        def open_interview(titles: Mapping[str, str], usual: Choice) -> None:
            self._interview = self._interview or InterviewPage(self.desk, titles, usual, self._started)
            if self.isVisible():
                self._interview.go_on()

        approval.with_agents(self.desk, open_interview)

    def _started(self, project: int) -> None:
        assert self._interview
        self._interview.kept = self._interview.brief.kept = False
        self.desk.project, self._interview = project, None
        self.desk.go(Place.LARGE_PROJECTS)

    def _choose(self, milestone: str) -> None:
        self._picked = milestone
        self._show(self._outlook)

    def _show(self, outlook: Outlook | None) -> None:
        if outlook and outlook.team != (self._team and self._team.team):  # It was read before another was chosen.
            return
        if not (outlook and self._outlook and outlook.team == self._outlook.team):
            self._picked = ""
        self._outlook = outlook
        something = bool(outlook and (outlook.view.roadmap or outlook.view.gates))
        self._all.setVisible(something)
        self._new_brief.setVisible(something)
        self._none.setVisible(not something)
        if not outlook:
            return
        view = outlook.view
        self._decisions.present({(outlook.team, ask): None for ask in view.asks})
        if self._seeking and view.asks:
            self._decisions.widgets[outlook.team, view.asks[0]].setFocus()
        self._seeking = False
        self._agents.present(outlook.agents)
        self._plan.setVisible(bool(view.roadmap))
        if view.roadmap:
            brief = view.roadmap.brief
            self._name.set(brief.title)
            self._headline.set(view.headline)
            self._terms.set(f"Path: {view.path}. {brief.why} Integrity: {brief.mode}.")
        self._show_gates(outlook)

    def _show_gates(self, outlook: Outlook) -> None:
        view, gates = outlook.view, outlook.view.gates
        ordinary = gates if gates and not gates.milestone and not self._picked else None
        steps = {step.milestone.id: step for step in view.steps}
        present = next((step for step in view.steps if not step.milestone.done), view.steps[-1] if steps else None)
        step = None if ordinary else steps.get(self._picked, present)
        self._roadmap.present(view.steps, step.milestone.id if step else "")
        self._verdicts.setVisible(bool(step or ordinary))
        if ordinary:
            about = [f"Round {ordinary.round}." * bool(ordinary.round), _let_through(ordinary.overruled)]
            self._verdicts.present(f"The gates of request {ordinary.request}", about, ordinary.marks, ordinary.flags)
        elif step:
            each, open = step.milestone, gates if step.status is Status.ACTIVE else None
            about = [each.outcome, *(f"Track: {track}" for track in each.tracks), each.summary]
            about.append(_let_through(open.overruled if open else each.overruled))
            self._verdicts.present(f"{each.id}: {each.title}", about, step.marks, open.flags if open else ())

    def _more(self) -> list[Action | None]:
        assert self._outlook
        folder = QUrl.fromLocalFile(str(self._outlook.artifacts))
        choices: list[Action | None] = [
            ("Open the request, plan and progress", partial(QDesktopServices.openUrl, folder))
        ]
        if self._outlook.view.live:
            return [*choices, None, ("Cancel the large project…", self._cancel)]
        return [*choices, ("Put the open request behind gates…", self._put_behind_gates)]

    def _cancel(self) -> None:
        assert self._outlook
        cancel = partial(steering.cancel, self.desk.app, self._outlook.team)
        note = muted("It cannot be resumed. The team and all its edits stay.", lines=2)
        Form(self.desk, "Cancel the large project?", note, verb="Cancel it", prepare=lambda: cancel, look=Look.DANGER)

    def _put_behind_gates(self) -> None:
        if self._team:
            approval.ask_for_gates(self.desk, self._team.team)


def _let_through(reason: str) -> str:
    return reason and f"You let it through: {reason}"
