"""Cross-review, and strays as submit, review and complete catch them with no watcher."""

import shutil

import pytest

from teammode.core.records import Verdict
from teammode.core.refusal import Refusal
from teammode.services import decisions, diffs, strays
from tests.services.calls import states


@pytest.fixture
def submitted(working):
    working.write("src/a.py", "a = 2\n")
    working.a.submit(task="T1", summary="Done")
    return working


def test_submitting_needs_a_real_change_under_the_tasks_claims(working):
    working.write("src/a.py", "a = 1\n")
    working.write("src/__pycache__/a.pyc", "litter")
    working.write("docs/guide.md", "B's\n")
    working.a.refused("submit", "no_changes", task="T1", summary="Done")


def test_a_diff_has_the_tasks_own_additions_and_deletions(working):
    (working.root / "src/a.py").rename(working.root / "src/b.py")
    working.write("docs/guide.md", "B's\n")
    diff = working.b.diff(task="T1")["diff"]
    assert "src/a.py" in diff and "src/b.py" in diff and "guide" not in diff
    assert "src/a.py" not in working.b.diff(task="T1", path="src/b.py")["diff"]


def test_nobody_approves_their_own_work_or_what_was_not_submitted(submitted):
    submitted.a.refused("review", "own_work", task="T1", verdict="approve")
    submitted.a.refused("review", "wrong_stage", task="T2", verdict="approve")


def test_returning_a_task_needs_findings(submitted):
    for findings in (None, [], [" "]):
        submitted.b.refused("review", "invalid", task="T1", verdict="changes", findings=findings)


def test_an_approval_is_stale_if_the_files_changed_after_submitting(submitted):
    a, b = submitted.a, submitted.b
    b.diff(task="T1")
    submitted.write("src/extra.py", "slipped in\n")
    b.refused("review", "stale", task="T1", verdict="approve")
    assert "submit(task='T1'" in a.status()["next"]
    a.submit(task="T1", summary="With one more file")
    assert "diff(task='T1')" in b.refused("review", "stale", task="T1", verdict="approve")["next"]
    assert "+slipped in" in b.diff(task="T1")["diff"]
    assert b.review(task="T1", verdict="approve")["state"] == "done"


def test_the_persons_approval_is_bound_to_what_they_were_shown(submitted):
    shown = diffs.of_task(submitted.app, submitted.team, "T1").content
    submitted.write("src/a.py", "a = 3\n")
    submitted.a.submit(task="T1", summary="Again")
    with pytest.raises(Refusal, match="has changed since"):
        decisions.review_task(submitted.app, submitted.team, "T1", Verdict.APPROVE, saw=shown)


def test_a_second_round_shows_the_findings_and_what_changed_since(submitted):
    submitted.b.review(task="T1", verdict="changes", findings=["a must be 3"])
    assert submitted.a.start_task(task="T1")["about"]["findings"] == "a must be 3"
    submitted.write("src/a.py", "a = 3\n")
    submitted.a.submit(task="T1", summary="Fixed")
    reply = submitted.b.diff(task="T1")
    assert reply["earlier_findings"] == "a must be 3"
    assert "-a = 2\n+a = 3" in reply["changed_since_findings"] and "-a = 1\n+a = 3" in reply["diff"]


def test_the_person_settles_a_task_after_three_rounds(submitted):
    for round in range(3):
        submitted.write("src/a.py", f"a = {round + 5}\n")
        submitted.a.submit(task="T1", summary="Another try")
        submitted.b.review(task="T1", verdict="changes", findings=["Still wrong"])
    submitted.a.refused("start_task", "needs_approval", task="T1")
    assert submitted.view.recommended.kind == "settle_task"
    decisions.review_task(submitted.app, submitted.team, "T1", Verdict.APPROVE)
    assert states(submitted)[0] == "done"


def test_a_long_diff_is_paged_and_nothing_is_left_out(working):
    lines = [f"line {number} " + "x" * 70 for number in range(1000)]
    working.write("src/long.py", "\n".join(lines) + "\n")
    first = working.b.diff(task="T1")
    assert "page=2" in first["next"]
    text = "".join(working.b.diff(task="T1", page=page + 1)["diff"] for page in range(first["pages"]))
    assert [line[1:] for line in text.splitlines() if line.startswith("+line")] == lines
    working.b.refused("diff", "invalid", task="T1", page=first["pages"] + 1)


