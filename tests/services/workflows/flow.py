"""Runs scripts against the scripted agent, in this process or through the command line."""

import json
import shlex
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from textwrap import dedent

from teammode import locations
from teammode.core.workflows.records import LineKind, Setup
from teammode.services import projects
from teammode.services.workflows import conductor, runs, scripts, views
from teammode.store.workflows import Workflows
from tests.launched import alive
from tests.scene import until


def gone(pid):
    return not alive(pid)


def log_of(view):
    return [line.text for line in view.lines if line.kind in (LineKind.LOG, LineKind.PRINT)]


class Flow:
    def __init__(self, scene, folder):
        self.scene, self.app, self.notes = scene, scene.app, folder
        folder.mkdir()
        self.project = projects.approve(self.app, scene.root)
        self.command = shlex.join([sys.executable, "-IS", str(Path(__file__).with_name("agent.py")), str(folder)])
        self._threads, self._over, self._processes = ThreadPoolExecutor(), threading.Event(), []

    def close(self):
        self._over.set()
        self._threads.shutdown()
        for process in self._processes:
            process.kill()
            process.wait()
        for run in Workflows(self.app.database).latest(self.project.id, None):
            runs.stop(self.app, run.id)

    def file(self, source, name="script.py"):
        (self.notes / name).write_text(dedent(source).lstrip("\n"), encoding="utf-8")
        return self.notes / name

    def create(self, source, args=None, **chosen):
        script = scripts.read(source if isinstance(source, Path) else self.file(source))
        setup = Setup(command="" if "client" in chosen else self.command, **chosen)
        return runs.create(self.app, self.project, "test", script, args or {}, setup).id

    def conduct(self, id):
        conductor.conduct(self.app, id, lambda line: None, self._over)
        return self.view(id)

    def run(self, source, args=None, **chosen):
        return self.conduct(self.create(source, args, **chosen))

    def log(self, source, args=None, **chosen):
        view = self.run(source, args, **chosen)
        assert view.run.state == "completed", view.summary
        return log_of(view)

    def start(self, source, **chosen):
        """A future for its view at the end."""
        return self.resume(self.create(source, **chosen))

    def resume(self, id):
        return self._threads.submit(self.conduct, id)

    def view(self, id=1):
        return views.of(self.app, id)

    def cli(self, *arguments, expect=0):
        return self.scene.cli("workflow", *arguments, expect=expect)

    def process(self, source):
        command = locations.own_command("workflow", "run", str(self.file(source)), "--yes", "--client-command")
        self._processes.append(subprocess.Popen([*command, self.command], cwd=self.scene.root))
        return self._processes[-1]

    def behave(self, source):
        self.file(source, "behaviour")

    def signal(self, name):
        (self.notes / name).touch()

    def wait(self, name):
        until((self.notes / name).exists)

    @property
    def started(self):
        file = self.notes / "started"
        return [json.loads(line) for line in file.read_text().split("\n")[:-1]] if file.exists() else []

    @property
    def prompts(self):
        return [each["prompt"] for each in self.started]
