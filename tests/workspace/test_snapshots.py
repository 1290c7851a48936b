import os
import shutil
import subprocess
import sys
import threading

import pytest

from teammode.core.refusal import Code, Refusal
from teammode.workspace import scanner
from teammode.workspace.snapshots import Snapshots

posix = pytest.mark.skipif(os.name == "nt", reason="needs links, modes or names that Windows lacks")


def test_changes_name_each_file_with_its_blob_before_and_after(anywhere):
    snapshots = anywhere.snapshots
    assert anywhere.seen() == set()
    for name in ("same", "edited", "src/deleted"):
        anywhere.write(name, name)
    old = snapshots.take()
    anywhere.write("same", "same")
    anywhere.write("edited", "again")
    (anywhere.root / "src/deleted").rename(anywhere.root / "src/new")
    changes = snapshots.changes(old, snapshots.take())
    assert {path: tuple(map(snapshots.read, blobs)) for path, blobs in changes.items()} == {
        "edited": (b"edited", b"again"),
        "src/deleted": (b"src/deleted", b""),
        "src/new": (b"", b"src/deleted"),
    }
    assert changes["src/new"][0] == changes["src/deleted"][1] == ""


def test_only_the_given_paths_are_looked_at_again(anywhere):
    anywhere.write("old/a")
    anywhere.seen()
    shutil.rmtree(anywhere.root / "old")
    for name in ("one", "two", "deep/er/three"):
        anywhere.write(name)
    assert anywhere.seen(["one", "deep", "old", "never-there"]) == {"one", "deep/er/three"}
    assert anywhere.seen() == {"one", "two", "deep/er/three"}


def test_many_given_paths_are_looked_at_by_their_folders(anywhere):
    anywhere.seen()
    given = {"top", *(f"lib/{number // 2}/{number}" for number in range(250))}
    for name in (*given, "elsewhere/a"):
        anywhere.write(name)
    assert anywhere.seen(given) == given


def test_a_given_path_in_a_nested_repository_is_looked_at_alone_once_that_is_known(plain):
    plain.git("init", "-q", "inner")
    plain.seen(), plain.seen()
    plain.write("inner/deep/first")
    assert plain.seen(["inner/deep/first"]) == {"inner/deep/first"}
    for name in ("inner/deep/given", "inner/other"):
        plain.write(name)
    assert plain.seen(["inner/deep/given"]) == {"inner/deep/first", "inner/deep/given"}


def test_ignored_files_and_litter_are_left_out_but_protected_files_are_not(anywhere):
    anywhere.write(".gitignore", "*.log\nbuild/\n.env*\n*.pem\nsecrets/\n")
    anywhere.seen()
    left_out = ["a.log", "build/a", "build/.env", "src/__pycache__/a.pyc", "node_modules/a/b.pem", ".a.py.swp"]
    left_out += [".env.swp", "sub/.env/lib/site.py"]
    watched = ["src/a.py", ".env", "src/KEY.pem", "config/secrets/deep/token"]
    for name in left_out + watched:
        anywhere.write(name)
    assert anywhere.seen(left_out + watched) == {".gitignore", *watched}
    assert anywhere.seen() == {".gitignore", *watched}


def test_rules_from_above_the_project_apply(repo, folder_at, scratch_home):
    repo.write(".gitignore", "/app/parent\n")
    repo.write(".git/info/exclude", "/app/local")
    (scratch_home / "ignore").write_text("global\n")
    repo.git("config", "--global", "core.excludesFile", "~/ignore")
    app = folder_at("project/app")
    for name in ("parent", "local", "global", "kept"):
        app.write(name)
    assert app.seen() == {"kept"}
    repo.write(".git/info/exclude", "")
    assert app.seen() == {"kept", "local"}


@pytest.mark.parametrize(("rule", "place"), [("*", "app"), ("scratch/", "scratch/app"), ("", "node_modules/app")])
def test_a_project_in_an_ignored_folder_is_still_watched(repo, folder_at, rule, place):
    repo.write(".gitignore", rule)
    app = folder_at(f"project/{place}")
    app.write("a.py")
    assert app.seen() == {"a.py"}


