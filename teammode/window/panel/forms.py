"""The questions that the team panel asks: whom to launch, and an API key."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QLineEdit

from teammode.core.launches.settings import Choice
from teammode.core.progress import Progress
from teammode.core.records import Actor
from teammode.core.seats import Status
from teammode.services import launching
from teammode.window.desk import Desk
from teammode.window.theme import Tone
from teammode.window.widgets.client_field import ClientField
from teammode.window.widgets.fields import Field, Picker
from teammode.window.widgets.form import Form
from teammode.window.widgets.layout import row
from teammode.window.widgets.marks import Avatar
from teammode.window.widgets.text import Text, muted


def ask_to_launch(desk: Desk, view: Progress, seats: Sequence[Actor]) -> None:
    launched = [agent.seat for agent in view.panel.agents]
    seated = [each.seat for each in view.engineers if each.status is not Status.ABSENT]
    chats = [seat for seat in seats if seat in seated and seat not in launched]

    def look_up() -> tuple[dict[str, str], dict[Actor, Choice]]:
        return launching.offered(), {seat: launching.usual(view.project, seat) for seat in seats}

    def ask(found: tuple[dict[str, str], dict[Actor, Choice]]) -> None:
        titles, usual = found
        fields = {seat: ClientField(titles, choice, seat) for seat, choice in usual.items()}
        launch = partial(launching.launch, desk.app, view.team, take_over=bool(chats))
        Form(
            desk,
            f"Launch {' and '.join(seats)}",
            muted("Each client uses its own login and quota, and goes on after you close this window.", lines=3),
            *(row(Avatar(seat, 30), (field, 1)) for seat, field in fields.items()),
            *(Text(f"This puts out the chat in seat {seat}. Its work stays.", tone=Tone.WARN) for seat in chats),
            verb="Launch",
            prepare=lambda: partial(launch, {seat: field.chosen for seat, field in fields.items()}),
            width=680,
        )

    desk.run(look_up, ask)


def ask_for_api_key(desk: Desk) -> None:
    def ask(titles: Mapping[str, str]) -> None:
        client, secret = Picker("Client", titles, 150), Field("API key", "Leave empty to use the client's own login")
        secret.setEchoMode(QLineEdit.EchoMode.Password)

        def prepare() -> partial[None]:
            if secret.text():
                return partial(launching.set_api_key, client.chosen, secret.text())
            return partial(launching.forget_api_key, client.chosen)

        note = muted("It is kept in your system's keyring, and given only to agents that the app starts.", lines=3)
        Form(desk, "API key", note, row(client, (secret, 1)), verb="Save", prepare=prepare)

    desk.run(launching.offered, ask)
