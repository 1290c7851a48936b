"""Connecting a client to a project, and undoing that. The person sees each change before it is made."""

from functools import partial
from pathlib import Path

from teammode.core.records import Project
from teammode.services import connections
from teammode.services.connections import ClientView, FileChange
from teammode.window import wording
from teammode.window.desk import Desk
from teammode.window.theme import Tone, Type
from teammode.window.widgets.buttons import Act
from teammode.window.widgets.fields import Options
from teammode.window.widgets.form import Form
from teammode.window.widgets.text import Quote, Text, muted

STATES = {
    "not_connected": ("Not connected", Tone.MUTED),
    "connected": ("Connected", Tone.GOOD),
    "outdated": ("Connect again", Tone.WARN),
    "unreadable": ("Settings unreadable", Tone.BAD),
}


def clients(desk: Desk, project: Project) -> list[ClientView]:
    """For a worker thread. Those that are in use or installed come first."""
    found = connections.clients(desk.app, Path(project.root))
    return sorted(found, key=lambda client: (not client.hooks, not client.installed, client.title))


def choose_client(desk: Desk, project: Project) -> None:
    def ask(found: list[ClientView]) -> None:
        options = Options({each: (each.title, STATES[each.state][0]) for each in found}, found[0])
        Form(
            desk,
            f"Connect a client to {wording.name_of(project)}",
            options,
            verb="Preview",
            prepare=lambda: partial(_change, desk, project, options.chosen, True, preview=True),
            done=lambda changes: _confirm(desk, project, options.chosen, True, changes),
        )

    desk.run(partial(clients, desk, project), ask)


def propose(desk: Desk, project: Project, client: ClientView, connect: bool, after: Act) -> None:
    desk.run(
        partial(_change, desk, project, client, connect, preview=True),
        partial(_confirm, desk, project, client, connect, after=after),
    )


def _change(desk: Desk, project: Project, client: ClientView, connect: bool, *, preview: bool) -> list[FileChange]:
    service = connections.connect if connect else connections.disconnect
    return service(desk.app, client.name, Path(project.root), preview=preview)


def _confirm(
    desk: Desk,
    project: Project,
    client: ClientView,
    connect: bool,
    changes: list[FileChange],
    after: Act = lambda: None,
) -> None:
    verb, then = ("Connect", f" {client.then}") if connect else ("Disconnect", "")
    if not changes:
        desk.tell(f"{client.title} is already {verb.lower()}ed.{then}")
        return
    preview = Quote("What will change", Type.CODE, lines=16)
    preview.say("\n\n".join(f"{change.verb.capitalize()} {change.path}\n{change.diff}" for change in changes))
    committed = connect and any(change.committed for change in changes)
    warning = "This changes a committed file, and names paths of this machine. Keep that out of your commits."

    def done(_: object) -> None:
        desk.tell(f"{client.title} is {verb.lower()}ed.{then}")
        after()

    Form(
        desk,
        f"{verb} {client.title}?",
        preview,
        *([Text(warning, Type.SMALL, Tone.WARN, lines=3)] if committed else []),
        *([muted(f"Afterwards:{then}", lines=5)] if connect else []),
        verb=verb,
        prepare=lambda: partial(_change, desk, project, client, connect, preview=False),
        done=done,
        width=720,
    )
