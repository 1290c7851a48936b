import shutil
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from teammode.core.needs import Kind
from teammode.core.refusal import Refusal
from teammode.services import connections, landing, projects, strays, teams
from teammode.services.app import App
from tests.scene import Scene


def create(scene, criteria=("It works [check: exit 0]",), folder="", **settings):
    project = projects.approve(scene.app, scene.root / folder)
    scene.project = projects.configure(scene.app, project.id, lambda old: replace(old, **settings))
    kickoffs = teams.create(scene.app, scene.project, "Improve the project", criteria, worktrees=True)
    scene.team = kickoffs[0].team
    scene.a, scene.b = (scene.engineer(each.key) for each in kickoffs)
    scene.at_a, scene.at_b = (Path(engineer.join()["workdir"]) for engineer in (scene.a, scene.b))
    assert str(scene.at_a) in kickoffs[0].prompt
    return scene


@pytest.fixture
def apart(scene):
    return create(scene).propose().confirm()


def finish_both(scene):
    scene.finish("T1", scene.a, scene.at_a / "src/a.py", "a = 2\n")
    scene.finish("T2", scene.b, scene.at_b / "docs/guide.md", "# Better\n")


def git_in(folder, *arguments):
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


def test_worktrees_need_a_commit_and_say_so(scene, tmp_path):
    git_in(tmp_path, "init", "-q", "empty")
    with pytest.raises(Refusal, match="at least one commit"):
        teams.create(scene.app, projects.approve(scene.app, tmp_path / "empty"), "Goal", ["Done"], worktrees=True)


def test_approved_work_reaches_the_teammate_and_then_the_persons_branch(scene):
    create(scene, ["Both are in [check: git grep -q Better && git grep -q 'a = 2']"]).propose().confirm()
    scene.b.refused("claim", "conflict", paths=["src/a.py"])
    assert "in your worktree" in scene.finish("T1", scene.a, scene.at_a / "src/a.py", "a = 2\n")["note"]
    assert (scene.at_b / "src/a.py").read_text() == "a = 2\n"
    assert (scene.root / "src/a.py").read_text() == "a = 1\n"
    scene.write(scene.at_b / "docs/guide.md", "# Better\n")
    assert "a/docs/guide.md" in (diff := scene.a.diff(task="T2")["diff"]) and "src/a.py" not in diff
    scene.finish("T2", scene.b, scene.at_b / "docs/guide.md", "# Better\n")
    scene.a.complete(summary="Done")
    assert scene.git("log", "--format=%s").splitlines() == ["Docs", "Code", "Start"]
    assert scene.git("status", "--porcelain") == ""
    assert teams.end(scene.app, scene.team) == []
    assert scene.git("branch", "--format=%(refname:short)") == "main\n" and not scene.at_a.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_links_modes_and_deletions_are_merged_as_they_were_reviewed(apart):
    (apart.at_a / "src/a.py").unlink()
    (apart.at_a / "src/link").symlink_to("nowhere")
    apart.write(apart.at_a / "src/a.py/run.sh", "")
    (apart.at_a / "src/a.py/run.sh").chmod(0o755)
    apart.finish("T1", apart.a, apart.at_a / "src/b.py")
    listed = apart.git("-C", apart.at_b, "ls-tree", "-r", "--format=%(objectmode) %(path)", "HEAD", "src")
    assert listed.splitlines() == ["100755 src/a.py/run.sh", "100644 src/b.py", "120000 src/link"]


def test_unrelated_edits_survive_the_merge_and_an_overlap_defers_it(apart):
    finish_both(apart)
    apart.write("README.md", "staged\n")
    apart.git("add", "README.md")
    apart.write("README.md", "mine\n")
    apart.write("src/a.py", "mine too\n")
    assert "src/a.py" in apart.a.refused("complete", "incomplete", summary="Done")["message"]
    assert apart.view.recommended.kind is Kind.MERGE
    assert (apart.root / "src/a.py").read_text() == "mine too\n"
    apart.git("checkout", "src/a.py")
    landing.try_again(apart.app, apart.team)
    apart.a.complete(summary="Done")
    assert (apart.root / "src/a.py").read_text() == "a = 2\n"
    assert (apart.root / "README.md").read_text() == "mine\n" and apart.git("show", ":README.md") == "staged\n"


