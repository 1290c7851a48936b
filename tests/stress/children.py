"""Real processes that start in milliseconds, since they are forked from one that has done the imports."""

import multiprocessing
import os
import time
import traceback
from contextlib import suppress

import pytest

from teammode.services.app import App
from teammode.services.engineer.call import Line
from teammode.services.engineer.tools import answer
from teammode.workspace.processes import end_tree

if os.name != "posix":
    pytest.skip("These need POSIX processes and limits.", allow_module_level=True)

forks = multiprocessing.get_context("forkserver")
forks.set_forkserver_preload(
    [
        *("pytest", "git", "psutil", "alembic.command", "teammode.demo.connection", "teammode.services.engineer.tools"),
        *("teammode.services.merging.steps", "teammode.services.recovery", "teammode.services.teams"),
    ]
)


class Child:
    """Runs `body(*arguments)`, a generator. What it yields is what the process has acknowledged."""

    def __init__(self, body, *arguments):
        self._pipe, theirs = forks.Pipe(duplex=False)
        self.process = forks.Process(target=_main, args=(theirs, dict(os.environ), body, arguments), daemon=True)
        self.process.start()
        theirs.close()
        self.finished = False
        self._pipe.recv()

    def said(self):
        """All that it yields, until it ends or is killed."""
        found = []
        with self._pipe, suppress(EOFError):
            while True:
                kind, value = self._pipe.recv()
                assert kind != "raised", value
                found += [value] if kind == "yielded" else []
                self.finished = kind == "finished"
        self.process.join()
        return found

    def result(self):
        said = self.said()
        assert self.finished, f"It ended with status {self.process.exitcode}."
        return said


def _main(pipe, environment, body, arguments):
    os.setsid()
    os.environ.clear()
    os.environ.update(environment)
    pipe.send(("ready", None))
    try:
        for value in body(*arguments):
            pipe.send(("yielded", value))
    except Exception:
        pipe.send(("raised", traceback.format_exc()))
    else:
        pipe.send(("finished", None))


class Killer:
    """Sends SIGKILL at random moments, and counts only the kills that cut an action short."""

    def __init__(self, dice):
        self.dice, self.kills, self._seconds = dice, 0, {}

    def strike(self, name, body, *arguments):
        """One try at an action. Half of the kills also take the git commands that it has started."""
        child, began = Child(body, *arguments), time.monotonic()
        child.process.join(self.dice.uniform(0, 1.5 * self._seconds.setdefault(name, 0.1)))
        took = time.monotonic() - began
        if child.process.is_alive():
            end_tree(child.process.pid) if self.dice.random() < 0.5 else child.process.kill()
        said = child.said()
        self._seconds[name] = max(took, 0.8 * self._seconds[name]) if child.finished else 1.2 * self._seconds[name]
        self.kills += not child.finished
        return child.finished, said

    def persist(self, name, body, *arguments, after_kill):
        """Repeat an action until one try survives, so that recovering from a kill is killed too."""
        while not (outcome := self.strike(name, body, *arguments))[0]:
            after_kill()
        return outcome[1]


def send(app, key, tool, arguments):
    return answer(app, tool, {"key": key, **arguments}, Line("stress"))


def call(home, key, tool, arguments):
    yield send(App(home), key, tool, arguments)
