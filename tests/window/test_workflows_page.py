"""The Workflows page, in the whole window and with real runs in the background."""

import pytest
from PySide6.QtWidgets import QPlainTextEdit, QTableView

from teammode.core.records import Policy
from teammode.services import projects
from teammode.services.workflows import runs, scripts
from tests.services.workflows.conftest import flow as flow


@pytest.fixture
def at_page(flow, person):
    person.click("Workflows")
    person.sees("No workflow has run here")
    return person


def pane(person, name):
    return person.find(name, QPlainTextEdit).toPlainText()


def test_a_saved_script_runs_as_it_was_shown_and_a_refusal_keeps_the_form(flow, person):
    flow.scene.write(".teammode/workflows/greet.py", "log(await agent('<b>' + args['who']))")
    person.click("Workflows")
    person.sees("No workflow has run here")
    person.pick("Run a script", "greet")
    assert "args['who']" in pane(person, "Script to approve")
    flow.scene.write(".teammode/workflows/greet.py", "log('swapped')")
    person.type("Arguments", "who=you")
    person.name_the_agent(" ")
    person.click("Approve and run")
    person.sees("command is empty")
    person.name_the_agent(flow.command)
    person.send("Approve and run")
    person.sees("W1 (greet) completed")
    person.click("Log")
    assert pane(person, "Log") == "<b>you"


def test_a_failed_agent_shows_why_and_a_retry_keeps_the_selection(flow, at_page):
    flaky = "<<sys.exit('it broke') if first('x') else print('mended')>>"
    flow.run(f"phase('Check')\nawait pipeline(['fine', {flaky!r}], agent)")
    at_page.sees("Check: 1 of 2 done")
    at_page.find("Agents", QTableView).selectRow(1)
    at_page.until(lambda: pane(at_page, "Prompt and answer").startswith("it broke"))
    at_page.click("Retry failed items")
    at_page.until(lambda: pane(at_page, "Prompt and answer").startswith("mended"))
    at_page.sees("W1 (test) completed")
    assert len(flow.started) == 3


def test_a_described_task_becomes_a_script_to_approve_and_to_save(flow, at_page):
    flow.behave("""print(json.dumps({"script": "log('drafted')"}))""")
    at_page.click("Describe a task…")
    at_page.type("Task", "Count the files")
    at_page.name_the_agent(flow.command)
    at_page.send("Write the script")
    at_page.click("Read and approve…")
    assert pane(at_page, "Script to approve") == "log('drafted')"
    at_page.send("Approve and run")
    at_page.sees("W2 (Count the files) completed")
    at_page.click("Save script…")
    at_page.type("Name", "count")
    at_page.send("Save")
    assert (flow.scene.root / ".teammode/workflows/count.py").read_text() == "log('drafted')"


def test_on_any_page_the_person_hears_of_a_runs_end_and_of_a_proposal_and_can_decline_it(
    flow, person, tmp_path_factory
):
    person.settle()
    flow.run("1 / 0")
    person.sees("Workflow W1 (test) ended: failed")
    other = projects.approve(flow.app, tmp_path_factory.mktemp("other"))
    runs.propose(flow.app, other, "idea", scripts.checked(b"log(2)"), {})
    person.sees("Workflow W2 (idea) waits for your approval")
    person.click("Show")
    person.click("Decline…")
    person.send("Decline")
    person.sees("W2 (idea) is declined")


def test_a_waiting_agent_is_answered_and_a_run_is_stopped(flow, at_page):
    projects.approve(flow.app, flow.scene.root, policy=Policy.ASK)
    running = flow.start("""await agent("<<write('new.txt', '')>>")\nawait agent("<<signal('up'); wait('never')>>")""")
    at_page.sees("Apply its changes to new.txt?")
    at_page.click("Allow")
    at_page.until((flow.notes / "up").exists)
    at_page.click("Stop")
    at_page.sees("was stopped")
    assert (flow.scene.root / "new.txt").exists() and running.result().run.state == "stopped"
