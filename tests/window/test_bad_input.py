"""A mistake is explained where it was made, and text stays text."""

import shutil

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QLabel, QScrollArea

from teammode.services import projects, teams
from teammode.window import registry
from teammode.window.widgets.buttons import Button
from teammode.window.widgets.text import Problem, Text
from tests.window.person import tooltip_at

MARKUP = "<h1>Big</h1><img src='x'> &amp; 太字 مرحبا 🔑"


@pytest.mark.parametrize(("typed", "why"), [("{}/missing", "is not a folder"), ("project", "not a folder's full path")])
def test_a_wrong_folder_is_explained_and_kept(person, tmp_path, typed, why):
    field = person.type("Project folder", typed.format(tmp_path))
    person.sees(why)
    assert field.text() == typed.format(tmp_path)


def test_a_dropped_folder_is_offered_for_approval(scene, person):
    person.click("History")
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(scene.root))])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    person.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, *keys))
    person.click("Approve project")
    person.sees("Create a team in project")


@pytest.mark.parametrize(
    ("goal", "criteria", "why"),
    [
        (" ", "It works", "The goal is empty"),
        ("Fix it", "It works [check: ", "cannot be read"),
        ("long " * 14_000, "It works", "The limit is 65,536"),
    ],
    ids=["empty", "check", "long"],
)
def test_a_refused_request_keeps_what_was_typed_even_after_a_look_elsewhere(scene, person, goal, criteria, why):
    projects.approve(scene.app, scene.root)
    person.click("project*")
    person.type("Goal", goal)
    person.type("Criteria", criteria)
    person.click("Create team")
    person.until(lambda: any(why in problem.text() for problem in person.visible(Problem)))
    person.click("History")
    person.click("project*")
    assert (person.find("Goal").text(), person.find("Criteria").text()) == (goal, criteria)


def test_a_repeated_criterion_is_pointed_out_as_it_is_typed(scene, person):
    projects.approve(scene.app, scene.root)
    person.click("project*")
    person.type("Criteria", "# Criteria\r\n- It works\r\n2. it works\r\n\r\nIt builds [check: make]")
    person.sees("2 criteria, 1 with a check. Left out: 1 line repeating an earlier one.")


def test_a_team_can_be_ended_when_its_folder_is_gone(working, person):
    shutil.rmtree(working.root, ignore_errors=True)
    person.click("End Team…")
    person.send("End Team")
    person.sees("This team has ended")
    assert person.named("T1 Code, Unfinished") and not person.shown("will review")


def test_markup_and_long_words_stay_text_and_widen_no_page(scene, person):
    text = MARKUP + "w" * 3000
    scene.create([text]).join()
    for engineer, path in ((scene.a, "src/"), (scene.b, "docs/")):
        engineer.plan(text=text, contract=text)
        engineer.add_task(title=path + text, paths=[path], detail=text)
    scene.confirm().a.say(text=text, to="person")
    teams.request(scene.app, scene.team, text, [text])
    person.window.resize(1024, 700)

    def check():
        person.settle()
        for label in person.visible(QLabel):
            assert label.textFormat() is Qt.TextFormat.PlainText
        for area in person.visible(QScrollArea):
            assert area.widget().width() <= area.viewport().width()
        assert person.window.width() == 1024

    person.click("project*")
    for button in ("T1*", "C1*"):
        check()
        person.click(button)
        person.sees(MARKUP)
        check()
        person.click("Back")
    for title in registry.LISTED:
        person.click(title)
        check()


def test_text_that_is_cut_short_is_whole_in_its_tooltip_with_markup_as_written(theme, qtbot):
    text = Text(MARKUP)
    qtbot.addWidget(text)
    text.resize(60, 20)
    text.grab()
    assert tooltip_at(text, text.rect().center()) == MARKUP


def test_an_ampersand_in_a_button_is_no_shortcut(theme):
    assert Button("make a && make b &c").shortcut().isEmpty()


def test_wrapped_text_keeps_every_character_and_its_height_after_a_restyle(theme, qtbot):
    text = Text("🔑" * 30 + " tail", lines=9)
    qtbot.addWidget(text)
    text.resize(120, 200)
    theme.choose(Qt.ColorScheme.Dark)
    assert text.hasHeightForWidth() and text.heightForWidth(120) > text.heightForWidth(2000)
    assert "".join(text._rows()).replace(" ", "") == "🔑" * 30 + "tail"
