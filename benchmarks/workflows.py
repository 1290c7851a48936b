"""What a workflow costs beside the same commands under plain asyncio. Run as `python -m benchmarks.workflows`.

Each time is of the whole command, from its start to its exit. The agents are shell commands, so it needs `sh`.
The project has one file. Writers with no `paths` work in copies of it, whose cost grows with the project.
"""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from teammode import locations

ROUNDS = 3
AT_ONCE = 20
SCRIPT = """
count = int(args["count"])
def options(n):
    return {"copies": {}, "paths": {"paths": f"{n}.txt"}, "read-only": {"type_name": "research"}}[args["kind"]]
answers = await parallel(range(count), lambda n: agent(f"Item {n}", **options(n)))
assert answers == ["ok"] * count
"""
PLAIN = """
import asyncio, sys
async def one(slots, n):
    async with slots:
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(*sys.argv[3:], stdin=pipe, stdout=pipe, stderr=pipe)
        return (await process.communicate(f"Item {n}".encode()))[0]
async def main(count, at_once):
    slots = asyncio.Semaphore(at_once)
    assert await asyncio.gather(*(one(slots, n) for n in range(count))) == [b"ok\\n"] * count
asyncio.run(main(int(sys.argv[1]), int(sys.argv[2])))
"""


class Bench:
    def __init__(self, folder: Path) -> None:
        self.project, self.script, self.starts = folder / "project", folder / "script.py", folder / "starts"
        self.project.mkdir()
        (self.project / "a.py").write_text("a = 1\n")
        self.script.write_text(SCRIPT)
        os.environ["TEAMMODE_HOME"] = str(folder / "home")
        self.seconds(locations.own_command("project", "add"))

    def agent(self, seconds: float) -> list[str]:
        return ["sh", "-c", f"read prompt; echo >> {shlex.quote(str(self.starts))}; sleep {seconds}; echo ok"]

    def plain(self, count: int, seconds: float) -> list[str]:
        return [sys.executable, "-c", PLAIN, str(count), str(AT_ONCE), *self.agent(seconds)]

    def workflow(self, count: int, seconds: float, kind: str = "copies") -> list[str]:
        return locations.own_command(
            *("workflow", "run", str(self.script), "--yes", f"--arg=count={count}", f"--arg=kind={kind}"),
            *(f"--at-once={AT_ONCE}", f"--max-agents={count}", "--client-command", shlex.join(self.agent(seconds))),
        )

    def start(self, command: list[str]) -> psutil.Popen:
        return psutil.Popen(command, cwd=self.project, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def seconds(self, command: list[str]) -> float:
        began = time.perf_counter()
        subprocess.run(command, cwd=self.project, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return time.perf_counter() - began

    def mebibytes(self, command: list[str]) -> float:
        """The sum of the peaks of our own processes: the command, the script's host and the runner's warden."""
        process, peaks = self.start(command), {}
        while process.poll() is None:
            with suppress(psutil.Error):
                for each in (process, *process.children()):
                    # An agent that has been forked and has not yet started its program has the command's own line.
                    line = each.cmdline()
                    if each is process or (line[:1] == [sys.executable] and line != command):
                        peaks[each.pid] = max(peaks.get(each.pid, 0), each.memory_info().rss)
            time.sleep(0.05)
        assert process.returncode == 0 and len(peaks) == 3, peaks
        return sum(peaks.values()) / 2**20


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        commands = {
            "plain asyncio": bench.plain(200, 0.5),
            "writers, in copies": bench.workflow(200, 0.5),
            "writers with paths": bench.workflow(200, 0.5, "paths"),
            "read-only agents": bench.workflow(200, 0.5, "read-only"),
        }
        rounds = [[bench.seconds(command) for command in commands.values()] for _ in range(ROUNDS)]
        medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
        print(f"200 agents of 0.5 s, {AT_ONCE} at a time (median of {ROUNDS}; the target is 1.1x):")
        for name, seconds in zip(commands, medians, strict=True):
            print(f"  {name:28}{seconds:6.2f} s  {seconds / medians[0]:.3f}x")

        alone = bench.seconds(bench.workflow(1, 0))
        print(f"Agents that answer at once, beyond the {alone:.2f} s that a run of one takes:")
        for count in (500, 1000, 2000):
            seconds = bench.seconds(bench.workflow(count, 0))
            print(f"  {count:5,} agents {seconds:6.2f} s  {(seconds - alone) / count * 1000:.2f} ms each")
        print(f"Our own processes with 2,000 agents: {bench.mebibytes(bench.workflow(2000, 0)):.0f} MiB of 200")

        before = bench.starts.stat().st_size
        seconds = bench.seconds(locations.own_command("workflow", "resume"))
        print(f"Resuming that finished run: {seconds:.2f} s, {bench.starts.stat().st_size - before} agents started")


if __name__ == "__main__":
    main()
