"""Whole large projects. The Sentinel, the workflow scripts and every scripted role run in real processes."""

import shlex
import sys
from dataclasses import replace

import psutil
import pytest

from teammode.core.briefs import duties
from teammode.core.briefs.records import Phase
from teammode.core.launches.settings import Choice
from teammode.core.needs import Kind
from teammode.core.records import Staffing
from teammode.core.refusal import Refusal
from teammode.runner import LAUNCHED
from teammode.services import progress, teams
from teammode.services.briefs import steering, views
from teammode.services.watching import keep_watching
from tests import players
from tests.large_project import brief, planned
from tests.scene import until

PYTHON = f"{shlex.quote(sys.executable)} -S -B"
CONVERT = "def to_ml(cups):\n    return cups * 240\n"
SCALE = "def scale(amount, factor):\n    return amount * factor\n"
TEST = (
    "import unittest\nfrom {} import *\n\nclass Test(unittest.TestCase):\n    def test_it(self):\n        assert {}\n"
)
SKIP = "    @unittest.skip('later')\n"
PASSING = TEST.format("scale", "scale(2, 2) == 4") + "\n{0}    def test_zero(self):\n        assert not scale(0, 2)\n"


def test_a_planted_facade_and_a_skipped_test_are_both_stopped_on_the_way_through_three_milestones(large):
    large.rewrite(
        plan=[
            planned("docs", ["convert", "scale"], ["R3"]),
            planned("convert", [], ["R1"], ["The code", "Its test"]),
            planned("scale", [], ["R2"]),
        ],
        edits={
            "M1": {
                "A": {"convert.py": "def to_ml(cups):\n    return 480\n"},
                "B": {"test_convert.py": TEST.format("convert", "to_ml(2) == 480")},
            },
            "M1 fix": {"convert.py": CONVERT},
            "M2": {"A": {"scale.py": SCALE, "test_scale.py": PASSING.format(SKIP)}},
            "M2 fix": {"test_scale.py": PASSING.format("")},
            "M3": {"A": {"USAGE.md": "Call to_ml.\n"}},
        },
    )
    requirements = [
        f"It converts [check: {PYTHON} -m unittest test_convert]",
        f"It scales [check: {PYTHON} -m unittest test_scale]",
        "It is documented [rubric: a newcomer can follow it]",
    ]
    view = large.approve(requirements=requirements).run()

    assert view.roadmap.phase is Phase.DONE
    assert [(s.milestone.id, s.milestone.after, s.depth, s.milestone.rounds) for s in view.steps] == [
        ("M1", (), 0, 2),
        ("M2", (), 0, 2),
        ("M3", ("M1", "M2"), 1, 1),
        ("Audit", ("M3",), 2, 1),
    ]
    assert all(mark.verdict == "passed" for step in view.steps for mark in step.marks)
    first, second = (progress.of_request(large.app, large.team, number) for number in (2, 3))
    assert (first.request.staffing, second.request.staffing) == (Staffing.SPLIT, Staffing.SOLO)
    assert (first.tasks[-1].owner, first.tasks[-1].scope) == ("A", ("convert.py",))
    assert "may be a facade" in first.tasks[-1].detail and "newly skips" in second.tasks[-1].detail
    assert (large.scene.root / "convert.py").read_text().startswith(CONVERT)
    assert "skip" not in (large.scene.root / "test_scale.py").read_text()

    gates = dict.fromkeys(("Critic", "Challenger", "Auditor"), 5)
    assert (
        large.roles == {"Questions": 1, "Explorer": 2, "Orchestrator": 1, "Successor": 3, "Success Auditor": 1} | gates
    )
    assert "I looked." in large.prompt("Orchestrator")
    assert "Delivered M2" in large.prompt("Successor") and "Mind the units." in large.prompt("Successor")
    assert "R3. It is documented [rubric: a newcomer can follow it]" in large.prompt("Critic")
    assert "convert.py" not in large.prompt("Critic")  # An earlier milestone's.
    last = large.prompt("Success Auditor")
    assert "+def to_ml" in last and "A1. A cook can use it" in last and "Ran 2 tests" in last
    assert not any(each["folder"].startswith(str(large.scene.root)) for each in players.calls(large.folder))

    report = large.scene.cli("report", "--request", 2)
    assert "> convert is there." in report and "Passed, in round 2." in report and str(large.app.home) not in report

    until(lambda: not large.sentinel())
    folder = views.of(large.app, large.team).artifacts
    assert (folder / "request.md").read_text().strip() == brief(large.scene.root, requirements).strip()
    assert "After: M1, M2" in (folder / "plan.md").read_text()
    assert "The Success Auditor passed" in (folder / "progress.md").read_text()


