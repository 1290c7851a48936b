"""A team's worktrees, on disk and on record."""

import secrets
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any

from teammode.core import merging, words
from teammode.core.records import Actor, Worktrees
from teammode.core.team import Team
from teammode.services.app import App
from teammode.workspace import worktrees
from teammode.workspace.files import disk_refusals
from teammode.workspace.rewrites import rewrite_file
from teammode.workspace.worktrees import Worktree


class Site:
    def __init__(self, app: App, team_id: int) -> None:
        self.app, self.team_id = app, team_id
        self._project = app.project_of(team_id)
        self.snapshots = app.snapshots(self._project)
        self.main = worktrees.repository_with_commit(Path(self._project.root))

    def read(self) -> AbstractContextManager[Team]:
        return self.app.teams.read(self.team_id)

    def change(self) -> AbstractContextManager[Team]:
        return self.app.change(self.team_id)

    @property
    def trees(self) -> Worktrees:
        with self.read() as team:
            return team.sites[""]

    def note(self, **fields: Any) -> None:
        with self.change() as team:
            team.sites.put(replace(team.sites[""], **fields))

    def worktree(self, place: str) -> Worktree:
        trees = self.trees
        return Worktree(Path(trees.site, place), merging.branch_of(trees, place))

    def keep_cut_short(self, contents: Mapping[str, bytes]) -> None:
        """These files look like a killed git's work, and are about to be put back. It may have been somebody's edit."""
        folder = self._new_keep()
        for path, content in contents.items():
            rewrite_file(folder / path, content)
        text = f"An interrupted merge left {words.listed(contents)} cut short, so the app writes that again."
        self.say_kept(f"{text} If it was your own edit, the copy is in {folder}.")

    def set_aside(self, worktree: Worktree, paths: Collection[str]) -> None:
        """Move untracked files out of the way of a commit that has files of the same names."""
        if paths:
            folder = self._new_keep()
            self.say_kept(f"{words.listed(paths)} of {worktree.folder} was in the way of a merge, and is in {folder}.")
            with disk_refusals():
                for path in paths:
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    (worktree.folder / path).replace(folder / path)

    def say_kept(self, text: str) -> None:
        with self.change() as team:
            team.log(Actor.APP, "kept", text)

    def _new_keep(self) -> Path:
        return self.app.folder(self._project) / "kept" / secrets.token_hex(3)
