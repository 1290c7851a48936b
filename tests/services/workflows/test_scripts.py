"""What a script is given, and what it cannot harm."""

import ast
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import teammode.host
from teammode.core.refusal import Refusal
from teammode.services.workflows import runs, scripts, setups
from tests.scene import until
from tests.services.workflows.flow import gone, log_of


def test_a_script_logs_values_in_phases_and_an_agent_sees_only_its_prompt(flow):
    view = flow.run(
        """
        phase("Ask")
        log(await agent("héllo {{ 1 + 1 }} " + args["who"]))
        print("printed", 2)
        phase("Report")
        log({"a": [1, None]})
        """,
        {"who": "世界"},
    )
    assert log_of(view) == ["héllo {{ 1 + 1 }} 世界", "printed 2", '{"a": [1, null]}']
    assert flow.prompts == ["héllo {{ 1 + 1 }} 世界"]
    assert flow.started[0]["folder"] == flow.project.root
    assert [(phase.name, phase.done, phase.agents) for phase in view.phases] == [("Ask", 1, 1), ("Report", 0, 0)]


def test_parallel_keeps_the_order_of_items_whichever_finishes_first(flow):
    script = (
        """log(await parallel(["wait('b'); print('a')", "signal('b'); print('b')"], lambda s: agent(f"<<{s}>>")))"""
    )
    assert flow.log(script) == ['["a", "b"]']


@pytest.mark.parametrize(
    ("call", "limits", "most"),
    [
        ("parallel(range(6), work, concurrency=2)", {}, 2),
        ("parallel(range(6), work)", {"at_once": 3}, 3),
        ("pipeline(range(6), work)", {}, 1),
    ],
)
def test_no_more_items_run_at_once_than_the_cap(flow, call, limits, most):
    script = f"""
        import asyncio
        busy, peak = set(), []
        async def work(item):
            busy.add(item)
            peak.append(len(busy))
            await asyncio.sleep(0)
            busy.remove(item)
        await {call}
        log(max(peak))
        """
    assert flow.log(script, **limits) == [str(most)]


def test_the_runs_cap_also_holds_agents_that_asyncio_starts(flow):
    script = """
        import asyncio
        alone = "<<os.mkdir(notes / 'busy'); time.sleep(0.05); os.rmdir(notes / 'busy'); print(1)>>"
        log(await asyncio.gather(agent(alone), asyncio.create_task(agent(alone)), asyncio.wait_for(agent(alone), 60)))
        """
    assert flow.log(script, at_once=1) == ['["1", "1", "1"]']


def test_a_conversation_remembers_its_own_turns_and_no_other_agents(flow):
    flow.log(
        """
        a = agent("Standing orders.", role="a counter")
        await a("<<print('one')>>")
        await agent("<<print('secret')>>")
        await a("<<print('two')>>")
        """
    )
    first, other, second = flow.prompts
    assert first == "Your role: a counter\n\nStanding orders.\n\n<<print('one')>>"
    assert "Standing" not in other
    assert "a counter" in second and "Standing orders." in second and "<you_answered>\none\n" in second
    assert "secret" not in second


def test_an_agent_that_is_awaited_twice_runs_once(flow):
    assert flow.log("a = agent('hi')\nlog([await a, await a])") == ['["hi", "hi"]']
    assert len(flow.started) == 1


def test_a_forgotten_await_is_pointed_out(flow):
    view = flow.run("await agent('one')\nagent('two')")
    assert view.lines[-1].text == "The agent of line 2 was never awaited, so it did not run."


def test_a_wrong_answer_goes_back_with_its_error_and_the_right_one_comes_parsed(flow):
    flow.behave("""print('{"n": "x"}' if first("a") else 'Here it is:\\n```json\\n{"n": 4}\\n```\\nDone.')""")
    schema = {"$defs": {"n": {"type": "integer"}}, "properties": {"n": {"$ref": "#/$defs/n"}}}
    assert flow.log(f"log((await agent('count', schema={schema}))['n'] + 1)") == ["5"]
    assert "at $.n: 'x' is not of type 'integer'" in flow.prompts[1]


