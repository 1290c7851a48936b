"""Gates, mostly on an ordinary request that opted into them."""

from pathlib import Path

import psutil
import pytest

from teammode.core.briefs.gates import Standing
from teammode.core.briefs.records import Phase
from teammode.core.launches.settings import Choice
from teammode.core.needs import Kind
from teammode.core.refusal import Refusal
from teammode.services.briefs import steering
from tests import players
from tests.scene import until


def failing(**finding):
    return {"verdict": "fail", "summary": "No.", "findings": [{"problem": "It breaks on empty input.", **finding}]}


@pytest.fixture
def gated(large):
    def start(**script):
        large.rewrite(edits={" fix": {"src/a.py": "a = 3\n"}}, **script)
        large.team = large.scene.create().split().team
        steering.gate(large.app, large.team, "Demo", large.agents)
        large.scene.finish_both().b.verify(criterion="C1")
        return large

    return start


def settled(large):
    return large.run(lambda: large.view.asks or large.scene.view.stage == "ready")


def test_completion_is_refused_until_all_three_pass_and_next_says_to_wait(gated):
    large = gated(answers={"Auditor": ["hang", "usual"]})
    until(lambda: large.roles["Auditor"])
    assert "gates have yet to pass" in large.scene.a.refused("complete", "incomplete", summary="Done")["next"]
    assert large.scene.view.recommended.kind is Kind.NOTHING
    assert "Copying the core logic" in large.prompt("Auditor") and "A on T1, Code: Done" in large.prompt("Auditor")

    psutil.Process(next(each["pid"] for each in players.calls(large.folder) if each["role"] == "Auditor")).kill()
    until(lambda: "Call complete" in large.scene.a.status()["next"])
    assert large.scene.b.complete(summary="Done")["completed"]
    until(lambda: not large.sentinel())


def test_a_verdict_counts_only_for_the_tree_that_it_was_given_on(gated):
    large = gated()
    until(lambda: large.view.gates.standing is Standing.PASSED)
    large.scene.write("README.md", "Changed by the person\n")
    large.scene.cli("stray", "accept", "README.md")
    large.scene.a.refused("complete", "incomplete", summary="Done")
    assert settled(large).gates.round == 2 and "Changed by the person" in large.prompt("Critic")


def test_an_edit_during_a_round_stops_its_agents_and_starts_another(gated):
    large = gated(answers={"Critic": ["hang", "usual"]})
    until(lambda: large.roles["Critic"])
    large.scene.write("README.md", "Changed by the person\n")
    large.scene.cli("stray", "accept", "README.md")
    assert settled(large).gates.round == 2 and large.scene.view.stage == "ready"


def test_the_challenger_works_in_a_disposable_copy_and_its_failing_test_goes_to_the_owner(gated):
    test = {"path": "tests/test_empty.py", "content": "def test_empty():\n    assert parse('') == []\n"}
    found = failing(path="./docs/guide.md:12", test=test)
    large = gated(answers={"Challenger": [found]}, writes={"Challenger": {"src/a.py": "wrecked", "probe.py": ""}})
    task = until(lambda: large.scene.view.tasks[2:])[0]
    assert (task.owner, task.scope) == ("B", ("docs/guide.md", "tests/test_empty.py"))
    assert test["content"] in task.detail and "start_task(task='T3')" in large.scene.b.status()["next"]
    assert not (large.scene.root / "probe.py").exists() and "wrecked" not in (large.scene.root / "src/a.py").read_text()


def test_the_challengers_copy_is_set_up_as_a_worktree_is_and_a_failed_set_up_is_no_pass(gated, large):
    large.scene.write(".gitignore", "vendor/\ninstalled\n")
    large.scene.write("vendor/library.txt", "ignored")
    large.scene.cli("project", "add", ".")
    large.scene.cli("project", "set", "--copy", "vendor", "--set-up", "echo No network && exit 1")
    gated(answers={"Challenger": ["hang"]})
    assert [mark.verdict for mark in settled(large).gates.marks] == ["passed", "no verdict", "passed"]
    assert "No network" in large.scene.view.recommended.detail and not large.roles["Challenger"]

    large.scene.cli("project", "set", "--set-up", "echo > installed")
    steering.retry_gates(large.app, large.team)
    until(lambda: large.roles["Challenger"])
    copy = Path(players.calls(large.folder)[-1]["folder"])
    assert (copy / "vendor/library.txt").exists() and (copy / "installed").exists()
    assert not (large.scene.root / "installed").exists()