def test_an_edit_after_approval_holds_up_completion_until_it_is_undone(working):
    working.finish("T1", working.a, "src/a.py", "approved\n")
    working.finish("T2", working.b, "docs/guide.md")
    working.write("src/a.py", "slipped in\n")
    assert "src/a.py" in working.a.refused("complete", "stray_changes", summary="Delivered")["message"]
    working.write("src/a.py", "approved\n")
    working.a.complete(summary="Delivered")


def test_a_stray_joins_the_diff_of_whoever_claims_it(working):
    working.write("src/a.py", "a = 2\n")
    working.write("README.md", "Unclaimed\n")
    assert working.a.submit(task="T1", summary="Done")["strays"] == [{"path": "README.md"}]
    assert working.b.claim(paths=["README.md"])["joined_your_diff"] == "README.md"
    assert "+Unclaimed" in working.a.diff(task="T2")["diff"] and not working.view.strays


def test_the_persons_edit_blames_nobody_and_one_action_accepts_it(working):
    working.write("README.md", "The person's\n")
    reply = working.finish_both().a.refused("complete", "stray_changes", summary="Delivered")
    assert "revert" not in str(reply).lower() and "leave it to the person" in reply["next"]
    strays.accept(working.app, working.team, working.view.recommended.subjects)
    working.a.complete(summary="Delivered")


def test_a_wide_claim_does_not_reach_a_protected_file(working):
    working.write("src/.env", "TOKEN=hidden\n")
    working.write("src/a.py", "a = 2\n")
    assert working.a.submit(task="T1", summary="Done")["strays"] == [{"path": "src/.env"}]
    assert "hidden" not in str(working.b.diff(task="T1"))


def test_what_was_dirty_at_the_start_is_the_persons_and_their_git_state_is_untouched(scene):
    scene.write("src/a.py", "a = 1\nthe person's\n")
    scene.write("README.md", "Staged\n")
    scene.write("notes.txt", "Untracked\n")
    scene.git("add", "README.md")
    before = {path: path.read_bytes() for path in (scene.root / ".git").rglob("*") if path.is_file()}
    scene.create().split().finish("T1", scene.a, "src/a.py", "a = 1\nthe person's\nby A\n")
    assert " the person's\n+by A" in scene.b.diff(task="T1")["diff"] and not scene.view.strays
    scene.finish("T2", scene.b, "docs/guide.md")
    scene.a.complete(summary="Delivered")
    assert {path: path.read_bytes() for path in (scene.root / ".git").rglob("*") if path.is_file()} == before


def test_the_persons_approval_is_of_the_diff_that_they_read(working):
    for text in ("a = 2\n", "a = 3\n"):
        working.write("src/a.py", text)
        working.a.submit(task="T1", summary="Done")
        if "2" in text:
            working.cli("diff", "T1")
    assert working.cli("approve", "task", "T1", "--json", expect=1)["error"] == "stale"
    assert "+a = 3" in working.cli("diff", "T1")
    working.cli("approve", "task", "T1")
    assert working.view.tasks[0].state == "done"


def test_reading_one_file_of_several_does_not_clear_a_stale_reading(working):
    working.write("src/a.py", "a = 2\n")
    working.write("src/b.py", "b = 1\n")
    working.a.submit(task="T1", summary="Done")
    working.b.diff(task="T1")
    working.write("src/b.py", "b = 2\n")
    working.a.submit(task="T1", summary="Done")
    assert "diff(task='T1')" in working.b.diff(task="T1", path="src/a.py")["next"]
    working.b.refused("review", "stale", task="T1", verdict="approve")
    working.b.diff(task="T1", path="src")
    assert working.b.review(task="T1", verdict="approve")["state"] == "done"


@pytest.mark.parametrize("secret", [".env", "deep/down/server.pem"])
@pytest.mark.parametrize("bring", [shutil.copy, shutil.move])
def test_a_protected_file_under_another_name_is_still_not_shown(scene, secret, bring):
    scene.write(secret, "KEY=hunter2\n")
    scene.write(".env.empty", "")
    scene.create().split()
    bring(scene.root / secret, scene.root / "src/settings.cfg")
    scene.write("src/__init__.py", "")
    shown = scene.b.diff(task="T1")["diff"]
    assert "hunter2" not in shown and shown.count("protected file") == shown.count(f"protected file {secret}") == 1


def test_what_a_protected_link_leads_to_is_not_claimed_by_that_name_or_shown(scene):
    scene.write("src/prod", "KEY=hunter2\n")
    (scene.root / ".env").symlink_to("src/prod")
    scene.create().split().b.refused("claim", "bad_path", paths=[".env"])
    scene.write("src/prod", "KEY=hunter3\n")
    assert "hunter" not in scene.b.diff(task="T1")["diff"]