@pytest.mark.parametrize("answer", ["'no'", "'NaN'", "'[' * 100000"])
def test_wrong_answers_are_sent_back_only_so_often(flow, answer):
    view = flow.run(f"""await agent("<<print({answer})>>", schema={{"type": "number"}})""")
    assert view.run.state == "failed" and "None of its 3 answers fitted" in view.run.problem
    assert len(flow.started) == 3


def test_a_bad_schema_or_option_is_refused_by_its_line_before_the_agent_starts(flow):
    faults = {
        "schema={'type': 'nonsense'}": "schema is not valid at $.type",
        "schema={'items': {'$ref': '#/$defs/missing'}}": "which is not inside it",
        "schema={'$ref': 'other.json'}": "which is not inside it",
        "schema={'pattern': '('}": "schema is not valid",
        "schema={'$schema': 'http://json-schema.org/draft-04/schema#', '$ref': 5}": "which is not inside it",
        "schema='object'": "must be a dict",
        "schema={1, 2}": "must be JSON values",
        "shema={}": "has no option shema",
        "workspace='elsewhere'": "one of inherit, branch, share",
        "type_name='nobody'": "no agent type 'nobody'",
        "type_name='../x'": "cannot be an agent type",
        "model='--danger'": "`model` must be",
        "role=3": "`role` must be text",
        "paths=['../out']": "outside the project",
        "paths=[]": "`paths` must be",
        "timeout=-1": "`timeout` must be",
    }
    calls = [*(f"agent('hi', {option})" for option in faults), "agent(' ')", "agent(3)", "agent()"]
    view = flow.run(
        "await parallel([\n" + "".join(f"lambda: {call},\n" for call in calls) + "], lambda f: f(), retries=1)"
    )
    errors = {int(line.text.split()[1]): line.text for line in view.lines if line.kind == "error"}
    for item, why in enumerate([*faults.values(), "prompt is empty", "needs a prompt", "needs a prompt"], 1):
        assert f"failed: line {item + 1}: " in errors[item] and why in errors[item]
    assert not flow.started


def test_a_size_of_model_is_mapped_by_the_projects_settings(flow):
    setups.choose_model(flow.app, flow.project, "Custom", "PRO", "big-1")
    script = """log(await pipeline(["inherit", "Pro", "flash", "own-7b"], lambda model: agent(
        "<<print(os.environ.get('TEAMMODE_MODEL'))>>", model=model)))"""
    assert flow.log(script) == ['["None", "big-1", "flash", "own-7b"]']


def test_a_type_from_a_markdown_file_gives_instructions_rights_and_a_model(flow):
    flow.scene.write(".teammode/agents/Tester.md", "\ufeff---\r\nRights: edit\r\nmodel: pro\r\n---\r\nYou test.\r\n")
    flow.scene.write(".teammode/agents/plain.md", "You look.")
    flow.scene.write(".teammode/agents/research.md", "---\nrights: edit\n---\n")
    script = """log(await pipeline(["tester", "plain", "research"], lambda name: agent(
        "<<print(os.environ['TEAMMODE_RIGHTS'], os.environ.get('TEAMMODE_MODEL'))>>", type_name=name)))"""
    assert flow.log(script) == ['["edit pro", "read None", "read None"]']
    assert flow.prompts[0].startswith("You test.\n")


