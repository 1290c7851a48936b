"""Creating, migrating and refusing a store."""

import os
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from teammode import locations
from teammode.core.refusal import Code, Refusal
from teammode.services import projects
from teammode.services.app import App
from teammode.store import opening

OPEN_ON_CUE = """
import sys, alembic.command, pathlib
from teammode.services import app, projects
print("ready", flush=True)
for home in map(pathlib.Path, map(str.strip, sys.stdin)):
    print(projects.approve(app.App(home), pathlib.Path(sys.argv[1])).id, flush=True)
"""


def refusal_for(home):
    with pytest.raises(Refusal) as refusal:
        App(home)
    assert refusal.value.code is Code.UNAVAILABLE and refusal.value.instead
    return refusal.value.message


def test_several_processes_create_one_store_at_once(tmp_path):
    processes = []
    for number in range(4):
        (project := tmp_path / f"project{number}").mkdir()
        command = [sys.executable, "-c", OPEN_ON_CUE, project]
        processes.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
    try:
        assert [process.stdout.readline() for process in processes] == ["ready\n"] * 4
        for attempt in range(20):
            for process in processes:
                print(tmp_path / f"home{attempt}", file=process.stdin, flush=True)
            assert sorted(process.stdout.readline().strip() for process in processes) == ["1", "2", "3", "4"]
    finally:
        for process in processes:
            process.communicate()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes.")
def test_the_store_is_for_its_owner_only(tmp_path):
    with closing(App(tmp_path / "new" / "home")) as app:
        projects.approve(app, tmp_path)
        assert [path for path in (app.home, *app.home.iterdir()) if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


@pytest.mark.parametrize("name", ["with space", "100%", "what?#", "日本語"])
def test_the_data_folder_may_have_any_name(tmp_path, name):
    with closing(App(tmp_path / name)) as app:
        projects.approve(app, tmp_path)
    with closing(App(tmp_path / name)) as app:
        assert len(app.projects.all()) == 1


def test_a_store_from_a_newer_version_is_refused_and_left_as_it_is(home):
    App(home).close()
    with closing(sqlite3.connect(locations.database(home))) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '999'")
    before = (home / "teammode.db").read_bytes()
    assert "newer Team Mode" in refusal_for(home)
    assert (home / "teammode.db").read_bytes() == before


@pytest.mark.parametrize("damage", [lambda whole: b"not a database" * 100, lambda whole: whole[:5000]])
def test_a_damaged_store_is_refused_and_left_as_it_is(home, damage):
    App(home).close()
    file = home / "teammode.db"
    file.write_bytes(damaged := damage(file.read_bytes()))
    assert "damaged" in refusal_for(home)
    assert file.read_bytes() == damaged


def test_a_data_folder_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be used" in refusal_for(tmp_path / "file" / "home")


def test_a_store_is_backed_up_before_a_migration_and_a_failed_one_changes_nothing(home, tmp_path, monkeypatch):
    with closing(App(home)) as app:
        projects.approve(app, tmp_path)

    def fail_halfway(config, revision):
        config.attributes["connection"].exec_driver_sql("DROP TABLE project")
        raise sqlite3.OperationalError("disk I/O error")

    with monkeypatch.context() as patch:
        patch.setattr("alembic.command.upgrade", fail_halfway)
        patch.setattr(opening, "FORMAT", "next")
        refusal_for(home)
    for file in ("teammode.db", f"teammode.format-{opening.FORMAT}.db"):
        with closing(sqlite3.connect(home / file)) as db:
            assert db.execute("SELECT root FROM project").fetchall() == [(str(tmp_path),)]
