import os
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from filelock import FileLock

from teammode import locations
from teammode.core.needs import Kind
from teammode.core.records import Cause
from teammode.services import pruning, recovery, strays, teams
from teammode.services.looking import look
from teammode.services.watching import keep_watching
from teammode.workspace.snapshots import Snapshots
from tests.scene import until
from tests.services.test_worktrees import create as create_with_worktrees


def causes(scene):
    return {stray.id: stray.cause for stray in scene.view.strays}


def is_watched(scene):
    try:
        with FileLock(scene.app.folder(scene.project) / "watcher.lock", blocking=False):
            return False
    except TimeoutError:
        return True


@pytest.fixture
def watched(working):
    with keep_watching(working.app):
        working.write("first", "")
        until(lambda: causes(working))
        (working.root / "first").unlink()
        until(lambda: not causes(working))
        yield working


def test_an_edit_under_no_claim_is_a_stray_at_once_and_wakes_a_waiting_engineer(watched):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(watched.a.status, after=watched.a.status()["revision"], wait=20)
        watched.write("src/a.py", "a = 1\n")  # The same content.
        watched.write("README.md", "The person's edit\n")
        reply = waiting.result()
    assert "README.md" in str(reply["news"]) and "revert" not in str(reply)
    assert causes(watched) == {"README.md": Cause.UNCLAIMED}
    assert watched.view.recommended.kind is Kind.STRAYS
    strays.accept(watched.app, watched.team, ["README.md"])
    assert causes(watched) == {} and (watched.root / "README.md").read_text() == "The person's edit\n"


def test_frozen_paused_and_protected_files_stray_and_claimed_ones_do_not(watched):
    watched.write("src/a.py", "a = 2\n")
    watched.write("docs/guide.md", "Claimed\n")
    watched.a.submit(task="T1", summary="Done")
    watched.write("src/a.py", "a = 3\n")
    watched.write("docs/.env", "TOKEN=hunter2\n")
    until(lambda: causes(watched) == {"src/a.py": Cause.FROZEN, "docs/.env": Cause.PROTECTED})
    teams.pause(watched.app, watched.team)
    watched.write("docs/new.md", "During Pause\n")
    until(lambda: causes(watched).get("docs/new.md") is Cause.PAUSED)
    shown = watched.cli("stray", "diff")
    assert "+a = 3" in shown and "docs/.env" in shown and "hunter2" not in shown


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse these names")
def test_a_stray_with_any_name_can_be_shown_and_restored(watched):
    names = {os.fsdecode(b"caf\xe9"), "new\nline", "{a,b}*", "back\\slash", "-rf"}
    for name in names:
        watched.write(name, "odd\n")
    until(lambda: set(causes(watched)) == names)
    assert {stray["path"] for stray in watched.cli("status", "--json")["strays"]} == names
    assert len(watched.a.status()["strays"]) == watched.cli("stray", "diff").count("+odd") == len(names)
    watched.cli("stray", "restore", "--", *names)
    assert not causes(watched) and not any((watched.root / name).exists() for name in names)


def test_a_formatter_that_rewrites_fifty_files_gives_one_notice_and_nothing_is_reverted(watched):
    for number in range(50):
        watched.write(f"lib/{number}.py", "formatted\n")
    until(lambda: len(causes(watched)) == 50)
    [need] = [need for need in watched.view.needs if need.kind is Kind.STRAYS]
    assert need.title.startswith("50 files") and len(list((watched.root / "lib").iterdir())) == 50


def test_a_commit_mid_task_changes_no_diff_and_no_tree(working):
    working.write("src/a.py", "a = 2\n")
    look(working.app, working.team)
    working.write("src/a.py", "a = 3\n")
    working.write("src/b.py", "b = 1\n")
    working.git("add", ".")
    working.git("commit", "-qm", "The person's commit")
    tree, diff = look(working.app, working.team), working.b.diff(task="T1")["diff"]
    working.git("commit", "-qm", "Another", "--allow-empty")
    assert "-a = 1\n+a = 3" in diff and look(working.app, working.team) == tree
    assert not working.view.paused and not causes(working) and working.cli("recover", "--list", "--json")["wiped"] == []


def test_a_branch_switch_pauses_the_team_says_why_and_is_nobodys_edit(scene):
    scene.git("checkout", "-qb", "other")
    scene.write("src/a.py", "on the other branch\n")
    scene.git("commit", "-qam", "Other")
    scene.git("checkout", "-q", "main")
    scene.create().split()
    with keep_watching(scene.app):
        until(lambda: is_watched(scene))
        scene.git("checkout", "-q", "other")
        until(lambda: causes(scene) == {"src/a.py": Cause.PAUSED})
        assert "from main to other" in scene.a.refused("claim", "paused", paths=["lock.txt"])["message"]
        scene.git("checkout", "-q", "main")
        until(lambda: not causes(scene))
    teams.resume(scene.app, scene.team)
    assert scene.b.diff(task="T1")["diff"] == ""


def test_a_switch_that_changes_no_file_pauses_too(watched):
    watched.git("checkout", "-qb", "same-files")
    until(lambda: watched.view.paused)


