"""Records on a long history beside a short one. Run as `python -m benchmarks.records [REQUESTS]`.

Each history is made by the rules themselves, on a clock that runs from years ago to today, with five requests a day.
So today holds the same work in all of them. Only the files' content and the checks' results are made up.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import partial
from pathlib import Path

from benchmarks.snapshots import git, make_repository
from teammode import locations
from teammode.core import claims, files, requests, review, runs, seats, split, tasks
from teammode.core.records import SEATS, Actor, Verdict
from teammode.core.reporting import conflicts, periods
from teammode.core.team import Team
from teammode.services import projects, teams
from teammode.services.app import App
from teammode.services.reporting import reports, summaries

A_DAY = 5
CRITERIA = ["It works [check: pytest]"]


class History:
    def __init__(self, scratch: Path, count: int) -> None:
        self.count, self.root, self.home = count, scratch / "project", scratch / "home"
        make_repository(self.root, 200)
        self._now = self._opening(0)
        self.app = App(self.home, now=lambda: self._now)
        self.project = projects.approve(self.app, self.root)
        kickoffs = teams.create(self.app, self.project, "Improve part 0 of the project", CRITERIA)
        self.team = kickoffs[0].team
        with self.app.change(self.team) as team:
            for seat in SEATS:
                seats.join(team, seat, team.seats[seat].keys[0], "benchmark")
        for number in range(count):
            self._now = self._opening(number)
            with self.app.change(self.team) as team:
                self._play(team, number)
        with self.app.database.transaction() as db:
            (self.events,) = db.execute("SELECT count(*) FROM event").fetchone()

    def _opening(self, number: int) -> float:
        day = date.today() - timedelta((self.count - 1 - number) // A_DAY)
        return datetime(day.year, day.month, day.day, 2, number % A_DAY).timestamp()

    def _play(self, team: Team, number: int) -> None:
        """Two tasks of three files each, with a refused claim, a returned review and a check."""
        if number:
            wish = requests.wish(Actor.PERSON, f"Improve part {number} of the project", CRITERIA)
            requests.register(team, wish, team.request.tree)
        for seat in SEATS:
            split.plan(team, seat, "My plan, in a paragraph. " * 12, "The contract. " * 10)
            tasks.add(team, seat, f"The half of {seat}", [f"{seat}/"], "What it involves. " * 5)
        for seat in SEATS:
            split.confirm(team, seat)
        for turn in range(41):
            claims.claim(team, Actor.A, [f"shared/{turn}.txt"])
            claims.free(team, Actor.A, claims.named(team, [f"shared/{turn}.txt"]))
        if refused := claims.conflict(team, Actor.B, team.tasks["T2"], ["A/0.py"]):
            conflicts.note_refusal(team, Actor.B, refused)
        self.app.teams.flush(team)
        changes = {f"{seat}/{file}.py": ("", f"100644 {number:040x}") for seat in SEATS for file in range(3)}
        files.observe(team, f"{number + 1:040x}", changes)
        review.submit(team, Actor.A, "T1", "A first try.")
        review.give(team, Actor.B, "T1", Verdict.CHANGES, ["A/0.py misses the empty case.", "It has no test."])
        for seat, task in zip(SEATS, ("T1", "T2"), strict=True):
            review.submit(team, seat, task, "What was changed, and how it was tested. " * 3)
            review.give(team, seat.teammate, task, Verdict.APPROVE)
        runs.finish(team, replace(runs.order(team, Actor.A, "pytest"), status=0, tree=team.request.tree))
        requests.complete(team, Actor.A, "What was delivered. " * 5)

    def commit_each_request(self) -> None:
        stream = "".join(
            f"commit refs/heads/work\ncommitter A <a@example.invalid> {self._opening(number):.0f} +0000\ndata 4\nWork\n"
            f"M 644 inline work.txt\ndata {len(str(number))}\n{number}\n"
            for number in range(self.count)
        )
        subprocess.run(["git", "fast-import", "--quiet"], cwd=self.root, input=stream.encode(), check=True)
        git(self.root, "gc", "--quiet")

    def command(self, *arguments: str) -> float:
        """Runs `teammode`, and returns its peak memory in MiB."""
        env = os.environ | {"TEAMMODE_HOME": str(self.home)}
        # Through a small process, since a child's peak starts from that of whoever forked it.
        measure = (
            "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        command = [sys.executable, "-S", "-c", measure, *locations.own_command(*arguments)]
        peak = subprocess.run(command, cwd=self.root, env=env, check=True, stdout=subprocess.PIPE).stdout
        return int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def timed(action: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of processor time with that of child processes, which a busy machine disturbs less."""

    def now() -> tuple[float, float]:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime

    began, _, ended = now(), action(), now()
    return ended[0] - began[0], ended[1] - began[1]


def compare(title: str, short: History, long: History, action: Callable[[History], object], rounds: int) -> None:
    found = [(*timed(partial(action, short)), *timed(partial(action, long))) for _ in range(rounds + 1)][1:]
    before, cpu_before, after, cpu_after = (statistics.median(times) * 1000 for times in zip(*found, strict=True))
    ratios = f"{after / before:.2f}x | {cpu_after / cpu_before:.2f}x"
    print(f"| {title} | {before:.1f} ms | {after:.1f} ms | {ratios} |", flush=True)


def main(count: int) -> None:
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.null.Keyring"
    today = periods.around(periods.Span.DAILY, date.today())
    with tempfile.TemporaryDirectory() as scratch:
        short, middle, long = (History(Path(scratch, str(each)), each) for each in (10, count // 4, count))
        sizes = " | ".join(f"{each.count:,} requests, {each.events:,} events" for each in (short, long))
        print(f"| Median | {sizes} | Ratio | Ratio of processor time |\n|---|--:|--:|--:|--:|")

        def summary(history: History) -> object:
            return summaries.summary(history.app, history.project.id, today)

        compare("Report, in process", short, long, lambda each: reports.report(each.app, each.team), 40)
        compare("Daily summary, in process", short, long, summary, 40)
        for history in (short, middle, long):
            history.commit_each_request()
        compare("Daily summary, in process, with a commit for each request", short, long, summary, 40)
        compare("`teammode report`", short, long, lambda each: each.command("report"), 7)
        compare("`teammode summary daily`, with those commits", short, long, lambda each: each.command("summary"), 7)
        print("\n| `teammode export` | Files | Time | Again | Peak memory |\n|---|--:|--:|--:|--:|")
        for history in (short, middle, long):
            out, began = history.root.with_name("out"), time.perf_counter()
            export = partial(history.command, "export", "--to", str(out))
            peak, first, again = export(), time.perf_counter() - began, timed(export)[0]
            written = sum(file.is_file() for file in out.rglob("*"))
            print(f"| {history.count:,} requests | {written:,} | {first:.2f} s | {again:.2f} s | {peak:.0f} MiB |")
            history.app.close()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
