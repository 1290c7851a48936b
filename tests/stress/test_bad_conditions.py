"""A failing disk, store or clock gives recovery or a clear message, and the request can finish afterwards."""

import importlib
import os
import pkgutil
import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pytest

from teammode import locations, services, workspace
from teammode.core.refusal import Refusal
from teammode.services import progress, relocation, teams
from teammode.services.app import App
from teammode.store import backups, opening
from tests.scene import Scene
from tests.services.calls import EXAMPLES, holders, waiting
from tests.services.test_worktrees import create as create_apart
from tests.stress.children import Child, send
from tests.stress.sizes import FULL, sized

NOBODY = 65534


def assert_finishes(scene):
    assert scene.finish_both().a.complete(summary="Done")["completed"]


def test_a_long_held_write_lock_is_named_stops_no_reader_and_loses_nothing(working, home, chat, monkeypatch):
    if not FULL:
        monkeypatch.setattr(opening, "BUSY_SECONDS", 0.1)
    in_chat = chat(working.a)
    with closing(App(home)) as working.app, closing(sqlite3.connect(locations.database(home))) as other:
        working.a, working.b = working.engineer(working.a.key), working.engineer(working.b.key)
        other.execute("BEGIN IMMEDIATE")
        assert "locked" in working.a.refused("claim", "unavailable", paths=["lock.txt"])["message"]
        assert working.view.stage == "implementing" and "B holds" in in_chat.edit("docs/guide.md")
        other.rollback()
        assert "lock.txt" not in holders(working)
        assert_finishes(working)


def test_a_store_that_cannot_grow_refuses_and_keeps_what_it_had(working):
    driver, said = working.app.database._connection, []
    driver.execute("PRAGMA max_page_count = 1")  # SQLite raises this to the present size.
    while "error" not in (reply := working.a.call("say", text=(text := f"{len(said)} " + "x" * 3000))):
        said.append(text)
    assert reply["error"] == "unavailable" and "full" in reply["message"] and "room" in reply["next"]
    working.a.refused("claim", "unavailable", paths=[f"new/{number}.py" for number in range(500)])
    driver.execute("PRAGMA max_page_count = 1000000")
    assert {event.words for event in working.app.events.latest(working.team, None, kinds=["message"])} == {*said}
    assert holders(working) == {"src/": "A", "docs/": "B"}
    assert_finishes(working)


def call_with_room(size, home, key, tool, arguments):
    """No file may grow past `size`, for this process or for the git that it starts."""
    import resource

    app = App(home)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    yield send(app, key, tool, arguments)


@pytest.mark.parametrize("apart", [False, True], ids=["shared", "worktrees"])
def test_a_disk_that_fills_at_any_step_is_a_refusal_and_the_step_works_once_there_is_room(scene, home, dice, apart):
    create_apart(scene, ["It works"]) if apart else scene.create(["It works"]).join()
    a, b = scene.propose().confirm().a, scene.b
    texts = {path: dice.randbytes(150_000).hex() for path in ("src/a.py", "docs/guide.md")}
    for engineer, (path, text) in zip((a, b), texts.items(), strict=True):
        scene.write(Path(engineer.status()["workdir"], path), text)
    refusals = 0
    for engineer, tool, arguments in (
        (a, "submit", {"task": "T1", "summary": "Done"}),
        (b, "submit", {"task": "T2", "summary": "Done"}),
        (b, "diff", {"task": "T1"}),
        (b, "review", {"task": "T1", "verdict": "approve"}),
        (a, "review", {"task": "T2", "verdict": "approve"}),
        (a, "verify", {"criterion": "C1", "note": "I saw it work"}),
        (b, "verify", {"criterion": "C1"}),
        (a, "complete", {"summary": "Done"}),
    ):
        for size in (0, *sorted(dice.sample(range(300_000), sized(1, 12))), 250_000):
            with closing(sqlite3.connect(locations.database(home))) as db:  # So that the store's log has some room.
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            (reply,) = Child(call_with_room, size, home, engineer.key, tool, arguments).result()
            assert reply.get("error") in (None, "unavailable", "incomplete") and reply["next"], reply
            refusals += "error" in reply
            assert not apart or scene.git("status", "--porcelain") == "" or reply.get("error") == "unavailable"
        getattr(engineer, tool)(**arguments)
        assert not scene.view.strays
    assert refusals >= 7 and scene.view.stage == "ready"
    assert {path: (scene.root / path).read_text() for path in texts} == texts


def call_all_unprivileged(home, key, opened):
    """A folder's mode does not stop root. The other user may not be able to read the checkout, so import first."""
    for package in (services, workspace):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    app = App(home) if opened else None
    for path in (home, *home.rglob("*")):
        path.chmod(0o555 if path.is_dir() else 0o444)
    if os.getuid() == 0:
        os.setuid(NOBODY)
    try:
        app = app or App(home)
    except Refusal as refusal:
        yield "open", {"error": refusal.code, "message": refusal.message, "next": refusal.instead}
        return
    yield "status", send(app, key, "status", {"after": 10**6, "wait": 0.01})
    for tool in ("claim", "submit", "diff", "verify", "complete"):
        yield tool, send(app, key, tool, EXAMPLES[tool])


@pytest.mark.parametrize("opened", [False, True], ids=["at the start", "while running"])
def test_a_read_only_data_folder_is_a_refusal_that_says_what_to_check(opened):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to other users.
        os.chmod(folder, 0o755)
        scene = Scene(App(home := Path(folder, "home")), Path(folder, "project")).create().split()
        scene.write("src/a.py", "a = 2\n")
        scene.app.close()
        replies = dict(Child(call_all_unprivileged, home, scene.a.key, opened).result())
        refused = [reply for reply in replies.values() if "error" in reply]
        assert refused and ("error" in replies.get("submit", replies.get("open"))), replies
        assert all(reply["error"] == "unavailable" and "writ" in reply["next"] for reply in refused), replies
        for path in (home, *home.rglob("*")):
            path.chmod(0o700)
        with closing(App(home)) as scene.app:
            scene.a, scene.b = scene.engineer(scene.a.key), scene.engineer(scene.b.key)
            assert_finishes(scene)


