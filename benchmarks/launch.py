"""What launching costs. Run as `python -m benchmarks.launch [pair|resume|memory]...`, from a checkout.

The engineers are scripted: each turn is a new process that calls the real tools, with no model behind it.
"""

import shlex
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from benchmarks.snapshots import make_repository
from teammode.core.launches.settings import Choice
from teammode.core.records import SEATS, Actor
from teammode.core.team import Team
from teammode.services import launching, projects, teams
from teammode.services.app import App
from tests import follower

WORK_SECONDS = 10


@dataclass
class Bench:
    app: App
    team: int
    scratch: Path

    def launch(self, *argv: str, seats: tuple[Actor, ...] = (Actor.A,)) -> None:
        launching.launch(self.app, self.team, dict.fromkeys(seats, Choice(command=shlex.join(argv))))

    def holds(self, condition: Callable[[Team], object]) -> bool:
        with self.app.teams.read(self.team) as team:
            assert not any(each.hold for each in team.launches), list(team.launches)
            return bool(condition(team))

    def wait(self, condition: Callable[[Team], object]) -> None:
        with self.app.database.bell.listen() as sleep:
            while not self.holds(condition):
                sleep(1)


@contextmanager
def bench(solo: bool = False) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        make_repository(scratch / "project", 100)
        (scratch / "project" / "docs").mkdir()
        app = App(scratch / "home")
        project = projects.approve(app, scratch / "project")
        launching.configure(app, project.id, lambda settings: replace(settings, turn_cap=0))
        team = teams.create(app, project, "Two parts", ["It works [check: exit 0]"], solo=solo)[0].team
        try:
            yield Bench(app, team, scratch)
        finally:
            teams.end(app, team)


def whole_request(*, solo: bool) -> float:
    """From the launch to completion. Alone, A does both parts as one task, which spares it a review."""
    with bench(solo) as running:
        began = time.monotonic()
        running.launch(sys.executable, follower.__file__, "direct", str(WORK_SECONDS * (1 + solo)), seats=SEATS)
        running.wait(lambda team: not team.busy)
        return time.monotonic() - began


def pair() -> None:
    times = [(whole_request(solo=False), whole_request(solo=True)) for _ in range(3)]
    both, alone = map(statistics.median, zip(*times, strict=True))
    print(f"two parts of {WORK_SECONDS} s: pair {both:.1f} s, solo {alone:.1f} s, ratio {both / alone:.2f}")


def resume() -> None:
    """From the start of the person's `say` until the client's process is running."""
    with bench() as running:
        stamps, delays = running.scratch / "stamps", []
        script = 'touch "$0"; exec "$@"'
        running.launch("sh", "-c", script, str(stamps), sys.executable, follower.__file__, "direct", "0")
        for turn in range(1, 21):
            running.wait(
                lambda team, n=turn: (
                    "A" in team.tallies and team.tallies["A"].turns == n and not team.launches["A"].running
                )
            )
            time.sleep(0.3)
            began = time.time()
            teams.say(running.app, running.team, [Actor.A], "Wake")
            running.wait(lambda team: team.presence["A"].heard >= team.presence["A"].mail)
            delays.append((stamps.stat().st_mtime - began) * 1000)
        print(f"news to resume: median {statistics.median(delays):.0f} ms, slowest of 20 {max(delays):.0f} ms")


def memory() -> None:
    """The supervisor's peak, sampled, while an agent prints."""
    for name, piece in (("lines", "(b'x' * 199 + b'\\n') * 5000"), ("one line", "b'x' * 1_000_000")):
        for megabytes in (50, 1000):
            with bench() as running:
                code = f"import sys\nfor _ in range({megabytes}): sys.stdout.buffer.write({piece})"
                running.launch(sys.executable, "-c", code)
                running.wait(lambda team: team.launches["A"].running)
                with running.app.teams.read(running.team) as team:
                    supervisor, peak = psutil.Process(team.launches["A"].supervisor), 0
                began = time.monotonic()
                while running.holds(lambda team: team.launches["A"].running):
                    peak = max(peak, supervisor.memory_info().rss)
                    time.sleep(0.01)
                print(f"{megabytes:,} MB as {name}: {peak / 2**20:.0f} MiB, {time.monotonic() - began:.1f} s")


if __name__ == "__main__":
    for subject in (pair, resume, memory):
        if subject.__name__ in (sys.argv[1:] or [subject.__name__]):
            subject()
