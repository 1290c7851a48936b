import json
import os
from dataclasses import replace

import pytest

from teammode.services import projects, teams
from teammode.services.engineer.call import Line
from teammode.services.engineer.file_tools import WITH_FILE_TOOLS
from teammode.services.engineer.tools import answer, as_text
from tests.scene import Engineer


def turn(scene, on):
    projects.configure(scene.app, scene.project.id, lambda settings: replace(settings, file_tools=on))


@pytest.fixture
def a(working):
    turn(working, True)

    def send(tool, given):
        return json.loads(as_text(answer(working.app, tool, given, Line("test", 60), WITH_FILE_TOOLS)))

    return Engineer(working.a.key, send)


def test_file_tools_are_off_until_the_person_turns_them_on(working, a):
    turn(working, False)
    for tool, arguments in [("list_files", {}), ("write_file", {"path": "src/b.py", "text": ""})]:
        assert "--file-tools" in a.refused(tool, "needs_approval", **arguments)["next"]
    a.refused("run_command", "needs_approval", command="exit 0")


def test_a_task_can_be_done_with_file_tools_alone(working, a):
    assert a.list_files()["text"].split() == ["README.md", "docs/", "lock.txt", "src/"]
    assert a.search_files(text="GUIDE")["text"] == "docs/guide.md:1: # Guide"
    read = a.read_file(path="src/a.py")
    edited = a.edit_file(path="src/a.py", old="1", new="2", version=read["version"])
    a.edit_file(path="src/a.py", old="2", new="3", version=edited["version"])
    made = a.write_file(path="src/new/b.py", text="b = 1\n")
    a.write_file(path="src/kept.py", text="kept = 1\n")
    a.delete_file(path="src/new/b.py", version=made["version"])
    a.submit(task="T1", summary="Done")
    diff = working.b.diff(task="T1")["diff"]
    assert "+a = 3" in diff and "+kept = 1" in diff and "b.py" not in diff


def test_a_write_needs_a_claim_and_a_running_team(working, a):
    version = a.read_file(path="docs/guide.md")["version"]
    assert "B holds" in a.refused("delete_file", "conflict", path="docs/guide.md", version=version)["message"]
    assert "A's edit was denied" in working.cli("conflicts", "list")
    a.refused("write_file", "not_owner", path="new.py", text="")
    teams.pause(working.app, working.team)
    a.refused("write_file", "paused", path="src/b.py", text="")
    assert working.git("status", "--porcelain") == ""


def test_a_change_made_since_the_last_read_is_never_overwritten(working, a):
    version = a.read_file(path="src/a.py")["version"]
    working.write("src/a.py", "a = 1  # The person's note\n")
    a.refused("write_file", "stale", path="src/a.py", text="a = 2\n", version=version)
    a.refused("write_file", "stale", path="src/a.py", text="a = 2\n")
    a.refused("edit_file", "stale", path="src/a.py", old="1", new="2", version=version)
    a.refused("delete_file", "stale", path="src/a.py", version=version)
    assert "person's note" in (working.root / "src/a.py").read_text()


def test_a_repeated_write_does_no_harm(a):
    assert a.write_file(path="src/b.py", text="b")["version"] == a.write_file(path="src/b.py", text="b")["version"]


@pytest.mark.parametrize("old", ["", "missing", " "])
def test_an_edit_needs_a_passage_that_occurs_once(a, old):
    a.refused(
        "edit_file", "invalid", path="src/a.py", old=old, new="x", version=a.read_file(path="src/a.py")["version"]
    )


def test_an_edit_keeps_the_bom_the_line_ends_and_the_mode(working, a):
    (file := working.root / "src/run.sh").write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\n")
    file.chmod(0o775)
    mode, read = file.stat().st_mode, a.read_file(path="src\\run.sh")
    assert read["text"] == "one\ntwo\n"
    a.edit_file(path="src/run.sh", old="one\ntwo", new="1\n2", version=read["version"])
    assert (file.read_bytes(), file.stat().st_mode) == (b"\xef\xbb\xbf1\r\n2\r\n", mode)


