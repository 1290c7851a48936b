"""Programs to launch, and ways to watch them. A test file imports the fixtures that it uses."""

import json
import shlex
import shutil
import sys
from dataclasses import replace

import psutil
import pytest

from teammode.core.launches.settings import Choice
from teammode.core.records import Actor
from teammode.services import launching, teams
from tests import follower
from tests.scene import until

A, B = Actor.A, Actor.B
NAP = "time.sleep(300)"


@pytest.fixture(autouse=True)
def nothing_is_left_running(scene):
    yield
    if team_id := getattr(scene, "team", None):
        with scene.app.teams.read(team_id) as team:
            ended, supervisors = team.ended, [each.supervisor for each in team.launches]
        if not ended:
            teams.end(scene.app, team_id)
        until(lambda: not any(map(alive, supervisors)))


def alive(pid):
    try:
        return pid > 0 and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def following(door="direct"):
    return Choice(command=shlex.join([sys.executable, follower.__file__, door, "0"]))


class Program:
    """A client that notes how each turn was started, and then runs `body`."""

    def __init__(self, path, body=""):
        self.path, self.log = path, path.with_suffix(".log")
        self.choice = Choice(command=shlex.quote(str(path)))
        self.log.touch()
        self.does(body)

    def does(self, body):
        draft = self.path.with_suffix(".new")
        draft.write_text(
            f"#!{sys.executable}\nimport json, os, sys, time\n"
            "def say(**line): print(json.dumps(line), flush=True)\n"
            "turn = dict(pid=os.getpid(), argv=' '.join(sys.argv), prompt=sys.stdin.read())\n"
            f"print(json.dumps(turn), file=open({str(self.log)!r}, 'a'), flush=True)\n{body}"
        )
        draft.chmod(0o755)
        draft.replace(self.path)

    @property
    def turns(self):
        return [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]

    def turn(self, number):
        return until(lambda: self.turns[number - 1 :])[0]


@pytest.fixture
def program(tmp_path):
    return Program(tmp_path / "agent", NAP)


@pytest.fixture
def claude(tmp_path, monkeypatch):
    """A stand-in that prints as Claude Code does, on a PATH with no real client."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return Program(tmp_path / "bin" / "claude")


ACTS = """
say(type="system", subtype="init", session_id="s1")
use = dict(type="tool_use", id="1", name="Bash", input=dict(command="make docs"))
say(type="assistant", message=dict(content=[use]))
"""
DENIED = 'say(type="system", subtype="permission_denied", tool_name="Bash", tool_use_id="1")\n'
ENDS = (
    'say(type="result", is_error=False, total_cost_usd=1.5, modelUsage=dict(m=dict(inputTokens=90, outputTokens=10)))\n'
)


def launch(scene, **choices):
    launching.launch(scene.app, scene.team, {Actor(seat): choice for seat, choice in choices.items()})


def limit(scene, **settings):
    launching.configure(scene.app, scene.project.id, lambda old: replace(old, **settings))


def stored(scene, seat=A):
    with scene.app.teams.read(scene.team) as team:
        return team.launches[seat]


def need(scene, kind):
    return until(lambda: next((each for each in scene.view.needs if each.kind is kind), None))


def asleep(scene):
    return not any(agent.running for agent in scene.view.panel.agents)
