"""The one process for each team that carries its brief on and runs its gates. `core.briefs.duties` decides what."""

import os
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from teammode.core import words
from teammode.core.briefs import duties, view
from teammode.core.briefs.duties import Duty
from teammode.core.briefs.records import Sentinel
from teammode.core.refusal import Refusal
from teammode.core.team import Team
from teammode.core.workflows.records import CallState
from teammode.services.app import App
from teammode.services.briefs import artifacts, judging, orchestrating
from teammode.store.journal import Journal

_LOCK_SECONDS = 10  # The one before may be just on its way out.
_LOOK_AGAIN = 5


def keep_watch(app: App, team_id: int) -> None:
    """Returns when nothing is left to watch over, or if another process is doing this."""
    lock = app.folder(app.project_of(team_id)) / f"sentinel-{team_id}.lock"
    with suppress(Timeout), FileLock(lock, timeout=_LOCK_SECONDS):
        with app.teams.change(team_id) as team:
            restarts = sum(each.restarts for each in team.sentinels)
            team.sentinels.put(Sentinel(os.getpid(), team.now, posted_at=team.now, restarts=restarts))
        try:
            _Watch(app, team_id).run(lock)
        except Exception as error:  # Nobody reads this process's output, so whatever it was is told through the store.
            problem = str(error) if isinstance(error, Refusal) else f"{type(error).__name__}: {error}."
            with app.teams.change(team_id) as team:
                team.sentinels.put(Sentinel(0, team.now, lost=True, problem=words.printable(problem)))


class _Watch:
    def __init__(self, app: App, team_id: int) -> None:
        self._app, self._team_id = app, team_id
        self._doing: Future[None] | None = None
        self._duty: Duty | None = None
        self._interrupted = threading.Event()
        self._written: view.RoadmapView | None = None

    def run(self, lock: Path) -> None:
        with self._app.database.bell.listen() as sleep, ThreadPoolExecutor(1) as self._pool:
            try:
                # With its data folder deleted, nobody could tell this process to stop.
                while lock.exists() and self._look():
                    sleep(_LOOK_AGAIN)
            finally:
                self._interrupted.set()

    def _look(self) -> bool:
        if self._doing and self._doing.done():
            done, self._doing = self._doing, None
            done.result()
        # Every call by an engineer rings the bell, so a look takes the write lock only if it has something to say.
        with self._app.teams.read(self._team_id) as team:
            duty, seen, asking = duties.duty(team), view.of(team), self._asking(team)
            place = artifacts.folder(self._app, team) if seen.roadmap else None
            idle = not (self._doing or duties.on_watch(team))
            reporting = asking != team.sentinels[""].asking or duties.post_is_due(team)
        if place and seen != self._written:
            artifacts.write(place, seen)
            self._written = seen
        if idle or reporting:
            with self._app.teams.change(self._team_id) as team:
                if idle and not duties.on_watch(team):
                    team.sentinels.remove("")  # In this transaction, so that whoever brings new work starts another.
                    return False
                duties.report(team, asking)
        if self._doing and duty is not self._duty:
            self._interrupted.set()
        elif duty and not self._doing:
            self._duty, self._interrupted = duty, threading.Event()
            self._doing = self._pool.submit(self._do, duty, self._interrupted)
            self._doing.add_done_callback(lambda _: self._app.database.bell.ring())
        return True

    def _asking(self, team: Team) -> tuple[str, str, str] | None:
        calls = Journal(self._app.database, run).calls() if (run := duties.run_of(team)) else []
        return next(
            ((f"W{run}", str(call.number), call.note) for call in calls if call.state is CallState.WAITING), None
        )

    def _do(self, duty: Duty, interrupted: threading.Event) -> None:
        if duty is Duty.CALL_GATES:
            judging.call(self._app, self._team_id)
        elif duty is Duty.JUDGE:
            judging.judge(self._app, self._team_id, interrupted)
        elif duty is Duty.OPEN:
            orchestrating.open_next(self._app, self._team_id)
        else:
            orchestrating.consult(self._app, self._team_id, duty, interrupted)
        with self._app.teams.change(self._team_id) as team:
            team.sentinels.put(replace(team.sentinels[""], restarts=0))
