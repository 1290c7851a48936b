"""A brief on a scratch project, with scripted roles in processes of their own, and workers in this one."""

import json
import re
import shlex
import sys
from collections import Counter
from contextlib import suppress

import psutil

from teammode.core.launches.settings import Choice
from teammode.core.refusal import Refusal
from teammode.services import teams
from teammode.services.briefs import steering, views
from tests import players
from tests.scene import until

EDITS = {"M1": {"A": {"one.txt": "1\n"}}, "M1 fix": {"one.txt": "fixed\n"}, "Success fix": {"one.txt": "whole\n"}}


def brief(
    folder="/nowhere", requirements=("It works [check: exit 0]",), title="Units", scope="Convert units.", head=""
):
    listed = "\n".join(f"- {line}" for line in requirements)
    return (
        f"# {title}\n\nFolder: {folder}\nPurpose: production\nAudience: Cooks\n{head}\n\n## Scope\n\n{scope}\n\n"
        f"## Requirements\n\n{listed}\n\n## Acceptance criteria\n\n- A cook can use it\n"
    )


def planned(id, after=(), requirements=(), tracks=()):
    return {
        "id": id,
        "title": f"Part {id}",
        "outcome": f"{id} is there.",
        "after": list(after),
        "requirements": list(requirements),
        "tracks": list(tracks),
    }


class LargeProject:
    def __init__(self, scene, folder):
        self.scene, self.app, self.folder = scene, scene.app, folder
        self.team = None
        self.script = {"edits": EDITS, "plan": [planned("M1", requirements=["R1"])]}
        self.agents = Choice(command=shlex.join([sys.executable, "-S", players.__file__, str(folder)]))
        folder.mkdir()
        self.rewrite()

    def rewrite(self, **changes):
        self.script |= changes
        (self.folder / "draft.json").write_text(json.dumps(self.script))
        (self.folder / "draft.json").replace(self.folder / "script.json")
        return self

    def approve(self, worktrees=False, **parts):
        terms = steering.terms(
            self.app, brief(self.scene.root, **parts), self.agents, launch=False, worktrees=worktrees
        )
        self.team, kickoffs = steering.approve(self.app, terms)
        self.scene.team = self.team
        if kickoffs:
            self.scene.a, self.scene.b = (self.scene.engineer(each.key) for each in kickoffs)
            self.scene.join()
        return self

    def small(self, **parts):
        return self.approve(scope="Convert units, and keep it small.", **parts)

    def run(self, condition=None, seconds=120):
        """Have A and B work until the condition holds or, with none, until the project ends or needs the person."""

        def turn():
            while self.work():
                pass
            return condition() if condition else self.view.asks or not self.view.live

        until(turn, seconds)
        return self.view

    def work(self):
        """Whether A or B had anything to do."""
        return self._work(self.scene.a) or self._work(self.scene.b)

    def _work(self, engineer):
        if re.search(r"\b[Ww]ait\b", engineer.call("status")["next"]):
            return False
        return players.work(lambda tool, arguments: engineer.call(tool, **arguments), self.script)

    @property
    def view(self):
        return views.of(self.app, self.team).view

    @property
    def roles(self):
        return Counter(each["role"] for each in players.calls(self.folder))

    def prompt(self, role):
        return (self.folder / f"{role}.prompt").read_text("utf-8")

    def sentinel(self):
        with self.app.teams.read(self.team) as team:
            pid = next((each.pid for each in team.sentinels), 0)
        with suppress(psutil.Error):
            return psutil.Process(pid) if pid and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE else None

    def close(self):
        if self.team:
            with suppress(Refusal):
                teams.end(self.app, self.team)
            until(lambda: not self.sentinel())