def test_another_process_takes_over_from_a_killed_watcher_and_catches_up(working):
    first = subprocess.Popen(locations.own_command("watch"), cwd=working.root, stdout=subprocess.PIPE, text=True)
    with first:
        try:
            assert "Watching" in first.stdout.readline()
            working.write("README.md", "one\n")
            assert "README.md" in first.stdout.readline()
            assert is_watched(working)
        finally:
            first.kill()
    working.write("lock.txt", "in the gap\n")
    with keep_watching(working.app):
        until(lambda: set(causes(working)) == {"README.md", "lock.txt"})


def test_a_project_folder_that_goes_away_is_a_clear_state_and_loses_no_diff(watched):
    watched.write("src/new.py", "work\n")
    look(watched.app, watched.team)
    shutil.move(watched.root, watched.root.with_name("elsewhere"))
    until(lambda: "is gone" in watched.view.watch_trouble)
    watched.root.with_name("elsewhere").rename(watched.root)
    until(lambda: not watched.view.watch_trouble)
    assert "+work" in watched.b.diff(task="T1")["diff"]


def test_ending_the_team_ends_its_watcher(watched):
    teams.end(watched.app, watched.team)
    until(lambda: not is_watched(watched))


def test_the_engineers_own_servers_watch_with_nothing_started_by_hand(scene):
    scene.create(served=True).split()
    scene.write("README.md", "stray\n")
    until(lambda: causes(scene) == {"README.md": Cause.UNCLAIMED})


def test_worktrees_are_watched_and_their_wiped_work_is_recovered(scene):
    apart = create_with_worktrees(scene).propose().confirm()
    with keep_watching(apart.app):
        (apart.at_a / "src/a.py").unlink()
        apart.finish("T1", apart.a, apart.at_a / "src/b.py", "b = 1\n")
        apart.git("checkout", "-qb", "the-persons")
        for path in ("docs/one.md", "docs/two.md", "README.md"):
            apart.write(apart.at_b / path, path)
        until(lambda: causes(apart) == {"B/README.md": Cause.UNCLAIMED})
        assert not apart.view.paused and not any(need.kind is Kind.WIPED for need in apart.view.needs)
        apart.git("-C", apart.at_b, "clean", "-qfd")
        until(lambda: apart.view.recommended.kind is Kind.WIPED)
        pruning.prune(apart.app, apart.app.project_of(apart.team), budget=0)
        assert {"B/docs/one.md", "B/docs/two.md"} <= set(recovery.recover(apart.app, apart.team))
    assert (apart.at_b / "docs/two.md").read_text() == "docs/two.md"


def shake(scene, chance):
    """One random file operation. Many fail, as on a missing file, and that is part of the mix."""
    names = ["a", "b", "c d", "src", "x.log", "node_modules"]
    one, other = (scene.root.joinpath(*chance.choices(names, k=chance.randint(1, 3))) for _ in "12")
    there = sorted(path for path in scene.root.rglob("*") if not any(part[:4] == ".git" for part in path.parts))
    one = chance.choice([one, chance.choice(there or [one])])
    text = chance.choice(["", "1", "2", "one\n"])
    operations = [
        lambda: scene.write(one, text),
        lambda: scene.write(one, text),
        lambda: scene.write(one.with_name(".env"), text),
        lambda: scene.write("save.tmp", text) or (scene.root / "save.tmp").replace(one),
        lambda: scene.write(one.with_name(".gitignore"), chance.choice(["", "*.log\n.env\n", "b/\n", "a\n"])),
        lambda: one.rename(other),
        lambda: one.unlink(),
        lambda: shutil.rmtree(one),
        lambda: one.chmod(chance.choice([0o755, 0o700] if one.is_dir() else [0o644, 0o755])),
        lambda: one.symlink_to(chance.choice(["b", "missing"])),
        lambda: one.mkdir(parents=True) or scene.git("init", "-q", str(one)),
    ]
    with suppress(OSError):
        chance.choice(operations)()


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
@pytest.mark.parametrize("seed", range(int(os.environ.get("TEAMMODE_TEST_SEEDS", 5))))
def test_after_random_operations_the_watchers_strays_are_those_of_a_fresh_snapshot(scene, tmp_path, seed):
    def fresh(name):
        snapshots = Snapshots(scene.root, tmp_path / f"fresh-{name}", scene.project.settings.protected)
        return snapshots.files(snapshots.take())

    scene.create().split(["unused/"], ["spare/"])
    chance, base = random.Random(seed), fresh("base")
    with keep_watching(scene.app):
        until(lambda: is_watched(scene))
        for round in range(10):
            for _ in range(chance.randint(1, 25)):
                shake(scene, chance)
            now = fresh(round)
            expected = {path: now.get(path, "") for path in {*base, *now} if base.get(path) != now.get(path)}
            with suppress(AssertionError):  # The comparison below says more than a timeout would.
                until(lambda expected=expected: {stray.id: stray.now for stray in scene.view.strays} == expected)
            assert {stray.id: stray.now for stray in scene.view.strays} == expected
