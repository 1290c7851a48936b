"""What time alone changes, on a clock that the test moves."""

import re
import time
from contextlib import closing
from itertools import pairwise

import pytest

from teammode.services import teams
from teammode.services.app import App
from teammode.services.engineer.tools import as_text
from tests.services.calls import holders, waiting


class Clock:
    def __init__(self):
        self.now = time.time()

    def minutes_pass(self, minutes):
        self.now += minutes * 60


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def app(home, clock):
    with closing(App(home, lambda: clock.now)) as opened:
        yield opened


def test_activity_renews_a_lease_and_five_silent_minutes_end_it(working, clock):
    working.a.claim(paths=["@browser"])
    for _ in range(3):
        clock.minutes_pass(4)
        working.a.status()
        working.b.refused("claim", "conflict", paths=["@browser"])
    clock.minutes_pass(4.9)
    in_line = waiting(working, "B", "claim", paths=["@browser"])
    clock.minutes_pass(0.2)
    assert "error" not in in_line.result() and holders(working)["@browser"] == "B"
    assert "A lost @browser" in working.a.status()["news"][0]["text"]


def test_pause_stops_a_leases_clock(working, clock):
    working.a.claim(paths=["@browser"])
    clock.minutes_pass(3)
    teams.pause(working.app, working.team)
    clock.minutes_pass(60)
    teams.resume(working.app, working.team)
    clock.minutes_pass(1.9)
    assert "@browser" in holders(working)
    clock.minutes_pass(0.2)
    assert "@browser" not in holders(working)


def test_seats_and_path_claims_survive_two_hours_of_sleep(working, clock):
    working.a.status(after=working.a.status()["revision"], wait=0.01)
    clock.minutes_pass(120)
    reply = working.a.status(after=working.view.revision, wait=0.01)
    assert "Do T1" in reply["next"] and holders(working) == {"src/": "A", "docs/": "B"}
    assert all(engineer["joined"] for engineer in working.b.status()["engineers"])
    assert [engineer.status for engineer in working.view.engineers] == ["working", "working"]


def test_a_silent_engineer_is_shown_as_quiet_and_never_as_working(working, clock):
    clock.minutes_pass(10)
    working.a.status()
    assert [engineer.doing for engineer in working.view.engineers] == ["Working on T1", "Quiet, check B's window"]


def test_an_hour_of_waiting_is_cheap_and_ends_in_a_nudge_when_there_is_work(working, clock):
    working.finish("T2", working.b, "docs/guide.md")
    b, told = working.engineer(working.b.key, longest_wait=50), []
    reply = b.status()
    while call := re.search(r"status\(after=(\d+), wait=(\d+)\)", reply["next"]):
        told.append(call[0])
        clock.now += int(call[2])
        reply = b.status(after=int(call[1]), wait=0.001)
        assert len(as_text(reply).encode()) <= 250 and len(told) < 75
    assert "End your turn" in reply["next"] and len(told) > 5
    assert all(one != other for one, other in pairwise(told))
    working.write("src/a.py", "a = 2\n")
    working.a.submit(task="T1", summary="Done")
    assert (working.view.recommended.kind, working.view.recommended.subjects) == ("nudge", ("B",))
    assert "diff(task='T1')" in b.status()["next"] and working.view.recommended.kind == "nothing"


def test_waiting_in_line_again_and_again_never_repeats_a_call(working, clock):
    b, told = working.engineer(working.b.key, longest_wait=50), []
    for _ in range(20):
        told.append(
            int(re.search(r"wait=(\d+)", b.refused("claim", "conflict", paths=["src/"], wait=0.001)["next"])[1])
        )
        clock.now += told[-1] + 2
    assert all(len(set(told[at : at + 3])) > 1 for at in range(len(told) - 2))


def test_an_edit_made_while_the_clock_was_set_back_stays_with_its_claim(scene, clock, monkeypatch):
    """Files get their times from the real clock, so here it is the app's that runs ahead."""
    monkeypatch.setattr(time, "time", lambda: clock.now)
    clock.minutes_pass(60)
    scene.create().split().a.claim(paths=["lock.txt"])
    for path in ("lock.txt", "src/a.py"):
        scene.write(path, "edited an hour before it was claimed\n")
        scene.a.release(paths=[path.partition("/")[0]])
        assert path in scene.b.diff(task="T1")["diff"] and not scene.view.strays
