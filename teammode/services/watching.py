"""Each live team's project has one watcher, in whichever long-lived process holds its lock."""

import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

lazy from filelock import FileLock

from teammode.core import words
from teammode.core.records import Actor, Project
from teammode.core.refusal import Refusal
from teammode.services.app import App
from teammode.services.briefs import waking
from teammode.services.looking import look
from teammode.services.reporting import upkeep
lazy from teammode.services.pruning import prune
lazy from teammode.workspace.watcher import Watcher

_ROUND_SECONDS = 0.5
_PRUNE_SECONDS = 600


@contextmanager
def keep_watching(app: App, only: int | None = None) -> Iterator[None]:
    """For the length of the block, watch every live team (or `only` that one) that no other process watches."""
    stopping = threading.Event()
    thread = threading.Thread(target=_take_turns, args=(app, only, stopping), name="watching", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def in_foreground(app: App, team_id: int) -> Iterator[str]:
    """Watch until the team ends, and give a line for each thing that the app notices."""
    with app.change(team_id) as team:
        root, revision, trouble = team.project.watched, team.revision, ""
    with keep_watching(app, team_id), app.database.bell.listen() as sleep:
        yield f"Watching {root}. Press Ctrl+C to stop."
        while True:
            with app.teams.read(team_id) as team:
                events = app.events.news(team_id, Actor.PERSON, revision, 100)
                before, trouble = trouble, team.control.watch_trouble
                revision, ended = team.revision, team.ended
            yield from (event.text for event in events if event.actor is Actor.APP)
            if trouble != before:
                yield trouble or "Files are watched as usual again."
            if ended:
                yield "The team has ended."
                return
            sleep(5)


def _take_turns(app: App, only: int | None, stopping: threading.Event) -> None:
    watches: dict[int, _Watch] = {}
    try:
        while not stopping.wait(_ROUND_SECONDS):  # Waiting first leaves a server's start to its first reply.
            with suppress(Refusal, OSError):  # The store or the disk is unwell; the next round tries again.
                teams = (each for each in app.teams.all() if each.live and only in (None, each.team))
                live = {each.team: app.project_of(each.team) for each in teams}
                for team_id in [id for id, watch in watches.items() if watch.project != live.get(id)]:
                    watches.pop(team_id).end()
                for team_id, project in live.items():
                    if team_id not in watches:
                        watches[team_id] = _Watch(app, team_id, project)
                    watches[team_id].tend()
    finally:
        for watch in watches.values():
            watch.end()


class _Watch:
    def __init__(self, app: App, team_id: int, project: Project) -> None:
        self.project = project
        self._app, self._team_id = app, team_id
        self._lock = FileLock(app.folder(project) / "watcher.lock", blocking=False)
        self._thread = threading.Thread()
        self._keeper = upkeep.Keeper(app, team_id)
        self._tree = self._pruned_tree = ""
        self._prune_due = time.monotonic() + _PRUNE_SECONDS / 10

    def tend(self) -> None:
        """Take over if nobody is watching. The one who watches also does the team's upkeep."""
        if not self._thread.is_alive():
            with suppress(TimeoutError):
                self._start()
            return
        self._keeper.tend()
        waking.revive(self._app, self._team_id)
        if self._tree != self._pruned_tree and time.monotonic() > self._prune_due:
            self._pruned_tree, self._prune_due = self._tree, time.monotonic() + _PRUNE_SECONDS
            prune(self._app, self.project)

    def end(self) -> None:
        if self._thread.is_alive():
            self._watcher.stop()
            self._thread.join()
            with suppress(Refusal):
                self._report("")
        self._lock.release(force=True)

    def _start(self) -> None:
        self._lock.acquire()
        self._watcher = Watcher(self._app.snapshots(self.project), self._look, self._report)
        self._thread = threading.Thread(target=self._watcher.run, name="watcher", daemon=True)
        self._thread.start()

    def _look(self, paths: Collection[str] | None) -> bool:
        with self._app.teams.read(self._team_id) as team:
            busy = team.busy
        # Between requests nothing is a stray, but finished work that is not committed yet still gets checkpoints.
        tree = look(self._app, self._team_id, paths) if busy else self._app.snapshots(self.project).take(paths)
        before, self._tree = self._tree, tree
        return tree != before

    def _report(self, trouble: str) -> None:
        with self._app.teams.change(self._team_id) as team:
            team.controls.put(replace(team.control, watch_trouble=words.printable(trouble)))