@pytest.mark.parametrize(
    "path",
    [
        "src/.env",
        "SRC/.ENV",
        ".git/config",
        "src/to-env",
        "src/out/secret",
        "../outside/secret",
        "src/a\0",
        "src/.env.x",
    ],
)
def test_protected_files_and_those_outside_cannot_be_read_or_written_by_any_name(working, a, tmp_path, path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/secret").write_text("hunter2")
    working.write("src/.env", "hunter2")
    (working.root / "src/to-env").symlink_to(".env")
    (working.root / "src/.env.x").symlink_to("a.py")
    (working.root / "src/out").symlink_to(tmp_path / "outside")
    a.refused("read_file", "bad_path", path=path)
    a.refused("search_files", "bad_path", path=path, text="hunter2")
    a.refused("write_file", "bad_path", path=path, text="")
    assert a.search_files(text="hunter2")["text"] == "" and ".env" not in a.list_files(path="src")["text"]


def test_a_long_file_is_paged_and_a_long_search_says_that_it_was_cut(working, a):
    text = "".join(f"line {number}\n" for number in range(4000))
    working.write("src/long.txt", text)
    pages = a.read_file(path="src/long.txt")["pages"]
    assert pages > 1 and "".join(a.read_file(path="src/long.txt", page=n + 1)["text"] for n in range(pages)) == text
    assert "first 200" in a.search_files(text="line")["note"]


def test_what_is_not_a_modest_text_file_is_refused(working, a):
    (working.root / "src/image.png").write_bytes(b"\x89PNG\xff")
    (working.root / "src/huge.txt").write_bytes(b"x" * 5_000_000)
    a.refused("read_file", "invalid", path="src/image.png")
    a.refused("read_file", "too_large", path="src/huge.txt")
    a.refused("write_file", "too_large", path="src/b.py", text="x" * 70_000)
    a.refused("read_file", "bad_path", path="src")
    a.refused("read_file", "bad_path", path="src/missing.py")
    if hasattr(os, "mkfifo"):
        os.mkfifo(working.root / "src/pipe")
        a.refused("read_file", "bad_path", path="src/pipe")
    assert a.search_files(text="a = 1")["text"] == "src/a.py:1: a = 1"


def test_a_command_runs_only_once_the_person_has_approved_it(working, a):
    a.refused("run_command", "needs_approval", command="echo hello")
    working.cli("approve", "command", "echo hello")
    assert a.run_command(command="echo hello")["output"].strip() == "hello"


def test_an_exact_copy_of_a_protected_file_is_neither_read_nor_searched(working, a):
    working.write(".env", "TOKEN=hunter2\n")
    (working.root / "src/notes.txt").write_bytes(b"TOKEN=hunter2\r\n")
    assert "copy of a protected file" in a.refused("read_file", "bad_path", path="src/notes.txt")["message"]
    assert a.search_files(text="hunter")["text"] == ""


def test_deleting_a_link_or_a_missing_file_is_refused(working, a):
    (working.root / "src/link.py").symlink_to("a.py")
    version = a.read_file(path="src/link.py")["version"]
    a.refused("delete_file", "bad_path", path="src/link.py", version=version)
    a.refused("delete_file", "bad_path", path="src/typo.py", version=version)
    assert (working.root / "src/a.py").exists()


def test_only_the_edited_line_of_a_file_with_mixed_line_ends_changes(working, a):
    (file := working.root / "src/a.py").write_bytes(b"a\r\n\nb\n\r\nc\r\nd\ne\r\n")
    version = a.edit_file(path="src/a.py", old="c", new="x\ny", version=a.read_file(path="src/a.py")["version"])
    assert file.read_bytes() == b"a\r\n\nb\n\r\nx\r\ny\r\nd\ne\r\n"
    a.write_file(path="src/a.py", text="A\nb\nd\nE", version=version["version"])
    assert file.read_bytes() == b"A\r\nb\nd\nE"


def test_odd_spaces_in_a_name_and_a_looping_link_are_no_obstacle(working, a):
    working.write(name := "src/Shot 9.41\u202fAM\xa0.txt", "needle")
    (working.root / "src/loop").symlink_to("loop")
    assert a.list_files(path="src")["text"].split("\n") == [name[4:], "a.py", "loop"]
    assert a.search_files(text="needle")["text"] == f"{name}:1: needle" and a.read_file(path=name)["text"] == "needle"