def test_one_confirmation_takes_a_new_folder_to_the_end_with_launched_workers(large, tmp_path):
    root, file = tmp_path / "new" / "units", tmp_path / "brief.md"
    file.write_bytes(b"\xef\xbb\xbf" + brief(root).replace("\n", "\r\n").encode())
    approve = [
        "brief",
        "approve",
        file,
        "--path",
        "ITERATIVE",
        "--client-command",
        large.agents.command.replace(" -S", ""),
    ]

    said = large.scene.cli(*approve, expect=1)
    assert "not approved" in said and "exit 0" in said and "Path: iterative" in said and not root.exists()

    large.team = large.scene.cli(*approve, "--yes", "--json")["team"]
    until(lambda: not large.view.live, 120)
    shown = large.scene.cli("brief", "show", root, "--json")
    assert (shown["phase"], [each["status"] for each in shown["milestones"]]) == ("done", ["done", "done"])
    assert "Critic: passed; Challenger: passed; Auditor: passed" in large.scene.cli("brief", "show", root)
    assert large.roles == {"Critic": 1, "Challenger": 1, "Auditor": 1, "Success Auditor": 1}
    assert (root / "one.txt").read_text() == "1\n"


def test_with_worktrees_the_gates_judge_the_combined_tree_before_it_is_merged(large):
    large.rewrite(answers={"Critic": ["hang"]}).small(worktrees=True).run(lambda: large.roles["Critic"])
    critic = next(each for each in players.calls(large.folder) if each["role"] == "Critic")
    with open(f"{critic['folder']}/one.txt") as copied:
        assert copied.read() == "1\n"
    assert "+++ b/one.txt" in large.prompt("Critic") and not (large.scene.root / "one.txt").exists()

    large.rewrite(answers={})
    psutil.Process(critic["pid"]).kill()
    assert large.run().roadmap.phase is Phase.DONE
    assert (large.scene.root / "one.txt").exists()


def test_a_worker_is_not_told_of_the_request_that_only_records_the_brief(large):
    terms = steering.terms(large.app, brief(large.scene.root), large.agents, launch=False)
    large.team, kickoffs = steering.approve(large.app, terms)
    assert "opened request 1" not in str(large.scene.engineer(kickoffs[0].key).join())


def goal_of_first_milestone(large):
    until(lambda: large.view.gates)
    return large.scene.view.request.goal


def test_a_document_is_reviewed_from_four_angles_and_then_in_one_synthesis(large):
    large.approve(title="Review the guide", scope="Review the document docs/guide.md.")
    assert "A synthesis of 4 reviews" in goal_of_first_milestone(large)
    assert large.roles == {"Reviewers": 4, "Synthesis": 1}
    assert large.run().roadmap.phase is Phase.DONE


def test_only_a_proof_that_a_checker_upholds_goes_on(large):
    large.rewrite(unsound=["Argument"]).approve(title="Squares", scope="Prove that no square is negative.")
    assert "Nothing survived checking" in until(lambda: large.view.asks)[0].detail
    assert large.roles == {"Prover": 3, "Searcher": 1, "Checker": 3} and not large.view.steps

    large.rewrite(unsound=["Argument 1", "Argument 3"])
    steering.resume(large.app, large.team, Choice())
    assert "## The claim is true\n\nArgument 2" in goal_of_first_milestone(large)
    assert "<objections>" in large.prompt("Prover")


def test_a_disproof_stands_whoever_found_it_unless_a_proof_is_upheld_too(large):
    found = {"shows": "false", "argument": "Take 41."}
    large.rewrite(answers={"Searcher": [found]}).approve(head="Path: proof")
    assert "both upheld" in until(lambda: large.view.asks)[0].detail

    large.rewrite(answers={"Searcher": [found], "Prover": [found]})
    steering.resume(large.app, large.team, Choice())
    assert "## The claim is false\n\nTake 41." in goal_of_first_milestone(large)


def test_a_tournament_starts_no_more_agents_than_it_showed(large):
    head = "Path: tournament\nEntrants: 5"
    assert "up to 14 agents" in "".join(steering.terms(large.app, brief(head=head), large.agents).lines)
    large.rewrite(unsound=["Entry 5"]).approve(head=head, scope="Prove that it holds.")
    assert goal_of_first_milestone(large).endswith("Entry 4")
    assert large.roles == {"Entrant": 5, "Checker": 5, "Judge": 3}
    assert all("a whole proof" in large.prompt(role) for role in large.roles)


def test_a_cyclic_plan_goes_back_with_its_cause_and_then_to_the_person(large):
    cyclic = [planned("M1", ["M2"], ["R1"]), planned("M2", ["M1"])]
    large.rewrite(plan=cyclic).approve()
    until(lambda: large.view.asks)
    need = large.scene.view.recommended
    assert need.kind is Kind.ROADMAP and "M1 needs M2 needs M1" in need.detail
    assert "M1 needs M2 needs M1" in large.prompt("Orchestrator")
    assert (large.roles["Orchestrator"], large.roles["Explorer"], large.view.steps) == (3, 2, ())
    assert "Edit nothing" in large.scene.a.status()["next"]

    large.rewrite(plan=[planned("M1", requirements=["r1"])])
    large.scene.cli("brief", "resume")
    until(lambda: large.view.steps)


