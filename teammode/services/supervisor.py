"""The one process for each team that runs its launched engineers, as `core.launches.schedule` decides."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from teammode.core.launches import schedule
from teammode.core.records import Actor
from teammode.services import checks
from teammode.services.app import App
from teammode.services.launched import Engineer
from teammode.services.watching import keep_watching

_LOCK_SECONDS = 5  # The supervisor before this one may be just on its way out.


def supervise(app: App, team_id: int) -> None:
    """Returns when the team has ended or has no launched engineer, or if another process is doing this."""
    lock = app.folder(app.project_of(team_id)) / f"supervisor-{team_id}.lock"
    with suppress(Timeout), FileLock(lock, timeout=_LOCK_SECONDS), keep_watching(app, team_id):
        asyncio.run(_Supervisor(app, team_id, lock).run())


class _Supervisor:
    def __init__(self, app: App, team_id: int, lock: Path) -> None:
        self._app, self._team_id, self._lock = app, team_id, lock
        self._engineers: dict[Actor, Engineer] = {}
        self._monitored = 0.0

    async def run(self) -> None:
        with self._app.database.bell.listen() as sleep:
            # With its data folder deleted, nobody could tell this process to stop.
            while self._lock.exists() and (seconds := self._look()) is not None:
                await asyncio.to_thread(sleep, seconds)

    def _look(self) -> float | None:
        """Stop and start what has to be. Returns how long to sleep if the bell does not ring, or None to exit."""
        with self._app.teams.change(self._team_id) as team:
            interval = team.project.settings.launch.monitor_seconds
            if monitoring := abs(team.now - self._monitored) >= interval:
                self._monitored = team.now
                checks.reap(team)  # Sleeping engineers make no calls, so nobody else would notice a dead check.
            for engineer in self._engineers.values():
                if schedule.must_stop(team, engineer.seat):
                    engineer.stop()
                elif monitoring:
                    engineer.report(team)
            for launched in [] if team.ended else list(team.launches):
                if launched.supervisor != os.getpid():
                    schedule.adopt(team, launched.id, os.getpid())
                if launched.id not in self._engineers:
                    self._engineers[launched.id] = Engineer(self._app, self._team_id, launched.id)
                self._engineers[launched.id].start_if_due(team)
            if (team.ended or not team.launches) and not any(each.busy for each in self._engineers.values()):
                return None
            retries = [each.retry_at for each in team.launches if each.retry_at > team.now]
            return min([self._monitored + interval, *retries]) - team.now
