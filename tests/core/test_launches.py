"""The rules for launched engineers, with time passed in."""

import pytest

from teammode.core import controls, requests, seats
from teammode.core.launches import caps, denials, schedule
from teammode.core.launches import view as launch_view
from teammode.core.launches.records import Hold
from teammode.core.launches.settings import Choice, LaunchSettings
from teammode.core.records import Actor, Event, Project, Settings
from teammode.core.refusal import Refusal
from teammode.core.team import Team
from teammode.core.turns import Conversation, Ending, Spend

A, B = Actor.A, Actor.B
TALK = Conversation("s1", Spend(9, 1, 0.5))


def launched_team(goal="Improve it", launched=(A, B), **settings):
    team = Team(1, Project(1, "/project", Settings(launch=LaunchSettings(**settings))))
    seats.set_up(team)
    requests.register(team, requests.wish(Actor.PERSON, goal, ["It works"]), "tree")
    for seat in launched:
        seats.issue_key(team, seat, f"key of {seat}")
        schedule.launch(team, seat, Choice("claude"))
    return team


@pytest.fixture
def team():
    return launched_team()


def due(team, seat=A, mail=()):
    return schedule.due(team, seat, schedule.work(team, seat, mail))


def turn(team, ending=Ending.FINISHED, doing=lambda: None, seat=A, folder="/project"):
    assert due(team, seat)
    began = schedule.begin(team, seat, schedule.work(team, seat), folder)
    denials.tell(team, seat)
    doing()
    schedule.end(team, seat, ending, "why", TALK, TALK.spent, schedule.work(team, seat))
    return began


def join(team, seat=A):
    return lambda: seats.join(team, seat, f"key of {seat}", "")


def deny(team, detail="make", grant="Bash(make)"):
    return lambda: denials.ask(team, A, "Bash", detail, grant)


def mail(kind, to="A"):
    return [Event(5, 1, 0, B, kind, "", to=to, id=7)]


def test_an_engineer_sleeps_until_it_has_a_step_or_a_message(team):
    turn(team, doing=join(team))
    assert not due(team) and not due(team, mail=mail("approve")) and not due(team, mail=mail("message", "B"))
    assert due(team, mail=mail("message"))
    turn(team, doing=join(team, B), seat=B)
    assert due(team)


def test_a_small_request_starts_one_engineer():
    team = launched_team("Fix a typo")
    assert due(team, A) and not due(team, B)


def test_a_small_request_goes_to_the_seat_that_was_launched():
    assert due(launched_team("Fix a typo", [B]), B)


@pytest.mark.parametrize(
    ("ending", "hold"),
    [
        (Ending.CRASHED, Hold.CRASHED),
        (Ending.TIMEOUT, Hold.TIMEOUT),
        (Ending.FINISHED, Hold.STALLED),
        (Ending.SESSION_LOST, Hold.CRASHED),
    ],
)
def test_undone_work_is_tried_again_with_backoff_and_then_parked(team, ending, hold):
    for seconds in schedule.BACKOFF_SECONDS:
        turn(team, ending)
        team.now += seconds - 0.5
        assert not due(team)
        team.now += 0.5
    assert turn(team, ending).conversation == Conversation()
    team.now += 10_000
    assert team.launches[A].hold is hold and not due(team)
    assert [ask.seat for ask in launch_view.asks(team)] == [A]
    schedule.retry(team, A)
    assert due(team)


def test_progress_before_a_crash_starts_the_count_again(team):
    join(team, B)()
    for doing in (lambda: None, lambda: None, join(team)):
        team.now += 100
        turn(team, Ending.CRASHED, doing)
    assert team.launches[A].setbacks == 1


def test_a_clock_that_is_set_back_does_not_delay_a_retry(team):
    turn(team, Ending.CRASHED)
    team.now -= 3600
    assert due(team)


def test_a_session_that_never_acted_is_not_resumed(team):
    turn(team, Ending.LOGGED_OUT)
    schedule.retry(team, A)
    assert turn(team, Ending.USAGE_LIMIT, lambda: schedule.note(team, A, "s1", "Read")).conversation.session == ""
    schedule.retry(team, A)
    assert turn(team).conversation == TALK


def test_a_lost_session_or_another_folder_starts_afresh(team):
    join(team, B)()
    turn(team, doing=join(team))
    assert turn(team, Ending.SESSION_LOST).conversation == TALK
    assert turn(team).conversation == Conversation()
    team.now += 100
    assert turn(team, folder="/worktree").conversation == Conversation()


def test_a_question_to_the_person_is_waited_for_at_no_cost(team):
    turn(team, doing=lambda: controls.ask_person(team, A, "Which one?"))
    team.now += 10_000
    assert not due(team) and not team.launches[A].setbacks
    controls.tell(team, Actor.PERSON, "A", "This one")
    assert due(team)


def test_a_denial_is_asked_once_and_a_grant_can_be_taken_back(team):
    turn(team, doing=deny(team))
    assert not due(team)
    denials.decide(team, A, " p1", allow=True)
    assert denials.grants(team, A) == ("Bash(make)",)
    denials.decide(team, A, "P1", allow=False)
    turn(team, doing=deny(team))
    assert not denials.grants(team, A) and not list(launch_view.asks(team))


@pytest.mark.parametrize("hidden", ["tmA_" + "0" * 32, "\x1b[2K", "\r", "x" * 3000], ids=range(4))
def test_the_person_cannot_allow_what_they_cannot_see(team, hidden):
    turn(team, doing=deny(team, f"a{hidden}b", f"Bash(a{hidden}b)"))
    assert hidden not in team.launches[A].denials[0].detail
    with pytest.raises(Refusal, match="no switch"):
        denials.decide(team, A, "P1", allow=True)


def test_open_denials_are_bounded(team):
    turn(team, doing=lambda: [deny(team, f"make {number}")() for number in range(50)])
    assert len(list(launch_view.asks(team))) == denials.OPEN


@pytest.mark.parametrize(
    ("cap", "stops"), [({"turn_cap": 2}, False), ({"token_cap": 10}, True), ({"dollar_cap": 0.5}, True)]
)
def test_a_cap_covers_both_seats_for_one_request(cap, stops):
    team = launched_team(**cap)
    schedule.begin(team, B, "join", "/project")
    turn(team)
    team.now += 100
    assert not due(team) and schedule.must_stop(team, B) == stops
    assert launch_view.cap_in_the_way(team)
    requests.cancel(team, "")
    requests.register(team, requests.wish(Actor.PERSON, "More", ["It works"]), "tree")
    assert not caps.reached(team)


def test_pause_stops_turns_and_starts_none(team):
    schedule.begin(team, A, "join", "/project")
    assert not schedule.must_stop(team, A)
    controls.pause(team)
    assert schedule.must_stop(team, A) and not due(team, B, mail("message", "B"))


def test_auto_spawn_leaves_a_seat_that_the_person_emptied():
    team = launched_team(auto_spawn=True)
    seats.reseat(team, B)
    assert schedule.to_spawn(team) == [B]
    turn(team)
    assert schedule.to_spawn(team) == []


def test_waiting_for_the_split_is_worth_it_only_while_the_teammate_can_answer(team):
    join(team)()
    assert schedule.worth_waiting(team, A)
    turn(team, Ending.USAGE_LIMIT, seat=B)
    assert not schedule.worth_waiting(team, A)