def test_a_waiter_is_woken_even_if_its_pipe_cannot_be_made(working, home):
    shutil.rmtree(home / "waiting")
    in_line = waiting(working, "B", "claim", paths=["src/a.py"])
    working.a.release(paths=["src/"])
    assert "error" not in in_line.result()


@pytest.mark.parametrize("round", range(sized(1, 20)))
def test_a_clock_that_jumps_at_every_call_costs_no_claim_no_edit_and_no_result(scene, home, dice, round):
    dice.seed(dice.random() + round)
    offset = 0

    def jumping(send):
        def call(tool, given):
            nonlocal offset
            offset = dice.choice([-1, 1]) * dice.choice([0, 30, 3600, 86400 * 400, 86400 * 365 * 30])
            return send(tool, given)

        return call

    with closing(App(home, lambda: time.time() + offset)) as scene.app:
        a, b = scene.create().a, scene.b
        a.send, b.send = jumping(a.send), jumping(b.send)
        scene.split()
        for number in range(8):
            a.claim(paths=["lock.txt", "@browser"])
            b.refused("claim", "conflict", paths=["lock.txt"], wait=0.01)
            scene.write("lock.txt", f"{number}\n")
            a.release(paths=["lock.txt"])
            assert f"+{number}" in b.diff(task="T1")["diff"] and not scene.view.strays
        assert_finishes(scene)


def test_a_moved_project_with_worktrees_goes_on_and_merges_where_it_now_is(scene):
    create_apart(scene).propose().confirm()
    scene.finish("T1", scene.a, scene.at_a / "src/a.py", "a = 2\n")
    old, scene.root = scene.root, scene.root.rename(scene.root.with_name("renamed"))
    assert "project move" in scene.b.refused("verify", "unavailable", criterion="C1")["next"]
    relocation.move(scene.app, old, scene.root)
    scene.finish("T2", scene.b, scene.at_b / "docs/guide.md")
    assert scene.a.complete(summary="Done")["completed"] and (scene.root / "src/a.py").read_text() == "a = 2\n"
    assert teams.end(scene.app, scene.team) == []


def test_a_store_damaged_anywhere_gives_answers_or_refusals_and_is_never_backed_up_as_sound(working, home, dice):
    working.finish("T1", working.a, "src/a.py")
    working.app.close()
    file, refusals = Path(locations.database(home)), 0
    whole = file.read_bytes()

    def lay(content):
        for old in (file, *home.glob("teammode.db-*")):  # A refusal's traceback may keep the last one open.
            old.unlink()
        file.write_bytes(content)

    for _ in range(sized(25, 2000)):
        size = dice.choice([1, 100, 4096])
        at = dice.choice([at for at in dice.sample(range(len(whole) - size), 500) if whole[at]])
        lay(damaged := whole[:at] + dice.randbytes(size) + whole[at + size :])
        try:
            with closing(App(home)) as app:
                progress.of(app, working.team)
                assert file.read_bytes() == damaged
                for tool in ("join", "claim", "say"):
                    assert send(app, working.b.key, tool, EXAMPLES[tool])["next"]
        except Refusal:
            refusals += 1
            assert file.read_bytes() == damaged
    assert refusals
    lay(whole[:-4096] + b"\xff" * 4096)
    with pytest.raises(Refusal, match=r"damaged|malformed"):
        backups.write(home, working.root / "backup.zip")


@pytest.mark.parametrize("id", ["T2", "C1", "docs/"])
def test_a_record_whose_id_is_damaged_is_a_refusal(working, home, id):
    with closing(sqlite3.connect(locations.database(home))) as db, db:
        db.execute("UPDATE record SET data = replace(data, ?, ?)", (f'"id":"{id}"', f'"id":"{id[:-1]}B"'))
    with closing(App(home)) as app:
        reply = send(app, working.b.key, "join", {})
    assert reply["error"] == "unavailable" and "damaged" in reply["message"]


def test_a_file_named_after_a_key_is_not_taken_for_damage(working, home):
    working.write(f"{working.a.key}.txt", "a\n")
    working.b.diff(task="T1")
    with closing(App(home)) as app:
        assert len(progress.of(app, working.team).strays) == 1


def test_a_damaged_backup_is_refused_and_changes_nothing(working, home, dice, tmp_path):
    backups.write(home, backup := tmp_path / "backup.zip")
    working.app.close()
    whole, before = backup.read_bytes(), (home / "teammode.db").read_bytes()
    for _ in range(sized(10, 300)):
        at = dice.randrange(100, 1500)
        backup.write_bytes(dice.choice([whole[:at], whole[:at] + dice.randbytes(20) + whole[at + 20 :]]))
        with pytest.raises(Refusal, match="Nothing changed"):
            backups.restore(home, backup)
    assert (home / "teammode.db").read_bytes() == before


def test_every_door_leaves_a_store_from_a_newer_version_as_it_is(working, home, chat):
    in_chat = chat(working.a)
    working.app.close()
    with closing(sqlite3.connect(locations.database(home))) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '999'")
    before = (home / "teammode.db").read_bytes()
    for command in (["status"], ["agent", "status", "--key", working.a.key]):
        assert "Upgrade Team Mode" in working.cli(*command, expect=1)
    in_chat.edit("src/a.py")
    assert (home / "teammode.db").read_bytes() == before
