"""The moments of a merge that a random kill seldom hits: git is stopped there by a filter or a hook of the project."""

import os
import subprocess
from dataclasses import replace

import pytest

from teammode.services import landing, projects, teams
from teammode.services.app import App
from tests.scene import until
from tests.services.test_worktrees import create
from tests.stress.children import Child, call

NEW = {"src/1.txt": "one\n" * 2000, "src/a.py": "a = 2\n", "src/m.stop": "middle\n", "src/z.txt": "last\n"}


@pytest.fixture
def arm(scene, tmp_path):
    """`arm(moment, folder)` has the next git to get that far in that folder kill its whole process group."""
    script = tmp_path / "trap.sh"
    script.write_text(
        f'#!/bin/sh\narmed="{tmp_path}/$1-$(basename "$(pwd)")"\n'
        'if [ -e "$armed" ] && { [ "$1" = checkout ] || grep -q refs/heads; }; then rm "$armed"; kill -9 0; fi\n'
        "exec cat\n"
    )
    script.chmod(0o755)
    scene.write(".git/info/attributes", "*.stop filter=trap\n")
    scene.git("config", "filter.trap.smudge", f"'{script}' checkout")
    scene.write(".git/hooks/reference-transaction", f"#!/bin/sh\n'{script}' \"$1\" > /dev/null\n")
    (scene.root / ".git/hooks/reference-transaction").chmod(0o755)
    return lambda moment, folder: (tmp_path / f"{moment}-{folder}").touch()


@pytest.fixture
def trap(scene, arm):
    """The same, once T1 is ready to be approved."""
    create(scene).propose().confirm()
    for path, text in NEW.items():
        scene.write(scene.at_a / path, text)
    scene.a.submit(task="T1", summary="Done")
    scene.b.diff(task="T1")
    return arm


def killed(scene, engineer, tool, **arguments):
    child = Child(call, scene.app.home, engineer.key, tool, arguments)
    assert not child.said() and child.process.exitcode == -9


def assert_delivered(scene, **more):
    assert scene.a.complete(summary="Done")["completed"]
    assert {path: scene.git("show", f"main:{path}") for path in NEW | more} == NEW | more
    assert scene.git("status", "--porcelain") == ""
    assert teams.end(scene.app, scene.team) == [] and not list(scene.root.glob(".git/**/*.lock"))


def finish_b(scene):
    scene.finish("T2", scene.b, scene.at_b / "docs/guide.md")


@pytest.mark.parametrize("where", ["prepared-A", "checkout-combined", "prepared-combined", "checkout-B"])
def test_a_merge_that_was_killed_inside_git_goes_on(scene, trap, where):
    trap(*where.split("-"))
    killed(scene, scene.b, "review", task="T1", verdict="approve")
    assert list(scene.root.glob(".git/**/*.lock"))
    finish_b(scene)
    assert not scene.view.strays
    assert_delivered(scene)


def test_an_edit_to_a_file_that_a_killed_merge_had_written_is_the_engineers_own(scene, trap):
    trap("checkout", "B")
    killed(scene, scene.b, "review", task="T1", verdict="approve")
    scene.b.claim(paths=["src/1.txt"])
    scene.write(scene.at_b / "src/1.txt", "B's own\n")
    assert "+B's own" in scene.b.diff(task="T2")["diff"]
    assert (scene.at_b / "src/a.py").read_text() == "a = 1\n" and not scene.view.strays


@pytest.mark.parametrize("moment", ["checkout", "prepared"])
def test_a_delivery_that_was_killed_inside_git_goes_on(scene, trap, moment):
    scene.b.review(task="T1", verdict="approve")
    finish_b(scene)
    trap(moment, "project")
    killed(scene, scene.a, "complete", summary="Done")
    assert list(scene.root.glob(".git/**/*.lock"))
    assert_delivered(scene)


@pytest.fixture
def half_delivered(scene, trap):
    scene.b.review(task="T1", verdict="approve")
    finish_b(scene)
    trap("checkout", "project")
    killed(scene, scene.a, "complete", summary="Done")
    return scene


@pytest.mark.parametrize("text", ["a = 2\nmine = True\n", "a = "], ids=["added to", "cut short"])
def test_what_the_person_edits_after_a_killed_delivery_is_kept(half_delivered, text):
    scene = half_delivered
    scene.write("src/a.py", text)
    assert "src/a.py" in scene.a.refused("complete", "incomplete", summary="Done")["message"]
    assert scene.git("status", "--porcelain") == " M src/a.py\n"
    assert (scene.root / "src/a.py").read_text() == text


