"""How soon the window opens and follows, and what it costs. Run as `python -m benchmarks.window [SUBJECT]...`.

Each subject runs in a process of its own, offscreen unless QT_QPA_PLATFORM says otherwise. A stall is the longest gap
between two beats of a 1 ms timer. Beside it stands the UI thread's own CPU time, which a busy machine does not inflate.
"""

import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit

from teammode.core import tasks
from teammode.core.records import SEATS, Actor
from teammode.services.app import App
from teammode.store import keys
from teammode.window import desktop, feed
from teammode.window.theme import Theme
from teammode.window.widgets.buttons import Button
from tests.window.person import Person, let_run

UPDATES = int(os.environ.get("UPDATES", 10_000))
IDLE_SECONDS = 20
_EMPTY = """
import os
from teammode.store import database, events, projects, teams
from PySide6.QtWidgets import QApplication, QWidget
class Empty(QWidget):
    def paintEvent(self, event): os._exit(0)
application, window = QApplication([]), Empty()
window.show()
application.exec()
"""
_REAL = """
import os, sys, teammode.__main__
from teammode.window.{module} import {widget}
{widget}.paintEvent = lambda *_: os._exit(0)
del sys.argv[1:]
teammode.__main__.main()
"""


@contextmanager
def window(app):
    with desktop.opened(app, Theme(desktop.start_qt())) as shell:
        shell.resize(1280, 830)
        person = Person(shell)
        person.find("T1*")
        person.settle()
        yield person


def environment(scene):
    return os.environ | {"TEAMMODE_HOME": str(scene.app.home)}


def first_paint(scene):
    programs = {
        "an empty window, with the store's imports": _EMPTY,
        "first paint": _REAL.format(module="sidebar", widget="Sidebar"),
        "the team's progress painted": _REAL.format(module="team.stages", widget="Stages"),
    }
    # An installed app has its bytecode, which the first round writes here.
    env = environment(scene) | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scene.app.home / "bytecode")}
    taken = {name: [] for name in programs}
    for _, (name, program) in itertools.product(range(8), programs.items()):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", program], env=env, check=True, capture_output=True)
        taken[name].append(time.perf_counter() - start)
    medians = {name: statistics.median(each[1:]) for name, each in taken.items()}
    for name, median in medians.items():
        print(f"{name}: {median * 1000:.0f} ms, {median / next(iter(medians.values())):.2f}x")


def latency(scene):
    """From just before a call to a server process until the window has painted its effect."""
    engineer, taken = scene.engineer(scene.a.key, served=True), []
    with window(scene.app) as person:
        desk = person.window.desk

        def paint():
            if len(desk.overview.teams[0].claims) != claims:
                person.window.repaint()
                taken.append(time.perf_counter() - start)

        desk.changed.connect(paint)
        for turn in range(40):
            claims, start = len(desk.overview.teams[0].claims), time.perf_counter()
            call = threading.Thread(
                target=engineer.call, args=(("claim", "release")[turn % 2],), kwargs={"paths": ["@db"]}
            )
            call.start()
            person.until(lambda turn=turn: len(taken) > turn)
            claims = len(desk.overview.teams[0].claims)
            call.join()
            let_run(100)
    print(
        f"an engineer's action shows in {statistics.median(taken) * 1000:.0f} ms, at worst {max(taken) * 1000:.0f} ms"
    )


@contextmanager
def stalls(what):
    beats = [(time.perf_counter(), time.thread_time())]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append((time.perf_counter(), time.thread_time())))
    timer.start()
    yield
    let_run(300)
    timer.stop()
    wall, cpu = (max(b - a for a, b in itertools.pairwise(clock)) * 1000 for clock in zip(*beats, strict=True))
    print(f"{what}: longest stall {wall:.0f} ms ({cpu:.0f} ms of CPU)")


