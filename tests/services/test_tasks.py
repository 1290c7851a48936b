"""Tasks: one owner, one active at a time, waiting on others, handed over, blocked and cancelled."""

import pytest

from teammode.core.records import Verdict
from teammode.services import decisions, strays, teams
from tests.services.calls import holders, states


def test_an_engineer_has_one_active_task_and_starts_only_its_own(working):
    working.a.add_task(title="More", paths=["more/"])
    assert "T1" in working.a.refused("start_task", "task_active", task="T3")["next"]
    for tool, arguments in {
        "start_task": {},
        "submit": {"summary": "s"},
        "handoff": {"note": "n"},
        "stop_task": {"reason": "r"},
    }.items():
        working.b.refused(tool, "not_owner", task="T1", **arguments)


@pytest.mark.parametrize(("tool", "arguments"), [("submit", {"summary": "Done"}), ("stop_task", {"reason": "Stuck"})])
def test_submitting_or_blocking_frees_the_slot_and_keeps_the_claims(working, tool, arguments):
    working.write("src/a.py", "a = 2\n")
    working.a.add_task(title="More", paths=["more/"])
    assert "start_task(task='T3')" in working.a.call(tool, task="T1", **arguments)["next"]
    working.a.refused("claim", "no_active_task", paths=["lock.txt"])
    working.a.start_task(task="t3")
    assert holders(working) == {"src/": "A", "docs/": "B", "more/": "A"}
    working.a.refused("claim", "conflict", paths=["src/a.py"])


def test_a_blocked_task_goes_to_the_person_and_can_be_taken_up_again(working):
    working.a.stop_task(task="T1", reason="Which date format?")
    assert working.view.recommended.detail == "Which date format?"
    working.a.start_task(task="T1")
    assert states(working) == ["active", "active"]


def test_a_task_waits_for_those_that_it_comes_after(working):
    working.a.add_task(title="Later", paths=["later/"], after=["T2"])
    working.finish("T1", working.a, "src/a.py")
    assert "T2" in working.a.refused("start_task", "wrong_stage", task="T3")["message"]
    assert "start_task(task='T3')" in working.finish("T2", working.b, "docs/guide.md")["next"]
    working.a.start_task(task="T3")


def test_a_task_cannot_wait_on_itself_or_on_one_to_come(working):
    for later in ("T3", "T4"):
        working.a.refused("add_task", "invalid", title="Later", paths=["later/"], after=[later])


def test_a_task_whose_scope_is_held_does_not_start(working):
    working.finish("T1", working.a, "src/a.py")
    working.a.add_task(title="Both", paths=["lock.txt", "docs/guide.md"])
    working.a.refused("start_task", "conflict", task="T3")
    assert (holders(working), states(working)[2]) == ({"docs/": "B"}, "todo")


def test_a_handoff_moves_claims_and_edits_and_each_part_is_reviewed_by_the_other(working):
    a, b = working.a, working.b
    working.finish("T2", b, "docs/guide.md")
    working.write("src/a.py", "by A\n")
    a.handoff(task="T1", note="The rest is yours")
    assert holders(working) == {"src/": "B"}
    assert b.start_task(task="T1")["about"]["A_says"] == "The rest is yours"
    working.write("src/b.py", "by B\n")
    b.submit(task="T1", summary="Finished")
    assert all(line in a.diff(task="T1")["diff"] for line in ("+by A", "+by B"))
    assert a.review(task="T1", verdict="approve")["state"] == "review"
    assert "diff(task='T1')" in b.status()["next"]
    assert b.review(task="T1", verdict="approve")["state"] == "done"


def test_handing_over_finished_work_does_not_let_its_author_approve_it(working):
    working.write("src/a.py", "by A\n")
    working.a.handoff(task="T1", note="Just submit it")
    working.b.submit(task="T1", summary="As it came")
    working.a.refused("review", "own_work", task="T1", verdict="approve")


def test_edits_that_ran_on_into_a_pause_are_still_their_authors_after_a_handoff(working):
    teams.pause(working.app, working.team)
    working.write("src/a.py", "by A, who had not heard yet\n")
    teams.resume(working.app, working.team)
    working.write("src/a.py", "by A, after Resume\n")
    working.a.handoff(task="T1", note="Just submit it")
    working.b.submit(task="T1", summary="As it came")
    working.a.refused("review", "own_work", task="T1", verdict="approve")


def test_a_cancelled_tasks_edits_stay_on_disk_as_strays(working):
    working.write("src/a.py", "half\n")
    working.a.stop_task(task="T1", reason="Wrong way", cancel=True)
    assert (working.root / "src/a.py").read_text() == "half\n"
    assert working.a.status()["strays"] == [{"path": "src/a.py"}] and holders(working) == {"docs/": "B"}
    strays.accept(working.app, working.team, ["src/a.py"])
    assert "add_task" in working.a.status()["next"]


def test_taking_in_a_cancelled_tasks_edits_does_not_let_their_author_approve_them(working):
    working.write("src/a.py", "by A\n")
    working.a.stop_task(task="T1", reason="Wrong way", cancel=True)
    working.b.claim(paths=["src/a.py"])
    working.b.submit(task="T2", summary="With A's edit")
    working.a.refused("review", "own_work", task="T2", verdict="approve")


def test_the_team_finishes_without_an_engineer_who_is_away(working):
    a = working.a
    working.write("src/a.py", "by A\n")
    a.submit(task="T1", summary="Done")
    decisions.review_task(working.app, working.team, "T1", Verdict.APPROVE)
    decisions.reassign(working.app, working.team, "T2")
    a.start_task(task="T2")
    working.write("docs/guide.md", "by A\n")
    a.submit(task="T2", summary="Done")
    decisions.review_task(working.app, working.team, "T2", Verdict.APPROVE)
    assert "verify" in a.status()["next"]
    a.complete(summary="Delivered")


def test_an_engineer_who_returns_first_hears_what_it_no_longer_owns(working):
    working.b.status()
    decisions.reassign(working.app, working.team, "T2")
    reply = working.b.refused("submit", "not_owner", task="T2", summary="Done")
    assert "moved T2 and its claims from B to A" in reply["news"][0]["text"]


def test_approved_work_that_was_handed_over_counts_as_its_authors_task(working):
    working.finish("T2", working.b, "docs/guide.md")
    working.write("src/a.py", "a = 2\n")
    working.a.handoff(task="T1", note="Only the submit is left")
    working.b.start_task(task="T1")
    working.b.submit(task="T1", summary="Done")
    working.b.review(task="T1", verdict="approve")
    assert working.b.complete(summary="Done")["completed"]


def test_an_engineer_who_owes_a_task_and_has_nothing_to_do_is_led_to_the_person(working):
    working.finish("T2", working.b, "docs/guide.md")
    assert "stop_task" in working.a.stop_task(task="T1", reason="Not needed", cancel=True)["next"]
    working.a.add_task(title="Nothing is left", paths=["src/"])
    working.a.stop_task(task="T3", reason="B's task did it all")
    assert "teammode cancel --task T3" in working.cli("status")
    working.cli("cancel", "--task", "T3")
    assert working.a.complete(summary="Done")["completed"]
