"""`teammode mcp` on the wire, with no client library in between."""

import json
import os
import subprocess

import psutil
import pytest

from teammode import locations
from tests.scene import until
from tests.services.calls import EXAMPLES, holders


class Wire:
    def __init__(self, process):
        self.process, self.last = process, 0
        client = {"name": "Wire", "version": "1"}
        self.hello = self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.send({"method": "notifications/initialized"})

    def send(self, message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def start(self, method, **params):
        self.last += 1
        self.send({"id": self.last, "method": method, "params": params})
        return self.last

    def ask(self, method, **params):
        id = self.start(method, **params)
        while (message := json.loads(self.process.stdout.readline())).get("id") != id:
            pass
        return message["result"]

    def call(self, name, **arguments):
        result = self.ask("tools/call", name=name, arguments=arguments)
        (content,) = result["content"]
        reply = json.loads(content["text"])
        assert result.get("isError", False) == ("error" in reply) and "structuredContent" not in result
        assert content["text"] == json.dumps(reply, ensure_ascii=False, separators=(",", ":"))
        return reply


@pytest.fixture
def wire():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(locations.own_command("mcp"), **pipes, env=environment, encoding="utf-8") as process:
        yield Wire(process)
        process.kill()


def in_line(scene, wire):
    arguments = {"key": scene.b.key, "paths": ["src/"], "wait": 45}
    id = wire.start("tools/call", name="claim", arguments=arguments)
    until(lambda: scene.view.engineers[1].in_line_for)
    return id


def test_the_tool_list_is_flat_and_small(wire):
    tools = wire.ask("tools/list")["tools"]
    assert wire.hello["serverInfo"]["name"] == "teammode"
    assert [tool["name"] for tool in tools] == list(EXAMPLES)
    assert len(json.dumps(tools).encode()) <= 8000
    for tool in tools:
        assert tool["description"] and "key" in tool["inputSchema"]["required"]
        for schema in tool["inputSchema"]["properties"].values():
            assert schema.keys() <= {"type", "items", "enum", "description"} and schema["type"] != "object"


def test_one_connection_serves_both_seats_refuses_as_tool_errors_and_never_loads_qt(working, wire):
    working.a.say(text="日本語 é")
    assert wire.call("join", key=working.b.key)["news"][-1]["A_says"] == "日本語 é"
    assert wire.call("join", key=working.a.key)["you"] == "A"
    assert wire.call("claim", key=working.a.key, paths=["docs/"]).keys() >= {"error", "message", "next"}
    assert wire.call("claim", key=working.a.key, paths=5)["error"] == "invalid"
    assert wire.call("status")["error"] == wire.call("end_team", key=working.a.key)["error"] == "invalid"
    assert working.view.engineers[0].client == "Wire"
    if psutil.LINUX:
        assert not any("Qt" in each.path for each in psutil.Process(wire.process.pid).memory_maps())


def test_a_waiting_call_holds_up_no_other_and_a_cancelled_one_claims_nothing(working, wire):
    id = in_line(working, wire)
    assert wire.call("status", key=working.a.key)["stage"] == "implementing"
    wire.send({"method": "notifications/cancelled", "params": {"requestId": id}})
    until(lambda: not working.view.engineers[1].in_line_for)
    working.a.release(paths=["src/"])
    wire.call("status", key=working.b.key)
    assert holders(working) == {"docs/": "B"}


def test_the_server_outlives_a_line_of_nonsense_and_ends_with_its_client_even_in_a_wait(working, wire):
    print("nonsense", file=wire.process.stdin, flush=True)
    in_line(working, wire)
    wire.process.stdin.close()
    assert wire.process.wait(30) == 0


def test_replies_that_overfill_the_pipe_all_arrive_whole_when_the_client_reads_late(working, wire):
    ids = {wire.start("tools/list") for _ in range(60)}
    replies = [json.loads(wire.process.stdout.readline()) for _ in ids]
    assert {reply["id"] for reply in replies} == ids
    assert all(len(reply["result"]["tools"]) == len(EXAMPLES) for reply in replies)


def test_a_call_longer_than_any_buffer_is_read_whole(working, wire):
    assert wire.call("say", key=working.a.key, text="é" * 1_000_000)["error"] == "too_large"


def test_it_also_serves_with_a_file_for_its_output(tmp_path):
    with (
        (tmp_path / "out").open("w") as out,
        subprocess.Popen(locations.own_command("mcp"), stdin=subprocess.PIPE, stdout=out, text=True) as process,
    ):
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}), file=process.stdin, flush=True)
        assert json.loads(until((tmp_path / "out").read_text))["id"] == 1