def test_files_that_the_person_tracks_are_watched_though_ignored(repo):
    repo.write(".gitignore", "dist/\n*.log\n")
    tracked = ["dist/a/app.js", "a.log", "node_modules/patched.js"]
    for name in [*tracked, "dist/other.js"]:
        repo.write(name)
    assert repo.seen() == {".gitignore"}
    repo.git("add", "-f", *tracked)
    assert repo.seen() == {".gitignore", *tracked}
    shutil.rmtree(repo.root / "dist")
    assert "dist/a/app.js" not in repo.seen()
    repo.write("dist/a/app.js")
    assert "dist/a/app.js" in repo.seen(["dist/a/app.js"])


def test_ignoring_new_output_drops_it_but_cannot_hide_a_file_of_the_base(anywhere):
    anywhere.write("notes.txt")
    base = anywhere.snapshots.take_base()
    anywhere.write("dist/out.js")
    anywhere.write("cache/item")
    anywhere.seen()
    anywhere.write(".gitignore", "dist/\nnotes.txt\n")
    assert anywhere.seen([".gitignore"]) == {".gitignore", "notes.txt", "cache/item"}
    anywhere.write("cache/.gitignore", "*")
    anywhere.write("notes.txt", "hidden edit")
    assert set(anywhere.snapshots.changes(base, anywhere.snapshots.take())) == {
        ".gitignore",
        "notes.txt",
        "cache/.gitignore",
    }
    anywhere.snapshots.take_base()
    assert anywhere.seen() == {".gitignore", "cache/.gitignore"}


def test_an_ignore_file_cannot_hide_itself_except_in_litter(anywhere, processes):
    anywhere.snapshots.take_base()
    for folder in ("gen", ".pytest_cache", ".venv"):
        anywhere.write(f"{folder}/.gitignore", "*\n")
        anywhere.write(f"{folder}/made")
    assert anywhere.seen(["gen", ".pytest_cache", ".venv"]) == {"gen/.gitignore"}
    processes.clear()
    anywhere.snapshots.take()
    assert len(processes) == 1


def test_a_rule_outside_the_project_hides_nothing_until_the_next_request(repo):
    repo.snapshots.take_base()
    repo.write(".git/info/exclude", "conftest.py\n")
    repo.write("conftest.py")
    assert repo.seen() == {"conftest.py"}
    repo.snapshots.take_base()
    assert repo.seen() == set()


def test_the_data_folder_is_left_out_when_it_lies_in_the_project(plain, monkeypatch):
    monkeypatch.setenv("TEAMMODE_HOME", str(plain.root / "my [data]"))
    plain.snapshots = Snapshots(plain.root, plain.root / "my [data]/projects/1", [])
    plain.write("my [data]/teammode.db")
    plain.write("a")
    assert plain.seen() == {"a"}


def test_files_in_nested_repositories_and_submodules_are_ordinary_files(repo, folder_at):
    library = folder_at("library")
    library.git("init", "-q")
    library.write("lib.py")
    library.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "vendor/lib")
    repo.write("was-a-file")
    repo.seen()
    (repo.root / "was-a-file").unlink()
    for name in ("nested", "nested/inner", "empty", "was-a-file"):
        repo.git("init", "-q", name)
    files = {"nested/inner/a", "was-a-file/b"}
    for name in files:
        repo.write(name)
    assert repo.seen([*files, "was-a-file"]) == repo.seen() == {".gitmodules", "vendor/lib/lib.py", *files}


def test_what_a_nested_repository_tracks_is_watched_though_it_ignores_it(plain):
    plain.git("init", "-q", "inner")
    plain.write("inner/.gitignore", "dist/\n")
    for name in ("one", "two", ".env"):
        plain.write(f"inner/dist/{name}")
    plain.git("add", "-f", "dist/one", cwd="inner")
    first = plain.seen()
    assert "inner/dist/one" in first and "inner/dist/two" not in first and plain.seen() == first
    plain.git("add", "-f", "dist/two", cwd="inner")
    assert plain.seen() == {*first, "inner/dist/two"}


def test_a_protected_file_is_dropped_when_its_whole_folder_becomes_ignored(plain):
    plain.write(".gitignore", ".env\n")
    plain.seen()
    plain.write("build/a")
    plain.write("build/.env")
    assert plain.seen() == {".gitignore", "build/a", "build/.env"}
    plain.write(".gitignore", "build/\n")
    plain.write("build/b.pem")
    assert plain.seen() == {".gitignore"}