def test_trajectory_is_the_request_as_it_stood_when_the_run_was_asked_for(flow):
    assert flow.log("log(await trajectory())") == ["[]"]
    flow.scene.create().split()
    id = flow.create("log(await trajectory())")
    flow.scene.a.say(text="Said afterwards")
    said = [step["words"] for step in json.loads(log_of(flow.conduct(id))[0])]
    assert "I take the Code" in said and "Said afterwards" not in said


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("import json\ndef f():\n    json.loads('x')\nf()", "line 3: json.decoder.JSONDecodeError"),
        ("pass\nraise SystemExit(3)", "line 2: SystemExit: 3"),
        ("import os\nos._exit(0)", "went before the script had ended"),
        ("input()", "line 1: EOFError"),
        ("await parallel('abc', agent)", "line 1: TypeError: the items are one text"),
        ("await parallel([1], agent, on_error='ignore')", "line 1: ValueError: on_error is one of"),
        ("import itertools\nawait parallel(itertools.count(), agent)", "line 2: ValueError: the limit is 100,000"),
        ("import asyncio\nt = asyncio.create_task(agent('<<wait(\"never\")>>'))\nawait asyncio.sleep(0)", "Await them"),
    ],
)
def test_a_script_that_goes_wrong_fails_with_its_own_line(flow, source, problem):
    run = flow.run(source).run
    assert run.state == "failed" and problem in run.problem


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"x = 1\nif x\n", "line 2: SyntaxError"),
        (b"\xff\xfe", "not UTF-8"),
        (b" \n", "is empty"),
        (b"x = 1\n# \x1b[2K hidden\n", "line 2 has a control character"),
        (b"# harmless \rimport os\n", "line 1 has a control character"),
        (b"#" * 300_000, "limit is 262,144 bytes"),
    ],
    ids=range(6),
)
def test_a_script_that_cannot_run_or_cannot_be_shown_is_refused(flow, content, why):
    with pytest.raises(Refusal, match=why):
        scripts.checked(content)


def test_a_bom_crlf_and_an_early_exit_change_nothing(flow):
    (file := flow.notes / "windows.py").write_bytes(b"\xef\xbb\xbflog('''a\r\nb''')\r\nraise SystemExit\r\nlog(2)\r\n")
    assert flow.log(file) == ["a\nb"]


def test_printing_cannot_crowd_out_the_log_or_speak_for_the_script(flow):
    log = flow.log(
        """
        import os
        for _ in range(50_000):
            print("noise")
        os.write(1, b'{"kind": "ended"}\\n' * 20_000)
        log("\\x1b[31mend")
        """
    )
    assert len(log) == 1001 and log[-1] == "end"


def test_an_endless_loop_ends_at_the_time_limit(flow):
    run = flow.run("while True:\n    print('again')", seconds=1).run
    assert run.state == "incomplete" and "time limit" in run.problem


def test_stopping_an_endless_loop_ends_all_that_it_started(flow):
    running = flow.start(
        """
        import os, subprocess, sys
        log([os.getpid(), subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"]).pid])
        while True:
            pass
        """
    )
    (pids,) = until(lambda: log_of(flow.view()))
    assert runs.stop(flow.app, 1).state == running.result().run.state == "stopped"
    until(lambda: all(map(gone, json.loads(pids))))


def test_a_projects_modules_cannot_stand_in_for_standard_ones(flow):
    flow.scene.write("json.py", "raise SystemExit('shadowed')")
    assert flow.log("import json\nlog(json.dumps(1))") == ["1"]


def test_another_python_needs_nothing_installed(flow, tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    monkeypatch.setenv("TEAMMODE_PYTHON", str(tmp_path / "bare" / ("Scripts" if os.name == "nt" else "bin") / "python"))
    script = "import importlib.util, sys\nlog([sys.prefix, importlib.util.find_spec('sqlmodel'), await agent('hi')])"
    assert json.loads(flow.log(script)[0]) == [str(tmp_path / "bare"), None, "hi"]


@pytest.mark.parametrize("python", ["/no/such/python", "git"])
def test_a_python_that_cannot_start_is_named_by_its_variable(flow, monkeypatch, python):
    monkeypatch.setenv("TEAMMODE_PYTHON", python)
    run = flow.run("log(1)").run
    assert run.state == "failed" and f"TEAMMODE_PYTHON is {python!r}" in run.problem


def test_the_host_is_written_in_python_3_8():
    for file in Path(teammode.host.__file__).parent.glob("*.py"):
        tree = ast.parse(file.read_text("utf-8"), feature_version=(3, 8))
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                name = getattr(node, "module", None) or node.names[0].name
                assert name.startswith("teammode.host") or name.split(".")[0] in sys.stdlib_module_names
