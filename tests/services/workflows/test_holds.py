"""A team's Pause, End Team and caps reach the workflows in its project."""

from dataclasses import replace
from pathlib import Path

import pytest

from teammode.core.needs import Kind
from teammode.services import teams
from teammode.store.workflows import Workflows
from tests.launched import ACTS, ENDS, limit, need
from tests.launched import claude as claude
from tests.scene import until
from tests.services.workflows.flow import gone, log_of

SECOND_HANGS_ONCE = """
log(await pipeline(range(3), lambda n: agent(f"<<{n} == 1 and first('up') and wait('never'); print({n})>>")))
"""


def held(flow, why):
    until(lambda: any(call.state == "queued" and why in call.note for call in flow.view().calls))


def test_pause_stops_the_agents_and_resume_lets_them_go_on(flow):
    scene = flow.scene.create()
    running = flow.start(SECOND_HANGS_ONCE)
    flow.wait("up")
    teams.pause(flow.app, scene.team)
    held(flow, "paused")
    assert len(flow.started) == 2 and gone(flow.started[1]["pid"])
    teams.resume(flow.app, scene.team)
    view = running.result()
    assert (view.run.state, log_of(view), len(flow.started)) == ("completed", ['["0", "1", "2"]'], 4)


def test_end_team_stops_the_run_even_in_a_pause_and_it_can_be_resumed(flow):
    scene = flow.scene.create()
    running = flow.start(SECOND_HANGS_ONCE)
    flow.wait("up")
    teams.pause(flow.app, scene.team)
    teams.end(flow.app, scene.team)
    run = running.result(30).run
    assert (run.state, run.problem) == ("stopped", "The team was ended.") and gone(flow.started[1]["pid"])
    assert log_of(flow.conduct(1)) == ['["0", "1", "2"]']


def test_what_an_agent_had_written_in_its_copy_is_kept_at_end_team(flow):
    scene = flow.scene.create().split()
    running = flow.start("""await agent("<<write('half.txt', 'done'); signal('up'); wait('never')>>")""")
    flow.wait("up")
    teams.end(flow.app, scene.team)
    folder = running.result().lines[-2].text.removeprefix("Agent 1: Its files are kept in ").removesuffix(".")
    assert Path(folder, "half.txt").read_text() == "done" and not (scene.root / "half.txt").exists()


def test_a_run_that_is_asked_for_during_a_pause_is_not_held_by_it(flow):
    teams.pause(flow.app, flow.scene.create().team)
    assert flow.log("log(await agent('hi'))") == ["hi"]


def test_finished_work_lands_only_after_the_pause(flow):
    scene = flow.scene.create()
    holder = flow.start("""await agent("<<signal('up'); wait('go')>>", paths=["lock.txt"])""")
    flow.wait("up")
    scene.split()
    lander = flow.start("""await agent("<<write('lock.txt', 'new')>>")""")
    until(lambda: [call.state for call in flow.view(2).calls] == ["queued"])
    teams.pause(flow.app, scene.team)
    flow.cli("stop", "W1")
    until(lambda: "paused" in flow.view(2).calls[0].note)
    assert (holder.result().run.state, (scene.root / "lock.txt").read_text()) == ("stopped", "one\n")
    teams.resume(flow.app, scene.team)
    assert (lander.result().run.state, (scene.root / "lock.txt").read_text()) == ("completed", "new")


@pytest.mark.parametrize("cap", [{"turn_cap": 2}, {"token_cap": 200}, {"dollar_cap": 3}])
def test_role_agents_count_towards_the_requests_caps_and_wait_at_one(flow, claude, cap):
    scene, store = flow.scene.create().join(), Workflows(flow.app.database)
    claude.does(ACTS + ENDS)
    limit(scene, **cap)
    run = store.get(flow.create("await pipeline('a b c'.split(), agent)", client="claude"))
    running = flow.resume(store.put(replace(run, quiet=True)).id)
    held(flow, "cap of")
    assert len(claude.turns) == 2 and "reached its" in need(scene, Kind.CAP).title
    assert "Role agents\n   Used: 2 turns, 200 tokens, $3.00" in scene.cli("panel")
    limit(scene, **dict.fromkeys(cap, 0))
    assert (running.result().run.state, len(claude.turns)) == ("completed", 3)


def test_an_audit_is_counted_too_and_keeps_its_script(flow):
    scene = flow.scene.create()
    flow.behave("""print('{"findings": []}')""")
    scene.cli("audit", "security", "--client-command", flow.command)
    assert scene.view.panel.roles == "1 turn" and "Role agents: 1 turn." in scene.cli("report")
    flow.behave("sys.exit(1)")
    scene.cli("audit", "security", expect=1)
    assert "the app's own" in flow.cli("resume", "--script", flow.file("log(1)"), "--yes", expect=1)


def test_the_persons_own_workflows_keep_to_their_own_limits(flow):
    limit(flow.scene.create(), turn_cap=1)
    assert flow.log("log(await pipeline('a b'.split(), agent))") == ['["a", "b"]']
    assert not flow.scene.view.panel.cap
