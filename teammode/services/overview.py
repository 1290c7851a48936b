"""Every project with its latest team, as one immutable value, and again whenever it changes."""

import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass

from teammode.core.progress import Progress
from teammode.core.records import Project
from teammode.services.app import App
from teammode.store.teams import Listing
lazy from teammode.services import progress

TICK_SECONDS = 5  # Silence makes an engineer quiet and ends a lease, and neither is a commit.


@dataclass(frozen=True, slots=True)
class Overview:
    projects: tuple[Project, ...] = ()
    teams: tuple[Progress, ...] = ()

    def team(self, team_id: int) -> Progress | None:
        return next((view for view in self.teams if view.team == team_id), None)

    def team_of(self, project_id: int) -> Progress | None:
        return next((view for view in self.teams if view.project.id == project_id), None)

    def project(self, project_id: int) -> Project | None:
        return next((project for project in self.projects if project.id == project_id), None)


def follow(app: App, stop: threading.Event) -> Iterator[Overview]:
    """Now, after each commit that matters, and on each tick. To end it at once, set `stop` and ring the bell."""
    views: dict[Listing, Progress] = {}
    last, due = None, 0.0
    with app.database.bell.listen() as sleep:
        while not stop.is_set():
            if ticked := time.monotonic() >= due:
                due = time.monotonic() + TICK_SECONDS
                views = {listing: view for listing, view in views.items() if not listing.live}
            with app.database.transaction():
                projects, listings = tuple(app.projects.all()), app.teams.all()
            latest = {listing.project: listing for listing in listings}.values()
            if ticked or (projects, listings) != last:
                last = projects, listings
                views = {listing: views.get(listing) or progress.of(app, listing.team) for listing in latest}
                yield Overview(projects, tuple(views.values()))
            sleep(due - time.monotonic())
