"""Real clients that the app starts, puts to sleep and resumes, with a scripted model behind each."""

import json
import re
import subprocess

import pytest

from teammode import locations
from teammode.core import words
from teammode.core.needs import Kind
from teammode.core.team import Stage
from teammode.services import projects, teams
from tests import follower
from tests.real_clients.model import USAGE, Say, Shell, Tool, Write
from tests.real_clients.scratch import review_hooks
from tests.scene import until


def engineer(model):
    """Each turn takes its key, and the call to begin with, from the prompt that the app gave it."""
    prompt = model.heard[-1]
    while True:
        key = words.KEY.search(prompt)[0]
        steps, reply = follower.turn(re.search(r"`(join|status)` tool", prompt)[1]), None
        while step := _next(steps, reply):
            tool, arguments = step
            if tool == "edit":
                yield Write(**arguments)
            else:
                heard = yield Tool(tool, key=key, **arguments)
                reply = json.JSONDecoder().raw_decode(heard, heard.index("{"))[0]
                assert "next" in reply, heard
        prompt = yield Say("Nothing to do.")


def _next(steps, reply):
    try:
        return steps.send(reply)
    except StopIteration:
        return None


@pytest.fixture
def launch(scene):
    """The supervisor gets the clients' scratch environment and nothing else."""

    def start(worktrees=False, **clients):
        for name, value in (("user.name", "Test"), ("user.email", "test@example.invalid")):
            scene.git("config", name, value)  # Some clients pass their servers no variables.
        project = projects.approve(scene.app, scene.root)
        goal, criteria = "Improve the project", ["It works [check: exit 0]"]
        scene.team = teams.create(scene.app, project, goal, criteria, worktrees=worktrees)[0].team
        environment = {"TEAMMODE_HOME": str(scene.app.home)}
        options = []
        for seat, client in clients.items():
            environment |= client.environment
            options += [f"--{seat}", client.name]
        subprocess.run(locations.own_command("launch", *options), cwd=scene.root, env=environment, check=True)

    yield start
    teams.end(scene.app, scene.team)


@pytest.mark.parametrize(
    ("first", "second", "worktrees"),
    [("claude", "codex", True), ("gemini", "claude", False), ("codex", "gemini", True)],
)
def test_a_mixed_pair_goes_from_request_to_result(real, launch, scene, first, second, worktrees):
    a, b = real(first), real(second)
    for client in (a, b):
        client.model.play(engineer(client.model))
    launch(worktrees, a=a, b=b)

    def settled():
        view = scene.view
        assert not (a.model.error or b.model.error)
        assert not [need for need in view.needs if need.kind in (Kind.PARKED, Kind.PERMISSION)]
        return view.stage is Stage.READY and not any(agent.running for agent in view.panel.agents)

    until(settled, 170)
    for seat, path in follower.PARTS.items():
        content = scene.git("show", f"main:{path}") if worktrees else (scene.root / path).read_text()
        assert content == f"# Improve the project, by {seat}\n"
    agents = scene.view.panel.agents
    assert max(agent.turns for agent in agents) > 1
    for agent, client in zip(agents, (a, b), strict=True):
        assert sum("You are Engineer" in heard for heard in client.model.heard) == 1
        assert agent.spent.input_tokens >= USAGE[0] * len(client.model.requests)


def test_a_denied_command_runs_once_the_person_allows_it(real, launch, scene):
    client = real("claude")
    client.model.play(
        step for step in [Shell("git init -q made"), Say("Denied."), Shell("git init -q made"), Say("Done.")]
    )
    launch(a=client)
    asked = until(lambda: next((need for need in scene.view.needs if need.kind is Kind.PERMISSION), None), 90)
    until(lambda: not scene.view.panel.agents[0].running)
    assert not (scene.root / "made").exists()
    scene.cli("engineers", "allow", *asked.subjects)
    until((scene.root / "made").exists, 90)


@pytest.mark.parametrize("worktrees", [False, True])
def test_a_launched_codex_is_guarded_by_the_hooks_that_the_person_has_reviewed(real, launch, scene, worktrees):
    client = real("codex")
    scene.cli("connect", "codex")
    review_hooks(client, scene.root)

    def script():
        yield Tool("join", key=words.KEY.search(client.model.heard[-1])[0])
        yield Write("early.py", "early = 1\n")
        yield Say("Denied.")

    client.model.play(script())
    launch(worktrees, a=client)
    assert "until the split is confirmed" in until(lambda: client.model.heard[2:], 90)[0]
    assert scene.view.engineers[0].guarded and not scene.view.strays
