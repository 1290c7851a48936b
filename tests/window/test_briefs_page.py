"""The Large projects page, in the real window, over a real Sentinel."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QPlainTextEdit, QWidget

from teammode.core.launches.settings import Choice
from teammode.runner import client
from tests.large_project import planned
from tests.launched import ACTS, DENIED, ENDS
from tests.launched import claude as claude
from tests.services.briefs.conftest import large as large
from tests.services.briefs.test_interview import DRAFT

TITLE = "Large projects"


@pytest.fixture(autouse=True)
def no_client(monkeypatch):
    monkeypatch.setattr(client, "installed", list)  # Whatever this machine has.


def test_a_form_gives_a_brief_that_is_mended_in_the_editor_and_approved_as_shown(large, person):
    person.click(TITLE)
    person.click("New brief")
    person.type("Title", "<b>Units</b>")
    person.type("Folder", str(large.scene.root))
    for name, text in {"Scope": "Convert.", "Requirements": "It works", "Acceptance criteria": "Usable"}.items():
        person.type(name, text)
    for name in ("History", TITLE, "New brief", "Write the brief"):  # The answers outlive a look elsewhere.
        person.click(name)
    person.find("Brief", QPlainTextEdit)
    for name in ("History", TITLE, "New brief"):  # So does the draft.
        person.click(name)
    editor = person.find("Brief", QPlainTextEdit)
    person.click("Review and approve…")
    person.sees("The command is empty")
    person.name_the_agent(large.agents.command)
    person.click("I paste A's and B's kickoffs")
    person.click("Review and approve…")
    person.sees("has no check")

    editor.setPlainText(editor.toPlainText().replace("It works", "It works [check: exit 0]"))
    person.click("Review and approve…")
    person.sees("may then run: 1\n    exit 0")
    assert not large.app.projects.all()
    editor.setPlainText(editor.toPlainText().replace("exit 0", "exit 1"))
    person.send("Approve and start")
    large.team = person.until(large.app.teams.all)[0].team
    person.sees("0 of 1 milestone done")
    person.sees("<b>Units</b>")
    assert large.view.roadmap.brief.commands == ("exit 0",)


def test_an_agent_leads_the_interview_to_an_editable_brief(large, person):
    large.rewrite(answers={"Interviewer": [{"question": "Who is it for?"}, {"brief": DRAFT}]})
    person.click(TITLE)
    person.click("New brief")
    person.click("Have an agent ask")
    person.name_the_agent(large.agents.command)
    person.type("Your answer", "A converter")
    person.click("Answer")
    person.sees("Who is it for?")
    person.type("Your answer", "Cooks")
    person.click("Answer")
    assert "[metric: python bench.py]" in person.find("Brief", QPlainTextEdit).toPlainText()


def test_it_shows_dependencies_verdicts_and_agents_and_leads_to_what_waits(large, person, tmp_path):
    large.scene.cli("project", "add", tmp_path / "players")  # Listed first, so the page opens on it.
    large.rewrite(plan=[planned("M1", [], ["R1"]), planned("M2", ["M1"])], answers={"Critic": ["crash"]})
    large.approve().run()
    person.click(TITLE)
    person.sees("No large project here yet")
    person.click("Next that waits")
    for text in ("A gate gave no verdict", "after M1", "Worker A"):
        person.sees(text)
    person.find("Critic: no verdict", QWidget)
    person.find("Auditor: passed", QWidget)
    assert person.window.focusWidget() is person.find("Try again", QAbstractButton)

    person.click("Let it through…")
    person.type("Reason", "I read it myself")
    person.send("Let it through")
    person.sees("You let it through: I read it myself")
    person.click("M2 Part M2")
    person.sees("M2 is there.")


def test_a_gate_whose_client_denied_it_something_waits_for_the_person_who_answers_here(large, claude, person):
    claude.does(ACTS + DENIED + ENDS)
    large.agents = Choice("claude")
    large.small().run()
    assert "teammode workflow allow W1" in large.scene.cli("status")
    person.click(TITLE)
    person.sees("Allow Bash: make docs?")
    person.sees("Needs you")
    person.click("Allow")
    person.until(lambda: any("Allowed now" in turn["prompt"] for turn in claude.turns))
