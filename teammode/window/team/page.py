"""The progress view: the request, its stage, the controls, and the sections below them."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut

from teammode.core.durations import duration
from teammode.core.progress import Progress
from teammode.core.records import SEATS
from teammode.core.team import Stage
from teammode.services.overview import Overview
from teammode.window import keys, wording
from teammode.window.desk import Desk
from teammode.window.detail.tasks import TasksPage
from teammode.window.pages.project import ProjectPage
from teammode.window.team import settling, steering
from teammode.window.team.criteria import Criteria
from teammode.window.team.engineers import Engineers
from teammode.window.team.kickoffs import Kickoffs
from teammode.window.team.needs import Needs
from teammode.window.team.picture import Picture
from teammode.window.team.plans import Plans
from teammode.window.team.queue import Queue
from teammode.window.team.resources import Resources
from teammode.window.team.stages import Stages
from teammode.window.widgets.buttons import Action, Button, Look, MenuButton
from teammode.window.widgets.page import Page, WholeTitle

_SECTIONS = Needs, Kickoffs, Engineers, Resources, Criteria, Picture, Plans, Queue


class TeamPage(Page):
    _view: Progress

    def __init__(self, desk: Desk, team: int) -> None:
        super().__init__(desk)
        self._team, self._sections = team, [make(desk) for make in _SECTIONS]
        self._stages, self._goal = Stages(), WholeTitle(self, "The whole goal")
        self._pause = Button("Pause", lambda: steering.pause_or_resume(desk, self._view), icon="pause")
        message = Button(
            "Message…", lambda: steering.message(desk, self._view, SEATS), icon="message-outline", bare=True
        )
        end = Button("End Team…", lambda: steering.end(desk, self._view), Look.DANGER)
        self._controls = message, self._pause, end
        more = MenuButton("More", self._choices, Look.PLAIN)
        self.lay_out(self._stages, *self._sections, self._goal, tools=(*self._controls, more))
        acts: dict[str, Callable[[], object]] = {
            keys.PAUSE: self._pause.click,
            keys.MESSAGE: message.click,
            keys.REQUEST: lambda: steering.request(desk, self._view),
            keys.CHECKS: lambda: steering.run_checks(desk, self._view),
        }
        for key, act in acts.items():
            QShortcut(QKeySequence(key), self, context=Qt.ShortcutContext.WindowShortcut).activated.connect(act)

    def present(self, overview: Overview) -> None:
        if not (view := overview.team(self._team)):
            return
        self._view, request = view, view.request
        when = f"started {wording.ago(request.opened_at)}"
        if request.closed_at:
            when = f"{request.outcome} in {duration(request.closed_at - request.opened_at)}"
        self.about.set(wording.dotted(wording.name_of(view.project), f"request {request.number}", when))
        self._goal.set(request.goal)
        self._pause.set(*(("Resume", "play") if view.paused else ("Pause", "pause")))
        for control in self._controls:
            control.setHidden(view.stage is Stage.ENDED)
        self._stages.present(view)
        for section in self._sections:
            section.view = view
            section.present(view)

    def _choices(self) -> Iterator[Action | None]:
        desk, view = self.desk, self._view
        if view.stage is Stage.READY:
            yield "New request…", partial(steering.request, desk, view)
        elif view.stage is not Stage.ENDED:
            yield "Queue a request…", partial(steering.request, desk, view)
            yield "Run checks now", partial(steering.run_checks, desk, view)
            yield "Cancel this request…", partial(steering.cancel_request, desk, view)
        yield None
        yield "Recover wiped files…", partial(settling.ask_to_recover, desk, view.team)
        yield "Undo the last restore", partial(settling.undo, desk, view.team)
        yield None
        yield "All tasks", lambda: desk.open(TasksPage(desk, view))
        yield "Project settings", lambda: desk.open(ProjectPage(desk, view.project))
