"""The governance roles on the real workflow engine, played by a scripted program."""

import pytest

from teammode.core.reporting.roles import Role
from teammode.core.workflows.records import RunState
from teammode.runner import LAUNCHED
from teammode.services.reporting import conflict_log, final_checks, follow_ups
from teammode.store.workflows import Workflows
from tests.auditor import auditor as auditor
from tests.scene import until


def findings(scene):
    found = conflict_log.entries(scene.app, scene.project.id, only_open=True)
    return sorted((entry.description, entry.file) for entry in found if entry.kind == "audit_finding")


def audits(scene):
    """The roles of each run, once all have ended."""

    def ended():
        runs = Workflows(scene.app.database).latest(scene.project.id, None)[::-1]
        return all(run.state not in (RunState.APPROVED, RunState.RUNNING) for run in runs) and [runs]

    return [list(run.args) for run in until(ended, 90)[0]]


def test_each_role_reads_the_request_and_its_findings_go_to_the_log(scene, auditor):
    scene.write(".env", "TOKEN=abcdef123456\n")
    scene.create().split().finish("T1", scene.a, "src/a.py", "answer = 'abcdef123456'\n")
    auditor.tell(file="src/a.py:1")
    said = scene.cli("audit", "all", "--client-command", auditor.command, "--json")
    assert findings(scene) == sorted((f"{role.label}: Doubt of {role}", "src/a.py") for role in Role)
    assert said["state"] == "completed" and len(said["findings"]) == 7
    assert len({prompt.partition("<material>")[0] for prompt in auditor.prompts().values()}) == 7
    assert all("+answer = '(protected)'" in each and "Agent sequence" in each for each in auditor.prompts().values())
    assert scene.cli("audit", "Conflict_Auditor", "--client-command", auditor.command, "--json")["findings"] == []


def test_a_failed_role_loses_no_others_findings_and_a_resume_adds_its_own(working, auditor):
    auditor.tell(fail="adversarial", file="../outside.txt")
    (working.root.parent / "outside.txt").touch()
    assert "failed" in working.cli("audit", "--client-command", auditor.command, expect=1)
    assert findings(working) == [("Conflict auditor: Doubt of conflict-auditor", "")]
    item = final_checks.on_demand(working.app, working.project.id)[-1]
    assert follow_ups.request(working.app, working.project.id, item) == "queued"
    auditor.tell(file="no/such/file.py")
    working.cli("workflow", "resume")
    assert findings(working) == [("Adversarial: Doubt of adversarial", "")]


def test_with_the_setting_the_roles_run_by_themselves_once_for_each_occasion(working, auditor, monkeypatch):
    working.cli("audit", "--auto", "--client-command", auditor.command)
    monkeypatch.setenv(LAUNCHED, "A")
    working.write("src/a.py", "a = 2\n")
    working.a.submit(task="T1", summary="Done")
    assert "also_consider" not in working.b.diff(task="T1")
    for _ in range(2):
        working.b.review(task="T1", verdict="approve")
    critics = ["adversarial", "conflict-auditor"]
    assert audits(working) == [critics]
    assert "T2: Docs" in auditor.prompts()["adversarial"]
    (working.root / "docs/guide.md").unlink()
    working.finish("T2", working.b, "docs/new.md")
    working.a.complete(summary="Done")
    assert audits(working) == [critics, ["security"], critics]
    for command in ("final-check", "summary", "summary"):
        working.cli(command)
    assert audits(working) == [critics, ["security"], critics, critics]
    assert "Daily summary" in auditor.prompts()["adversarial"] and len(findings(working)) == 3


@pytest.mark.parametrize(("edited", "deleted", "risky"), [(2, False, False), (3, False, True), (0, True, True)])
def test_with_no_client_the_reviewer_is_asked_the_same_questions(working, edited, deleted, risky):
    for number in range(edited):
        working.write(f"src/{number}.py", "x")
    if deleted:
        (working.root / "src/a.py").unlink()
    working.a.submit(task="T1", summary="Done")
    asked = working.b.diff(task="T1")["also_consider"]
    assert "assume" in asked and "contradict" in asked and ("secret" in asked) == risky
    assert "also_consider" not in working.a.diff(task="T1")


def test_the_setting_with_no_client_starts_no_agent(working):
    assert "No client is set up" in working.cli("audit", "--auto")
    working.finish_both().a.complete(summary="Done")
    assert audits(working) == []


def test_an_unknown_role_or_program_is_refused_before_anything_runs(working, auditor):
    assert "code-hygiene" in working.cli("audit", "poet", "--client-command", auditor.command, expect=1)
    assert "was not found" in working.cli("audit", "--auto", "--client-command", "./no-such-program", expect=1)
    assert audits(working) == []