def test_a_branch_that_moved_is_merged_and_verified_again(scene):
    create(scene, ["No poison [check: test ! -e poison]"]).propose().confirm()
    finish_both(scene)
    assert scene.a.verify(criterion="C1")["verified"]
    scene.write("poison", "x")
    scene.git("add", ".")
    scene.git("commit", "-qm", "Mine")
    scene.a.refused("complete", "check_failed", summary="Done")
    assert scene.git("log", "-1", "--format=%s") == "Mine\n"


def test_a_conflict_with_the_persons_branch_becomes_a_reviewed_task(apart):
    finish_both(apart)
    apart.write("src/a.py", "a = 3\n")
    apart.git("commit", "-qam", "Mine")
    assert "start_task(task='T3')" in apart.a.refused("complete", "incomplete", summary="Done")["next"]
    apart.a.start_task(task="T3")
    assert "markers" in apart.a.refused("submit", "incomplete", task="T3", summary="Resolved")["message"]
    apart.finish("T3", apart.a, apart.at_a / "src/a.py", "a = 5\n")
    apart.b.complete(summary="Done")
    assert (apart.root / "src/a.py").read_text() == "a = 5\n"
    assert "<<<<<<<" not in apart.git("log", "-p", "-m")


def test_two_edits_to_a_shared_file_conflict_and_are_resolved(apart):
    for engineer, folder in ((apart.a, apart.at_a), (apart.b, apart.at_b)):
        engineer.claim(paths=["lock.txt"])
        apart.write(folder / "lock.txt", f"{folder.name}\n")
        engineer.release(paths=["lock.txt"])
    finish_both(apart)
    apart.b.start_task(task="T3")
    apart.finish("T3", apart.b, apart.at_b / "lock.txt", "A\nB\n")
    apart.a.complete(summary="Done")
    assert (apart.root / "lock.txt").read_text() == "A\nB\n"
    assert (apart.root / "docs/guide.md").read_text() == "# Better\n"


def test_editing_the_main_checkout_is_refused_at_submit_and_names_both_folders(apart):
    apart.write("README.md", "The person's\n")
    apart.write("src/a.py", "a = 2\n")
    message = apart.a.refused("submit", "stray_changes", task="T1", summary="Done")["message"]
    assert str(apart.root) in message and str(apart.at_a) in message and "README" not in message
    assert apart.a.status()["strays"] == []


def test_an_edit_to_the_teammates_claim_in_ones_own_worktree_is_a_stray(apart):
    apart.write(apart.at_b / "src/a.py", "b was here\n")
    finish_both(apart)
    apart.a.refused("complete", "stray_changes", summary="Done")
    assert (apart.at_b / "src/a.py").read_text() == "b was here\n"
    apart.cli("stray", "restore", apart.at_b / "src/a.py")
    apart.a.complete(summary="Done")
    assert (apart.root / "src/a.py").read_text() == "a = 2\n"


def test_an_engineers_own_commit_gets_nothing_past_review(apart):
    apart.write(apart.at_a / "README.md", "smuggled\n")
    git_in(apart.at_a, "commit", "-qam", "Smuggle")
    git_in(apart.at_a, "checkout", "HEAD~", "--", "README.md")
    finish_both(apart)
    apart.a.complete(summary="Done")
    assert "smuggled" not in apart.git("log", "-p")


def test_a_handoff_moves_unfinished_edits_to_the_other_worktree(apart):
    apart.finish("T2", apart.b, apart.at_b / "docs/guide.md", "# Better\n")
    apart.write(apart.at_a / "src/a.py", "half\n")
    apart.write(apart.at_a / "src/new.py", "new\n")
    apart.a.handoff(task="T1", note="Finish it")
    assert (apart.at_b / "src/a.py").read_text() == "half\n" and (apart.at_b / "src/new.py").exists()
    assert (apart.at_a / "src/a.py").read_text() == "a = 1\n" and not (apart.at_a / "src/new.py").exists()
    assert apart.b.status()["strays"] == [] and "+half" in apart.b.diff(task="T1")["diff"]


def test_end_team_keeps_unmerged_and_untracked_work_and_shows_where(apart):
    apart.finish("T1", apart.a, apart.at_a / "src/a.py", "a = 2\n")
    apart.write(apart.at_b / "docs/new.md", "draft\n")
    said = apart.cli("end", "--yes")
    assert str(apart.at_a) in said and str(apart.at_b) in apart.view.recommended.detail
    assert (apart.at_b / "docs/new.md").read_text() == "draft\n"
    assert (apart.at_a / "src/a.py").read_text() == "a = 2\n"


