"""The hook beside the peer's, as whole processes and interleaved. Run as `python -m benchmarks.hook`."""

import asyncio
import compileall
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks import peer
from benchmarks.snapshots import source
from benchmarks.tools import Bench, row
from teammode import locations
from teammode.services import chats, connections

CHAT = "benchmark"

# A child's peak memory starts from its parent's, so a bare interpreter has to be the parent.
PEAK = (
    "import os, sys; child = os.posix_spawn('/bin/sh', ['sh', '-c', sys.argv[1]], os.environ);"
    "print(os.wait4(child, 0)[2].ru_maxrss, file=sys.stderr)"
)


@dataclass
class Run:
    """A command line, started through the shell as a client starts its hooks."""

    bench: Bench
    command: str
    payload: str = ""
    denies: bool = False

    def __call__(self, *parent: str) -> subprocess.CompletedProcess[str]:
        env = os.environ | self.bench.peer_env | {"AGENT_NAME": "x", "TEAMMODE_HOME": str(self.bench.app.home)}
        argv = [*(parent or ("/bin/sh", "-c")), self.command]
        return subprocess.run(argv, cwd=self.bench.root, env=env, input=self.payload, capture_output=True, text=True)

    def milliseconds(self) -> float:
        began = time.perf_counter()
        done = self()
        took = time.perf_counter() - began
        denied = done.returncode == 2 or '"block"' in done.stdout
        assert denied == self.denies and (denied or (done.returncode, done.stderr) == (0, "")), done
        return took * 1000

    def mebibytes(self) -> float:
        peak = int(self(sys.executable, "-S", "-c", PEAK).stderr.split()[-1])
        return peak / (2**20 if sys.platform == "darwin" else 2**10)


def medians(*runs: Run, rounds: int = 200) -> list[float]:
    times = [[run.milliseconds() for run in runs] for _ in range(rounds + 1)][1:]  # The first round warms caches.
    return [statistics.median(each) for each in zip(*times, strict=True)]


def event(bench: Bench, tool: str, name: str = "PreToolUse", **arguments: str) -> str:
    common = {"session_id": CHAT, "cwd": str(bench.root), "hook_event_name": name}
    return json.dumps(common | {"tool_name": tool, "tool_input": arguments})


async def hold(bench: Bench, paths: list[str]) -> None:
    bench.call("B", "claim", paths=paths)
    async with bench.theirs("y") as server:
        for at in range(0, len(paths), 50):
            await server("claim", paths=paths[at : at + 50])


def measure(bench: Bench) -> None:
    connections.connect(bench.app, "claude", bench.root)
    chats.join(bench.app, "claude", CHAT, bench.keys["A"])
    settings = json.loads((bench.root / ".claude" / "settings.local.json").read_text())
    installed = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    teammode, guard = shlex.quote(str(Path(sys.executable).with_name("teammode"))), peer.program("agent-lease-guard")

    def compare(what: str, payload: str, denies: bool = False, command: str = installed) -> None:
        row(what, *medians(Run(bench, command, payload, denies), Run(bench, guard, payload, denies)))

    own = event(bench, "Write", file_path=str(bench.root / source(0)))
    print(f"{'':<46}{'ours':>9}{'peer':>9}")
    compare("allowed edit, no other claim", own)
    asyncio.run(hold(bench, [f"held/d{number // 50}/f{number}.py" for number in range(1000)]))
    compare("allowed edit, 1,000 claims", own)
    compare("denied edit, 1,000 claims", event(bench, "Write", file_path=str(bench.root / "held/d9/f499.py")), True)
    compare("allowed edit by `teammode hook`, 1,000 claims", own, command=f"{teammode} hook claude")
    compare("shell command", event(bench, "Bash", command="pytest -q"))
    compare("git command", event(bench, "Bash", command="git diff --stat"))
    row("peak memory, 1,000 claims", Run(bench, installed, own).mebibytes(), Run(bench, guard, own).mebibytes(), "MiB")

    bench.call("A", "status")
    shell = f"{teammode} agent status --key {bench.keys['A']}", f"{peer.program('agent-lease')} room"
    row("status from a shell", *medians(*(Run(bench, command) for command in shell), rounds=15))
    alone = {
        "a bare interpreter": Run(bench, f"{shlex.quote(sys.executable)} -c pass"),
        "the hook after a tool, with no news": Run(bench, installed, event(bench, "Write", "PostToolUse")),
        "teammode --help": Run(bench, f"{teammode} --help"),
        "teammode status": Run(bench, f"{teammode} status"),
    }
    for what, took in zip(alone, medians(*alone.values(), rounds=10), strict=True):
        print(f"{what:<46}{took:9.2f}{'':9} ms")


if __name__ == "__main__":
    compileall.compile_dir(Path(locations.__file__).parent, quiet=1)  # As pip does on installing, and did for the peer.
    with tempfile.TemporaryDirectory() as scratch:
        measure(Bench(Path(scratch).resolve(), files=100))