def test_after_a_kill_at_each_step_it_resumes_by_itself_and_repeats_no_finished_agent(large):
    steps = ["Questions", "Explorer", "Orchestrator", "Successor", "Challenger", "Success Auditor"]
    large.rewrite(answers={role: ["hang", "usual"] for role in steps})
    large.rewrite(answers=large.script["answers"] | {"Questions": ["hang", {"questions": ["What is there?"]}]})
    large.approve()

    def others_done():
        return sum(each.state == "running" for each in views.of(large.app, large.team).agents) == 1

    for role in steps:
        large.run(lambda role=role: large.roles[role] and others_done())
        if role == "Challenger":
            until(lambda: sum(each.state == "done" for each in views.of(large.app, large.team).agents) == 2)
        hung = psutil.Process(next(each["pid"] for each in players.calls(large.folder) if each["role"] == role))
        large.sentinel().kill()
        until(lambda hung=hung: not hung.is_running() or hung.status() == psutil.STATUS_ZOMBIE)
        until(lambda: large.scene.a.status(after=large.scene.a.status()["revision"], wait=0.01) and large.sentinel())
    assert large.run().roadmap.phase is Phase.DONE
    assert large.roles == dict.fromkeys(steps, 2) | {"Critic": 1, "Auditor": 1}
    assert large.scene.view.request.number == 3


def test_the_watcher_replaces_a_killed_sentinel_until_the_third_kill_at_one_step(large):
    large.rewrite(answers={"Questions": ["hang"]}).approve()
    with keep_watching(large.app):
        for started in (1, 2, 3):
            until(lambda started=started: large.roles["Questions"] == started)
            large.sentinel().kill()
        need = until(lambda: large.scene.view.needs)[0]
    assert need.title == "The Sentinel has stopped" and "killed 3 times" in need.detail
    assert "teammode brief resume" in large.scene.cli("status") and not large.sentinel()

    large.rewrite(answers={})
    steering.resume(large.app, large.team, Choice())
    until(lambda: large.view.steps)


def test_pause_stops_the_agents_and_resume_goes_on(large):
    large.rewrite(answers={"Orchestrator": ["hang", "usual"]}).approve()
    until(lambda: large.roles["Orchestrator"])
    teams.pause(large.app, large.team)
    until(lambda: not psutil.pid_exists(players.calls(large.folder)[-1]["pid"]))
    assert not large.view.steps
    teams.resume(large.app, large.team)
    until(lambda: large.view.steps)
    assert not large.view.asks and large.roles["Explorer"] == 2


def test_what_a_cancelled_milestone_left_behind_still_faces_the_gates(large):
    large.small()
    until(lambda: large.view.gates)
    large.scene.write("left.py", "def solve(puzzle):\n    return 42\n")
    teams.cancel_request(large.app, large.team)
    assert "M1 was cancelled" in large.view.asks[0].detail
    steering.resume(large.app, large.team, Choice())
    large.run(lambda: large.roles["Auditor"])
    assert "left.py may be a facade" in large.prompt("Auditor")


def test_a_team_carries_one_brief_at_a_time_and_takes_another_after_a_cancel(large):
    large.small()
    until(lambda: large.view.gates)
    with pytest.raises(Refusal, match="still at work"):
        large.small(requirements=["It is fast [metric: echo other]"])
    assert large.scene.view.project.settings.checks == ("exit 0",)

    large.scene.cli("brief", "cancel", "--yes")
    assert large.scene.view.stage == "ready" and "Gates of M1: not passed" in large.scene.cli("gates", "show")
    assert large.small(title="Again").run().roadmap.phase is Phase.DONE


def test_an_agent_that_the_app_started_cannot_approve_a_brief(large, monkeypatch):
    monkeypatch.setenv(LAUNCHED, "1")
    with pytest.raises(Refusal, match="Only the person"):
        large.approve()
    assert not large.app.projects.all()


def test_the_sentinel_posts_progress_every_ten_minutes_but_not_while_paused(large):
    large.small()
    until(lambda: large.view.gates)

    def posts(minutes):
        with large.app.change(large.team) as team:
            team.sentinels.put(replace(team.sentinels[""], posted_at=team.now - 60 * minutes))
            return duties.post_is_due(team)

    assert not posts(9) and posts(11)
    until(lambda: large.app.events.latest(large.team, 1)[0].text == "0 of 1 milestone done. M1 is planning.")
    teams.pause(large.app, large.team)
    assert not posts(11)


def test_a_sentinel_that_cannot_go_on_says_why(large):
    large.rewrite(answers={"Successor": ["hang", "usual"]}).approve()
    until(lambda: large.roles["Successor"])
    progress_file = views.of(large.app, large.team).artifacts / "progress.md"
    until(lambda: "M1 is next" in progress_file.read_text())
    progress_file.unlink()
    progress_file.mkdir()
    psutil.Process(players.calls(large.folder)[-1]["pid"]).kill()
    assert "progress.md" in until(lambda: large.scene.view.needs)[0].detail
