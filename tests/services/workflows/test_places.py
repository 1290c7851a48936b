"""Where agents work, and what they may change."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from teammode import locations
from teammode.core.records import Policy
from teammode.core.refusal import Refusal
from teammode.services import projects
from teammode.services.workflows import runs, views
from tests.launched import ENDS
from tests.launched import claude as claude
from tests.scene import until
from tests.services.workflows.flow import log_of


def text(flow, path):
    return (flow.scene.root / path).read_text()


def kept(message):
    return Path(message.partition("kept in ")[2].partition(". ")[0].rstrip("."))


def test_a_read_only_agent_that_writes_fails_for_good_and_the_earlier_content_is_kept(flow):
    view = flow.run(
        """await parallel([0], lambda _: agent("<<write('src/a.py', 'x')>>", type_name="research"), retries=2)"""
    )
    assert view.run.state == "failed" and "read-only: src/a.py" in view.run.problem and len(flow.started) == 1
    assert (kept(view.calls[0].note) / "src/a.py").read_text() == "a = 1\n"


def test_after_one_unexplained_change_readers_get_copies_so_the_person_can_keep_editing(flow):
    script = (
        """await pipeline("a b".split(), lambda n: agent(f"<<signal('{n}'); wait('go{n}')>>", type_name="research"))"""
    )
    running = flow.start(script)
    for name in "ab":
        flow.wait(name)
        flow.scene.write("README.md", name)
        flow.signal(f"go{name}")
    assert [call.state for call in running.result().calls] == ["failed", "done"]


@pytest.mark.parametrize("writer_first", [True, False])
def test_a_reader_is_not_blamed_for_a_writer_beside_it(flow, writer_first):
    agents = [
        """agent("<<signal('w'); wait('r'); write('src/a.py', 'new')>>")""",
        """agent("<<signal('r'); wait('go')>>", type_name="research")""",
    ][:: 1 if writer_first else -1]
    running = flow.start(f"await parallel([{', '.join(agents)}], lambda each: each)")
    until(lambda: text(flow, "src/a.py") == "new")
    flow.signal("go")
    assert running.result().run.state == "completed"


def test_a_read_only_project_makes_every_agent_read_only(flow):
    projects.approve(flow.app, flow.scene.root, policy=Policy.READ_ONLY)
    view = flow.run(
        """log(await agent("<<print(os.environ['TEAMMODE_RIGHTS'])>>"))\nawait agent("<<write('n', '')>>")"""
    )
    assert log_of(view) == ["read"] and "read-only: n" in view.run.problem


def test_agents_whose_paths_overlap_take_turns_and_others_do_not_wait(flow):
    running = flow.start(
        """
        await parallel([
            agent("<<signal('up'); wait('go'); write('src/a.py', 'one')>>", paths=["src/"]),
            agent("<<write('src/a.py', open('src/a.py').read() + ' two')>>", paths=["./SRC/../src/*.py"]),
            agent("<<write('docs/guide.md', 'free')>>", paths="docs"),
        ], lambda each: each)
        """
    )
    until(lambda: [call.state for call in flow.view().calls] == ["running", "queued", "done"])
    flow.signal("go")
    assert (running.result().run.state, text(flow, "src/a.py")) == ("completed", "one two")


def test_claims_span_runs_and_a_killed_run_holds_none(flow):
    process = flow.process("""await agent("<<signal('up'); wait('never')>>", paths=["src/"])""")
    flow.wait("up")
    running = flow.start("await agent('hi', paths=['src/a.py'])")
    until(lambda: [call.note for call in flow.view(2).calls] == ["Agent 1 of workflow W1 holds src/."])
    process.kill()
    assert running.result().run.state == "completed"


def test_a_change_outside_an_agents_paths_fails_it(flow):
    view = flow.run("""await agent("<<write('src/a.py', ''); write('README.md', '')>>", paths=["src/"])""")
    assert "outside its paths: README.md." in view.run.problem


def test_a_hook_claims_each_file_for_the_first_agent_that_edits_it(flow, claude):
    claude.does(
        f"os.chdir({str(flow.notes)!r})\n"
        "print(os.environ['TEAMMODE_WORKFLOW_AGENT'], file=open(turn['prompt'] + '.name', 'w'), flush=True)\n"
        f"open(turn['prompt'], 'w')\nwhile not os.path.exists('go'): time.sleep(0.01)\n{ENDS}"
    )
    running = flow.start("await parallel(['a', 'b'], agent)", client="claude")

    def edit(agent, file):
        flow.wait(agent)
        event = {"hook_event_name": "PreToolUse", "session_id": agent, "cwd": flow.project.root, "tool_name": "Write"}
        return subprocess.run(
            locations.own_command("hook", "claude"),
            input=json.dumps(event | {"tool_input": {"file_path": file}}),
            env=os.environ | {"TEAMMODE_WORKFLOW_AGENT": (flow.notes / f"{agent}.name").read_text()},
            capture_output=True,
            text=True,
        )

    allowed = edit("a", "src/a.py")
    assert allowed.stdout + allowed.stderr == ""
    assert "Agent 1 of workflow W1 holds src/a.py" in edit("b", "src/a.py").stdout
    assert "protected" in edit("b", ".env").stdout
    flow.signal("go")
    assert running.result().run.state == "completed"


def test_an_agent_cannot_change_a_live_teams_files_and_its_work_is_kept(flow):
    flow.scene.create().split()
    view = flow.run("""await agent("<<write('src/a.py', 'mine'); write('README.md', 'mine')>>")""")
    assert "Engineer A holds src/ for T1" in view.run.problem
    assert (text(flow, "src/a.py"), text(flow, "README.md")) == ("a = 1\n", "Read me\n")
    assert (kept(view.calls[0].note) / "README.md").read_text() == "mine"


def test_paths_that_a_live_team_holds_are_refused_before_the_agent_starts(flow):
    flow.scene.create().split()
    assert "Engineer B holds docs/" in flow.run("await agent('hi', paths=['**/*.md'])").run.problem
    assert not flow.started


def test_beside_a_live_team_agents_see_its_work_are_not_blamed_for_it_and_land_their_own(flow):
    flow.scene.create().split()
    flow.scene.write("src/a.py", "unfinished")
    flow.scene.write(".env", "SECRET=1")
    running = flow.start(
        """
        look = "import subprocess; print(subprocess.getoutput('git status --short'), os.path.exists('.env'))"
        log(await agent(f"<<signal('up'); wait('go'); {look}>>", type_name="research"))
        await agent("<<write('new/file.txt', open('src/a.py').read()); os.remove('lock.txt')>>")
        """
    )
    flow.wait("up")
    flow.scene.write("src/a.py", "further")
    flow.signal("go")
    assert log_of(running.result()) == ["M src/a.py False"]
    assert text(flow, "new/file.txt") == "further" and not (flow.scene.root / "lock.txt").exists()
    assert not Path(flow.started[0]["folder"]).exists()


APPENDS = "<<text = open('lock.txt').read(); signal('{0}'); wait('{1}'); write('lock.txt', text + '{0}')>>"


@pytest.mark.parametrize("team", [True, False])
def test_of_two_writers_that_change_one_file_the_later_is_redone_and_no_edit_is_lost(flow, team):
    if team:
        flow.scene.create().split()
    flow.log(f"""await parallel(["ab", "ba"], lambda pair: agent({APPENDS!r}.format(*pair)), retries=3)""")
    assert text(flow, "lock.txt") in ("one\nab", "one\nba")


def test_a_writer_cannot_overwrite_one_of_another_run_and_its_work_is_kept(flow):
    first = flow.start(f"await agent({APPENDS.format('a', 'go')!r})")
    flow.wait("a")
    second = flow.start(f"await agent({APPENDS.format('b', 'a')!r})")
    until(lambda: [call.note for call in flow.view(2).calls] == ["Agent 1 of workflow W1 holds the whole project."])
    flow.signal("go")
    (call,) = second.result().calls
    assert (first.result().run.state, call.state, text(flow, "lock.txt")) == ("completed", "failed", "one\na")
    assert (kept(call.note) / "lock.txt").read_text() == "one\nb"


def test_writers_with_no_paths_work_side_by_side_and_all_their_files_land(flow):
    step = "<<write('new/{0}', '{0}'); signal('{0}'); wait('0'); wait('1'); wait('2')>>"
    flow.log(f"await parallel(range(9), lambda n: agent({step!r}.format(n)), concurrency=3)\nawait agent('alone')")
    assert [text(flow, f"new/{n}") for n in range(9)] == list("012345678")
    assert flow.started[-1]["folder"] == flow.project.root


def test_a_copy_that_is_used_again_follows_the_project_and_shows_an_edit_of_the_same_size(flow):
    projects.approve(flow.app, flow.scene.root, policy=Policy.ASK)
    script = """
        import subprocess
        look = "import subprocess; print(open('lock.txt').read(), subprocess.getoutput('git log -1 --format=%s'))"
        await agent("untouched")
        open("lock.txt", "w").write("two")
        log(await agent(f"<<{look}>>"))
        subprocess.run(["git", "commit", "-qam", "Next"], check=True)
        log(await agent(f"<<{look}>>"))
        await agent("<<write('lock.txt', 'six')>>")
        """
    running = flow.start(script)
    (call,) = until(lambda: flow.view().waiting)
    runs.decide(flow.app, 1, call.number, True)
    assert (log_of(running.result()), text(flow, "lock.txt")) == (["two Start", "two Next"], "six")
    assert len({each["folder"] for each in flow.started}) == 1


@pytest.mark.parametrize("workspace", ["inherit", "share"])
def test_a_writer_away_from_the_project_gets_its_set_up_which_is_none_of_its_changes(flow, workspace):
    flow.scene.create().split()
    projects.configure(flow.app, flow.project.id, lambda old: replace(old, set_up="echo ready> installed"))
    view = flow.run(
        f"""log(await agent("<<print(open('installed').read())>>", workspace="{workspace}", paths="new"))"""
    )
    assert (view.run.state, log_of(view)) == ("completed", ["ready"]) and not (flow.scene.root / "installed").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name.")
def test_a_file_whose_name_is_not_text_comes_home(flow):
    flow.scene.create().split()
    flow.log(
        """await agent("<<write(os.fsdecode(bytes([255])), args)>>".replace("args", ascii(args["x"][:1])))""",
        {"x": "a\udcff"},
    )
    assert text(flow, os.fsdecode(b"\xff")) == "a"


def test_a_copy_cannot_bring_home_a_protected_file(flow):
    flow.scene.create().split()
    assert "protected: .env" in flow.run("""await agent("<<write('.env', 'x')>>")""").run.problem
    assert not (flow.scene.root / ".env").exists()


@pytest.mark.parametrize(("allowed", "state", "content"), [(True, "completed", "new"), (False, "failed", "a = 1\n")])
def test_under_the_ask_policy_changes_wait_for_the_person(flow, allowed, state, content):
    projects.approve(flow.app, flow.scene.root, policy=Policy.ASK)
    running = flow.start("""await parallel([0], lambda _: agent("<<write('src/a.py', 'new')>>"), retries=1)""")
    (call,) = until(lambda: flow.view().waiting)
    assert "src/a.py" in call.note and text(flow, "src/a.py") == "a = 1\n"
    assert "-a = 1\n+new" in views.exchange(flow.app, 1, 1)[1]
    with pytest.raises(Refusal, match="not waiting for that"):
        runs.decide(flow.app, 1, 1, True, "Another question?")
    flow.cli("allow" if allowed else "deny", "W1", "1")
    assert (running.result().run.state, text(flow, "src/a.py")) == (state, content)


def test_a_branch_agent_leaves_a_commit_and_an_untouched_worktree_leaves_nothing(flow):
    view = flow.run(
        """
        a = agent(workspace="branch")
        await a("<<write('src/a.py', 'one')>>")
        await a("<<write('src/a.py', open('src/a.py').read() + ' two')>>")
        log(a.branch)
        await agent("only looks", workspace="Branch")
        """
    )
    (branch,) = log_of(view)
    assert flow.scene.git("show", f"{branch}:src/a.py") == "one two" and branch in view.summary
    assert flow.scene.git("branch", "--format=%(refname:short)").split() == ["main", branch]
    assert flow.scene.git("status", "--short") == "" and len(flow.scene.git("worktree", "list").splitlines()) == 2


def test_a_share_agent_has_its_own_files_on_the_same_repository(flow):
    (folder,) = flow.log("""a = agent("<<write('new.txt', 'x')>>", workspace="share")\nawait a\nlog(a.folder)""")
    assert Path(folder, "new.txt").exists() and not (flow.scene.root / "new.txt").exists()
    assert folder in flow.scene.git("worktree", "list") and flow.scene.git("branch").split() == ["*", "main"]


def test_read_only_is_checked_in_a_worktree_too(flow):
    view = flow.run("""await agent("<<write('x', '')>>", workspace="share", type_name="research")""")
    assert "This agent changed files although it is read-only: x." in view.run.problem


def test_a_worktree_needs_a_commit_and_says_so(flow):
    flow.scene.git("update-ref", "-d", "HEAD")
    assert "at least one commit" in flow.run("await agent('hi', workspace='branch')").run.problem
    assert not flow.started


def test_nothing_comes_home_from_a_scratch_copy_and_the_next_agent_finds_it_fresh(flow):
    script = """
        await agent("<<write('src/a.py', 'x'); write('new', '')>>", workspace="scratch")
        log(await agent("<<print(open('src/a.py').read().strip(), os.path.exists('new'))>>", workspace="scratch"))
        """
    assert flow.log(script) == ["a = 1 False"]
    assert flow.started[0]["folder"] == flow.started[1]["folder"] and flow.scene.git("status", "--short") == ""


@pytest.mark.parametrize("kind", ["plain folder", "folder inside a repository"])
def test_copies_serve_every_kind_of_project(flow, tmp_path, kind):
    root = flow.scene.root / "src" if "inside" in kind else tmp_path / "plain"
    root.mkdir(exist_ok=True)
    (root / "a.py").write_text("mine")
    flow.project = projects.approve(flow.app, root, policy=Policy.ASK)
    running = flow.start("""await agent("<<write('b é.py', open('a.py').read())>>")""")
    until(lambda: flow.view().waiting)
    runs.decide(flow.app, 1, 1, True)
    assert (running.result().run.state, (root / "b é.py").read_text()) == ("completed", "mine")


def test_a_copys_changes_land_all_or_not_at_all(flow):
    flow.scene.write(".gitignore", "*.log\n")
    flow.scene.write("out/run.log", "ignored")
    flow.scene.create().split()
    view = flow.run("""await agent("<<write('README.md', 'x'); os.remove('lock.txt'); write('out', 'a file')>>")""")
    assert "out is a folder now, and holds run.log. The project is unchanged." in view.run.problem
    assert [text(flow, path) for path in ("README.md", "lock.txt", "out/run.log")] == ["Read me\n", "one\n", "ignored"]


def test_a_lone_writer_in_the_project_is_caught_changing_a_protected_file(flow):
    flow.scene.write(".env", "SECRET=1")
    view = flow.run("""await agent("<<write('.env', 'x')>>")""")
    assert "protected: .env" in view.run.problem and (kept(view.calls[0].note) / ".env").read_text() == "SECRET=1"


def test_a_reader_never_gets_the_copy_that_a_writer_had_its_secrets_in(flow):
    flow.scene.write(".gitignore", ".env\n")
    flow.scene.write(".env", "SECRET=1")
    flow.scene.create().split()
    projects.configure(flow.app, flow.project.id, lambda old: replace(old, copied=(".env",)))
    script = """
        for kind in ("self", "research", "self"):
            log(await agent("<<print(os.path.exists('.env'))>>", type_name=kind))
        """
    assert flow.log(script) == ["True", "False", "True"]


def test_the_diff_for_approval_shows_no_copy_of_a_protected_file(flow):
    flow.scene.write(".env", "SECRET=1")
    projects.configure(flow.app, flow.project.id, lambda old: replace(old, copied=(".env",), policy=Policy.ASK))
    flow.start("""await agent("<<write('notes.txt', open('.env').read())>>")""")
    until(lambda: flow.view().waiting)
    assert "is that of the protected file .env" in views.exchange(flow.app, 1, 1)[1]


@pytest.mark.skipif(sys.platform == "win32", reason="It has no such signals.")
@pytest.mark.parametrize("how", ["SIGKILL", "SIGHUP"])
def test_the_work_in_a_copy_outlives_a_killed_run(flow, home, how):
    flow.scene.create().split()
    flow.behave("write('README.md', 'half'); signal('up'); wait('never')")
    process = flow.process("await agent('hi')")
    flow.wait("up")
    process.send_signal(getattr(signal, how))
    process.wait()
    flow.behave("")
    assert flow.conduct(1).run.state == "completed"
    assert [file.read_text() for file in home.glob("workflows/1/kept/*/README.md")] == ["half"]


def on_branch(flow):
    branch = flow.view().calls[0].worktree.branch
    return flow.scene.git("diff", "--name-only", "main", branch).split()


def test_a_branch_gets_neither_the_set_up_nor_litter(flow):
    flow.scene.write(".env", "SECRET=1")
    set_up = "echo ready> installed && echo more>> lock.txt && echo more>> README.md"
    projects.configure(flow.app, flow.project.id, lambda old: replace(old, copied=(".env",), set_up=set_up))
    step = "write('README.md', 'mine'); write('__pycache__/a.pyc', ''); os.remove('src/a.py')"
    step += "; write('env.bak', open('.env').read()); os.system('git add .')"
    flow.log(f"""await agent("<<{step}>>", workspace="branch")""")
    assert on_branch(flow) == ["README.md", "src/a.py"]


def test_a_resumed_branch_agent_commits_its_earlier_work_but_not_what_it_was_refused(flow):
    flow.behave("write('src/a.py', 'mine'); write('README.md', 'not mine'); write('src/.env', 'x')")
    assert flow.run("await agent('hi', workspace='branch', paths='src/')").run.state == "failed"
    flow.behave("")
    projects.configure(flow.app, flow.project.id, lambda old: replace(old, set_up="echo > src/installed"))
    view = flow.conduct(1)
    assert (view.run.state, on_branch(flow)) == ("completed", ["src/a.py"])
    assert any("not committed: README.md, src/.env" in line.text for line in view.lines)


def test_a_worktree_whose_only_work_is_ignored_stays(flow):
    flow.scene.write(".git/info/exclude", "*.log\n")
    (folder,) = flow.log("""a = agent("<<write('found.log', 'x')>>", workspace="share")\nawait a\nlog(a.folder)""")
    assert Path(folder, "found.log").exists()


def test_no_seat_key_is_stored_with_a_run(flow, home):
    key = flow.scene.create().a.key
    flow.scene.write("k", key)
    flow.behave(f"print({key!r})")
    flow.log("log(await agent(args['k'] + open('k').read()))", {"k": key})
    with pytest.raises(Refusal, match="seat's key"):
        flow.create(f"log({key!r})")
    assert not [file for file in home.glob("teammode.*") if file.is_file() and key.encode() in file.read_bytes()]


def test_a_runs_worktree_follows_a_moved_project(flow):
    flow.behave("write('src/a.py', 'mine'); sys.exit(1)")
    flow.run("await agent('hi', workspace='branch')")
    old = flow.scene.root
    flow.scene.root = old.rename(old.with_name("renamed"))
    flow.scene.cli("project", "move", old, flow.scene.root)
    flow.behave("")
    assert (flow.conduct(1).run.state, on_branch(flow)) == ("completed", ["src/a.py"])


@pytest.mark.parametrize("workspace", ["branch", "share"])
def test_a_conversation_whose_worktree_was_removed_never_goes_on_without_its_earlier_work(flow, workspace):
    second = "<<first('try') and sys.exit(1); write('README.md', 'two')>>"
    flow.run(f"""a = agent(workspace="{workspace}")\nawait a("<<write('src/a.py', 'one')>>")\nawait a("{second}")""")
    flow.scene.git("worktree", "remove", "--force", flow.view().calls[0].worktree.top)
    run = flow.conduct(1).run
    if workspace == "branch":
        assert (run.state, on_branch(flow)) == ("completed", ["README.md", "src/a.py"])
    else:
        assert "is gone, with the work of this agent's earlier turns" in run.problem


def test_a_failed_set_up_leaves_no_worktree(flow):
    projects.configure(flow.app, flow.project.id, lambda old: replace(old, set_up="echo > half; exit 1"))
    assert "set-up command failed" in flow.run("await agent('hi', workspace='branch')").run.problem
    assert (
        flow.scene.git("branch").split() == ["*", "main"] and len(flow.scene.git("worktree", "list").split("\n")) == 2
    )
