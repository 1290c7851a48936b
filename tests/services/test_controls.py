"""Pause and End Team."""

import shutil

import pytest

from teammode.core.refusal import Refusal
from teammode.services import teams
from tests.services.calls import EXAMPLES, holders, state, waiting

READING = ("join", "status", "diff")


def test_pause_refuses_every_change_by_an_engineer_and_keeps_everything(working):
    working.write("src/a.py", "a = 2\n")
    teams.pause(working.app, working.team)
    before = state(working)
    for tool, arguments in EXAMPLES.items():
        if tool not in READING:
            assert "status(after=" in working.a.refused(tool, "paused", **arguments)["next"]
    assert working.a.status()["paused"] and "+a = 2" in working.b.diff(task="T1")["diff"]
    assert state(working) == before
    teams.resume(working.app, working.team)
    working.a.submit(task="T1", summary="Done")


def test_an_edit_during_pause_is_a_stray_even_under_a_claim(working):
    teams.pause(working.app, working.team)
    working.write("src/a.py", "during\n")
    teams.resume(working.app, working.team)
    assert working.a.status()["strays"] == [{"path": "src/a.py"}]


def test_waiting_engineers_go_on_at_resume(working):
    teams.pause(working.app, working.team)
    woken = waiting(working, "A", "status", after=working.a.status()["revision"])
    teams.resume(working.app, working.team)
    assert "Do T1" in woken.result()["next"]


def test_end_team_wakes_whoever_waits_frees_claims_and_touches_no_file(working):
    working.write("src/a.py", "half\n")
    waits = [waiting(working, "A", "status", after=working.a.status()["revision"])]
    waits.append(waiting(working, "B", "claim", paths=["src/"]))
    teams.end(working.app, working.team)
    assert [wait.result()["error"] for wait in waits] == ["ended", "ended"]
    assert (working.view.stage, holders(working)) == ("ended", {})
    assert working.git("status", "--short") == " M src/a.py\n"


def test_the_person_can_pause_and_end_a_team_whose_folder_is_gone(working):
    shutil.rmtree(working.root)
    working.a.refused("submit", "unavailable", task="T1", summary="Done")
    teams.pause(working.app, working.team)
    teams.end(working.app, working.team)
    assert working.view.stage == "ended"


def test_dropping_a_queued_request_that_has_opened_meanwhile_drops_no_other(working):
    for goal in ("Second", "Third"):
        teams.request(working.app, working.team, goal, ["Done"])
    second, third = working.view.queue
    teams.cancel_request(working.app, working.team)
    with pytest.raises(Refusal, match="no longer queued"):
        teams.unqueue(working.app, working.team, second)
    assert working.view.queue == (third,)
