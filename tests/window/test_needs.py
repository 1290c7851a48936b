"""Each thing that needs the person is settled from its card."""

import dataclasses

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from teammode.core.needs import Kind, Need
from teammode.core.records import TaskState
from teammode.services import progress
from teammode.window.team.answers import answers


def stray(scene, **files):
    for path, text in files.items():
        scene.write(path, text)
    progress.catch_up(scene.app, scene.team)


def test_every_kind_of_need_has_a_button(working, person):
    subjects = {Kind.CRITERION: ("C1",), Kind.EVIDENCE: ("C1",), Kind.PERMISSION: ("A", "1")}
    for kind in set(Kind) - {Kind.NOTHING}:
        need = Need(kind, "Title", subjects=subjects.get(kind, ("T1",) if "TASK" in kind.name else ("A",)))
        assert answers(person.window.desk, working.view, need), kind


def test_a_restored_stray_can_be_brought_back_and_accepted(working, person):
    stray(working, **{"README.md": "Mine\n"})
    person.click("Restore")
    person.sees("Nothing needs you")
    assert (working.root / "README.md").read_text() == "Read me\n"
    person.click("Undo")
    person.click("It was me")
    person.sees("Accepted README.md")
    assert (working.root / "README.md").read_text() == "Mine\n" and not working.view.strays


def test_many_strays_are_one_card_and_can_be_settled_singly(working, person):
    stray(working, one="1\n", two="2\n")
    person.sees("2 files changed, and no task claims them")
    person.click("Show change")
    person.until(lambda: person.page.diff.files.chosen)
    person.click("Accept only the selected file")
    person.sees("Accepted one")
    assert [each.id for each in working.view.strays] == ["two"]


def test_wiped_work_is_recovered(working, person):
    stray(working, **{"src/a.py": "a = 2\n", "src/new.py": "new\n", "docs/guide.md": "Better\n"})
    working.git("reset", "--hard")
    working.git("clean", "-fd")
    progress.catch_up(working.app, working.team)
    person.click("Recover")
    person.sees("Put back")
    assert (working.root / "src/new.py").read_text() == "new\n"


@pytest.mark.parametrize(("button", "verified"), [("Approve command", True), ("Decline", False)])
def test_a_command_is_shown_whole_before_it_is_decided(scene, person, button, verified):
    scene.create(["It works"]).split()
    person.press("Ctrl+O")
    command = "echo " + "x" * 600 + " && exit 0"
    scene.a.call("verify", criterion="C1", command=command)
    person.until(lambda: person.window.windowTitle().startswith("(1)"))
    person.press("Ctrl+J")
    person.sees(command)
    person.click(button)
    person.sees_no("asks the app to run")
    assert ("error" not in scene.a.call("verify", criterion="C1", command=command)) is verified


def test_a_double_click_does_not_also_approve_the_next_command(scene, person):
    scene.create(["It works", "It builds"]).split()
    for id in ("C1", "C2"):
        scene.a.call("verify", criterion=id, command=f"echo {id}")
    person.click("project*")
    person.click("Approve command")
    person.until(lambda: len(person.named("Approve command")) == 1)
    person.settle()
    button = person.find("Approve command")
    spot, left = QPointF(button.rect().center()), Qt.MouseButton.LeftButton
    for kind in (QEvent.Type.MouseButtonDblClick, QEvent.Type.MouseButtonRelease):  # The second half of one.
        QApplication.sendEvent(button, QMouseEvent(kind, spot, spot, left, left, Qt.KeyboardModifier.NoModifier))
    person.settle()
    assert [need.kind for need in scene.view.needs] == [Kind.COMMAND]


def test_an_answer_reaches_the_engineer_who_asked(working, person):
    working.b.say(text="Which tone?", to="person")
    person.click("Answer…")
    person.type("Message", "Plain")
    person.send("Send")
    person.sees("Nothing needs you")
    assert "Plain" in str(working.b.status()) and "Plain" not in str(working.a.status())


def test_the_person_settles_a_task_returned_three_times(working, person):
    for round in range(3):
        working.write("src/a.py", f"a = {round + 2}\n")
        working.a.submit(task="T1", summary="Again")
        working.b.review(task="T1", verdict="changes", findings=[f"Still wrong, {round}"])
    person.sees("Settle T1")
    person.sees("Still wrong, 2")
    person.click("Approve")
    person.find("T1 Code, Done")


def test_approval_of_a_diff_that_has_since_changed_is_refused(working, person):
    working.write("src/a.py", "a = 2\n")
    working.a.submit(task="T1", summary="Two")
    person.click("T1 Code, In review")
    approve = person.find("Approve")
    working.write("src/a.py", "a = 3\n")
    working.a.submit(task="T1", summary="Three")
    approve.click()  # The window has had no turn in which to show the new diff.
    person.sees("T1 has changed since you read its diff")
    assert working.view.tasks[0].state is TaskState.REVIEW


def test_one_kickoff_in_both_chats_is_pointed_out(scene, person):
    scene.create().a.join()
    scene.a.join()
    person.click("project*")
    person.sees("A joined twice and B has not joined")


def test_a_quiet_engineer_is_never_shown_as_working(working, person):
    with working.app.change(working.team) as team:
        team.presence.put(dataclasses.replace(team.presence["B"], seen=team.now - 600, idle=False))
    person.sees("Quiet, check B's window  ·  active 10 min ago")
    assert not person.shown("Working on T2")
    assert "status" in person.copies("Copy nudge")
