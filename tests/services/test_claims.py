"""Claims, resources and waiting in line."""

import subprocess

import pytest

from teammode.core.records import Policy
from teammode.services import decisions, teams
from teammode.workspace import marks
from tests.scene import until
from tests.services.calls import holders, waiting


def test_claims_are_granted_all_or_nothing_and_a_conflict_names_holder_task_and_path(working):
    refusal = working.b.refused("claim", "conflict", paths=["lock.txt", "@browser", "src/new/deep.py"])
    assert refusal["message"].startswith("A holds src/ for T1") and "wait=" in refusal["next"]
    assert holders(working) == {"src/": "A", "docs/": "B"}


def test_only_the_holder_releases(working):
    working.a.claim(paths=["@browser"])
    for path in ("src/", "src/a.py", "@browser"):
        working.b.refused("release", "not_owner", paths=["docs/", path])
    assert "release(paths=['src/'])" in working.a.refused("release", "invalid", paths=["src/a.py"])["next"]
    assert len(holders(working)) == 3


def test_claims_are_frozen_in_review_and_freed_by_approval(working):
    working.write("src/a.py", "a = 2\n")
    working.a.submit(task="T1", summary="Done")
    working.a.refused("release", "wrong_stage", paths=["src/"])
    working.b.review(task="T1", verdict="approve")
    assert holders(working) == {"docs/": "B"}


def test_a_shared_file_is_passed_on_and_each_edit_stays_in_its_tasks_diff(working):
    a, b = working.a, working.b
    a.claim(paths=["lock.txt"])
    in_line = waiting(working, "B", "claim", paths=["lock.txt"])
    working.write("lock.txt", "one\nby A\n")
    a.release(paths=["lock.txt"])
    assert in_line.result()["changed_by_teammate"] == "lock.txt"
    working.write("lock.txt", "one\nby A\nby B\n")
    first, second = b.diff(task="T1")["diff"], a.diff(task="T2")["diff"]
    assert "+by A" in first and "by B" not in first
    assert "+by B" in second and "+by A" not in second
    working.finish_both().a.complete(summary="Delivered")


def test_whoever_is_in_line_comes_before_a_quick_reclaim(working):
    working.a.claim(paths=["@browser"])
    in_line = waiting(working, "B", "claim", paths=["@browser"])
    with working.app.database.lock:  # B cannot wake between A's two calls.
        working.a.release(paths=["@browser"])
        assert "first in line" in working.a.refused("claim", "conflict", paths=["@browser"])["message"]
    assert "error" not in in_line.result() and holders(working)["@browser"] == "B"


def test_a_wait_that_would_close_a_cycle_is_refused_with_a_way_out(working):
    working.b.claim(paths=["@browser"])
    in_line = waiting(working, "A", "claim", paths=["@browser"])
    refusal = working.b.refused("claim", "deadlock", paths=["src/"], wait=20)
    assert "release(paths=['@browser'])" in refusal["next"]
    working.b.release(paths=["@browser"])
    assert "error" not in in_line.result()


def test_a_wait_ends_early_for_the_review_that_frees_the_path(working):
    in_line = waiting(working, "B", "claim", paths=["src/a.py"])
    working.write("src/a.py", "a = 2\n")
    working.a.submit(task="T1", summary="Done")
    assert "diff(task='T1')" in in_line.result()["next"]


def test_a_wait_for_a_claim_ends_early_for_a_message_from_the_person(working):
    in_line = waiting(working, "B", "claim", paths=["src/a.py"])
    teams.say(working.app, working.team, ["B"], "Leave src alone")
    assert in_line.result(10)["news"][0]["person_says"] == "Leave src alone"


def test_a_wait_that_runs_out_gives_up_its_place(working):
    working.a.claim(paths=["lock.txt"])
    working.b.refused("claim", "conflict", paths=["lock.txt"], wait=0.05)
    working.a.release(paths=["lock.txt"])
    working.a.claim(paths=["lock.txt"])


def test_a_resource_needs_no_active_task_and_the_person_can_pass_it_on(working):
    working.finish_both().a.claim(paths=["@browser"])
    in_line = waiting(working, "B", "claim", paths=["@browser"])
    decisions.free(working.app, working.team, ["@browser"])
    assert "error" not in in_line.result() and holders(working) == {"@browser": "B"}
    assert "released @browser" in working.a.status()["news"][-1]["text"]


def test_a_claim_a_release_and_a_status_start_no_process(working, monkeypatch):
    paths = ["lock.txt", "new/file.py", "lib/*.py"]
    until(lambda: all(marks.marks_of(str(working.root), path) for path in paths))
    monkeypatch.setattr(subprocess.Popen, "__init__", lambda *_, **__: pytest.fail("A process was started."))
    working.a.claim(paths=[*paths, "@browser"])
    working.b.refused("claim", "conflict", paths=paths)
    working.a.status(after=0, wait=0.01)
    working.a.release(paths=[*paths, "@browser"])
    assert len(working.a.status()["claims"]) == 2


@pytest.mark.parametrize("policy", [Policy.ALLOW, Policy.ASK])
def test_releasing_an_untouched_scope_starts_no_process(scene, monkeypatch, policy):
    until(lambda: marks.marks_of(str(scene.root), "src/"))
    scene.create(policy=policy).split()
    if policy is Policy.ASK:
        decisions.approve_split(scene.app, scene.team)
    monkeypatch.setattr(subprocess.Popen, "__init__", lambda *_, **__: pytest.fail("A process was started."))
    scene.a.release(paths=["src/"])
    assert holders(scene) == {"docs/": "B"}


def test_a_stray_under_a_claim_stays_with_its_holder_on_release(working):
    working.a.claim(paths=["lock.txt"])
    teams.pause(working.app, working.team)
    working.write("lock.txt", "ran on into the pause\n")
    teams.resume(working.app, working.team)
    working.a.release(paths=["lock.txt"])
    working.b.claim(paths=["lock.txt"])
    assert "ran on" in working.b.diff(task="T1")["diff"] and working.b.diff(task="T2")["diff"] == ""


@pytest.mark.parametrize("target", ["docs/guide.md", "/"])
def test_a_stray_link_is_claimed_and_released_by_its_own_name(working, target):
    (working.root / "link").symlink_to(target)
    assert working.a.diff(task="T1") and working.a.claim(paths=["link"])["joined_your_diff"] == "link"
    working.a.release(paths=["link"])
    assert holders(working) == {"src/": "A", "docs/": "B"} and not working.view.strays
