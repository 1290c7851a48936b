import shutil

from teammode.services.app import App


def test_a_backup_restores_a_request_in_flight_after_the_store_is_ruined(working, home, tmp_path):
    working.write("src/a.py", "a = 2\n")
    working.a.submit(task="T1", summary="Done")
    working.cli("backup", "create", tmp_path / "copy.zip")
    assert "is running" in working.cli("backup", "restore", tmp_path / "copy.zip", expect=1)
    working.app.close()
    shutil.rmtree(home / "projects")
    (home / "teammode.db").write_bytes(b"ruined" * 1000)
    assert "backup restore" in working.cli("status", expect=1)

    working.cli("backup", "restore", tmp_path / "copy.zip")
    assert next(home.glob("before-restore-*/teammode.db")).read_bytes() == b"ruined" * 1000
    working.app = App(home)
    working.a, working.b = working.engineer(working.a.key), working.engineer(working.b.key)
    assert "-a = 1\n+a = 2" in working.b.diff(task="T1")["diff"]
    working.b.review(task="T1", verdict="approve")
    working.finish("T2", working.b, "docs/guide.md")
    working.a.complete(summary="Done")
    working.app.close()


def test_a_file_that_is_no_backup_changes_nothing(working, home):
    assert "cannot be read" in working.cli("backup", "restore", "README.md", expect=1)
    assert "exists already" in working.cli("backup", "create", "README.md", expect=1)
    assert working.cli("status", "--json")["stage"] == "implementing"
    assert not list(home.glob("before-*"))


def test_a_moved_project_goes_on_where_it_was(working):
    working.write("src/a.py", "a = 2\n")
    old = working.root
    working.root = old.rename(old.with_name("renamed"))
    assert "is gone" in working.a.refused("submit", "unavailable", task="T1", summary="Done")["message"]
    working.cli("project", "move", old, working.root)
    assert working.a.status()["workdir"] == str(working.root)
    working.finish_both()
    working.a.complete(summary="Done")


def test_exported_files_are_no_strays_once_the_project_has_moved(working):
    working.cli("export", "--to", "records")
    old = working.root
    working.root = old.rename(old.with_name("renamed"))
    working.cli("project", "move", old, working.root)
    assert list(working.root.glob("records/*")) and not working.cli("status", "--json")["strays"]


def test_a_move_to_the_wrong_folder_is_refused_and_one_to_a_folder_just_approved_is_not(working, tmp_path):
    (code := tmp_path / "code").mkdir()
    working.root = (old := working.root).rename(code / "project")
    assert f"Give {working.root}." in working.cli("project", "move", old, code, expect=1)
    assert "teammode project move" in working.cli("status", expect=1)
    working.cli("project", "add")
    working.cli("project", "move", old, working.root)
    assert len(working.app.projects.all()) == 1 and working.finish_both().a.complete(summary="Done")["completed"]
