"""`teammode gates`: put a request behind gates, read their verdicts, and decide what they leave open."""

from typing import Annotated

import typer

from teammode.cli import brief_text
from teammode.cli.door import HERE, AsJson, Where, app, group, show, team_at
from teammode.core.launches.settings import Choice
from teammode.core.refusal import Code, Refusal
lazy from teammode.services.briefs import steering, views

gates = group("The Critic, the Challenger and the Auditor, whom a request has to pass.")

Client = Annotated[
    str, typer.Option(metavar="NAME", help="claude, codex or gemini. By default, one that is installed.")
]
Command = Annotated[str, typer.Option(metavar="CMD", help="Or a program that reads a prompt and prints its answer.")]
Model = Annotated[str, typer.Option(metavar="NAME", help="By default, the client's own.")]


@gates.command()
def on(
    path: Where = HERE,
    mode: Annotated[str, typer.Option(metavar="NAME", help="development, demo or benchmark.")] = "development",
    client: Client = "",
    client_command: Command = "",
    model: Model = "",
    as_json: AsJson = False,
) -> None:
    """Let the open request complete only once the three gates pass it."""
    steering.gate(app(), team_at(path), mode, Choice(client, client_command, model))
    show(as_json, "The gates judge this request once its criteria are verified.")


@gates.command("show")
def show_gates(path: Where = HERE, as_json: AsJson = False) -> None:
    """Show the latest request's verdicts, findings and flags."""
    outlook = views.of(app(), team_at(path))
    if not outlook.view.gates:
        raise Refusal(Code.INVALID, "The latest request has no gates.", "Put it behind them: teammode gates on")
    show(as_json, "\n".join(brief_text.present(outlook)).strip(), **brief_text.facts(outlook))


@gates.command()
def retry(path: Where = HERE, as_json: AsJson = False) -> None:
    """Send standing findings back to the engineers, or ask a gate that gave no verdict again."""
    steering.retry_gates(app(), team_at(path))
    show(as_json, "They try again.")


@gates.command()
def overrule(
    path: Where = HERE,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Kept with the verdicts.")] = "",
    as_json: AsJson = False,
) -> None:
    """Let the files as they are now through, although the gates did not pass them."""
    steering.overrule_gates(app(), team_at(path), reason)
    show(as_json, "The request can complete, as long as no file changes.")