def test_a_cancelled_requests_work_is_put_on_a_branch_and_not_merged_later(apart):
    apart.finish("T1", apart.a, apart.at_a / "src/dropped.py", "approved\n")
    apart.write(apart.at_b / "docs/draft.md", "unfinished\n")
    teams.cancel_request(apart.app, apart.team)
    teams.request(apart.app, apart.team, "Another", ["It works [check: exit 0]"])
    apart.propose().confirm()
    finish_both(apart)
    apart.a.complete(summary="Done")
    assert not (apart.root / "src/dropped.py").exists() and not (apart.root / "docs/draft.md").exists()
    assert "+unfinished" in apart.git("log", "-p", "--branches") and "+approved" in apart.git("log", "-p", "--branches")


def test_a_protected_file_that_git_does_not_ignore_stays_in_its_worktree_and_off_every_branch(scene):
    scene.write(".env", "SECRET=1\n")
    create(scene, copied=(".env",)).propose().confirm()
    scene.write(scene.at_b / "docs/draft.md", "unfinished\n")
    teams.cancel_request(scene.app, scene.team)
    teams.request(scene.app, scene.team, "Another", ["It works"])
    history = scene.git("log", "-p", "--all")
    assert "+unfinished" in history and "SECRET" not in history and scene.git("branch").count("unmerged") == 1
    assert (scene.at_b / ".env").read_text() == "SECRET=1\n"


def test_each_worktree_gets_listed_files_the_set_up_and_its_own_ports(scene):
    scene.write(".gitignore", ".env\nport\n")
    scene.git("add", ".")
    scene.git("commit", "-qm", "Ignore")
    scene.write(".env", "SECRET=1\n")
    create(scene, copied=(".env",), set_up="echo $TEAMMODE_PORTS > port").propose().confirm()
    assert (scene.at_b / ".env").read_text() == "SECRET=1\n"
    ports = [(folder / "port").read_text().strip() for folder in (scene.at_a, scene.at_b)]
    assert ports == [scene.a.status()["ports"], scene.b.status()["ports"]] and ports[0] != ports[1]

    scene.write(scene.at_a / ".env", "SECRET=2\n")
    finish_both(scene)
    strays.accept(scene.app, scene.team, ["A/.env"])
    scene.a.complete(summary="Done")
    assert "SECRET" not in scene.git("log", "-p", "--all")


def commit_all(scene):
    scene.git("add", "-A")
    scene.git("commit", "-qm", "More")


@pytest.mark.parametrize("copied", [(), ("src/local.cfg",)])
def test_an_ignored_file_of_the_persons_defers_the_merge_and_stays(scene, copied):
    scene.write("src/.gitignore", "local.cfg\n")
    commit_all(scene)
    scene.write("src/local.cfg", "port=1\n")
    create(scene, copied=copied).propose().confirm()
    scene.write(scene.at_a / "src/.gitignore", "")
    scene.write(scene.at_a / "src/local.cfg", "port=1\nhost=x\n")
    finish_both(scene)
    assert "src/local.cfg, where you" in scene.a.refused("complete", "incomplete", summary="Done")["message"]
    assert (scene.root / "src/local.cfg").read_text() == "port=1\n"
    assert not copied or (scene.at_b / "src/local.cfg").read_text() == "port=1\n"
    (scene.root / "src/local.cfg").unlink()
    landing.try_again(scene.app, scene.team)
    scene.a.complete(summary="Done")
    assert scene.git("show", "HEAD:src/local.cfg") == "port=1\nhost=x\n"


def test_end_team_keeps_a_worktree_for_ignored_files_that_are_neither_set_up_nor_litter(scene):
    scene.write(".gitignore", "lib/\n.env\n__pycache__\n")
    commit_all(scene)
    scene.write(".env", "SECRET=1\n")
    create(scene, copied=(".env",), set_up="mkdir lib && echo built > lib/made").propose().confirm()
    scene.write(scene.at_a / "lib/x.py", "work\n")
    scene.write(scene.at_b / "src/__pycache__/a.pyc", "litter")
    [kept] = teams.end(scene.app, scene.team)
    assert str(scene.at_a) in kept and "lib/x.py" in kept and not scene.at_b.exists()
    assert (scene.at_a / "lib/x.py").read_text() == "work\n"


def add_submodule(scene, folder, path):
    git_in(folder, "-c", "protocol.file.allow=always", "submodule", "add", "-q", scene.root.with_name("library"), path)


