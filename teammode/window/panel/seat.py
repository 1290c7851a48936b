"""One seat in the team panel: who is launched there, what it is doing, and what it asks."""

from collections.abc import Callable, Iterator
from functools import partial

from teammode.core.launches.records import Denial
from teammode.core.progress import Progress
from teammode.core.records import SEATS, Actor, Permission
from teammode.core.seats import Status
from teammode.services import launching
from teammode.window.desk import Desk
from teammode.window.panel.forms import ask_for_api_key, ask_to_launch
from teammode.window.theme import Tone, Type
from teammode.window.widgets.buttons import Action, Button, Look, MenuButton
from teammode.window.widgets.layout import STRETCH, Card, Rows, column, holder, row
from teammode.window.widgets.marks import Avatar
from teammode.window.widgets.text import Problem, Prose, Text, heading, muted

_DECISIONS = {Permission.ASKED: "Asks for", Permission.APPROVED: "Allowed"}


class SeatCard(Card):
    _view: Progress

    def __init__(self, desk: Desk, seat: Actor) -> None:
        self._desk, self._seat = desk, seat
        self._title, self._doing = heading(), muted(lines=2)
        self._action, self._usage, self._trouble = Text(style=Type.CODE, lines=2), Text(), Problem()
        self._launch = Button(f"Launch {seat}…", self._choose)
        self._retry = Button(f"Retry {seat}", partial(self._call, launching.retry), Look.PRIMARY)
        self._more = MenuButton(f"More for {seat}", self._choices)
        self._facts = holder(
            column(muted("Last action"), self._action, 6, muted("In this request"), self._usage, gap=2)
        )
        self._denials: Rows[str, Denial] = Rows(lambda id: _DenialRow(partial(self._decide, id)))
        names = column(self._title, self._doing, gap=1)
        top = row(Avatar(seat), 4, (names, 1), self._launch, self._retry, self._more)
        super().__init__(top, self._trouble, self._facts, self._denials, STRETCH)

    def present(self, view: Progress) -> None:
        self._view = view
        engineer = view.engineers[SEATS.index(self._seat)]
        agent = next((each for each in view.panel.agents if each.seat is self._seat), None)
        self._launch.setHidden(bool(agent))
        self._retry.setVisible(bool(agent and agent.hold))
        self._more.setVisible(bool(agent))
        self._facts.setVisible(bool(agent))
        self._trouble.say(agent.trouble if agent else "")
        self._denials.present(
            {each.id: each for each in agent.denials if each.permission in _DECISIONS} if agent else {}
        )
        self._title.set(
            agent.choice.title if agent else "Empty seat" if engineer.status is Status.ABSENT else "Your own chat"
        )
        self._doing.set(engineer.doing, Tone.WARN if agent and engineer.status is Status.STOPPED else Tone.MUTED)
        if agent:
            self._action.set(agent.action or "None reported")
            self._usage.set(agent.usage)

    def _choices(self) -> Iterator[Action | None]:
        yield "Launch another client or model…", self._choose
        yield "Set an API key…", partial(ask_for_api_key, self._desk)
        yield None
        yield f"Stop {self._seat}, and keep its work", partial(self._call, launching.stop)

    def _choose(self) -> None:
        ask_to_launch(self._desk, self._view, [self._seat])

    def _decide(self, denial: str, allow: bool) -> None:
        self._call(partial(launching.decide, denial=denial, allow=allow))

    def _call(self, service: Callable[..., object]) -> None:
        self._desk.run(partial(service, self._desk.app, self._view.team, self._seat))


class _DenialRow(Card):
    def __init__(self, decide: Callable[[bool], None]) -> None:
        self._what, self._grant = Text(style=Type.STRONG), Prose("What is granted", style=Type.CODE, lines=6)
        self._allow = Button("Allow", partial(decide, True), Look.PRIMARY)
        self._deny = Button("Deny", partial(decide, False))
        super().__init__(row((self._what, 1), self._deny, self._allow), self._grant, look="well", gap=6, margins=10)

    def present(self, denial: Denial) -> None:
        asked = denial.permission is Permission.ASKED
        self._what.set(f"{_DECISIONS[denial.permission]} {denial.tool}", Tone.WARN if asked else Tone.TEXT)
        self._grant.say(denial.grant or denial.detail)
        self._allow.setVisible(asked and bool(denial.grant))
        self._deny.set("Deny" if asked else "Take back")
