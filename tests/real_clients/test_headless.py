"""The adapters' command lines and readers, against the clients themselves."""

import json
import tempfile
from pathlib import Path

import pytest

from teammode.clients.adapters import adapter
from teammode.clients.headless import Denied, Failed, Finished, Rights, Text, Turn, Usage
from teammode.core.turns import Ending
from teammode.services import connections
from tests.clients.test_headless import events_of
from tests.real_clients.model import USAGE, Fail, Say, Shell, Tool, Write
from tests.real_clients.scratch import CLIENTS, MODELS, record

pytestmark = pytest.mark.parametrize("name", CLIENTS)

QUOTA = {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": "RequestsPerDay"}]}
LIMITS = {
    "claude": {"type": "rate_limit_error", "message": "Slow down"},
    "codex": {"type": "usage_limit_reached", "message": "Slow down"},
    "gemini": {"code": 429, "message": "Slow down", "details": [QUOTA]},
}


@pytest.fixture
def turn(real, name, folder, tmp_path, programs):
    client = real(name)

    def run(steps, case="", **options):
        launch = adapter(name).headless.launch(Turn(**options))
        done = client.run(launch.argv, folder, (step for step in steps), environment=launch.environment)
        output = {"status": done.returncode, "lines": done.stdout.splitlines(), "errors": done.stderr[-400:]}
        if case:
            kept = {**output, "lines": [json.loads(line) for line in output["lines"]]}
            kept["errors"] = "" if kept["lines"] else kept["errors"]
            record(f"{name}-{case}", kept, {folder: "/project", tmp_path: "/scratch", programs.parents[1]: "/clients"})
        return events_of(adapter(name).headless, **output)

    return run


def test_a_turn_edits_and_answers_and_can_be_resumed(turn, name, folder):
    first = turn([Write(folder / "a.txt", "one\n"), Say("Done.")], "edit", model=MODELS[name])
    assert (folder / "a.txt").read_text() == "one\n"
    assert first[-1] == Finished()

    second = turn([Say("Again.")], resume=first[0].id)
    assert second[0] == first[0]
    assert [event.text for event in second if isinstance(event, Text)] == ["Again."]
    (usage,) = (event for event in second if isinstance(event, Usage))
    assert usage.input_tokens == USAGE[0] * (3 if usage.cumulative else 1)


def test_a_reader_changes_nothing(turn, folder):
    turn([Write(folder / "a.txt", "one\n"), Shell("touch b.txt"), Say("Done.")], rights=Rights.READ)
    assert [path.name for path in folder.iterdir()] == [".git"]


def test_a_turn_can_be_given_the_server_with_its_tools_approved(turn, name, folder, scene):
    if adapter(name).headless.launch(Turn(home=str(scene.app.home))).needs_connect:
        connections.connect(scene.app, name, folder)
    events = turn([Tool("join", key=scene.create().a.key), Say("Joined.")], home=str(scene.app.home))
    assert scene.view.engineers[0].status != "absent" and scene.a.key not in repr(events)


def test_a_listed_command_runs_unasked(turn, folder):
    command = "git init -q 'made (1)'"
    turn([Shell(command), Say("Done.")], commands=(command,))
    assert (folder / "made (1)").is_dir()


@pytest.fixture
def outside():
    """Codex's sandbox lets it write anywhere in /tmp, where pytest's own folders usually are."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as made:
        yield Path(made)


def test_a_denial_is_reported_and_its_grant_lifts_it(turn, name, folder, outside):
    made = (outside if name == "codex" else folder) / "made"
    steps = [Write(made, "one\n") if name == "codex" else Shell("git init -q made"), Say("Done.")]
    first = turn(steps, "denied")
    (denied,) = (event for event in first if isinstance(event, Denied))
    assert not made.exists()

    turn(steps, resume=first[0].id, grants=(denied.grant,))
    assert made.exists()


def test_each_failure_has_its_kind(turn, name):
    outcomes = {
        Ending.USAGE_LIMIT: turn([Fail(429, {"error": LIMITS[name]})], "usage_limit"),
        Ending.CRASHED: turn([Fail(500, {"error": {"code": 500, "type": "api_error", "message": "Boom"}})], "crashed"),
        Ending.SESSION_LOST: turn([], "session_lost", resume="01a2d6db-76d5-74e2-825a-473742722173"),
        Ending.LOGGED_OUT: turn([Fail(401, {"error": {"code": 401, "message": "Invalid API key"}})], "logged_out"),
    }
    for kind, events in outcomes.items():
        assert isinstance(events[-1], Failed) and events[-1].kind is kind