def test_a_file_that_may_be_git_s_own_half_write_is_copied_and_named_before_it_is_put_back(half_delivered):
    scene = half_delivered
    os.truncate(scene.root / "src/1.txt", 4096)
    assert scene.a.complete(summary="Done")["completed"]
    [told] = [event.text for event in scene.app.events.latest(scene.team, 50) if event.kind == "kept"]
    [copy] = scene.app.home.glob("**/kept/*/src/1.txt")
    assert "src/1.txt" in told and str(copy.parents[1]) in told and copy.read_text() == NEW["src/1.txt"][:4096]


def test_a_delivery_that_got_through_before_the_kill_takes_nothing_back(scene, trap):
    scene.b.review(task="T1", verdict="approve")
    finish_b(scene)
    trap("committed", "project")
    killed(scene, scene.a, "complete", summary="Done")
    (scene.root / "src/z.txt").unlink()
    assert scene.a.complete(summary="Done")["completed"]
    assert scene.git("status", "--porcelain") == " D src/z.txt\n"


def test_a_lock_stays_while_its_git_runs_and_the_person_s_own_is_only_named(scene, trap, monkeypatch):
    monkeypatch.setattr("teammode.workspace.leftovers._PATIENCE_SECONDS", 0.7)
    with subprocess.Popen(["git", "update-index", "--stdin"], cwd=scene.at_a, stdin=subprocess.PIPE):
        until((lock := scene.root / ".git/worktrees/A/index.lock").exists)
        assert "index.lock" in scene.b.refused("review", "unavailable", task="T1", verdict="approve")["message"]
        assert lock.exists()
    finish_b(scene)
    (lock := scene.root / ".git/index.lock").touch()
    assert "index.lock" in scene.a.refused("complete", "incomplete", summary="Done")["message"]
    lock.unlink()
    landing.try_again(scene.app, scene.team)
    assert_delivered(scene)


@pytest.mark.parametrize("hook", ["pre-commit", "post-commit"])
def test_a_killed_commit_in_a_shared_checkout_is_finished_by_the_next(working, hook):
    projects.configure(working.app, working.project.id, lambda old: replace(old, commit_tasks=True))
    working.write(f".git/hooks/{hook}", '#!/bin/sh\nrm "$0"; kill -9 "$TRAPPED" 0\n')
    (working.root / ".git/hooks" / hook).chmod(0o755)
    working.write("src/a.py", "a = 2\n")
    working.a.submit(task="T1", summary="Done")
    assert not Child(trapped_review, working.app.home, working.b.key).said()
    assert (working.root / ".git/index.lock").exists()
    working.finish("T2", working.b, "docs/guide.md")
    assert working.git("log", "--format=%s").splitlines() == ["Docs", "Code", "Start"]
    assert working.git("status", "--porcelain") == "" and not (working.root / ".git/index.lock").exists()


def trapped_review(home, key):
    os.environ["TRAPPED"] = str(os.getpid())
    yield from call(home, key, "review", {"task": "T1", "verdict": "approve"})


def killed_create(scene, arm, moment, folder):
    """Returns the folder of the worktrees that it had begun."""
    scene.write("src/m.stop", "middle\n")
    scene.git("add", ".")
    scene.git("commit", "-qm", "More")
    arm(moment, folder)
    child = Child(create_with_worktrees, scene.app.home, projects.approve(scene.app, scene.root))
    assert not child.said() and child.process.exitcode == -9
    [site] = scene.app.home.glob("projects/*/worktrees/??????")
    return site


def create_with_worktrees(home, project):
    yield teams.create(App(home), project, "Improve the project", ["It works"], worktrees=True)


@pytest.mark.parametrize("where", ["prepared-project", "committed-project", "checkout-B", "committed-combined"])
def test_the_next_create_clears_away_what_a_killed_one_left(scene, arm, where):
    site = killed_create(scene, arm, *where.split("-"))
    create(scene)
    assert site.name not in scene.git("worktree", "list") + scene.git("branch")
    assert not list(site.parent.glob(f"{site.name}*")) and not list(scene.root.glob(".git/**/*.lock"))


def test_the_next_create_keeps_work_that_was_put_in_a_killed_one_s_worktrees(scene, arm):
    site = killed_create(scene, arm, "checkout", "B")
    drafts = [site / "A/draft", site / "B/README.md"]
    for draft in drafts:
        draft.write_text("Mine\n")
    create(scene)
    assert [draft.read_text() for draft in drafts] == ["Mine\n", "Mine\n"]