def test_a_finding_stands_but_claims_nothing_if_its_path_cannot_be_claimed(gated):
    found = [{"problem": "It breaks.", "path": path} for path in ("../outside.py", ".env", "**", "@browser", "a\x00b")]
    large = gated(answers={"Critic": [failing() | {"findings": found}]})
    task = until(lambda: large.scene.view.tasks[2:])[0]
    assert task.scope == () and task.detail.count("It breaks.") == 5


@pytest.mark.parametrize(
    "script",
    [
        {"answers": {"Critic": ["crash"]}},
        {"answers": {"Critic": ["Looks good to me!", {"verdict": "pass"}]}},
        {"writes": {"Critic": {"src/a.py": "mended by the Critic"}}},
    ],
)
def test_a_gate_that_crashes_talks_nonsense_or_edits_has_not_passed_and_alone_is_asked_again(gated, script):
    large = gated(**script)
    assert [mark.verdict for mark in settled(large).gates.marks] == ["no verdict", "passed", "passed"]
    assert large.scene.view.recommended.kind is Kind.GATES
    large.scene.a.refused("complete", "incomplete", summary="Done")

    large.rewrite(answers={}, writes={})
    steering.resume(large.app, large.team, Choice())
    assert settled(large).gates.standing is Standing.PASSED
    assert (large.roles["Challenger"], large.roles["Auditor"]) == (1, 1)


def test_after_three_rounds_the_person_decides(gated):
    large = gated(answers={"Critic": [failing(path="src/a.py")]})
    with pytest.raises(Refusal, match="need no decision"):
        steering.overrule_gates(large.app, large.team, "")
    view = settled(large)
    assert (view.gates.round, view.gates.standing, len(large.scene.view.tasks)) == (3, Standing.DISPUTED, 4)
    assert "Critic, on src/a.py: It breaks" in large.prompt("Auditor")
    assert "these files changed: src/a.py\n" in large.prompt("Auditor")
    shown = large.scene.cli("gates", "show")
    assert "src/a.py: It breaks on empty input." in shown and "teammode gates overrule" in shown

    large.scene.cli("gates", "overrule", "--reason", "Input is never empty")
    assert settled(large).gates.overruled == "Input is never empty" and large.scene.view.stage == "ready"
    report = large.scene.cli("report")
    assert "Overruled, in round 3." in report and "- Critic: 1 finding. No.\n    - It breaks" in report
    assert "- Let the work through the gates: Input is never empty" in report


def test_cancelling_the_findings_task_gets_the_person_and_no_second_opinion(gated):
    large = gated(answers={"Critic": [failing(path="src/a.py"), "usual"]})
    until(lambda: large.scene.view.tasks[2:])
    large.scene.a.stop_task(task="T3", reason="It is wrong", cancel=True)
    assert "left the gates' findings" in large.scene.view.recommended.title and large.roles["Critic"] == 1

    steering.retry_gates(large.app, large.team)
    assert settled(large).gates.standing is Standing.PASSED and large.scene.view.tasks[3].state == "done"


def test_the_project_is_not_presented_until_the_success_auditor_passes_the_whole_brief(large):
    rulings = {"R1": {"ok": True, "why": "It ran."}, "A1": {"ok": False, "why": "Nothing starts it."}}
    large.rewrite(answers={"Success Auditor": [players.PASS | {"rulings": rulings}, "usual"]})
    view = large.small().run()
    assert (view.roadmap.phase, view.steps[-1].milestone.rounds) == (Phase.DONE, 2)
    assert "A1 is not met: Nothing starts it." in large.scene.view.tasks[0].detail


def test_a_secret_that_a_gate_quotes_goes_no_further(gated, scene):
    scene.write(".env", "TOKEN=hunter2-of-the-project\n")
    large = gated(answers={"Challenger": [failing(problem="It logs hunter2-of-the-project.")]})
    told = until(lambda: "It logs" in (reply := str([large.scene.a.join(), large.scene.b.join()])) and reply)
    assert "It logs (protected)." in told and "hunter2" not in told
