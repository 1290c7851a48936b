"""What the project's live team means for a run: Pause holds it, End Team stops it, and caps hold role agents."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from teammode.core.launches import caps
from teammode.core.records import Project
from teammode.core.turns import Spend
from teammode.core.workflows.records import WorkflowRun
from teammode.runner.output import Result
from teammode.services import projects
from teammode.services.app import App
from teammode.services.workflows import claims

_PAUSED = "The team is paused. To go on: teammode resume"


class Holds:
    def __init__(self, app: App, run: WorkflowRun, project: Project) -> None:
        self._app, self._run, self._project = app, run, project
        self._teams: set[int] = set()
        self._clients: set[asyncio.Task[Result]] = set()
        self.pause = ""  # Why nothing may be started or landed now, if that is so.
        self.team_ended = False
        self.look()

    def look(self) -> None:
        """A run that was asked for during a Pause is wanted in spite of it."""
        with self._app.database.transaction():
            live = {team.id: team.control.paused_at for team in claims.teams_near(self._app, self._project)}
        self.team_ended |= bool(self._teams - live.keys()) and not self._run.quiet  # The Sentinel stops its own.
        self._teams = set(live)
        paused = any(at is not None and at >= self._run.asked_at for at in live.values())
        if paused and not self.pause:
            for client in self._clients:
                client.cancel()
        self.pause = _PAUSED if paused else ""

    async def unless_paused(self, running: Coroutine[Any, Any, Result]) -> Result | None:
        """None if a Pause cut the client short."""
        self._clients.add(client := asyncio.create_task(running))
        try:
            return await client
        except asyncio.CancelledError:
            if (waiter := asyncio.current_task()) and waiter.cancelling():
                raise
            return None
        finally:
            self._clients.remove(client)

    def begin_turn(self) -> str:
        """Count a turn, or else say why it cannot begin."""
        if self.pause or not (team_id := self._paying_team()):
            return self.pause
        with self._app.teams.change(team_id) as team:
            if team.busy and (cap := caps.reached(team)):
                return f"This request has reached its {cap}. {caps.RAISE}"
            caps.count(team, caps.ROLES, 1, Spend())
        return ""

    def end_turn(self, spent: Spend) -> None:
        if spent != Spend() and (team_id := self._paying_team()):
            with self._app.teams.change(team_id) as team:
                caps.count(team, caps.ROLES, 0, spent)

    def _paying_team(self) -> int | None:
        return projects.live_team(self._app, self._project.id) if self._run.has_role_agents else None