def check_out_submodules(folder):
    git_in(folder, "-c", "protocol.file.allow=always", "submodule", "update", "-q", "--init")


@pytest.fixture
def with_submodule(scene):
    Scene(scene.app, scene.root.with_name("library"))
    add_submodule(scene, scene.root, "src/sub")
    commit_all(scene)
    return create(scene).propose().confirm()


def assert_submodule_survives(scene):
    finish_both(scene)
    scene.a.complete(summary="Done")
    assert scene.git("ls-tree", "HEAD", "src/sub").startswith("160000 commit")
    assert scene.git("status", "--porcelain") == "" and (scene.root / "src/sub/README.md").exists()


def test_checking_out_a_submodule_in_a_worktree_is_no_change(with_submodule):
    for folder in (with_submodule.at_a, with_submodule.at_b):
        check_out_submodules(folder)
    assert with_submodule.b.diff(task="T1")["diff"] == "" and not with_submodule.view.strays
    assert_submodule_survives(with_submodule)


@pytest.mark.parametrize("how", ["edited", "not checked out", "added", "cloned"])
def test_work_in_a_submodule_is_refused_at_submit(with_submodule, how):
    scene, folder = with_submodule, "src/sub" if how in ("edited", "not checked out") else "src/new"
    if how == "edited":
        check_out_submodules(scene.at_a)
    elif how == "added":
        add_submodule(scene, scene.at_a, folder)
    elif how == "cloned":
        git_in(scene.at_a, "clone", "-q", scene.root.with_name("library"), folder)
    scene.write(scene.at_a / folder / "README.md", "edited\n")
    scene.write(scene.at_a / "src/a.py", "a = 2\n")
    assert folder in scene.a.refused("submit", "incomplete", task="T1", summary="Done")["message"]
    teams.cancel_request(scene.app, scene.team)
    teams.request(scene.app, scene.team, "Another", ["It works"])
    assert (scene.at_a / folder / "README.md").read_text() == "edited\n"


def test_an_accepted_stray_in_a_submodules_folder_does_not_replace_the_submodule(with_submodule):
    with_submodule.write(with_submodule.at_b / "src/sub/note", "mine\n")
    strays.accept(with_submodule.app, with_submodule.team, ["B/src/sub/note"])
    assert_submodule_survives(with_submodule)


def test_a_failed_set_up_leaves_no_team_and_no_worktree(scene):
    with pytest.raises(Refusal, match="broken"):
        create(scene, set_up="echo broken; exit 1")
    assert scene.app.teams.all() == [] and len(scene.git("worktree", "list").splitlines()) == 1


def test_a_project_in_a_subfolder_works_in_that_subfolder(scene):
    create(scene, folder="src").propose(["a.py"], ["b.py"]).confirm()
    scene.finish("T1", scene.a, scene.at_a / "a.py", "a = 2\n")
    scene.finish("T2", scene.b, scene.at_b / "b.py", "b = 1\n")
    scene.a.complete(summary="Done")
    assert scene.git("show", "HEAD:src/b.py") == "b = 1\n"


def test_an_editable_install_is_pointed_at_the_worktree(scene, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(scene.root / "src"))
    create(scene, [f"New [check: {sys.executable} -c 'import a; assert a.a == 2']"]).propose().confirm()
    finish_both(scene)
    assert scene.a.verify(criterion="C1")["verified"]


def test_a_check_that_ran_the_main_checkouts_code_is_no_evidence(scene):
    check = f"{sys.executable} -c 'import sys; sys.path.insert(0, \"{scene.root}/src\"); import a'"
    create(scene, [f"Imports [check: {check}]"]).propose().confirm()
    finish_both(scene)
    assert "main checkout" in scene.a.refused("verify", "check_failed", criterion="C1")["message"]


def test_the_app_commits_even_if_git_does_not_know_the_author(apart, monkeypatch):
    for part in ("NAME", "EMAIL"):
        monkeypatch.delenv(f"GIT_AUTHOR_{part}")
    apart.git("config", "user.useConfigOnly", "true")
    finish_both(apart)
    apart.a.complete(summary="Done")
    assert apart.git("log", "-1", "--format=%an") == "Team Mode\n"


