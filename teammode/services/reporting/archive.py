"""One project's history. Any of it becomes text through `hide` or `render`."""

import os
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from pathlib import Path

from teammode.core.records import Project
from teammode.core.reporting import periods, stories
from teammode.core.reporting.secrets import Secrets
from teammode.core.reporting.stories import Story
from teammode.services.app import App
from teammode.services.reporting import denials
from teammode.store.conflicts import Conflicts
from teammode.workspace import chronicle
lazy from teammode.services.reporting import rendering


class Archive:
    def __init__(self, app: App, project_id: int) -> None:
        self.app = app
        self.project: Project = app.projects.get(project_id)
        self.root = Path(self.project.root)
        self.teams = [each for each in app.teams.all() if each.project == project_id]
        self.conflicts = Conflicts(app.database, project_id)
        for each in self.teams[-1:]:
            denials.collect(app, each.team)

    @cached_property
    def _secrets(self) -> Secrets:
        if not self.root.is_dir():
            return Secrets()
        return Secrets(chronicle.protected_contents(self.app.snapshots(self.project), self.project.settings.protected))

    def hide(self, text: str) -> str:
        """Without keys, and without what the project's protected files hold."""
        return self._secrets.hide(text)

    def exists(self, path: str) -> bool:
        """Under the name by which a record would show it."""
        return os.path.lexists(os.path.join(self.root, path)) and "\n" not in path and path == self.hide(path)

    def story(self, team: int, number: int) -> Story:
        return stories.story(self.app.teams.past(team, number))

    def latest_story(self, number: int = 0) -> Story | None:
        """Of the latest team: its last request, unless given another's number."""
        return self.story(self.teams[-1].team, number or self.teams[-1].requests) if self.teams else None

    def all_stories(self) -> Iterator[Story]:
        """Newest first, one at a time."""
        for each in reversed(self.teams):
            yield from (self.story(each.team, number) for number in range(each.requests, 0, -1))

    def last_stories(self) -> list[Story]:
        """Each team's last request, newest first. No other can have an unfinished step."""
        return [self.story(each.team, each.requests) for each in reversed(self.teams)]

    def stories_during(self, first: date, last: date, *, and_latest: bool = False) -> Iterator[Story]:
        for each in self.teams:
            numbers = set(self.app.events.requests_with_milestones(each.team, *periods.moments(first, last)))
            numbers |= {each.requests} if and_latest and each is self.teams[-1] else set()
            yield from (self.story(each.team, number) for number in sorted(numbers))

    def render(self, name: str, /, **values: object) -> str:
        return rendering.render(name, self.hide, **values)
