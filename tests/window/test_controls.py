"""The person steers tasks, claims, criteria, seats and requests."""

from PySide6.QtWidgets import QFileDialog

from teammode.core import seats
from teammode.core.records import Outcome, Policy
from teammode.core.words import KEY
from teammode.services import commits


def test_a_task_is_reassigned_and_its_claim_freed(working, person):
    person.click("T2*")
    person.pick("More", "Reassign to A…")
    person.send("Reassign")
    person.sees("A's task")
    person.click("Free docs/")
    person.sees("Freed docs/")
    assert [(claim.path, claim.holder) for claim in working.view.claims] == [("src/", "A")]
    person.pick("More", "Cancel task…")
    person.send("Cancel task")
    person.sees("Cancelled")


def test_a_resource_shows_its_line_and_is_freed(working, person):
    working.a.claim(paths=["@browser"])
    with working.app.change(working.team) as team:
        seats.begin_wait(team, team.seats["B"].id, 300, ("@browser",))
    person.sees("B is in line")
    person.click("Free @browser")
    person.sees_no("Held by A")


def test_criteria_are_added_edited_and_waived(working, person):
    person.click("Add…")
    person.type("Criterion", "it WORKS")
    person.click("Save")
    person.sees("Another criterion already says that")
    person.type("Criterion", "It is quick")
    person.send("Save")
    person.click("C2*")
    person.pick("More", "Edit…")
    person.type("Criterion", "It is quick [check: echo slow && exit 3]")
    person.send("Save")
    person.click("Run checks")
    person.sees("failed with exit status 3")
    assert person.find("Output").toPlainText().strip() == "slow"
    working.write("src/a.py", "a = 2\n")
    working.a.submit(task="T1", summary="Quicker")
    person.sees("Changed since")
    person.pick("More", "Waive…")
    person.type("Reason", "Later")
    person.send("Waive")
    person.sees("Waived: Later")


def test_a_screenshot_offered_as_evidence_is_shown(scene, person, tmp_path):
    scene.create(["It looks right"]).split()
    person.window.grab().save(str(tmp_path / "form.png"))
    scene.b.verify(criterion="C1", note="See the form", files=[str(tmp_path / "form.png")])
    person.click("project*")
    person.click("C1*")
    person.sees("See the form")
    assert not person.find("Picture form.png").pixmap().isNull()


def test_reseating_puts_the_old_chat_out_and_gives_a_new_kickoff(working, person, qapp):
    person.pick("Engineer B's controls", "Reseat…")
    person.send("Reseat and copy kickoff")
    working.b.refused("status", "bad_key")
    assert working.engineer(KEY.search(qapp.clipboard().text())[0]).join()["you"] == "B"


def test_a_queued_request_opens_when_this_one_is_cancelled(working, person):
    for goal in ("Second", "Third"):
        person.press("Ctrl+N")
        person.until(lambda: person.front is not person.window)
        person.type("Goal", goal)
        person.type("Criteria", "Done")
        person.send("Queue request")
    person.sees("Third")
    person.click("Drop")
    person.sees_no("Third")
    person.pick("More", "Cancel this request…")
    person.send("Cancel request")
    person.sees("request 2")
    request = working.view.request
    assert (request.goal, request.follows, working.view.queue) == ("Second", Outcome.CANCELLED, ())


def test_an_open_task_keeps_to_its_request_when_the_next_one_opens(working, person):
    person.click("T1*")
    working.finish_both().a.complete(summary="Done")
    working.a.request(goal="Next", criteria=["Done"])
    person.sees("Approved by B")
    person.until(lambda: person.window.desk.overview.teams[0].request.number == 2)
    person.settle()
    assert person.shown("request 1") and not person.named("More")


def test_a_file_wiped_between_requests_is_recovered_by_name_and_that_is_undone(working, person):
    working.finish("T1", working.a, "src/new.py", "kept\n")
    working.finish("T2", working.b, "docs/guide.md")
    working.a.complete(summary="Done")
    (working.root / "src/new.py").unlink()
    person.pick("More", "Recover wiped files…")
    person.type("Files", "src/new.py")
    person.send("Recover")
    assert (working.root / "src/new.py").read_text() == "kept\n"
    person.pick("More", "Undo the last restore")
    person.sees("Undone, for src/new.py")
    assert not (working.root / "src/new.py").exists()


def test_a_project_follows_its_moved_folder(working, person, tmp_path):
    working.root.rename(tmp_path / "renamed")
    person.pick("More", "Project settings")
    person.click("Folder moved…")
    person.type("New place", str(tmp_path / "renamed"))
    person.send("Use this folder")
    person.sees("renamed  ·  request 1")


def test_a_backup_is_written_where_the_person_says(working, person, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(tmp_path / "kept"), ""))
    person.click("Settings")
    person.click("Back up…")
    person.sees("Backed up to")
    assert (tmp_path / "kept").stat().st_size


def test_saving_settings_keeps_a_change_made_meanwhile_by_command(working, person):
    person.pick("More", "Project settings")
    working.cli("project", "add", ".", "--check", "make lint")
    person.click("Ask me")
    person.click("Install a pre-commit hook*")
    person.click("Save")
    person.sees("Saved.")
    project = working.view.project
    assert (project.settings.policy, project.settings.checks) == (Policy.ASK, ("make lint",))
    assert commits.is_guarded(project)
