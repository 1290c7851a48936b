"""The hook as a process, started by the very command that `connect` installs, on payloads of the real clients."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from teammode import locations
from teammode.clients.adapters import adapter
from teammode.core.records import Actor
from teammode.services import teams
from tests.scene import until

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Runs the POSIX form of the commands")
every_client = pytest.mark.parametrize("name", ["claude", "codex", "gemini"])


def installed(name, scene, event, waiting=False):
    """The commands that the client would run for a payload."""
    file = adapter(name).settings(scene.root, str(scene.app.home))[-1]
    subject = event.get("tool_name") or event.get("source", "")
    groups = [entry.value for entry in file.entries if entry.keys == ("hooks", event["hook_event_name"])]
    commands = [group["hooks"][0]["command"] for group in groups if re.search(group.get("matcher", ""), subject)]
    return [command for command in commands if ("--wait" in command) == waiting]


def recorded(name, scene):
    text = (Path(__file__).parents[1] / "clients" / "recorded" / f"{name}-hooks.json").read_text()
    return json.loads(text.replace('"KEY"', f'"{scene.a.key}"').replace("/project", str(scene.root)))


def run(command, payload):
    return subprocess.run(command, shell=True, input=payload, capture_output=True, encoding="utf-8")


@every_client
def test_a_recorded_session_gets_the_answers_that_the_real_client_obeyed(working, name):
    teams.say(working.app, working.team, [Actor.A], "Use tabs, please")
    answers = []
    for event in recorded(name, working):
        for command in installed(name, working, event):
            done = run(command, json.dumps(event))
            assert (done.returncode, done.stderr) == (0, "")
            answers += [json.loads(done.stdout)] if done.stdout else []
        if "stop_hook_active" in event:
            break
    news, *blocks = answers
    assert "Use tabs, please" in news["hookSpecificOutput"]["additionalContext"]
    assert all(list(block) == ["decision", "reason"] and block["decision"] == "block" for block in blocks)
    reasons = ["B holds docs/theirs.md", "whole checkout", "for the person alone", "submit(task='T1'"]
    assert all(reason in block["reason"] for reason, block in zip(reasons, blocks, strict=True))


def edit(scene, **fields):
    arguments = {"tool_name": "Write", "tool_input": {"file_path": "docs/guide.md"}}
    return {"hook_event_name": "PreToolUse", "session_id": "chat", "cwd": str(scene.root), **arguments, **fields}


def test_a_bom_and_crlf_change_nothing(working):
    (command,) = installed("claude", working, edit(working))
    payload = "\ufeff" + json.dumps(edit(working), indent=1).replace("\n", "\r\n")
    assert "B holds" in run(command, payload).stdout


@pytest.mark.parametrize("payload", ["", "{", "[]", '{"hook_event_name": "PreToolUse", "session_id": 5}'])
def test_a_garbled_payload_is_allowed(working, payload):
    done = subprocess.run(locations.own_command("hook", "claude"), input=payload, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "") and "Traceback" not in done.stderr


@pytest.mark.parametrize("store", [None, b"This is not a database, though it is long enough to be taken for one."])
def test_a_missing_or_damaged_store_allows_and_is_left_alone(scene, tmp_path, monkeypatch, store):
    monkeypatch.setenv("TEAMMODE_HOME", str(home := tmp_path / "data"))
    if store:
        home.mkdir()
        Path(locations.database(str(home))).write_bytes(store)
    command = locations.own_command("hook", "claude")
    done = subprocess.run(command, input=json.dumps(edit(scene)), capture_output=True, text=True)
    assert (done.returncode, done.stdout, home.exists()) == (0, "", bool(store))


@every_client
@pytest.mark.parametrize("program", ["/no/such/python", f"{sys.executable} /no/such/script.py"])
def test_a_hook_that_an_uninstall_left_behind_allows(scene, name, program, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")
    for entry in adapter(name).settings(scene.root, str(scene.app.home))[-1].entries:
        if entry.keys[0] == "hooks":
            done = run(entry.value["hooks"][0]["command"].replace(sys.executable, program), "{}")
            assert (done.returncode, done.stdout) == (0, "")


def test_a_data_folder_with_quotes_and_spaces_stays_one_word(working, tmp_path):
    (odd := tmp_path / "it's $(a) folder").symlink_to(working.app.home)
    command = adapter("codex").settings(working.root, str(odd))[-1].entries[0].value["hooks"][0]["command"]
    assert "B holds" in run(command, json.dumps(edit(working))).stdout


def test_the_usual_path_imports_nothing_heavy(working):
    shell = edit(working, tool_name="Bash", tool_input={"command": "git restore docs/guide.md"})
    program = "import sys; old = set(sys.modules); from teammode import hooks; hooks.main(['claude'])"
    program += "; print(*set(sys.modules) - old)"
    done = subprocess.run([sys.executable, "-c", program], input=json.dumps(shell), capture_output=True, text=True)
    assert "B holds" in done.stdout
    heavy = {"dataclasses", "typing", "pathlib", "subprocess", "sqlalchemy", "typer", "platformdirs"}
    assert not heavy & set(done.stdout.split())


@pytest.fixture
def idle(scene, chat, monkeypatch):
    """Starts a client's waiting hook for an engineer A that has stopped, with B yet to join."""
    started = []

    def start(name):
        event = {"hook_event_name": "Stop", "session_id": "chat-0"}
        if not started:
            a = chat(scene.create().a)
            join = {**edit(scene, session_id=a.id), "tool_name": "mcp__teammode__join"}
            run(installed(name, scene, join)[0], json.dumps(join | {"tool_input": {"key": scene.a.key}}))
            scene.a.join()
            assert a.stop() == ""
        (command,) = installed(name, scene, event, waiting=True)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(command, shell=True, text=True, **pipes)
        with contextlib.suppress(BrokenPipeError), process.stdin:  # With no terminal, it exits without reading.
            process.stdin.write(json.dumps(event))
        started.append(process)
        return process

    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")
    yield start
    teams.end(scene.app, scene.team)
    for process in started:
        process.wait(60)  # End Team ends every wait.
        process.stdout.close()
        process.stderr.close()


def waiting(scene):
    return until(lambda: list((scene.app.home / "waiting").iterdir()), 60)


def test_claude_code_s_one_waiting_hook_exits_2_when_there_is_work(scene, idle):
    first = idle("claude")
    waiting(scene)
    assert idle("claude").wait(60) == 0 and first.poll() is None
    scene.b.join()
    assert first.wait(60) == 2 and "there is work for you" in first.stderr.read()


def test_claude_code_with_no_terminal_is_not_kept_from_exiting(scene, idle, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    assert idle("claude").wait(60) == 0


def test_a_waiting_hook_does_not_outlive_its_client(scene, idle):
    hook = idle("codex")
    hook.stdout.close()
    assert hook.wait(60) == 0


def test_codex_is_woken_through_its_queue(scene, idle, tmp_path, monkeypatch):
    (stand_in := tmp_path / "codex").write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/queued\n')
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert shutil.which("codex") == str(stand_in)
    hook = idle("codex")
    waiting(scene)
    scene.b.join()
    assert hook.wait(60) == 0
    assert (tmp_path / "queued").read_text().startswith("queue --thread=chat-0 --message=Team Mode: Engineer A")
