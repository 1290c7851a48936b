"""The commands that start a run."""

from pathlib import Path
from typing import Annotated

import typer

from teammode.cli.door import HERE, AsJson, Where, app, group
from teammode.cli.workflows import terminal
from teammode.cli.workflows.care import show_run
from teammode.cli.workflows.options import (
    Args,
    AtOnce,
    Background,
    Client,
    Command,
    File,
    MaxAgents,
    Named,
    RunId,
    Timeout,
    Yes,
    setup_of,
)
lazy from teammode.cli.workflows import text
lazy from teammode.core.workflows.records import RunState
lazy from teammode.core.workflows.runs import args, next_step, require_proposed
lazy from teammode.services import projects
lazy from teammode.services.engineer.call import Line
lazy from teammode.services.engineer.tools import answer, as_text
lazy from teammode.services.workflows import runs, scripts, setups, views
lazy from teammode.services.workflows.tool import propose as tool

commands = group()


@commands.command()
def run(
    file: File,
    path: Where = HERE,
    arg: Args = None,
    client: Client = "",
    client_command: Command = None,
    at_once: AtOnce = None,
    max_agents: MaxAgents = None,
    timeout: Timeout = None,
    yes: Yes = False,
    background: Background = False,
    as_json: AsJson = False,
) -> None:
    """Run a script and print its log. You approve its exact content first. Exits 0 only if nothing failed."""
    project = projects.find(app(), path)
    found, given = scripts.locate(project, file), args(arg or [])
    script = scripts.read(found)
    setup = setups.chosen(app(), project.id, setup_of(client, client_command, at_once, max_agents, timeout))
    terminal.require_approval(script, given, yes or runs.is_approved(app(), project.id, script))
    terminal.exit_as(
        terminal.carry_out(runs.create(app(), project, found.stem, script, given, setup), background, as_json)
    )


@commands.command()
def resume(
    run: RunId = "",
    path: Where = HERE,
    script: Annotated[Path | None, typer.Option(metavar="FILE", help="Go on with a corrected script.")] = None,
    client: Client = "",
    client_command: Command = None,
    at_once: AtOnce = None,
    max_agents: MaxAgents = None,
    timeout: Timeout = None,
    yes: Yes = False,
    background: Background = False,
    as_json: AsJson = False,
) -> None:
    """Go on with a run: what failed or never ran is tried, and no finished agent call is repeated."""
    found = runs.find(app(), run, path)
    if found.state is RunState.COMPLETED and not script:
        return show_run(found.label, as_json=as_json)
    corrected = scripts.read(script) if script else None
    if corrected:
        terminal.require_approval(corrected, found.args, yes or runs.is_approved(app(), found.project, corrected))
    setup = setup_of(client, client_command, at_once, max_agents, timeout)
    return terminal.exit_as(terminal.carry_out(runs.revise(app(), found.id, setup, corrected), background, as_json))


@commands.command()
def approve(
    run: Named,
    client: Client = "",
    client_command: Command = None,
    yes: Yes = False,
    background: Background = False,
    as_json: AsJson = False,
) -> None:
    """Read a script that an engineer proposed or an agent drafted, approve it, and run it."""
    require_proposed(found := runs.find(app(), run, HERE))
    terminal.require_approval(runs.script_of(app(), found), found.args, yes)
    terminal.exit_as(
        terminal.carry_out(runs.approve(app(), found.id, setup_of(client, client_command)), background, as_json)
    )


@commands.command()
def draft(
    task: str, path: Where = HERE, client: Client = "", client_command: Command = None, as_json: AsJson = False
) -> None:
    """Describe a task, and an agent writes the script. Nothing of it runs until you approve it."""
    drafting = runs.draft(app(), projects.find(app(), path), task, setup_of(client, client_command))
    ended = terminal.carry_out(drafting, False, as_json)
    if ended.drafted and not as_json:
        view = views.of(app(), ended.drafted)
        print(f"\n{text.for_approval(view.script, {})}\n{next_step(view.run)}")
    terminal.exit_as(ended)


@commands.command()
def propose(file: File, key: Annotated[str, typer.Option(help="Your seat's key.")], arg: Args = None) -> None:
    """For an engineer: put a script before the person. Its log reaches you as news. Keep FILE outside the project.

    \b
    A script is Python with top-level await, and has these names:
      await agent(prompt, schema=, role=, model=, workspace=, type_name=, paths=)
      await parallel(items, fn, retries=, on_error=), await pipeline(items, fn)
      phase(name), log(value), args, await trajectory()
    For an example: teammode workflow show review-changes
    """
    reply = answer(app(), tool.name, {"key": key, "file": file, "args": arg or []}, Line("shell"), {tool.name: tool})
    print(as_text(reply))
    raise typer.Exit("error" in reply)
