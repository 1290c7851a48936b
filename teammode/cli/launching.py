"""Commands for engineers that the app starts itself, and the team panel."""

import sys
from dataclasses import asdict, replace
from enum import StrEnum
from typing import Annotated, Any

import typer

from teammode.cli.door import HERE, AsJson, Where, app, group, show, team_at
from teammode.cli.teams import Seat, SeatName
lazy from teammode.core.launches.settings import Choice
lazy from teammode.core.launches.view import Agent
lazy from teammode.core.records import Actor, Settings
lazy from teammode.services import launching, progress, projects


class Switch(StrEnum):
    ON = "on"
    OFF = "off"


commands = group()
engineers = group("Answer for a launched engineer, or stop it.")
commands.add_typer(engineers, name="engineers")

Client = Annotated[str, typer.Option(metavar="CLIENT", help="claude, codex or gemini. By default, as last time.")]
Command = Annotated[str, typer.Option(metavar="CMD", help="Or any program that reads a prompt on standard input.")]
Model = Annotated[str, typer.Option(metavar="MODEL", help="By default, the client's own.")]
DenialId = Annotated[str, typer.Argument(metavar="ID", help="As the panel lists it, such as P1.")]


@commands.command()
def launch(
    path: Where = HERE,
    a: Client = "",
    a_command: Command = "",
    a_model: Model = "",
    b: Client = "",
    b_command: Command = "",
    b_model: Model = "",
    only: Annotated[SeatName | None, typer.Option(case_sensitive=False, help="Launch one seat as last time.")] = None,
    take_over: Annotated[bool, typer.Option("--take-over", help="Put out a chat that has joined.")] = False,
    as_json: AsJson = False,
) -> None:
    """Start the seats that you name, or else both, with no terminal. They work until you pause or end the team."""
    given = {Actor.A: Choice(a, a_command, a_model), Actor.B: Choice(b, b_command, b_model)}
    named = {seat: choice for seat, choice in given.items() if choice != Choice() or seat.value == only}
    chosen = launching.launch(app(), team_at(path), named or given, take_over=take_over)
    lines = [f"Launched {seat}: {choice.title}" for seat, choice in chosen.items()]
    text = "\n".join([*lines, "Follow the work with `teammode status` and `teammode panel`."])
    show(as_json, text, launched={seat: asdict(choice) for seat, choice in chosen.items()})


@commands.command()
def panel(
    path: Where = HERE,
    team: Annotated[Switch | None, typer.Option(case_sensitive=False, help="Off: one engineer a request.")] = None,
    auto_spawn: Annotated[bool | None, typer.Option(help="Launch empty seats when a request opens.")] = None,
    timeout: Annotated[float | None, typer.Option(metavar="SECONDS", help="The longest that a turn runs.")] = None,
    monitor: Annotated[float | None, typer.Option(metavar="SECONDS", help="How often actions are recorded.")] = None,
    turn_cap: Annotated[int | None, typer.Option(metavar="N", help="For each request. 0 is no cap.")] = None,
    token_cap: Annotated[int | None, typer.Option(metavar="N", help="For each request. 0 is no cap.")] = None,
    dollar_cap: Annotated[float | None, typer.Option(metavar="USD", help="Where the client reports a price.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the launched engineers and their limits, after changing those that you give."""
    given: dict[str, Any] = {
        "auto_spawn": auto_spawn,
        "turn_seconds": timeout,
        "monitor_seconds": monitor,
        "turn_cap": turn_cap,
        "token_cap": token_cap,
        "dollar_cap": dollar_cap,
    }
    changes = {name: value for name, value in given.items() if value is not None}

    def change(old: Settings) -> Settings:
        team_on = old.team_on if team is None else team is Switch.ON
        return replace(old, team_on=team_on, launch=replace(old.launch, **changes))

    project = projects.find(app(), path)
    if changes or team is not None:
        project = projects.configure(app(), project.id, change)
    live = projects.live_team(app(), project.id)
    view = progress.of(app(), live) if live else None
    agents, roles, staffing = (view.panel.agents, view.panel.roles, view.staffing) if view else ((), "", "")
    lines = [line for agent in agents for line in _agent(agent)] or ["No engineer is launched: teammode launch"]
    lines += ["Role agents", f"   Used: {roles}"] if roles else []
    text = "\n".join([*filter(None, [staffing]), *lines, "", *_settings(project.settings)])
    settings = {"team_on": project.settings.team_on, **asdict(project.settings.launch)}
    show(as_json, text, staffing=staffing, agents=[asdict(each) for each in agents], roles=roles, settings=settings)


def _agent(agent: Agent) -> list[str]:
    lines = [
        f"{agent.seat}  {agent.choice.title}",
        f"   {agent.doing}",
        *(f"   {line}" for line in agent.trouble.splitlines()),
    ]
    lines.append(f"   Used: {agent.usage}")
    lines += [f"   Last action: {agent.action}"] if agent.action else []
    return lines + [f"   {each.id} {each.permission}: {each.grant or each.detail}" for each in agent.denials]


def _settings(settings: Settings) -> list[str]:
    launch = settings.launch
    rows = {
        "Team": "on" if settings.team_on else "off",
        "Auto spawn": "on" if launch.auto_spawn else "off",
        "Timeout": f"{launch.turn_seconds:g} s a turn",
        "Monitor interval": f"{launch.monitor_seconds:g} s",
        "Turn cap": f"{launch.turn_cap:,}" if launch.turn_cap else "none",
        "Token cap": f"{launch.token_cap:,}" if launch.token_cap else "none",
        "Spending cap": f"${launch.dollar_cap:,.2f}" if launch.dollar_cap else "none",
    }
    return [f"{name:<18}{value}" for name, value in rows.items()]


@engineers.command()
def retry(seat: Seat, path: Where = HERE, as_json: AsJson = False) -> None:
    """Let a parked engineer go on."""
    launching.retry(app(), team_at(path), Actor(seat))
    show(as_json, f"{seat} goes on as soon as it has work.")


@engineers.command()
def allow(seat: Seat, id: DenialId, path: Where = HERE, as_json: AsJson = False) -> None:
    """Allow what the engineer's client denied it."""
    denial = launching.decide(app(), team_at(path), Actor(seat), id, allow=True)
    show(as_json, f"Granted to {seat}: {denial.grant}")


@engineers.command()
def deny(seat: Seat, id: DenialId, path: Where = HERE, as_json: AsJson = False) -> None:
    """Have the engineer go on without it, or take back what you allowed."""
    launching.decide(app(), team_at(path), Actor(seat), id, allow=False)
    show(as_json, f"{seat} goes on without it.")


@engineers.command()
def stop(seat: Seat, path: Where = HERE, as_json: AsJson = False) -> None:
    """Stop the engineer and empty its seat. Its tasks, claims and edits wait for the next one."""
    launching.stop(app(), team_at(path), Actor(seat))
    show(as_json, f"{seat} is stopped. Launch it again, or paste its kickoff: teammode kickoff {seat}")


@commands.command()
def api_key(
    client: str,
    forget: Annotated[bool, typer.Option("--forget", help="Go back to the client's own login.")] = False,
    as_json: AsJson = False,
) -> None:
    """Keep an API key in the keyring, for agents that the app starts. It is read from standard input."""
    if forget:
        launching.forget_api_key(client)
    else:
        secret = typer.prompt("API key", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
        launching.set_api_key(client, secret)
    show(as_json, "It uses its own login." if forget else "The key is in the keyring.")
