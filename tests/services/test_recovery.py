import os
import shutil

import pytest

from teammode.core.needs import Kind
from teammode.core.refusal import Refusal
from teammode.services import diffs, pruning, recovery, strays, teams
from teammode.services.looking import look
from teammode.workspace.private_index import LARGEST_COPY

WORK = {"src/a.py": "a = 2\n", "src/new/b.py": "b = 1\n", "docs/guide.md": "Better\n", "docs/new.md": "New\n"}


def on_disk(scene):
    files = (file for file in scene.root.rglob("*") if file.is_file() and ".git" not in file.parts)
    return {file.relative_to(scene.root).as_posix(): file.read_bytes() for file in files}


def alarmed(scene):
    look(scene.app, scene.team)
    return any(need.kind is Kind.WIPED for need in scene.view.needs)


def reset_and_clean(scene):
    scene.git("reset", "-q", "--hard")
    look(scene.app, scene.team)
    scene.git("clean", "-qfd")


@pytest.fixture
def busy(working):
    for path, text in WORK.items():
        working.write(path, text)
    look(working.app, working.team)
    return working


@pytest.mark.parametrize(
    "wipe",
    [
        reset_and_clean,
        lambda scene: scene.git("stash", "-qu"),
        lambda scene: scene.git("clean", "-qfd"),
        lambda scene: shutil.rmtree(scene.root / "src"),
    ],
)
def test_a_wipe_raises_the_alarm_and_recover_puts_back_both_engineers_work(busy, wipe):
    before, diff = on_disk(busy), busy.b.diff(task="T1")["diff"]
    wipe(busy)
    assert alarmed(busy) and "wiped" in str(busy.b.status()["news"])
    busy.cli("recover")
    assert on_disk(busy) == before and busy.b.diff(task="T1")["diff"] == diff
    assert not alarmed(busy) and not busy.view.strays


def test_a_whole_project_that_was_deleted_is_recovered(busy):
    before = on_disk(busy)
    shutil.rmtree(busy.root)
    recovery.recover(busy.app, busy.team)
    assert on_disk(busy) == before


def test_a_reset_to_a_commit_made_mid_task_is_a_wipe_too(busy):
    busy.git("commit", "-qam", "So far")
    os.utime(busy.root / ".git/refs/heads/main", (1, 1))  # A reset in the same clock tick cannot be told apart.
    for path in ("src/a.py", "docs/guide.md"):
        busy.write(path, "latest\n")
    before = look(busy.app, busy.team)
    busy.git("reset", "-q", "--hard")
    assert alarmed(busy)
    recovery.recover(busy.app, busy.team)
    assert look(busy.app, busy.team) == before


def test_named_files_and_deleted_folders_are_recovered_alone(busy):
    reset_and_clean(busy)
    assert busy.cli("recover", "src/new", "docs/guide.md", "--json") == {"recovered": ["docs/guide.md", "src/new/b.py"]}
    assert busy.cli("recover", "--list", "--json") == {"wiped": ["src/a.py", "docs/new.md"]}
    assert "No wiped version of README.md" in busy.cli("recover", "README.md", expect=1)


def test_moving_files_or_undoing_one_is_no_alarm_and_a_meant_wipe_can_be_dismissed(busy):
    (busy.root / "src/new").rename(busy.root / "src/moved")
    busy.git("restore", "src/a.py")
    assert not alarmed(busy)
    reset_and_clean(busy)
    assert alarmed(busy)
    recovery.dismiss(busy.app, busy.team)
    assert not alarmed(busy) and "docs/new.md" in recovery.recover(busy.app, busy.team, ["docs/"])


def test_recovering_over_newer_work_needs_its_name_and_keeps_it(busy):
    reset_and_clean(busy)
    look(busy.app, busy.team)
    busy.write("src/a.py", "started again\n")
    assert "src/a.py" not in recovery.recover(busy.app, busy.team)
    recovery.recover(busy.app, busy.team, ["src/a.py"])
    assert on_disk(busy)["src/a.py"] == b"a = 2\n"
    strays.undo(busy.app, busy.team)
    assert on_disk(busy)["src/a.py"] == b"started again\n"


def test_work_that_outlasted_its_request_is_recovered_from_checkpoints(busy):
    before = on_disk(busy)
    teams.cancel_request(busy.app, busy.team)
    os.utime(busy.root / ".git/refs/heads/main", (1, 1))
    reset_and_clean(busy)
    assert recovery.recover(busy.app, busy.team) == sorted(WORK)
    assert on_disk(busy) == before


def test_with_nothing_wiped_recover_changes_nothing(busy):
    with pytest.raises(Refusal, match="Nothing was wiped"):
        recovery.recover(busy.app, busy.team)


def test_a_restore_settles_strays_and_can_be_undone_with_the_newest_edit(working):
    clean = on_disk(working)
    working.write("README.md", "first\n")
    working.write("extra/new.txt", "new\n")
    (working.root / "lock.txt").unlink()
    look(working.app, working.team)
    working.write("README.md", "newer than the app had seen\n")
    strayed = on_disk(working)
    assert len(working.cli("stray", "restore", ".", "--json")["restored"]) == 3
    assert on_disk(working) == clean and not working.view.strays and not alarmed(working)
    working.cli("stray", "undo")
    assert on_disk(working) == strayed and len(working.view.strays) == 3


