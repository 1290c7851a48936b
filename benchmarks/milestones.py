"""What a milestone costs when its agents answer at once, and whether that grows with the length of the plan.

    python -m benchmarks.milestones [COUNT...]

Every milestone goes the whole way: a fresh Orchestrator, two parallel tracks with cross-review, a check that the app
runs, and three gates in copies of their own. Each role is a real process that answers from a script, and the time
includes starting it. A and B make their calls from this process, so that no client's start-up is counted as ours.
Each milestone edits the same two files, since a gate's copy also costs more as the project gains files.
"""

import os
import statistics
import sys
import time
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import tests.conftest  # noqa: F401  Keeps the keyring and git settings of whoever runs this out of it.
from teammode.core.briefs import duties
from teammode.core.briefs.records import Phase
from teammode.services.app import App
from tests import players
from tests.large_project import LargeProject, planned
from tests.scene import Scene

MOST_SECONDS = 2.0
MOST_GROWTH = 1.25


@dataclass(frozen=True)
class Cost:
    seconds: float  # The median milestone.
    late_seconds: float  # The median of the last five.
    mebibytes: float  # The Sentinel's highest resident size.
    prompt: int  # The longest that a successor was given.


def measure(count: int, folder: Path) -> Cost:
    os.environ["TEAMMODE_HOME"] = str(folder / "home")
    app = App()
    large = LargeProject(Scene(app, folder / "project"), folder / "players")
    numbers = range(1, count + 1)
    large.rewrite(
        plan=[planned(f"M{n}", [f"M{n - 1}"] * (n > 1), [f"R{n}"], ["Code", "Docs"]) for n in numbers],
        edits={f"M{n}": {"A": {"src/m.py": f"m = {n}\n"}, "B": {"docs/m.md": f"# {n}\n"}} for n in numbers},
    )
    resident = 0
    try:
        large.approve(requirements=[f"Part {n} works [check: echo {n}]" for n in numbers])
        deadline = time.monotonic() + 60 + 20 * count
        with app.database.bell.listen() as sleep:
            while _going(large) and time.monotonic() < deadline:
                if sentinel := large.sentinel():
                    resident = max(resident, sentinel.memory_info().rss)
                if not large.work():
                    sleep(1)
        if large.view.roadmap.phase is not Phase.DONE:
            sys.exit(f"The project did not finish: {large.view.headline} {large.view.asks}")
        # From one opening to the next is a whole cycle. Request 1 only records the brief, and the last is the audit.
        opened = [request.opened_at for request in app.teams.requests(large.team, range(2, count + 3))]
        cycles = [later - earlier for earlier, later in pairwise(opened)]
        prompt = max(each["size"] for each in players.calls(large.folder) if each["role"] == "Successor")
        return Cost(statistics.median(cycles), statistics.median(cycles[-5:]), resident / 2**20, prompt)
    finally:
        large.close()
        app.close()


def _going(large: LargeProject) -> bool:
    with large.app.teams.read(large.team) as team:
        return duties.on_watch(team) and not any(duties.asks(team))


def main(counts: list[int]) -> None:
    print("milestones  seconds each  last five  Sentinel MiB  successor's prompt  CPU seconds each, with set-up")
    costs = []
    for count in counts:
        began = sum(os.times()[:4])
        with TemporaryDirectory() as folder:
            costs.append(cost := measure(count, Path(folder).resolve()))
        figures = f"{cost.seconds:>14.2f}{cost.late_seconds:>11.2f}{cost.mebibytes:>14.1f}{cost.prompt:>20,}"
        print(f"{count:>10}{figures}{(sum(os.times()[:4]) - began) / count:>31.2f}")
    first, last = costs[0], costs[-1]
    growth = max(last.late_seconds / first.seconds, last.mebibytes / first.mebibytes, last.prompt / first.prompt)
    slowest = max(cost.seconds for cost in costs)
    print(f"Slowest: {slowest:.2f} s, against {MOST_SECONDS:g}. Most growth: {growth:.2f}x, against {MOST_GROWTH:g}.")
    sys.exit(slowest >= MOST_SECONDS or growth > MOST_GROWTH)


if __name__ == "__main__":
    main([int(each) for each in sys.argv[1:]] or [5, 50])
