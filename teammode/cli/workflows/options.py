"""The arguments and options that the workflow commands share."""

import os
from dataclasses import replace
from typing import Annotated

import typer

lazy from teammode.core.workflows.records import Setup
lazy from teammode.services.workflows import setups

RunId = Annotated[str, typer.Argument(metavar="[RUN]", help="Such as W3. By default, the latest.", show_default=False)]
Named = Annotated[str, typer.Argument(metavar="RUN", help="Such as W3.")]
Agent = Annotated[int, typer.Argument(metavar="AGENT", help="The number of the agent that waits.")]
File = Annotated[str, typer.Argument(metavar="FILE", help="A script, or the name of a saved one or an example.")]
Args = Annotated[
    list[str] | None, typer.Option("--arg", metavar="NAME=VALUE", help="For the script's `args`. Repeatable.")
]
Client = Annotated[str, typer.Option(metavar="NAME", help="claude, codex or gemini. By default, as in the last run.")]
Command = Annotated[
    str | None, typer.Option(metavar="CMD", help="A program that reads a prompt and prints its answer.")
]
AtOnce = Annotated[int | None, typer.Option(min=1, metavar="N", help="The most agents at work at one time.")]
MaxAgents = Annotated[int | None, typer.Option(min=1, metavar="N", help="The most agent calls that it may start.")]
Timeout = Annotated[float | None, typer.Option(min=0.1, metavar="SECONDS", help="How long it may run.")]
Yes = Annotated[bool, typer.Option("--yes", help="Approve the script without being asked.")]
Background = Annotated[bool, typer.Option("--background", help="Return at once, and leave it running.")]


def setup_of(
    client: str,
    command: str | None,
    at_once: int | None = None,
    agents: int | None = None,
    seconds: float | None = None,
) -> Setup:
    who = setups.named(client, command, os.getcwd())
    return replace(who, at_once=at_once or 0, agents=agents or 0, seconds=seconds or 0)