def test_an_undo_history_that_a_power_cut_emptied_stops_no_restore(working):
    (working.app.folder(working.project) / "replaced.json").touch()
    working.write("README.md", "stray\n")
    assert strays.restore(working.app, working.team, ["README.md"]) == strays.undo(working.app, working.team)


def test_an_earlier_restore_is_undone_by_naming_its_file(working):
    for path in ("README.md", "lock.txt"):
        working.write(path, "stray\n")
        strays.restore(working.app, working.team, [path])
    assert strays.undo(working.app, working.team, ["README.md"]) == ["README.md"]
    assert [stray.id for stray in working.view.strays] == ["README.md"]


def test_a_file_that_replaced_a_folder_is_restored_to_the_folder(scene):
    scene.write("lib/deep/a", "kept\n")
    clean = on_disk(scene.create().split())
    shutil.rmtree(scene.root / "lib")
    scene.write("lib", "a file now\n")
    strays.restore(scene.app, scene.team, ["lib/"])
    assert on_disk(scene) == clean
    strays.undo(scene.app, scene.team)
    assert on_disk(scene)["lib"] == b"a file now\n"


def test_restoring_a_cancelled_tasks_files_is_no_wipe(busy):
    busy.a.stop_task(task="T1", reason="Not needed", cancel=True)
    strays.restore(busy.app, busy.team, ["src/"])
    assert not alarmed(busy) and not busy.view.strays and on_disk(busy)["src/a.py"] == b"a = 1\n"


def test_a_restore_that_could_not_keep_the_present_content_is_refused(working):
    os.truncate(working.root / "README.md", LARGEST_COPY + 1)
    with pytest.raises(Refusal, match="too large"):
        strays.restore(working.app, working.team, ["README.md"])
    assert (working.root / "README.md").stat().st_size == LARGEST_COPY + 1


def test_pruning_keeps_what_past_requests_wipes_and_undo_need(working):
    app, team = working.app, working.team
    working.write("src/a.py", "a passing version\n")
    snapshots = app.snapshots(working.project)
    passing = snapshots.files(look(app, team))["src/a.py"]
    working.finish("T1", working.a, "src/a.py", "reviewed\n")
    working.write("src/a.py", "later\n")
    teams.cancel_request(app, team)
    teams.request(app, team, "Next", ["It works"])
    for path in ("undone.txt", "wiped.txt"):
        working.write(path, path)
    strays.restore(app, team, ["undone.txt"])
    (working.root / "wiped.txt").unlink()
    look(app, team)
    pruning.prune(app, working.project, budget=0)
    assert not snapshots.objects.existing([passing[7:]])
    assert "+reviewed" in diffs.of_task(app, team, "T1", request=1).patches[0].text
    assert strays.undo(app, team) + recovery.recover(app, team) == ["undone.txt", "wiped.txt"]


def share_then_cancel(scene, *versions):
    """A, and then B, edits the lock file. A's task is cancelled."""
    for engineer, text in zip((scene.a, scene.b), versions, strict=True):
        engineer.claim(paths=["lock.txt"])
        scene.write("lock.txt", text)
        engineer.release(paths=["lock.txt"])
    scene.a.stop_task(task="T1", reason="Not needed", cancel=True)


def test_restoring_a_cancelled_tasks_edit_keeps_the_teammates_later_one(working):
    share_then_cancel(working, "A's\none\n", "A's\none\nB's\n")
    [shown] = strays.diff(working.app, working.team)
    assert "+A's" in shown.text and "+B's" not in shown.text
    strays.restore(working.app, working.team, ["lock.txt"])
    assert on_disk(working)["lock.txt"] == b"one\nB's\n" and not working.view.strays
    assert "+B's" in working.a.diff(task="T2")["diff"]
    strays.undo(working.app, working.team)
    assert on_disk(working)["lock.txt"] == b"A's\none\nB's\n" and working.view.strays


def test_a_restore_that_cannot_spare_the_teammates_edit_is_refused(working):
    share_then_cancel(working, "A's\n", "A's, and B's\n")
    with pytest.raises(Refusal, match="cannot be kept apart"):
        strays.restore(working.app, working.team, ["lock.txt"])
    assert on_disk(working)["lock.txt"] == b"A's, and B's\n"
    assert "+A's, and B's" in strays.diff(working.app, working.team)[0].text


def test_a_restore_that_fails_for_one_file_changes_none(working):
    working.write("README.md", "Stray")
    working.write("new.txt", "Stray")
    (working.root / "lock.txt").unlink()
    working.write("lock.txt/a.pyc", "litter")
    with pytest.raises(Refusal, match=r"lock\.txt is a folder now"):
        strays.restore(working.app, working.team, ["**"])
    assert [(working.root / path).read_text() for path in ("README.md", "new.txt")] == ["Stray", "Stray"]
    with pytest.raises(Refusal, match="nothing to undo"):
        strays.undo(working.app, working.team)
