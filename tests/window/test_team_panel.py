"""The team panel, with real widgets, a real supervisor and real programs in the seats."""

import pytest
from PySide6.QtWidgets import QLineEdit

from teammode.core.launches.settings import Choice
from teammode.core.records import Staffing
from teammode.services import teams
from tests.launched import ACTS, DENIED, ENDS, NAP, alive, launch, limit
from tests.launched import claude as claude
from tests.launched import nothing_is_left_running as nothing_is_left_running
from tests.launched import program as program


@pytest.fixture
def screen(scene, person):
    scene.create()
    person.until(lambda: person.window.desk.overview.teams)
    person.click("Team panel")
    return person


def settings(scene):
    return scene.view.project.settings


def test_with_no_team_it_says_what_to_do(screen, scene):
    teams.end(scene.app, scene.team)
    screen.click("Create a team")
    screen.find("Create a new team")


def test_a_refused_launch_keeps_the_form_and_a_mended_one_starts_both(screen, scene, claude, program):
    claude.does(ACTS + NAP)
    screen.click("Launch both…")
    screen.type("Model for A", "small")
    for command, why in (("", "The command is empty"), ("no-such-agent", "was not found")):
        screen.name_the_agent(command, " for B")
        screen.click("Launch")
        screen.sees(why)
    screen.type("Command for B", program.choice.command)
    screen.click("Launch")
    screen.sees("Bash make docs")
    assert "--model=small" in claude.turn(1)["argv"] and alive(program.turn(1)["pid"])


def test_taking_a_seat_from_a_chat_is_announced(screen, scene, claude):
    scene.split()
    claude.does(NAP)
    screen.until(lambda: (view := screen.page.desk.overview.team(scene.team)) and view.tasks)
    screen.sees("Your own chat")
    screen.click("Launch B…")
    screen.sees("This puts out the chat in seat B")
    screen.click("Launch")
    screen.until(lambda: claude.turns)
    scene.b.refused("status", "bad_key")


def test_a_denial_is_allowed_and_taken_back(screen, scene, claude):
    claude.does(ACTS + DENIED + ENDS)
    launch(scene, A=Choice("claude"))
    screen.sees("Bash(make docs)")
    screen.sees("1 turn, 100 tokens, $1.50")
    claude.does(NAP)
    screen.click("Allow")
    assert "Bash(make docs)" in screen.until(lambda: claude.turns[1:])[0]["argv"]
    screen.click("Take back")
    screen.until(lambda: scene.view.panel.agents[0].denials[0].permission == "declined")


def test_a_parked_seat_says_why_and_is_retried(screen, scene, program):
    program.does("sys.exit('<b>Not logged in</b>')")
    launch(scene, A=program.choice)
    screen.sees("<b>Not logged in</b>")
    program.does(NAP)
    screen.click("Retry A")
    screen.until(lambda: program.turns[1:])


def test_the_decision_to_split_shows_its_reason_and_can_be_overridden(screen, scene, program):
    launch(scene, A=program.choice)
    screen.sees("A and B split this request. Nothing says that it is small")
    screen.click("Give it to one")
    screen.sees("A works alone")
    assert scene.view.request.staffing is Staffing.SOLO


def test_switches_and_limits_are_saved_and_typing_survives_updates(screen, scene):
    screen.type("Turn cap", "many")
    screen.click("Save limits")
    screen.sees("The turn cap cannot be 'many'")
    screen.type("Turn cap", " 7 ")
    limit(scene, turn_seconds=90)
    teams.pause(scene.app, scene.team)
    screen.until(lambda: screen.find("Timeout", QLineEdit).text() == "90")
    screen.click("Save limits")
    screen.click("Auto spawn")
    screen.click("Team on")
    screen.until(lambda: not settings(scene).team_on and settings(scene).launch.turn_cap == 7)
    screen.until(lambda: settings(scene).launch.auto_spawn)
