"""Setting agent clients up: `connect`, `disconnect`, `doctor`, `mcp`, `serve` and `hook`."""

from typing import Annotated, Any
lazy import sys

import typer

from teammode.cli import internal
from teammode.cli.door import HERE, AsJson, Where, app, group, show
lazy from teammode import hooks
lazy from teammode.cli.agent import call
lazy from teammode.clients.adapters import WEB_CHATS
lazy from teammode.server.http import HttpServer
lazy from teammode.services import connections
lazy from teammode.services.connections import FileChange
lazy from teammode.services.doctor import Health, examine

commands = group()

Client = Annotated[str, typer.Argument(help="claude, codex, gemini, cursor, vscode, opencode, claude-desktop, …")]
Preview = Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")]


@commands.command()
def connect(client: Client, path: Where = HERE, dry_run: Preview = False, as_json: AsJson = False) -> None:
    """Give a client Team Mode's server and, if it has them, hooks."""
    folder = connections.folder_for(app(), path)
    changes = connections.connect(app(), client, folder, preview=dry_run)
    view = connections.view(app(), client, folder)
    done = f"{view.title} is connected{'' if changes else ' already'}. {view.then}"
    _report(as_json, changes, dry_run, done, client=view.name, then=view.then)


@commands.command()
def disconnect(client: Client, path: Where = HERE, dry_run: Preview = False, as_json: AsJson = False) -> None:
    """Take Team Mode out of a client's settings."""
    folder = connections.folder_for(app(), path)
    changes = connections.disconnect(app(), client, folder, preview=dry_run)
    view = connections.view(app(), client, folder)
    done = f"{view.title} {'is disconnected' if changes else 'was not connected'}."
    _report(as_json, changes, dry_run, done, client=view.name)


def _report(as_json: bool, changes: list[FileChange], dry_run: bool, done: str, **facts: Any) -> None:
    warning = " (committed: keep this change out of your commits, as it names paths of this computer)"
    parts = [f"{each.verb.title()} {each.path}{warning * each.committed}\n{each.diff}\n" for each in changes]
    ending = "Nothing was changed. Leave out --dry-run to do this." if dry_run and changes else done
    listed = [{**vars(each), "path": str(each.path)} for each in changes]
    show(as_json, "\n".join([*parts, ending]), **facts, changes=listed, dry_run=dry_run)


@commands.command()
def doctor(path: Where = HERE, as_json: AsJson = False) -> None:
    """Start the server and the hooks as a client would, and name each fix. Exits 1 if something is broken."""
    found = examine(app(), connections.folder_for(app(), path))
    labels = {Health.OK: "ok", Health.TO_DO: "to do", Health.BROKEN: "BROKEN"}
    lines = (f"{labels[each.health]:7}{each.subject}: {each.text}\n{'':7}{each.fix}".rstrip() for each in found)
    sound = all(each.health is not Health.BROKEN for each in found)
    show(as_json, "\n".join(lines), ok=sound, checks=[vars(each) for each in found])
    raise typer.Exit(0 if sound else 1)


@commands.command()
def mcp(files: Annotated[bool, typer.Option("--files", help="For a chat with no file access.")] = False) -> None:
    """Run the MCP server on standard input and output."""
    internal.mcp(files=files)


@commands.command()
def serve(
    port: Annotated[int, typer.Option(help="0 takes any free port.")] = 8765,
    allow_host: Annotated[list[str] | None, typer.Option(metavar="HOST", help="Your tunnel's host name.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run the MCP server over HTTP, on this computer only."""
    server = HttpServer(app(), port, allow_host or ())
    text = (
        f"Serving on {server.url}\nFor chats with no file access: {server.files_url}\n"
        f"{WEB_CHATS} Name the tunnel's host with --allow-host."
    )
    show(as_json, text, url=server.url, files_url=server.files_url)
    sys.stdout.flush()
    server.run()


@commands.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []})
def agent(context: typer.Context) -> None:
    """Call a tool as an engineer: teammode agent TOOL --key KEY [--ARG VALUE]..."""
    raise typer.Exit(call(context.args))


@commands.command()
def hook(client: str) -> None:
    """Answer one of a client's hook events, read from standard input. `connect` installs it."""
    raise typer.Exit(hooks.main([client]))
