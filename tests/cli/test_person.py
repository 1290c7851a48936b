"""The person's commands, each as a process."""

import subprocess
import sys

import pytest

from teammode.core.records import Policy
from teammode.services import projects
from tests.services.calls import holders, states


def test_a_project_is_approved_changed_and_listed(scene):
    scene.write("tests/test_a.py", "")
    assert "project add" in scene.cli("create", "--goal", "A goal", "--criterion", "Done", expect=1)
    added = scene.cli("project", "add", scene.root, "--check", "make", "--check", "make lint", "--json")
    assert (added["checks"], added["policy"], added["suggested"]) == (["make", "make lint"], "allow", ["pytest"])
    scene.cli("project", "set", "src", "--changes", "ASK", "--drop-check", "make", "--protect", "secrets/")
    (listed,) = scene.cli("project", "list", "--json")["projects"]
    assert (listed["checks"], listed["policy"], listed["protected"][-1]) == (["make lint"], "ask", "secrets/")


def test_create_reads_a_criteria_file_as_windows_saves_it_and_status_has_the_whole_state(scene, tmp_path):
    projects.approve(scene.app, scene.root)
    lines = "".join(f"- [ ] Café {number}\r\n\r\n" for number in range(60))
    (tmp_path / "criteria.md").write_text(f"# Criteria\r\n{lines}", encoding="utf-8-sig", newline="")
    created = scene.cli("create", "src", "--goal", "A goal", "--criteria-file", tmp_path / "criteria.md", "--json")
    assert all(created["kickoff"][seat]["key"] in created["kickoff"][seat]["prompt"] for seat in "AB")
    state = scene.cli("status", "docs", "--json")
    assert [criterion["text"] for criterion in state["criteria"]] == [f"Café {number}" for number in range(60)]
    assert (state["stage"], state["team"]) == ("joining", created["team"])
    assert "kickoff" in state["recommended"] and "next" not in state


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["project", "add", "missing"], "is not a folder"),
        (["status", ".."], "not in an approved project"),
        (["create", "--goal", "Another", "--criterion", "Done"], "already has a live team"),
        (["request", "--goal", "Another", "--criteria-file", "missing.txt"], "missing.txt"),
        (["request", "--goal", "Another", "--criteria-file", "wide.txt"], "not UTF-8"),
        (["stray", "accept", "README.md"], "is not a stray"),
        (["end"], "cannot be undone"),
    ],
)
def test_a_refusal_exits_1_with_its_cause(working, arguments, cause):
    (working.root / "wide.txt").write_text("Done", encoding="utf-16")
    assert cause in working.cli(*arguments, "--json", expect=1)["message"]


def test_the_person_steers_a_team(working):
    assert working.cli("pause", "--json")["paused"] and working.a.status()["paused"]
    working.cli("say", "both", "Use ISO dates", "docs")
    working.cli("resume")
    assert all(each.status()["news"][0]["person_says"] == "Use ISO dates" for each in (working.a, working.b))
    assert "queued" in working.cli("request", working.root, "--goal", "Next", "--criterion", "Done")
    working.cli("cancel", "--queued", 1)
    working.cli("free", "src/")
    working.cli("reassign", "t2")
    assert holders(working) == {"docs/": "A"}
    working.cli("cancel", "--task", "T1")
    assert states(working) == ["cancelled", "todo"]
    working.cli("cancel")
    assert working.view.stage == "ready"
    working.engineer(working.cli("kickoff", "b", "--reseat", "--json")["key"]).join()
    working.cli("end", "--yes")
    assert working.cli("status", "--json")["stage"] == "ended"


def test_the_person_takes_every_decision(scene):
    a = scene.create(["It looks right"], policy=Policy.ASK).split().a
    scene.cli("approve", "split")
    scene.finish_both()
    assert "+changed" in scene.cli("diff", "T1")
    scene.cli("decline", "task", "T2", "--finding", "Too short")
    scene.cli("approve", "task", "T1")
    assert states(scene) == ["done", "changes"]
    a.refused("verify", "needs_approval", criterion="C1", command="exit 3")
    scene.cli("decline", "command")
    assert "declined" in a.refused("verify", "needs_approval", criterion="C1", command="exit 3")["message"]
    scene.cli("approve", "command", "exit 3")
    a.refused("verify", "check_failed", criterion="C1", command="exit 3")
    scene.cli("criterion", "It runs [check: exit 0]")
    assert [run["status"] for run in scene.cli("check", "--json", expect=1)["runs"]] == [3, 0]
    scene.cli("waive", "c1", "--reason", "Later")
    assert [each.proof for each in scene.view.criteria] == ["waived", "verified"]
    scene.write("notes/mine.txt", "Mine\n")
    assert scene.cli("stray", "accept", "notes", "--json")["accepted"] == ["notes/mine.txt"]


def test_status_prints_any_text_safely_on_any_terminal(working, monkeypatch):
    working.a.add_task(title="日本語 \x1b[2J\x1b]0;title\x07", paths=["more/"])
    working.write("odd\x1b[2J.txt", "")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    shown = working.cli("status")
    assert "Working on T1" in shown and "stray accept" in shown and "\x1b" not in shown


def test_the_command_line_never_loads_qt(working):
    command = [sys.executable, "-X", "importtime", "-m", "teammode", "status", working.root]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "teammode.cli.status" in imported and "PySide6" not in imported


def test_an_engineers_status_loads_no_library_that_only_other_tools_need(working):
    command = [sys.executable, "-X", "importtime", "-m", "teammode", "agent", "status", "--key", working.a.key]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "msgspec" in imported and not {"filelock", "git", "jinja2", "jsonschema", "psutil"} & {*imported}
