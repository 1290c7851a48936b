"""A card for each seat while one is empty: connect a client, copy the kickoff, see who has joined."""

from teammode.core.needs import Kind
from teammode.core.progress import Progress
from teammode.core.records import SEATS, Actor
from teammode.core.seats import Status
from teammode.window import wording
from teammode.window.desk import Desk
from teammode.window.team import steering
from teammode.window.team.section import Section
from teammode.window.theme import Tone
from teammode.window.widgets.buttons import Button
from teammode.window.widgets.layout import STRETCH, Card, row
from teammode.window.widgets.marks import Avatar, Pill
from teammode.window.widgets.text import heading, muted
lazy from teammode.window.pages import connecting


def wanted(view: Progress) -> tuple[str, ...]:
    """The seats whose kickoff has yet to be pasted."""
    return next((need.subjects for need in view.needs if need.kind is Kind.KICKOFF), ())


class Kickoffs(Section):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.copied: set[Actor] = set()
        self._cards = {seat: _KickoffCard(self, seat) for seat in SEATS}
        self.setLayout(row(*((card, 1) for card in self._cards.values()), gap=14))

    def present(self, view: Progress) -> None:
        seats = wanted(view)
        self.setHidden(not seats)
        if seats:
            next_up = next((seat for seat in seats if seat not in self.copied), seats[0])
            for seat, card in self._cards.items():
                card.present(view, recommended=seat == next_up)


class _KickoffCard(Card):
    def __init__(self, section: Kickoffs, seat: Actor) -> None:
        self._section, self._seat = section, seat
        self._state, self._advice = Pill(), muted(lines=3)
        self._copy = Button(f"Copy {seat}'s kickoff", self._copy_kickoff, icon="content-copy")
        self._connect = Button("Connect…", self._choose_client)
        top = row(Avatar(seat), (heading(f"Engineer {seat}"), 1), self._state, gap=10)
        super().__init__(top, self._advice, STRETCH, row(STRETCH, self._connect, self._copy))

    def _choose_client(self) -> None:
        connecting.choose_client(self._section.desk, self._section.view.project)

    def _copy_kickoff(self) -> None:
        section = self._section
        steering.copy_kickoff(section.desk, section.view, self._seat)
        section.copied.add(self._seat)
        section.present(section.view)

    def present(self, view: Progress, *, recommended: bool) -> None:
        engineer, waited_for = view.engineers[SEATS.index(self._seat)], self._seat in wanted(view)
        if waited_for:
            self._state.set("Not joined", Tone.WARN)
            self._advice.set("Connect its client once, then paste into a new chat in this project.")
        elif engineer.status is Status.ABSENT:
            self._state.set("Not needed", Tone.MUTED)
            self._advice.set("One engineer does this request.")
        else:
            self._state.set("Joined", Tone.GOOD)
            client = engineer.client and f" from {wording.client(engineer.client)}"
            self._advice.set(f"Joined{client}. {engineer.doing}.")
        self._copy.recommend(recommended)
        self._copy.setVisible(waited_for)
        self._connect.setVisible(waited_for)
