"""Replays output recorded from the real clients by tests/real_clients/test_headless.py."""

import json
from pathlib import Path

import pytest

from teammode.clients.adapters import adapter
from teammode.clients.custom import custom
from teammode.clients.headless import Denied, Failed, Finished, Rights, Session, Text, ToolUse, Turn, Usage
from teammode.core.refusal import Refusal
from teammode.core.turns import Ending

every_client = pytest.mark.parametrize("name", ["claude", "codex", "gemini"])


def events_of(headless, status, lines, errors):
    read = headless.reader()
    events = [event for line in lines for event in read(line)]
    ended = any(isinstance(event, Finished | Failed) for event in events)
    return events if ended else [*events, headless.ended(status, errors)]


def replay(name, case):
    output = json.loads((Path(__file__).parent / "recorded" / f"{name}-{case}.json").read_text())
    return events_of(adapter(name).headless, output["status"], map(json.dumps, output["lines"]), output["errors"])


@every_client
def test_a_turn_gives_its_session_actions_answer_and_usage(name):
    events = replay(name, "edit")
    assert [type(event) for event in events] == [Session, ToolUse, Text, Usage, Finished]
    _, action, answer, usage, _ = events
    assert (action.detail, answer.text, usage.input_tokens, usage.output_tokens) == ("/project/a.txt", "Done.", 200, 40)


@every_client
def test_a_denial_names_what_was_asked_although_the_turn_ends_well(name):
    events = replay(name, "denied")
    (denied,) = (event for event in events if isinstance(event, Denied))
    assert denied.detail.endswith("made") and events[-1] == Finished()
    assert denied.grant in " ".join(adapter(name).headless.launch(Turn(grants=(denied.grant,))).argv)


@every_client
@pytest.mark.parametrize("kind", [Ending.USAGE_LIMIT, Ending.LOGGED_OUT, Ending.SESSION_LOST, Ending.CRASHED])
def test_a_failure_has_its_kind_and_is_no_answer(name, kind):
    events = replay(name, kind.value)
    assert events[-1].kind is kind
    assert not any(isinstance(event, Text) for event in events)


@every_client
@pytest.mark.parametrize("line", ["", "Loading…", "[1]", "null", '{"type": "assistant", "message": 3}', "[" * 2000])
def test_a_garbled_line_has_no_events(name, line):
    assert adapter(name).headless.reader()(line) == []


@every_client
def test_exit_status_0_with_no_result_is_a_failure(name):
    assert adapter(name).headless.ended(0, "").kind is Ending.CRASHED


@every_client
def test_no_launch_switches_off_the_client_s_own_checks(name):
    argv = " ".join(adapter(name).headless.launch(Turn(home="/data", commands=("pytest",))).argv)
    assert not any(word in argv for word in ("danger", "bypass", "yolo"))


def test_a_comma_in_a_command_cannot_allow_gemini_another_tool():
    launch = adapter("gemini").headless.launch(Turn(commands=("echo a,run_shell_command,b",)))
    assert not any("run_shell_command" in word for word in launch.argv)


def test_a_custom_command_answers_on_standard_output():
    headless = custom("my-agent --name 'two words'")
    launch = headless.launch(Turn(Rights.READ))
    assert (launch.argv, launch.environment) == (("my-agent", "--name", "two words"), {"TEAMMODE_RIGHTS": "read"})
    assert events_of(headless, 0, ["one\n", "two"], "") == [Text("one\n", True), Text("two", True), Finished()]
    assert headless.ended(3, "Rate limit reached\n") == Failed(Ending.USAGE_LIMIT, "Rate limit reached")


@pytest.mark.parametrize("command", [" ", "agent 'open"])
def test_an_unreadable_custom_command_is_refused(command):
    with pytest.raises(Refusal, match="client command"):
        custom(command)
