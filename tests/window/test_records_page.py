"""The Records page in the whole window."""

from datetime import date

from PySide6.QtWidgets import QTableView

from teammode.services import teams
from tests.auditor import auditor as auditor


def test_a_report_follows_the_work_shows_words_as_text_and_is_copied_as_markdown(working, person):
    person.click("Records")
    person.sees("0 of 2 tasks approved")
    working.finish_both().a.complete(summary="<b>Bold</b> | ![x](y.png)")
    person.sees("<b>Bold</b> | ![x](y.png)")
    person.sees("The Final Check found nothing open.")
    assert person.copies("Copy the report") == working.cli("report")
    teams.request(working.app, working.team, "The next thing", ["It is there"])
    person.sees("Request 2:")
    person.choose("Request", "1. Improve")
    person.sees("2 of 2 tasks approved")


def test_one_click_makes_an_item_of_the_final_check_a_request(scene, person):
    scene.write("tmp/left.txt", "x")
    scene.create().split().finish_both().a.complete(summary="Done")
    person.click("Records")
    person.click("Final Check")
    person.sees("Untracked file: tmp/left.txt")
    person.click("Follow up on item 1")
    person.until(lambda: "tmp/left.txt" in scene.view.request.goal)


def test_summaries_chart_the_days_and_step_through_periods(working, person):
    working.finish("T1", working.a, "src/a.py")
    person.click("Records")
    person.click("Summaries")
    person.click("Month")
    person.sees(f"Monthly summary: {date.today():%Y-%m}")
    assert f"{date.today()}: tasks done 1, commits 1" in person.find("Work over time").accessibleDescription()
    person.click("Later")
    person.sees("No work was recorded.")
    assert person.find("Work over time").accessibleDescription() == ""


def test_the_conflict_log_is_filtered_copied_and_resolved(working, person):
    working.b.refused("claim", "conflict", paths=["src/a.py"])
    working.write("src/a.py", "x")
    working.a.submit(task="T1", summary="Done")
    working.b.review(task="T1", verdict="changes", findings=["Too slow", "No test"])
    person.click("Records")
    person.click("Conflict log")
    person.sees("3 of 3 conflicts")
    person.choose("Type", "Review finding")
    person.sees("2 of 3 conflicts")
    person.type("Filter", "SLOW")
    assert [line.split(",")[4] for line in person.copies("Copy as CSV").splitlines()[1:]] == ["B on T1: Too slow"]
    person.find("Conflicts", QTableView).selectRow(0)
    person.click("Resolve…")
    person.type("Note", "It is fast enough")
    person.send("Resolve")
    person.sees("The person resolved it. It is fast enough")
    person.choose("Status", "Open")
    person.sees("0 of 3 conflicts")


def test_an_export_is_refused_in_its_form_or_written_and_kept_current(working, person):
    person.click("Records")
    person.click("Export…")
    person.type("Folder", "README.md")
    person.click("Export")
    person.sees("is a file")
    person.type("Folder", "records")
    person.click("Keep these files current")
    person.send("Export")
    assert (working.root / "records/references/conflict-log.csv").exists()
    assert working.view.project.settings.records.keep_in == "records"


def test_an_audit_from_the_window_ends_in_the_conflict_log(working, person, auditor):
    person.click("Records")
    person.sees("Request 1:")
    for button, switch, verb in (("Audit…", "Security", "Start the audit"), ("Governance…", "Run the gov*", "Save")):
        person.click(button)
        person.click(switch)
        person.name_the_agent(auditor.command)
        person.send(verb)
    assert working.view.project.settings.records.audits_itself
    person.click("Conflict log")
    person.until(lambda: person.shown("3 of 3 conflicts"), seconds=90)
