"""`teammode demo`."""

import threading
from typing import Annotated

import typer

from teammode.cli.door import AsJson, group, show
lazy from teammode.demo.play import play, scratch_app
lazy from teammode.window.main import run

commands = group()


@commands.command()
def demo(
    headless: Annotated[bool, typer.Option("--headless", help="Print the story, with no window.")] = False,
    as_json: AsJson = False,
) -> None:
    """Watch two scripted engineers do a real request on a scratch project."""
    if not headless and not as_json:
        run(demo=True)
        return
    story: list[str] = []
    with scratch_app() as app:
        completed = play(app, lambda team: None, story.append if as_json else typer.echo, 0, threading.Event())
    if as_json:
        show(as_json, "", completed=completed, story=story)
    raise typer.Exit(0 if completed else 1)
