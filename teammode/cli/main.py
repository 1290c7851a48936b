"""Puts the commands together."""

from typing import Annotated
lazy from importlib import metadata

import typer

from teammode.cli import (
    backups,
    briefs,
    clients,
    decisions,
    demo,
    launching,
    projects,
    records,
    status,
    strays,
    teams,
    workflows,
)

cli = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
_IN_HELP_ORDER = (
    *(demo, projects, teams, status, records, decisions, strays),
    *(clients, launching, workflows, briefs, backups),
)
for _module in _IN_HELP_ORDER:
    cli.add_typer(_module.commands)


@cli.callback(invoke_without_command=True)
def options(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """Two AI coding agents as one team. With no command, opens the desktop app."""
    if version:
        print(f"Team Mode {metadata.version('teammode')}")
        raise typer.Exit
