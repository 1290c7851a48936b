import os
import subprocess
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

import pytest

from teammode.services import commits, projects, teams
from tests.scene import until


def turn_on(scene):
    projects.configure(scene.app, scene.project.id, lambda settings: replace(settings, commit_tasks=True))


def finish(scene):
    scene.finish("T1", scene.a, "src/a.py", "a = 2\n")
    commits.commit_finished(scene.app, scene.team)


def attempt(scene, *arguments, task=""):
    env = {**os.environ, "TEAMMODE_TASK": task, "TEAMMODE_HOME": ""}
    return subprocess.run(["git", "commit", "-qm", "Work", *arguments], cwd=scene.root, env=env, capture_output=True)


def test_nothing_is_committed_unless_the_person_turns_it_on(working):
    finish(working)
    assert working.git("log", "--format=%s") == "Start\n"


def test_a_finished_task_lands_alone_once_and_past_the_guard(scene, tmp_path):
    scene.git("init", "-q", "--bare", str(tmp_path / "remote"))
    scene.git("remote", "add", "origin", str(tmp_path / "remote"))
    scene.write("src/dirty.py", "the person's, from before\n")
    turn_on(scene.create().split())
    commits.install_guard(scene.app, scene.project)
    scene.write("docs/guide.md", "B's\n")
    scene.git("add", "docs")
    finish(scene)
    until(lambda: scene.git("log", "--format=%s") == "Code\nStart\n")
    until(lambda: "T1 was committed" in str(scene.app.events.latest(scene.team, 5)))
    assert scene.git("show", "--name-only", "--format=") == "src/a.py\n"
    assert scene.git("status", "--porcelain") == "M  docs/guide.md\n?? src/dirty.py\n"
    assert scene.git("ls-remote", "origin") == ""


@pytest.mark.skipif(os.name == "nt", reason="the hook is written for sh")
def test_a_hook_that_refuses_leaves_the_task_done_and_says_why(working):
    turn_on(working)
    working.write(".git/hooks/pre-commit", "#!/bin/sh\necho line too long; exit 1\n")
    (working.root / ".git/hooks/pre-commit").chmod(0o755)
    finish(working)
    until(lambda: "line too long" in str(working.app.events.latest(working.team, 5)))
    assert working.git("log", "--format=%s") == "Start\n" and working.a.status()["tasks"][0]["state"] == "done"


def test_the_guard_refuses_another_tasks_files_until_it_is_removed(working):
    working.cli("guard", "install")
    for path in ("src/a.py", "docs/guide.md", "README.md"):
        working.write(path, "changed\n")
    refused = attempt(working, "-a", task="T1")
    assert refused.returncode and b"docs/guide.md (B, T2)" in refused.stderr and b"src/a.py" not in refused.stderr
    assert b"TEAMMODE_TASK" in attempt(working, "src/a.py").stderr
    assert attempt(working, "src/a.py", "README.md", task="t1").returncode == 0
    working.cli("guard", "remove")
    assert attempt(working, "-a").returncode == 0 and not (working.root / ".git/hooks/pre-commit").exists()


def hold_up_commits(scene, tmp_path, before="", after=""):
    """Approve T1 under a hook that goes on until the function that this returns is called."""
    began, go = tmp_path / "began", tmp_path / "go"
    script = f"#!/bin/sh\n{before}\ntouch '{began}'\nuntil [ -e '{go}' ]; do sleep 0.02; done\n{after}\n"
    scene.write(".git/hooks/pre-commit", script)
    (scene.root / ".git/hooks/pre-commit").chmod(0o755)
    turn_on(scene)
    scene.finish("T1", scene.a, "src/a.py", "a = 2\n")
    until(began.exists)
    return go.touch


@pytest.fixture
def impatient(monkeypatch):
    if os.name == "nt":
        pytest.skip("the hook is written for sh")
    monkeypatch.setattr(commits, "_PATIENCE_SECONDS", 0)
    monkeypatch.setattr("teammode.workspace.commits.HOOK_SECONDS", 20)


def test_the_team_works_on_while_the_persons_hooks_run_and_completes_after_them(working, tmp_path, impatient):
    let_go = hold_up_commits(working, tmp_path)
    working.finish("T2", working.b, "docs/guide.md")
    assert working.git("log", "--format=%s") == "Start\n"
    let_go()
    working.a.complete(summary="Done")
    assert working.git("log", "--format=%s") == "Docs\nCode\nStart\n"


def test_work_that_a_hook_puts_aside_is_not_taken_for_wiped(working, tmp_path, impatient):
    working.write("docs/guide.md", "B's\n")
    aside = f"cp docs/guide.md '{tmp_path}'; git checkout -- docs", f"cp '{tmp_path}/guide.md' docs"
    let_go = hold_up_commits(working, tmp_path, *aside)
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(working.a.diff, task="T2")
        assert not wait([reading], timeout=0.5).done
        let_go()
    assert "+B's" in reading.result()["diff"]


def test_a_commit_that_outlasts_its_request_marks_no_task_of_the_next(working, tmp_path, impatient):
    let_go = hold_up_commits(working, tmp_path)
    teams.cancel_request(working.app, working.team)
    teams.request(working.app, working.team, "Another", ["It works"])
    working.propose().confirm()
    let_go()
    until(lambda: "T1 was committed" in str(working.app.events.latest(working.team, 5)))
    assert [task.commit for task in working.view.tasks] == ["", ""]


def test_a_damaged_store_stops_neither_a_commit_nor_taking_the_guard_off(working, home):
    working.cli("guard", "install")
    working.app.close()
    (home / "teammode.db").write_bytes(b"damaged" * 1000)
    working.write("README.md", "Mine")
    working.git("commit", "-qam", "Mine")
    working.cli("guard", "remove")
    assert not (working.root / ".git/hooks/pre-commit").exists()


def test_the_guard_says_that_the_data_folder_has_moved_and_follows_it_on_repair(working, home, tmp_path, monkeypatch):
    working.cli("guard", "install")
    working.app.close()
    monkeypatch.setenv("TEAMMODE_HOME", str(home.rename(tmp_path / "moved")))
    assert "did not check" in working.cli("guard", "check", home) and not home.exists()
    working.cli("project", "repair")
    working.write("src/a.py", "Theirs")
    with pytest.raises(subprocess.CalledProcessError):
        working.git("commit", "-qam", "Not mine")
