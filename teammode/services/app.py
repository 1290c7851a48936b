"""What every service works with: one data folder, opened once for each process."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from teammode import locations
from teammode.core import clock
from teammode.core.records import Project
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team
from teammode.store.database import Database
from teammode.store.events import Events
from teammode.store.projects import Projects
from teammode.store.teams import Teams
from teammode.workspace import marks
lazy from teammode.workspace.snapshots import Snapshots


class App:
    def __init__(self, home: Path | None = None, now: Callable[[], float] = time.time) -> None:
        self.home = home or Path(locations.data_folder())
        self.database = Database(self.home)
        self.projects = Projects(self.database)
        self.events = Events(self.database)
        self.teams = Teams(self.database, self.projects, self.events, now)

    def close(self) -> None:
        self.database.close()

    def folder(self, project: Project) -> Path:
        """The project's private folder, for snapshots, locks and evidence."""
        folder = self.home / "projects" / str(project.id)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    def snapshots(self, project: Project) -> Snapshots:
        if project.site:  # A pattern with a folder in it has to match below each worktree's top.
            protected = [f"**/{each.lstrip('/')}" if "/" in each[:-1] else each for each in project.settings.protected]
            return Snapshots(Path(project.site), Path(f"{project.site}-snapshots"), protected)
        return Snapshots(Path(project.root), self.folder(project), project.settings.protected)

    def project_of(self, team_id: int) -> Project:
        with self.teams.read(team_id) as team:
            return team.project

    @contextmanager
    def change(self, team_id: int) -> Iterator[Team]:
        """One transaction on a live team, for the person or the app."""
        with self.teams.change(team_id) as team:
            if team.ended:
                raise Refusal(Code.ENDED, "This team has ended.", "Create a new one.")
            clock.tick(team)
            yield team
            marks.take(team)
