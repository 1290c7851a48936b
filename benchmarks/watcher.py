"""How soon the watcher reports, and what it costs. Run as `python -m benchmarks.watcher [FILES]...`.

The watcher runs in the measured process, beside the calls, as it does in the MCP server.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from benchmarks.snapshots import git, make_repository, milliseconds, source
from teammode.core.team import Team
from teammode.services import projects, teams
from teammode.services.app import App
from teammode.services.engineer.call import Line
from teammode.services.engineer.tools import answer
from teammode.services.looking import look
from teammode.services.watching import keep_watching

WRITES = 10_000
IDLE_SECONDS = 10
_WRITER = """
import sys, time
folder, files, writes = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
began = time.time()
for number in range(writes):
    with open(f"{folder}/f{number % files}", "w") as file:
        file.write(f"{folder} {number}")
with open(f"{folder}/last", "w") as file:
    file.write("The end")
print(began, time.time())
"""


class Bench:
    def __init__(self, scratch: Path, files: int) -> None:
        self.root, self.files = scratch / "project", files
        make_repository(self.root, files, ignored=30_000)
        self.app = App(scratch / "home")
        kickoffs = teams.create(self.app, projects.approve(self.app, self.root), "Measure", ["It is measured"])
        self.team_id, self.keys = kickoffs[0].team, [each.key for each in kickoffs]
        for seat in (0, 1):
            self.call(seat, "join")
        for seat in (0, 1):
            self.call(seat, "plan", text="My half")
            self.call(seat, "add_task", title=f"Half {seat}", paths=[f"half{seat}/"])
        for seat in (0, 1):
            self.call(seat, "confirm_split")

    def call(self, seat: int, tool: str, **arguments: object) -> None:
        reply = answer(self.app, tool, {"key": self.keys[seat], **arguments}, Line("benchmark"))
        assert "error" not in reply, reply

    def until(self, condition: Callable[[Team], bool]) -> None:
        with self.app.database.bell.listen() as sleep:
            while True:
                with self.app.teams.read(self.team_id) as team:
                    assert not team.control.watch_trouble, team.control.watch_trouble
                    if condition(team):
                        return
                sleep(1)

    def cycle(self, number: int) -> float:
        """Make a stray, in a new folder every tenth time, and undo it. Returns how long it took to be reported."""
        path = source(number * 37 % self.files) if number % 10 else f"new{number}/a.py"
        file = self.root / path
        before = file.read_bytes() if file.exists() else None
        began = time.perf_counter()
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"stray {number}\n")
        self.until(lambda team: path in team.strays)
        taken = (time.perf_counter() - began) * 1000
        if before is None:
            file.unlink()
            file.parent.rmdir()
        else:
            file.write_bytes(before)
        self.until(lambda team: not team.strays)
        return taken

    def burst(self, name: str, files: int) -> tuple[float, float]:
        """How long the writing took, and how long after its end all of it was recorded."""
        folder = self.root / name
        folder.mkdir()
        command = [sys.executable, "-c", _WRITER, str(folder), str(files), str(WRITES)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as writer:
            self.until(lambda team: f"{name}/last" in team.strays)
            settled = time.time()
            with self.app.teams.read(self.team_id) as team:
                recorded = team.request.tree
            began, ended = map(float, writer.communicate()[0].split())
        assert look(self.app, self.team_id) == recorded
        return (ended - began) * 1000, (settled - ended) * 1000

    def hashing(self, name: str) -> float:
        """How long git takes just to read and hash that burst's files, storing nothing."""
        paths = "".join(f"{file}\n" for file in (self.root / name).iterdir()).encode()
        command = ["git", "hash-object", "--no-filters", "--stdin-paths"]
        return milliseconds(lambda: subprocess.run(command, input=paths, stdout=subprocess.DEVNULL, check=True))

    def calls(self) -> tuple[float, float]:
        def claim() -> None:
            self.call(0, "claim", paths=["lock.txt"])
            self.call(0, "release", paths=["lock.txt"])

        return _median(claim, 500), _median(lambda: self.call(0, "status"), 500)


def _median(action: Callable[[], object], rounds: int) -> float:
    return statistics.median(milliseconds(action) for _ in range(rounds))


def measure(bench: Bench) -> None:
    process, cycles = psutil.Process(), 1000 if bench.files <= 5000 else 200  # A leak does not depend on the size.
    git_status = _median(lambda: git(bench.root, "status", "--porcelain"), 9)
    print(f"{bench.files:,} files and 30,000 ignored; git status takes {git_status:.0f} ms")
    bench.calls()
    alone, memory = bench.calls(), process.memory_info().rss
    with keep_watching(bench.app):
        bench.cycle(1)
        for name, without, beside in zip(("claim + release", "status"), alone, bench.calls(), strict=True):
            print(f"  {name}: {without:.2f} ms alone, {beside:.2f} ms beside the watcher ({beside / without:.2f}x)")
        spent = sum(process.cpu_times()[:4])
        time.sleep(IDLE_SECONDS)
        print(f"  idle CPU: {(sum(process.cpu_times()[:4]) - spent) / IDLE_SECONDS:.2%}")
        held = [(process.num_fds(), len(process.children()), process.num_threads())]
        delays = [bench.cycle(number) for number in range(cycles)]
        time.sleep(1)
        held.append((process.num_fds(), len(process.children()), process.num_threads()))
        slow = statistics.quantiles(delays, n=20)[-1]
        print(f"  a stray is reported in {statistics.median(delays):.0f} ms; 95th percentile {slow:.0f} ms")
        print(f"  descriptors, child processes, threads: {held[0]}, and after {cycles:,} cycles {held[1]}")
        print(f"  memory added: {(process.memory_info().rss - memory) / 2**20:.0f} MiB")
        for files, rounds in ((100, 5), (WRITES, 1)):
            bursts = [bench.burst(f"burst{files}-{round}", files) for round in range(rounds)]
            writing, settling = map(statistics.median, zip(*bursts, strict=True))
            took = f"written in {writing:.0f} ms, settled {settling:.0f} ms later"
            print(f"  {WRITES:,} writes to {files:,} files: {took} ({settling / git_status:.1f}x git status)")
        hashing = bench.hashing(f"burst{WRITES}-0")
        print(f"  git alone takes {hashing:.0f} ms to hash those files ({hashing / git_status:.1f}x git status)")
        print(f"  memory added, with {WRITES:,} strays: {(process.memory_info().rss - memory) / 2**20:.0f} MiB")


if __name__ == "__main__":
    if len(sizes := sys.argv[1:] or ["5000", "50000"]) > 1:
        for size in sizes:  # A process each, so that one's memory is not the other's.
            subprocess.run([sys.executable, "-m", "benchmarks.watcher", size], check=True)
    else:
        os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.null.Keyring"
        with tempfile.TemporaryDirectory() as scratch:
            measure(Bench(Path(scratch), int(sizes[0])))