def test_the_repositorys_own_excludes_apply_in_every_worktree(scene):
    scene.write(".git/info/exclude", "# a/b\n/.client/settings.json\nbuild/out\n.idea/\n/x\n*.log\n!/keep.log\n")
    create(scene).propose().confirm()
    for path in (".client/settings.json", "build/out", "deep/.idea/file", "x", "some.log", "keep.log", "deep/x"):
        scene.write(scene.at_b / path, "local\n")
    scene.b.diff(task="T2")
    assert {stray["path"] for stray in scene.b.status()["strays"]} == {"B/keep.log", "B/deep/x"}


def test_a_lost_worktree_is_named_and_made_again_with_its_work(apart):
    apart.finish("T2", apart.b, apart.at_b / "docs/guide.md", "# Better\n")
    apart.write(apart.at_a / "src/new.py", "unfinished")
    (apart.at_a / "src/a.py").unlink()
    apart.b.diff(task="T1")
    shutil.rmtree(apart.at_a)
    apart.write(apart.at_a / "src/late.py", "written after the loss")
    assert "teammode project repair" in apart.a.refused("submit", "unavailable", task="T1", summary="Done")["next"]
    assert "teammode project repair" in apart.cli("status")
    said = apart.cli("project", "repair")
    assert Path(said.partition("in its place is in ")[2].rstrip(".\n"), "src/late.py").exists()
    assert [file.name for file in (apart.at_a / "src").iterdir()] == ["new.py"] and not apart.view.strays
    apart.finish("T1", apart.a, apart.at_a / "src/b.py", "b = 1\n")
    assert apart.a.complete(summary="Done")["completed"] and (apart.root / "src/new.py").read_text() == "unfinished"


@pytest.mark.parametrize("how", ["restored there", "restored beside the old", "moved there"])
def test_a_team_goes_on_in_another_data_folder(apart, home, tmp_path, monkeypatch, how):
    apart.write(apart.at_a / "src/new.py", "unfinished")
    apart.b.diff(task="T1")
    apart.cli("backup", "create", backup := tmp_path / "backup.zip")
    apart.app.close()
    monkeypatch.setenv("TEAMMODE_HOME", str(other := tmp_path / "other"))
    if how == "moved there":
        home.rename(other)
        assert "was made again" not in apart.cli("project", "repair")
    else:
        if how == "restored there":
            shutil.rmtree(home)
        assert apart.cli("backup", "restore", backup).count("was made again") == 3
        shutil.rmtree(home, ignore_errors=True)
    with closing(App(other)) as apart.app:
        apart.a, apart.b = (apart.engineer(each.key) for each in (apart.a, apart.b))
        apart.at_a, apart.at_b = (Path(each.join()["workdir"]) for each in (apart.a, apart.b))
        finish_both(apart)
        assert apart.a.complete(summary="Done")["completed"] and other in apart.at_a.parents
    assert (apart.root / "src/new.py").read_text() == "unfinished"


def test_ending_the_team_keeps_a_deleted_worktrees_work(apart):
    apart.write(apart.at_b / "docs/guide.md", "# Submitted\n")
    apart.b.submit(task="T2", summary="Done")
    assert apart.a.diff(task="T2")["read_or_import_it_from"] == str(apart.at_b)
    shutil.rmtree(apart.at_b)
    assert (
        str(apart.at_b) in apart.cli("end", "--yes") and (apart.at_b / "docs/guide.md").read_text() == "# Submitted\n"
    )
    assert "+# Submitted" in apart.cli("diff", "T2")


def test_with_the_snapshots_gone_too_the_team_can_start_over(apart):
    apart.finish("T1", apart.a, apart.at_a / "src/a.py", "a = 2\n")
    apart.write("later.txt", "The person's")
    apart.write(apart.at_b / "docs/guide.md", "# Lost\n")
    shutil.rmtree(apart.at_a.parents[1])
    assert "from its branch alone" in apart.cli("project", "repair")
    apart.write(apart.at_b / "docs/guide.md", "# Again\n")
    assert "teammode cancel" in apart.cli("status")
    teams.cancel_request(apart.app, apart.team)
    teams.request(apart.app, apart.team, "Again", ["It works [check: exit 0]"])
    finish_both(apart.propose().confirm())
    assert apart.a.complete(summary="Done")["completed"]


def test_a_client_that_is_connected_in_a_worktree_leaves_no_stray_and_nothing_to_merge_or_keep(apart):
    connections.connect(apart.app, "gemini", apart.at_b)
    finish_both(apart)
    assert not apart.view.strays and apart.a.complete(summary="Done")["completed"]
    assert not (apart.root / ".gemini").exists() and teams.end(apart.app, apart.team) == []