def test_bytes_are_exact_whatever_the_attributes_and_settings_say(repo):
    for setting in ("core.autocrlf=true", "filter.up.clean=tr a-z A-Z", "core.fsmonitor=touch ran"):
        repo.git("config", "--global", *setting.split("="))
    repo.write(".gitattributes", "* text eol=lf filter=up ident working-tree-encoding=UTF-16\n")
    repo.write("a.txt", b"one\r\n$Id: x $\r\n")
    blobs = repo.blobs()
    assert repo.snapshots.read(blobs["a.txt"]) == b"one\r\n$Id: x $\r\n"
    assert not (repo.root / "ran").exists()


def test_the_repository_is_never_touched_even_from_inside_a_git_hook(repo, monkeypatch):
    repo.write("a")
    repo.commit()
    repo.write("b", "only in the snapshot")

    def state():
        return {file: file.stat().st_mtime_ns for file in (repo.root / ".git").rglob("*")}

    before = state()
    with monkeypatch.context() as hook:
        for name, place in {"DIR": "", "COMMON_DIR": "", "INDEX_FILE": "index", "OBJECT_DIRECTORY": "objects"}.items():
            hook.setenv(f"GIT_{name}", str(repo.root / ".git" / place))
        hook.setenv("GIT_GLOB_PATHSPECS", "1")
        hook.setenv("GIT_CONFIG_PARAMETERS", "'core.bare=true' 'core.abbrev=nonsense'")
        blobs = repo.blobs()
    assert state() == before
    repo.git("gc", "-q", "--prune=now")
    assert repo.snapshots.read(blobs["b"]) == b"only in the snapshot"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse some of these names")
def test_odd_names_are_names(plain):
    names = {"new\nline", os.fsdecode(b"caf\xe9"), "-rf", "*", ":(top)x", "a b\t", 'q"\\', "git~1", "日本語"}
    plain.seen()
    for name in [*names, "other"]:
        plain.write(name)
    assert plain.seen(names) == names


def test_among_many_files_those_that_only_look_alike_are_each_kept(plain):
    contents = {f"{side}/{number}": f"{side}{number}".encode() for side in "ab" for number in range(40)}
    for path, content in contents.items():
        plain.write(path, content)
    blobs = plain.blobs()
    kept = plain.snapshots.objects.read(blobs.values())
    assert {path: kept[blob] for path, blob in blobs.items()} == contents


def test_an_edit_of_the_same_size_in_the_same_second_is_seen(plain):
    for number in range(10):
        plain.write("a", str(number))
        assert plain.snapshots.read(plain.blobs(["a"] if number % 3 else None)["a"]) == str(number).encode()


def test_a_huge_file_is_tracked_without_a_copy(plain):
    os.truncate(plain.write("huge"), 2 * 2**30)
    first = plain.blobs()["huge"]
    assert plain.blobs()["huge"] == first
    os.truncate(plain.root / "huge", 2 * 2**30 + 1)
    assert plain.blobs()["huge"] != first
    assert sum(file.stat().st_size for file in plain.snapshots.folder.rglob("*")) < 2**20
    with pytest.raises(Refusal, match="too large"):
        plain.snapshots.put_all({"huge": first})
    plain.write("huge", "small now")
    assert plain.snapshots.read(plain.blobs()["huge"]) == b"small now"


def test_an_unreadable_file_has_a_stand_in_until_it_can_be_read(plain, monkeypatch):
    plain.write("locked", "content")
    access = os.access
    with monkeypatch.context() as patch:  # No mode keeps root from reading.
        patch.setattr(os, "access", lambda file, how: not str(file).endswith("locked") and access(file, how))
        assert b"unreadable" in plain.snapshots.read(plain.blobs()["locked"])
    assert plain.snapshots.read(plain.blobs()["locked"]) == b"content"


def test_files_that_vanish_or_shrink_while_being_read_break_nothing(plain):
    stop = threading.Event()

    def churn():
        while not stop.is_set():
            for number in range(20):
                plain.write(f"busy/{number}", os.urandom(50_000))
            shutil.rmtree(plain.root / "busy")

    thread = threading.Thread(target=churn)
    thread.start()
    try:
        for number in range(25):
            plain.write("calm", str(number))
            assert plain.snapshots.read(plain.blobs()["calm"]) == str(number).encode()
    finally:
        stop.set()
        thread.join()
    assert plain.seen() == {"calm"}


@pytest.mark.parametrize("name", ["index.lock", "index", "memory.json", "HEAD"])
def test_what_a_crash_leaves_in_the_private_folder_is_repaired(plain, name):
    plain.write("a")
    plain.seen()
    (plain.snapshots.objects.folder / name).write_bytes(b"\0" * 50)
    plain.write("b")
    assert plain.seen() == {"a", "b"}


