"""The app as a process, and the demo in its window."""

import ctypes
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from teammode import locations
from teammode.core.refusal import Refusal
from teammode.services import backups, teams
from teammode.window import demonstration, libraries
from teammode.window.rescue import Rescue
from tests.scene import until
from tests.window.person import Person, let_run

linux = pytest.mark.skipif(sys.platform != "linux", reason="Other platforms bring all that Qt needs.")


def environment(**changes):
    kept = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    return kept | changes


@contextmanager
def started(command, **how):
    with subprocess.Popen(command, text=True, **how) as process:
        try:
            yield process
        finally:
            process.terminate()  # Not kill: Xvfb has a lock file to remove.


@linux
def test_missing_libraries_are_named_by_their_packages(monkeypatch):
    def load(name):
        if "cursor" in name or "EGL" in name:
            raise OSError(name)

    monkeypatch.setattr(os, "environ", environment(DISPLAY=":77"))
    monkeypatch.setattr(ctypes, "CDLL", load)
    with pytest.raises(
        Refusal, match=r"apt install libegl1 libxcb-cursor0\n.*dnf install libglvnd-egl xcb-util-cursor"
    ):
        libraries.require()


def test_the_libraries_are_checked_before_qt_is_imported():
    code = "import sys, teammode.window.main; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@linux
@pytest.mark.parametrize("display", [{}, {"QT_QPA_PLATFORM": "no-such-platform"}], ids=["none", "unusable"])
def test_without_a_display_the_commands_are_offered(display):
    done = subprocess.run(locations.own_command(), env=environment(**display), capture_output=True, text=True)
    assert done.returncode == 1 and "teammode --help" in done.stderr and "Traceback" not in done.stderr


@pytest.fixture
def screen():
    """An X server of the test's own."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Needs Xvfb and xdotool.")
    # Xvfb would reset each time that xdotool leaves, and drop a window that is just connecting.
    command = ["Xvfb", "-noreset", "-displayfd", "1", "-screen", "0", "1440x900x24"]
    with started(command, stdout=subprocess.PIPE) as server:
        display = f":{server.stdout.readline().strip()}"
        yield Screen(server, environment(DISPLAY=display, DBUS_SESSION_BUS_ADDRESS="disabled:"))


class Screen:
    def __init__(self, server, env):
        self.server, self.env = server, env

    def xdotool(self, *arguments):
        return subprocess.run(["xdotool", *arguments], env=self.env, capture_output=True, text=True).stdout.split()

    @contextmanager
    def app(self):
        """The block has to make it quit."""
        with started(locations.own_command(), env=self.env, stderr=subprocess.PIPE) as self.process:
            yield
            assert self.process.wait(60) == 0 and "Traceback" not in self.process.stderr.read()

    def focus(self, title):
        def found():
            assert self.process.poll() is None, self.process.stderr.read()
            return self.xdotool("search", "--onlyvisible", "--name", f"^{title}$")

        (id,) = until(found, 90)
        self.xdotool("windowfocus", "--sync", id)


def test_on_an_x_server_one_window_opens_takes_keys_and_leaves_the_team_working(working, screen):
    working.a.say(text="Are you there?", to="person")
    with screen.app():
        screen.focus(r"\(1\) Team Mode")
        second = subprocess.run(locations.own_command(), env=screen.env, capture_output=True, text=True, timeout=90)
        assert "already open" in second.stdout
        screen.xdotool("key", "ctrl+p")
        until(lambda: working.view.paused)
        screen.focus(r"\(2\) Team Mode")
        screen.xdotool("key", "ctrl+p")
        until(lambda: not working.view.paused)
        screen.xdotool("key", "ctrl+w")
    working.a.claim(paths=["lock.txt"])


def test_a_damaged_store_is_restored_from_the_window_which_then_shows_the_team(working, screen, tmp_path):
    working.a.say(text="Are you there?", to="person")
    backups.back_up(tmp_path / "kept.zip")
    working.app.close()
    Path(locations.database(str(working.app.home))).write_bytes(b"Not a store. " * 1000)
    with screen.app():
        screen.focus("Team Mode cannot open its data")
        screen.xdotool("type", str(tmp_path / "kept.zip"))
        screen.xdotool("key", "Return")
        screen.focus(r"\(1\) Team Mode")
        screen.xdotool("key", "ctrl+w")


def test_settings_restores_a_backup_and_the_window_opens_again_on_it(working, screen, tmp_path):
    working.a.say(text="Are you there?", to="person")
    backups.back_up(tmp_path / "kept.zip")
    teams.pause(working.app, working.team)
    working.app.close()
    with screen.app():
        screen.focus(r"\(2\) Team Mode")
        screen.xdotool("key", "ctrl+comma", *["Tab"] * 4, "Return")
        screen.focus("Restore a backup")
        screen.xdotool("type", str(tmp_path / "kept.zip"))
        screen.xdotool("key", "Return")
        screen.focus(r"\(1\) Team Mode")
        screen.xdotool("key", "ctrl+q")


def test_a_restore_that_is_refused_says_why_and_can_be_tried_again(working, theme, qtbot, tmp_path):
    backups.back_up(tmp_path / "kept.zip")
    qtbot.addWidget(rescue := Rescue(theme, ""))
    rescue.show()
    person = Person(rescue)
    for file, why in {"none": "No such file", "project/README.md": "cannot be read", "kept.zip": "is running"}.items():
        person.type("Backup", str(tmp_path / file))
        person.click("Restore")
        person.sees(why)
    working.app.close()
    person.click("Restore")
    assert "is restored" in person.until(lambda: rescue.outcome)


def test_the_demo_is_labelled_plays_to_the_end_and_leaves_nothing(app, theme, qtbot):
    with demonstration.playing(theme, pace=0) as shell:
        person, home = Person(shell), shell.desk.app.home
        person.sees("A and B are scripted")
        person.until(lambda: person.shown("Request 1 is complete"), "the end", seconds=120)
    let_run()
    assert not home.exists() and not app.projects.all()


def test_the_app_ends_with_its_display(working, screen):
    with started(locations.own_command(), env=screen.env) as screen.process:
        screen.focus("Team Mode")
        working.a.say(text="Are you there?", to="person")
        screen.focus(r"\(1\) Team Mode")
        working.b.say(text="Anybody?", to="person")
        screen.focus(r"\(2\) Team Mode")  # By now the event loop runs.
        screen.server.terminate()
        try:
            assert screen.process.wait(30) in (0, 1)
        finally:
            screen.process.kill()
