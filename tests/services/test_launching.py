"""Launched engineers, with a real supervising process and real programs in the seats."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import keyring
import psutil
import pytest

from teammode.core import words
from teammode.core.launches.records import Hold
from teammode.core.launches.settings import Choice
from teammode.core.needs import Kind
from teammode.core.refusal import Refusal
from teammode.core.seats import Status
from teammode.core.team import Stage
from teammode.runner import client
from teammode.services import launching, projects, teams
from tests import follower
from tests.launched import ACTS, DENIED, ENDS, NAP, A, B, Program, alive, asleep, following, launch, limit, need, stored
from tests.launched import claude as claude
from tests.launched import nothing_is_left_running as nothing_is_left_running
from tests.launched import program as program
from tests.scene import until


def test_a_launched_pair_completes_a_request_then_sleeps_until_the_next(scene):
    scene.create()
    command = following().command
    scene.cli("launch", "--a-command", command, "--b-command", command)
    until(lambda: scene.view.stage is Stage.READY and asleep(scene), 120)
    assert (scene.root / "docs/new.md").read_text() == "# Improve the project, by B\n"
    until(lambda: not any("python" in child.name() for child in psutil.Process(stored(scene).supervisor).children()))

    teams.request(scene.app, scene.team, "Improve it again", ["It works [check: exit 0]"], solo=False)
    until(lambda: scene.view.stage is Stage.READY, 120)
    assert (scene.root / "src/new.py").read_text() == "# Improve it again, by A\n"


def test_a_command_works_through_the_shell_beside_a_pasted_chat(scene):
    working = scene.create().join()
    for engineer, path in zip((scene.a, scene.b), follower.PARTS.values(), strict=True):
        engineer.plan(text="One file each")
        engineer.add_task(title=path, paths=[path])
    scene.confirm()
    launching.launch(working.app, working.team, {B: following("shell")}, take_over=True)
    working.b.refused("status", "bad_key")
    until(lambda: "Review T2" in working.a.status()["next"], 120)


def test_a_reply_is_held_for_a_launched_teammate_that_is_on_its_way(scene, program):
    launch(scene.create(), A=program.choice, B=program.choice)
    keys = sorted(words.KEY.search(program.turn(number)["prompt"])[0] for number in (1, 2))
    a, b = scene.engineer(keys[0], served=True), scene.engineer(keys[1])
    with ThreadPoolExecutor() as pool:
        joining = pool.submit(a.join)
        until(lambda: scene.view.engineers[0].status is Status.WAITING)
        teams.say(scene.app, scene.team, [A], "Mind the tests")
        b.join()
        reply = joining.result()
    assert (reply["you"], reply["stage"]) == ("A", "planning") and "call plan(" in reply["next"]
    assert [news.get("person_says") for news in reply["news"]].count("Mind the tests") == 1


def test_a_message_wakes_a_sleeping_engineer(scene):
    scene.create()
    launch(scene, A=following())
    until(lambda: scene.view.engineers[0].doing == "Asleep until there is work")
    teams.say(scene.app, scene.team, [A], "Mind the tests")
    until(lambda: scene.view.panel.agents[0].turns == 2 and asleep(scene))
    assert stored(scene).setbacks == 0
    assert [(each.kind, each.subjects) for each in scene.view.needs] == [(Kind.KICKOFF, (B,))]


def test_pause_stops_a_turn_and_resume_takes_up_its_conversation(scene, claude):
    claude.does(ACTS + NAP)
    launch(scene.create(), A=Choice("Claude", model="small"))
    first = claude.turn(1)
    until(lambda: scene.view.panel.agents[0].action == "Bash make docs")
    teams.pause(scene.app, scene.team)
    until(lambda: not alive(first["pid"]) and asleep(scene))

    teams.resume(scene.app, scene.team)
    second = claude.turn(2)
    assert "--model=small" in first["argv"] and "--resume=s1" in second["argv"]
    assert len(second["prompt"]) < len(first["prompt"]) / 4 and stored(scene).setbacks == 0


@pytest.mark.parametrize("command", [("end", "--yes"), ("engineers", "stop", "a"), ("kickoff", "A", "--reseat")])
def test_nothing_outlives_the_seat(scene, program, command):
    launch(scene.create(), A=program.choice)
    pids = program.turn(1)["pid"], stored(scene).supervisor
    scene.cli(*command)
    until(lambda: not any(map(alive, pids)))


def test_a_killed_supervisor_leaves_no_agent_and_the_person_is_told(scene, program):
    launch(scene.create(), A=program.choice)
    agent = program.turn(1)["pid"]
    psutil.Process(stored(scene).supervisor).kill()
    until(lambda: not alive(agent))
    assert need(scene, Kind.PARKED).title == "A was stopped along with the app"
    launching.retry(scene.app, scene.team, A)
    assert alive(program.turn(2)["pid"])


def test_a_commands_last_line_is_its_last_action_and_never_shows_its_key(scene, program):
    program.does("import re; print('Using', re.search('tmA_\\\\w+', turn['prompt'])[0], '\\n', flush=True)\n" + NAP)
    launch(scene.create(), A=program.choice)
    assert until(lambda: scene.view.panel.agents[0].action) == "Using [key]"


def test_a_second_supervisor_starts_nothing(scene, program):
    launch(scene.create(), A=program.choice)
    program.turn(1)
    scene.cli("supervise", scene.team)
    assert [alive(turn["pid"]) for turn in program.turns] == [True]


def test_another_client_takes_the_seat_from_one_at_work(scene, program):
    launch(scene.create(), A=program.choice)
    first = program.turn(1)["pid"]
    launch(scene, A=following())
    until(lambda: scene.view.engineers[0].client == "follower")
    assert not alive(first)


@pytest.mark.parametrize(
    ("said", "title"), [("Not logged in", "is logged out"), ("429 quota", "has hit a usage limit")]
)
def test_what_no_retry_can_mend_parks_the_seat_at_once(scene, program, said, title):
    program.does(f"sys.exit({said!r})")
    launch(scene.create(), A=program.choice)
    parked = need(scene, Kind.PARKED)
    assert parked.title == f"A {title}" and parked.detail.startswith(said) and len(program.turns) == 1
    program.does(NAP)
    scene.cli("engineers", "retry", "A")
    assert alive(program.turn(2)["pid"])


@pytest.mark.parametrize("body", ["sys.exit(3)", "os.write(1, os.urandom(99999))", NAP], ids=["crash", "noise", "hang"])
def test_a_turn_that_gets_nowhere_is_tried_again_with_its_edits_kept(working, program, body):
    program.does(f"open('src/a.py', 'w').write('half done')\n{body}")
    limit(working, turn_seconds=1)
    launching.launch(working.app, working.team, {A: program.choice}, take_over=True)
    until(lambda: stored(working).setbacks == 1)
    until(lambda: working.view.panel.agents[0].turns > 1 and (working.root / "src/a.py").read_text() == "half done")
    assert not working.view.strays


def test_a_client_that_vanishes_parks_its_seat(scene, program):
    program.does(f"os.remove({str(program.path)!r})")
    launch(scene.create(), A=program.choice)
    until(lambda: stored(scene).hold is Hold.MISSING)


@pytest.mark.parametrize(("verb", "told"), [("allow", "I have allowed Bash"), ("deny", "I do not allow Bash")])
def test_a_denied_permission_is_the_persons_decision(scene, claude, verb, told):
    claude.does(ACTS + DENIED + ENDS)
    launch(scene.create(), A=Choice("claude"))
    asked = need(scene, Kind.PERMISSION)
    until(lambda: asleep(scene))
    assert "Bash(make docs)" in asked.detail and stored(scene).setbacks == 0

    claude.does(NAP)
    scene.cli("engineers", verb, *asked.subjects)
    second = claude.turn(2)
    assert told in second["prompt"]
    assert ("Bash(make docs)" in second["argv"]) == (verb == "allow")


def test_a_cap_holds_until_the_person_raises_it(scene, claude):
    claude.does(ACTS + ENDS)
    limit(scene.create(), dollar_cap=1)
    launch(scene, A=Choice("claude"))
    assert need(scene, Kind.CAP).title == "This request has reached its spending cap of $1.00"
    assert "engineers retry" not in scene.cli("status")
    assert "Raise the cap" in scene.cli("engineers", "retry", "A", expect=1)
    assert "1 turn, 100 tokens, $1.50" in scene.cli("panel")
    assert scene.cli("panel", "--dollar-cap", "0", "--json")["settings"]["dollar_cap"] == 0
    assert claude.turn(2)


def test_auto_spawn_is_off_until_the_person_turns_it_on(scene, claude):
    claude.does(NAP)
    assert not scene.create().view.panel.agents
    teams.end(scene.app, scene.team)
    scene.cli("panel", "--auto-spawn")
    scene.create()
    assert {claude.turn(number)["prompt"][:18] for number in (1, 2)} == {"You are Engineer A", "You are Engineer B"}


def test_with_team_off_one_engineer_works_and_the_other_only_reviews(scene):
    scene.create().cli("panel", "--team", "OFF")
    launch(scene, A=following(), B=following())
    assert "A works alone. Team is off." in scene.cli("panel")
    until(lambda: scene.view.stage is Stage.READY, 120)
    assert [(task.owner, task.reviews[0].by) for task in scene.view.tasks] == [(A, B)]


def test_a_program_in_the_project_is_found_from_any_folder(scene, program):
    (scene.root / "agent").symlink_to(program.path)
    launch(scene.create(), A=Choice(command="./agent"))
    assert program.turn(1)


@pytest.mark.parametrize(
    ("options", "why"),
    [
        (("--a", "claude", "--b", "codex"), "'codex' was not found"),
        (("--a", "claude", "--a-command", "git"), "both a client and a command"),
        (("--a-command", "'unclosed"), "Check its quotes"),
        (("--b", "cursor"), "cannot be started without its window"),
    ],
)
def test_a_launch_that_cannot_work_changes_nothing(scene, claude, options, why):
    assert why in scene.create().cli("launch", *options, expect=1)
    assert not scene.view.panel.agents


def test_a_chat_is_not_put_out_unasked(working, program):
    with pytest.raises(Refusal, match="already joined as A"):
        launch(working, A=program.choice)
    working.a.status()


@pytest.mark.parametrize("bad", [{"turn_seconds": 0}, {"monitor_seconds": float("nan")}, {"turn_cap": -1}])
def test_a_limit_out_of_range_is_refused(scene, bad):
    with pytest.raises(Refusal, match="cannot be"):
        limit(scene.create(), **bad)
    assert projects.find(scene.app, Path(scene.root)).settings == scene.project.settings


def test_with_no_keyring_an_api_key_is_refused_and_not_kept(scene, home):
    with pytest.raises(Refusal, match="never kept in the clear"):
        launching.set_api_key("claude", "sk-dummy")
    assert not any(b"sk-dummy" in file.read_bytes() for file in home.rglob("*") if file.is_file())


def test_an_api_key_goes_through_the_keyring(claude, monkeypatch):
    class Vault(dict):
        priority = 1

        def set_password(self, service, name, secret):
            self[name] = secret

        def get_password(self, service, name):
            return self.get(name)

        def delete_password(self, service, name):
            del self[name]

    vault = Vault()
    monkeypatch.setattr(keyring, "get_keyring", lambda: vault)
    launching.set_api_key("Claude", "\ufeffsk-dummy\r\n")
    assert client.find("claude").api_key == "sk-dummy"
    launching.forget_api_key("claude")
    assert client.find("claude").api_key == ""


def test_codex_gets_the_folder_by_which_it_finds_the_projects_hooks_from_a_worktree(scene, claude):
    codex = Program(claude.path.with_name("codex"), "print(os.path.isdir('.codex'), file=sys.stderr); sys.exit('429')")
    scene.cli("connect", "codex")
    project = projects.approve(scene.app, scene.root)
    scene.team = teams.create(scene.app, project, "Improve it", ["It works"], worktrees=True)[0].team
    launch(scene, A=Choice("codex"))
    assert need(scene, Kind.PARKED).detail.startswith("True") and len(codex.turns) == 1