def scroll_through(view, steps=60):
    for step in range(steps + 1):
        view.verticalScrollBar().setValue(view.verticalScrollBar().maximum() * step // steps)
        let_run(20)


def child(scene, part):
    """One of the functions below, in a process that holds only the window, as the real app's does."""
    command = [sys.executable, "-m", "benchmarks.window", "--in-window", part.__name__]
    return subprocess.Popen(command, env=environment(scene), stdout=subprocess.PIPE, text=True)


def mebibytes(pid=None):
    return f"{psutil.Process(pid).memory_info().rss / 2**20:.1f}"


def large(scene):
    with scene.app.change(scene.team) as team:
        for number in range(998):
            tasks.add(team, SEATS[number % 2], f"Part {number}", [f"part{number}/"])
        for number in range(100_000):
            team.log(Actor.A, "message", "A wrote to B.", words=f"Message {number}")
    criteria = [f"Part {number} does what its page of the manual says" for number in range(200)]
    type(scene)(scene.app, scene.root.with_name("strict")).create(criteria).split()
    for file in range(10):
        scene.write(f"src/m{file}.py", "".join(f"def f{n}(x): return x + {n}  # Line {n}\n" for n in range(5000)))
    with child(scene, browse) as process:
        for tool in itertools.cycle(("claim", "release")):  # The team changes about ten times a second meanwhile.
            if process.poll() is not None:
                break
            scene.a.call(tool, paths=["lock.txt"])
            time.sleep(0.1)
        print(process.stdout.read(), end="")


def browse(person):
    with stalls("1,000 tasks, the team view"):
        let_run(2000)
    more = person.find("496 more of A's tasks")
    with stalls("1,000 tasks, opening and scrolling their list"):
        more.click()
        scroll_through(person.page.table)
    person.click("Back")
    task = person.find("T1*")
    with stalls("a 50,000-line diff, opening and scrolling"):
        task.click()
        person.until(lambda: len(person.page.diff.code.listing.lines) > 50_000)
        scroll_through(person.page.diff.code)
    print(f"memory with that diff open: {mebibytes()} MiB")
    activity = person.find("Activity")
    with stalls("100,000 activity rows, opening, scrolling and searching"):
        activity.click()
        scroll_through(person.page.table)
        person.page.findChild(QLineEdit).setText("Message 99999")
        person.until(lambda: len(person.page.table.items) == 1)
    strict = person.find("strict*")
    with stalls("200 criteria, opening their team and going through them"):
        strict.click()
        let_run(300)
        (onward,) = (each for each in person.page.findChildren(Button) if each.accessibleName() == "Next criteria")
        for _ in range(17):
            onward.click()
            let_run(50)


def idle(scene):
    with child(scene, rest) as process:
        print(process.stdout.read(), end="")


def rest(person):
    let_run(3000)
    start = time.process_time()
    let_run(IDLE_SECONDS * 1000)
    print(f"idle CPU, with the watcher: {(time.process_time() - start) / IDLE_SECONDS:.2%}")


def memory(scene):
    """Each update adds or removes a row, and is taken up by the window before the next is made."""
    sizes = []
    with child(scene, echo) as process:
        for update in range(1, UPDATES + 1):
            revision = scene.a.call("claim" if update % 2 else "release", paths=[f"@r{(update - 1) // 2}"])["revision"]
            while int(process.stdout.readline()) < revision:
                pass
            if update % (UPDATES // 5) == 0:
                sizes.append(mebibytes(process.pid))
        process.kill()
    print(f"memory after each fifth of {UPDATES:,} updates: {', '.join(sizes)} MiB")


def echo(person):
    feed.BREATH = 0  # It only makes the window wait, so that a burst is drawn as one.
    desk = person.window.desk
    desk.changed.connect(lambda: print(desk.overview.teams[0].revision, flush=True))
    desk.changed.emit()
    QApplication.exec()


SUBJECTS = {each.__name__: each for each in (first_paint, latency, large, idle, memory)}


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ |= {f"GIT_{who}_{what}": "bench" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    names = sys.argv[1:] or list(SUBJECTS)
    if names[0] == "--in-window":
        with closing(App()) as app, window(app) as person:
            {each.__name__: each for each in (browse, rest, echo)}[names[1]](person)
        return
    if names[1:]:
        for name in names:
            subprocess.run([sys.executable, "-m", "benchmarks.window", name], check=True)
        return
    from tests.scene import Scene  # It brings an MCP client, which the window's process must not be charged for.

    with (
        tempfile.TemporaryDirectory() as scratch,
        keys.without_keyring(),
        closing(App(Path(scratch, "home"))) as app,
        closing(Scene(app, Path(scratch, "project"))) as scene,
    ):
        SUBJECTS[names[0]](scene.create().split())


if __name__ == "__main__":
    main()
