"""Each engineer's honest status, above its tasks."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePath

from teammode.core.progress import Engineer, Progress
from teammode.core.records import SEATS, UNFINISHED, Actor, TaskState
from teammode.core.seats import Status
from teammode.core.team import Stage, number_of
from teammode.services import sizes
from teammode.window import wording
from teammode.window.desk import Desk, Reader
from teammode.window.detail.task import TaskPage
from teammode.window.detail.tasks import TasksPage
from teammode.window.team import kickoffs, steering
from teammode.window.team.section import Section
from teammode.window.team.task_tile import TaskLine, TaskTile, line_of
from teammode.window.theme import Tone, Type
from teammode.window.widgets.buttons import Action, Button, Look, MenuButton
from teammode.window.widgets.layout import STRETCH, Card, Rows, column, row
from teammode.window.widgets.marks import Avatar, Icon
from teammode.window.widgets.text import Text, heading, muted, tip

_MOST_TASKS = 4
_ORDER = (
    *(TaskState.ACTIVE, TaskState.CHANGES, TaskState.BLOCKED, TaskState.REVIEW),
    *(TaskState.TODO, TaskState.DONE, TaskState.CANCELLED),
)


class Engineers(Section):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._cards = [_EngineerCard(self, seat) for seat in SEATS]
        self._staffing = muted(lines=2)
        self.setLayout(column(row(*((card, 1) for card in self._cards), gap=14), self._staffing))

    def present(self, view: Progress) -> None:
        self.setHidden(bool(kickoffs.wanted(view)) and not view.tasks)
        self._staffing.say(view.staffing)
        for card in self._cards:
            card.present(view)


class _EngineerCard(Card):
    def __init__(self, section: Engineers, seat: Actor) -> None:
        self._section, self._seat, desk = section, seat, section.desk
        self._sizes: dict[str, sizes.Size] = {}
        self._doing, self._client, self._guard = muted(), muted(), Icon(size=17)
        self._site = Text(style=Type.CODE, tone=Tone.MUTED)
        self._tasks: Rows[str, TaskLine] = Rows(self._tile)
        self._none = muted()
        self._all = Button("", lambda: desk.open(TasksPage(desk, section.view)), Look.QUIET)
        self._menu = MenuButton(f"Engineer {seat}'s controls", self._choices)
        title = heading(f"Engineer {seat}")
        title.setMinimumWidth(title.sizeHint().width())  # The client's name gives way first.
        name = row(title, STRETCH, self._guard, self._client, self._menu, gap=5)
        top = row(Avatar(seat), (column(name, self._doing, gap=0), 1), gap=10)
        super().__init__(top, self._site, self._tasks, self._none, row(self._all, STRETCH), STRETCH, margins=14)
        self._measure = Reader(desk, self, self._measured, refused=lambda _: None)  # A size is only a nicety.

    def _tile(self, id: str) -> TaskTile:
        desk = self._section.desk
        return TaskTile(id, lambda: desk.open(TaskPage(desk, self._section.view, id)))

    def present(self, view: Progress) -> None:
        engineer = view.engineers[SEATS.index(self._seat)]
        live = view.stage is not Stage.ENDED
        worrying = wording.is_open(view) and engineer.status in (Status.QUIET, Status.STOPPED)
        self._doing.set(_doing(engineer, live), Tone.WARN if worrying else Tone.MUTED)
        self._show_client(engineer, live and engineer.status is not Status.ABSENT)
        self._menu.setVisible(live)
        self._site.say(str(PurePath(trees.site, self._seat)) if (trees := view.worktrees) and live else "")
        own = [task for task in view.tasks if task.owner is self._seat]
        own.sort(key=lambda task: (_ORDER.index(task.state), 0 if task.state in UNFINISHED else -number_of(task)))
        shown = own[:_MOST_TASKS]
        self._tasks.present({task.id: line_of(task, view, self._sizes.get(task.id)) for task in shown})
        self._none.say("" if own else "Its tasks will show here." if view.stage is Stage.PLANNING else "No tasks.")
        self._all.set(f"{len(own) - len(shown):,} more of {self._seat}'s tasks")
        self._all.setHidden(own == shown)
        ids = [task.id for task in shown if task.started]
        stamp = view.request.number, view.request.tree, ids, len(view.strays)
        self._measure.read(partial(sizes.of_tasks, self._section.desk.app, view.team, ids, self._sizes), stamp)

    def _show_client(self, engineer: Engineer, seated: bool) -> None:
        guarded, client = engineer.guarded, wording.client(engineer.client)
        self._client.say(", ".join(filter(None, (client, "guarded" if guarded else "no hooks"))) if seated else "")
        self._guard.setVisible(seated)
        self._guard.set(*(("shield-check-outline", Tone.GOOD) if guarded else ("shield-off-outline", Tone.MUTED)))
        how = "stopped before it happens" if guarded else "caught afterwards: none of its hooks has fired"
        self._guard.setToolTip(tip(f"An edit outside its claims is {how}."))

    def _measured(self, found: dict[str, sizes.Size]) -> None:
        self._sizes = found
        self.present(self._section.view)

    def _choices(self) -> Iterator[Action | None]:
        desk, view, seat = self._section.desk, self._section.view, self._seat
        yield f"Message {seat}…", partial(steering.message, desk, view, (seat,))
        yield "Copy nudge", partial(steering.copy_nudge, desk, seat)
        yield "Copy kickoff", partial(steering.copy_kickoff, desk, view, seat)
        yield None
        yield "Reseat…", partial(steering.reseat, desk, view, seat)


def _doing(engineer: Engineer, live: bool) -> str:
    timed = live and engineer.seen and engineer.status in (Status.WORKING, Status.QUIET)
    return wording.dotted(engineer.doing, f"active {wording.ago(engineer.seen)}" if timed else "")
