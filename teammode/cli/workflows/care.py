"""The commands that show runs, stop them, answer their agents, and keep scripts."""

import os
from typing import Annotated

import typer

from teammode.cli.door import HERE, AsJson, In, Where, app, group, show
from teammode.cli.workflows.options import Agent, Named, RunId
lazy from teammode.cli.workflows import text
lazy from teammode.core.workflows.records import LineKind
lazy from teammode.core.workflows.runs import id_in
lazy from teammode.services import projects
lazy from teammode.services.workflows import runs, scripts, setups, views

commands = group()


@commands.command("list")
def listing(path: Where = HERE, as_json: AsJson = False) -> None:
    """List the project's runs, its saved scripts and the examples."""
    project = projects.find(app(), path)
    found, saved = views.listing(app(), project.id), scripts.saved(project)
    files = [
        {"name": each.name, "file": str(each.file), "about": each.about, "example": each.example} for each in saved
    ]
    show(as_json, text.listing(found, saved), runs=[text.run_facts(run) for run in found], scripts=files)


@commands.command("show")
def show_run(
    run: RunId = "",
    path: Where = HERE,
    agent: Annotated[int | None, typer.Option(metavar="N", help="One agent's prompt and answer.")] = None,
    script: Annotated[bool, typer.Option("--script", help="The script.")] = False,
    follow: Annotated[bool, typer.Option("--follow", help="Keep printing until it ends.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show a run's log, phases and agents; or, given a saved script's name, that script."""
    if run and id_in(run) is None and not os.path.isdir(run):
        source = scripts.read(scripts.locate(projects.find(app(), path), run)).text
        return show(as_json, source, script=source)
    found = runs.find(app(), run, path)
    if script:
        source = runs.script_of(app(), found).text
        return show(as_json, source, script=source)
    if agent is not None:
        prompt, answer = views.exchange(app(), found.id, agent)
        return show(as_json, f"Prompt:\n{prompt}\n\nAnswer:\n{answer}", prompt=prompt, answer=answer)
    for line in views.follow(app(), found.id) if follow else ():
        (text.print_question if as_json else text.print_line)(line)
    view = views.of(app(), found.id)
    for line in () if follow or as_json else view.lines:
        if line.kind is not LineKind.AGENT:
            text.print_line(line)
    table = "" if follow else text.agents(view)
    return show(as_json, f"{table}\n{text.ending(view.run, view.summary)}".lstrip("\n"), **text.facts(view))


@commands.command()
def stop(run: RunId = "", path: Where = HERE, as_json: AsJson = False) -> None:
    """Stop a run and its agents. What has finished is kept, so it can be resumed."""
    view = views.of(app(), runs.stop(app(), runs.find(app(), run, path).id).id, 0)
    show(as_json, text.ending(view.run, view.summary), **text.run_facts(view.run))


@commands.command()
def decline(
    run: Named,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Passed on to the engineer.")] = "",
    as_json: AsJson = False,
) -> None:
    """Decline a proposed script."""
    show(as_json, f"Declined {runs.decline(app(), runs.find(app(), run, HERE).id, reason).label}.")


@commands.command()
def allow(run: Named, agent: Agent, as_json: AsJson = False) -> None:
    """Say yes to what an agent is waiting for."""
    show(as_json, f"{runs.decide(app(), runs.find(app(), run, HERE).id, agent, True)} Yes.")


@commands.command()
def deny(run: Named, agent: Agent, as_json: AsJson = False) -> None:
    """Say no to what an agent is waiting for."""
    show(as_json, f"{runs.decide(app(), runs.find(app(), run, HERE).id, agent, False)} No.")


@commands.command()
def save(
    source: Annotated[str, typer.Argument(metavar="RUN|FILE", help="A run, a file or an example.")],
    name: str,
    path: In = HERE,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a saved script of that name.")] = False,
    as_json: AsJson = False,
) -> None:
    """Save a script in the project, to run it again by name."""
    project = projects.find(app(), path)
    if id_in(source) is None:
        script = scripts.read(scripts.locate(project, source))
    else:
        script = runs.script_of(app(), runs.find(app(), source, path))
    file = scripts.save(project, name, script, overwrite=overwrite)
    show(as_json, f"Saved {file}. To run it: teammode workflow run {file.stem}", name=file.stem, file=str(file))


@commands.command()
def model(
    client: Annotated[str, typer.Argument(help="claude, codex, gemini or custom.")],
    size: Annotated[str, typer.Argument(help="flash_lite, flash or pro.")],
    name: Annotated[str, typer.Argument(help="The client's own name for a model. Leave it out to reset.")] = "",
    path: In = HERE,
    as_json: AsJson = False,
) -> None:
    """Choose which of a client's models a size stands for, in this project."""
    setups.choose_model(app(), projects.find(app(), path), client, size, name)
    show(as_json, f"For {client}, {size} is now {name or 'the usual model'}.")
