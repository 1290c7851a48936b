"""The person approves a brief, and decides what its gates leave to them."""

import os
from dataclasses import dataclass
from pathlib import Path

from teammode.core.briefs import gates, milestones, roadmaps, routes, scoping, text
from teammode.core.briefs.records import Brief, Gating, Mode
from teammode.core.launches.settings import Choice
from teammode.core.records import SEATS
from teammode.core.refusal import Code, Refusal
from teammode.core.workflows import options
from teammode.runner import LAUNCHED, client
from teammode.services import launching, projects, teams
from teammode.services.app import App
from teammode.services.looking import looking
from teammode.workspace.files import disk_refusals


@dataclass(frozen=True, slots=True)
class Terms:
    """All that one confirmation covers."""

    brief: Brief
    root: str
    known: bool  # The folder is an approved project already.
    agents: Choice
    launch: bool
    worktrees: bool

    @property
    def lines(self) -> list[str]:
        brief = self.brief
        folder = "an approved project" if self.known else "which becomes an approved project"
        seats = "A and B too, where their seats are empty" if self.launch else "and you paste A's and B's kickoffs"
        return [
            f"Folder: {self.root}, {folder}.",
            routes.described(brief),
            f"Integrity: {brief.mode}. Off limits: {_off_limits(brief.mode)}.",
            f"Agents: {self.agents.title} plays every role, {seats}.",
            f"Commands that the app and its agents may then run: {len(brief.commands) or 'none'}",
            *(f"    {command}" for command in brief.commands),
        ]


def _off_limits(mode: Mode) -> str:
    modes = list(Mode)
    return "; ".join(scoping.OFF_LIMITS[each].lower() for each in modes[: modes.index(mode) + 1])


def terms(app: App, given: str, agents: Choice, *, launch: bool = True, worktrees: bool = False) -> Terms:
    """Changes nothing."""
    brief = text.parse(given)
    if not os.path.isabs(folder := os.path.expanduser(brief.folder)):
        raise Refusal(Code.BAD_PATH, f"The folder {brief.folder!r} is relative.", "Give it in full, or from ~.")
    root = os.path.realpath(folder)
    known = any(project.root == root for project in app.projects.all())
    return Terms(brief, root, known, chosen(agents, root), launch, worktrees)


def chosen(agents: Choice, root: str) -> Choice:
    """With nobody named, the first client that is installed."""
    if agents.client and agents.command:
        raise Refusal(Code.INVALID, "Both a client and a client command were given.", "Choose one.")
    if not agents and not client.installed():
        instead = "Install Claude Code, Codex or Gemini CLI, or name a program that answers a prompt."
        raise Refusal(Code.UNAVAILABLE, "No agent client was found.", instead)
    found = client.find(agents.client or ("" if agents.command else client.installed()[0]), agents.command, root)
    return Choice(
        "" if agents.command else found.name, agents.command, agents.model and options.model_name(agents.model)
    )


def approve(app: App, agreed: Terms) -> tuple[int, list[teams.Kickoff]]:
    """Returns the team, and the kickoffs that are the person's to paste."""
    _require_person()
    brief, agents = agreed.brief, agreed.agents
    with disk_refusals():
        Path(agreed.root).mkdir(parents=True, exist_ok=True)
    project = projects.approve(app, Path(agreed.root))
    if team_id := projects.live_team(app, project.id):
        with app.teams.read(team_id) as team:
            roadmaps.require_room(team)
            if agreed.worktrees and not team.worktrees:
                raise Refusal(Code.CONFLICT, "The project's live team has no worktrees.", "End it, or do without them.")
    project = projects.approve(app, Path(agreed.root), brief.commands)
    if team_id:
        with app.change(team_id) as team:
            roadmaps.record(team, brief, agents)
        kickoffs = []
    else:
        kickoffs = teams.create(
            app,
            project,
            f"Record the brief: {brief.title}",
            ["It is recorded"],
            worktrees=agreed.worktrees,
            then=lambda team: roadmaps.record_in_new_team(team, brief, agents),
        )
        team_id = kickoffs[0].team
    launching.wake(app, team_id)
    with app.teams.read(team_id) as team:
        empty = [seat for seat in SEATS if not team.seats[seat].joins and seat not in team.launches]
    if agreed.launch and empty:
        launching.launch(app, team_id, dict.fromkeys(empty, agents))
    return team_id, [each for each in kickoffs if each.seat in empty and not agreed.launch]


def resume(app: App, team_id: int, agents: Choice) -> str:
    """After a hold, a kill or a reboot."""
    _require_person()
    agents = agents and chosen(agents, app.project_of(team_id).root)
    with app.change(team_id) as team:
        roadmaps.resume(team, agents)
        said = milestones.headline(team) if milestones.live(team) else "The gates go on."
        paused = " The team is paused, though: teammode resume" if team.paused else ""
    launching.wake(app, team_id)
    return said + paused


def cancel(app: App, team_id: int) -> None:
    _require_person()
    with app.change(team_id) as team:
        roadmaps.cancel(team)
    launching.wake(app, team_id)


def gate(app: App, team_id: int, mode: str, agents: Choice) -> None:
    """Put the open request, which is no milestone, behind the three gates."""
    _require_person()
    project = app.project_of(team_id)
    usual = agents or Choice(project.settings.launch.a.client, project.settings.launch.a.command, agents.model)
    gating = Gating(text.one_of(Mode, mode, "integrity mode"), chosen(usual, project.root))
    with app.change(team_id) as team:
        gates.switch_on(team, gating)
    launching.wake(app, team_id)


def retry_gates(app: App, team_id: int) -> None:
    _require_person()
    with looking(app, team_id), app.change(team_id) as team:
        gates.retry(team)
    launching.wake(app, team_id)


def overrule_gates(app: App, team_id: int, reason: str) -> None:
    _require_person()
    with looking(app, team_id), app.change(team_id) as team:
        gates.overrule(team, reason)
    launching.wake(app, team_id)


def _require_person() -> None:
    if os.environ.get(LAUNCHED):
        raise Refusal(Code.NEEDS_APPROVAL, "Only the person decides on briefs and gates.", "Ask them.")