def test_objects_that_a_power_cut_left_empty_are_written_again(plain):
    plain.write("a", "work")
    blobs = plain.blobs()
    for file in plain.snapshots.objects.folder.glob("objects/??/*"):
        file.chmod(0o600)
        file.write_bytes(b"")
    assert plain.blobs() == blobs and plain.snapshots.read(blobs["a"]) == b"work"


@posix
def test_a_disk_that_takes_no_more_is_a_refusal_and_loses_nothing(plain):
    import resource

    plain.write("a", "earlier")
    earlier = plain.blobs()["a"]
    plain.write("a", content := os.urandom(3_000_000))
    script = "from teammode.workspace.snapshots import *; import sys; Snapshots(*map(Path, sys.argv[1:]), []).take()"
    limited = subprocess.run(
        [sys.executable, "-c", script, plain.root, plain.snapshots.folder],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000)),
        capture_output=True,
    )
    assert b"Check that the disk has room" in limited.stderr
    assert (plain.snapshots.read(earlier), plain.snapshots.read(plain.blobs()["a"])) == (b"earlier", content)


def test_a_scan_killed_before_it_wrote_its_tree_is_finished_by_the_next(plain, monkeypatch):
    plain.seen()
    plain.write("a")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(scanner.Scanner, "_write_tree", lambda _: sys.exit())
        plain.seen()
    assert plain.seen() == {"a"}


def test_a_deleted_project_folder_is_a_refusal_and_its_files_can_be_put_back(plain):
    plain.write("src/a", "work")
    blobs = plain.blobs()
    shutil.rmtree(plain.root)
    with pytest.raises(Refusal, match="is gone") as refusal:
        plain.snapshots.take()
    assert refusal.value.code is Code.UNAVAILABLE
    plain.snapshots.put_all({"src/a": blobs["src/a"]})
    assert plain.blobs() == blobs


@posix
def test_put_brings_back_content_modes_links_and_absence(plain):
    plain.write("run.sh").chmod(0o755)
    plain.write(".env", b"\0\xff")
    (plain.root / "link").symlink_to("/nowhere")
    blobs = plain.blobs()
    plain.write("run.sh", "other").chmod(0o644)
    for name in ("link", ".env"):
        (plain.root / name).unlink()
    (plain.root / "link/empty").mkdir(parents=True)
    plain.write("extra")
    for path, blob in {**blobs, "extra": "", "never/there": ""}.items():
        plain.snapshots.put_all({path: blob})
    assert plain.blobs() == blobs
    assert (plain.root / ".env").stat().st_mode & 0o077 == 0


@posix
@pytest.mark.parametrize("path", ["out/a", "../elsewhere/a", "out/new/a"])
def test_put_never_leaves_the_project(plain, folder_at, path):
    elsewhere = folder_at("elsewhere")
    elsewhere.write("a", "theirs")
    plain.write("mine")
    (plain.root / "out").symlink_to(elsewhere.root)
    for blob in (plain.blobs()["mine"], ""):
        with pytest.raises(Refusal):
            plain.snapshots.put_all({path: blob})
    assert [file.read_text() for file in elsewhere.root.iterdir()] == ["theirs"]


def test_an_unchanged_project_costs_one_process_and_an_edit_four(repo, processes):
    repo.write("a")
    repo.commit()
    old = repo.snapshots.take()
    processes.clear()
    assert repo.snapshots.changes(old, repo.snapshots.take()) == {}
    assert len(processes) == 1
    repo.write("a", "edited")
    repo.snapshots.changes(old, repo.snapshots.take())
    assert len(processes) == 1 + 4


def test_the_lock_is_reentrant_and_keeps_out_other_threads_and_processes(plain):
    counter = plain.write("counter", "0")
    script = """
import sys, threading
from pathlib import Path
from teammode.workspace.snapshots import Snapshots
counter = Path(sys.argv[1])
def count():
    for _ in range(50):
        first, second = (Snapshots(counter.parent, Path(sys.argv[2]), []) for _ in "ab")
        with first.lock, second.lock:
            counter.write_text(str(int(counter.read_text()) + 1))
for _ in range(3):
    threading.Thread(target=count).start()
"""
    running = [subprocess.Popen([sys.executable, "-c", script, counter, plain.snapshots.folder]) for _ in range(2)]
    assert [process.wait() for process in running] == [0, 0]
    assert counter.read_text() == "300"
