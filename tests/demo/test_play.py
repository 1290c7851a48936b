import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from teammode import locations
from teammode.core.records import Verdict
from teammode.core.refusal import Refusal
from teammode.demo import script
from teammode.demo.play import LABEL, play
from teammode.services import progress, teams
from tests.scene import until
from tests.store.keyrings import installed


class Audience:
    def __init__(self, app, cue=None, act=None):
        self.app, self.cue, self.act = app, cue, act
        self.lines, self.team, self.stop = [], None, threading.Event()

    def watch(self):
        return play(self.app, lambda team: setattr(self, "team", team), self.hear, 0, self.stop)

    def hear(self, line):
        self.lines.append(line)
        if self.cue and self.cue in line:
            self.act(self)

    @property
    def view(self):
        return progress.of(self.app, self.team)


def test_the_headless_demo_completes_and_leaves_nothing_behind(home, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    environment = os.environ | installed("Working", tmp_path / "keyring") | {"TMPDIR": str(temporary)}
    done = subprocess.run(
        locations.own_command("demo", "--headless"), cwd=temporary, env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(LABEL)
    for told in ("refused: A holds tally/share.py for T1", "B returns T1", "They passed", "is complete"):
        assert told in done.stdout
    assert [*home.iterdir(), *temporary.iterdir(), *(tmp_path / "keyring").iterdir()] == []


def test_the_demo_waits_out_a_pause_and_builds_a_feature_that_works(app):
    audience = Audience(app, "is refused", lambda it: teams.pause(app, it.team))
    with ThreadPoolExecutor() as pool:
        playing = pool.submit(audience.watch)
        until(lambda: audience.team and audience.view.paused, 90)
        teams.resume(app, audience.team)
        assert playing.result()
    view = audience.view
    assert [review.verdict for review in view.tasks[0].reviews] == [Verdict.CHANGES, Verdict.APPROVE]
    assert "Ran 4 tests" in view.criteria[0].run.output
    command = [sys.executable, "-m", "tally", "0.05", "--people", "2"]
    assert subprocess.check_output(command, cwd=Path(view.project.root), text=True).endswith("Shares: 0.03, 0.02\n")


def test_the_demo_fails_if_the_feature_does(app, monkeypatch):
    lay_out = script.lay_out

    def botched(part, root):
        lay_out(part.removesuffix("-fixed"), root)

    monkeypatch.setattr(script, "lay_out", botched)
    audience = Audience(app)
    assert not audience.watch()
    assert "failed with exit status 1" in audience.lines[-1]


def test_the_demo_stops_when_told_to_even_during_a_pause(app):
    audience = Audience(app, "A joins", lambda it: (teams.pause(app, it.team), it.stop.set()))
    assert not audience.watch()
    assert audience.view.stage == "joining"


def test_the_demo_stops_at_end_team(app):
    audience = Audience(app, "A joins", lambda it: teams.end(app, it.team))
    assert not audience.watch()
    assert audience.lines[-1] == "The demo stops here. The person ended this team."


def test_a_refusal_comes_out_of_the_demo_as_itself(app):
    with pytest.raises(Refusal, match="is empty"):
        Audience(app, "A joins", lambda it: teams.say(app, it.team, "A", "")).watch()


def test_a_bundle_can_run_the_demos_tests_itself_and_reports_a_failure(tmp_path):
    def check():
        return subprocess.run(locations.own_command("unittest"), cwd=root, capture_output=True, text=True)

    script.lay_out("project", root := tmp_path / "tally")
    assert (passed := check()).returncode == 0 and "Ran 1 test" in passed.stderr
    (root / "tally/command.py").write_text("def report(arguments): pass\n")
    assert (failed := check()).returncode == 1 and "FAILED (failures=1)" in failed.stderr
