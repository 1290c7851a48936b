"""Sets the demo up in scratch folders, and plays its story."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from teammode.core.records import Outcome
from teammode.demo import story
from teammode.demo.connection import connected
from teammode.demo.script import OffScript, Script, ScriptedEngineer, lay_out
from teammode.services import progress, projects, teams
from teammode.services.app import App
from teammode.store import keys

LABEL = "A and B are scripted: no model is called. The servers, the rules, the files and the test run are real."
PACE = 2.0  # Seconds to a line, for somebody who is watching.


@contextmanager
def scratch_app() -> Iterator[App]:
    """Leaves nothing among the person's projects, or in their keyring."""
    with (
        tempfile.TemporaryDirectory(prefix="teammode-demo-", ignore_cleanup_errors=True) as home,
        keys.without_keyring(),
        closing(App(Path(home))) as app,
    ):
        yield app


def play(
    app: App, on_team: Callable[[int], None], say: Callable[[str], None], pace: float, stop: threading.Event
) -> bool:
    """Whether the request completed. `on_team` gets the team's id as soon as there is one."""
    say(LABEL)
    root = Path(tempfile.mkdtemp(prefix="demo-", dir=app.home), "tally")
    lay_out("project", root)
    check = f"{_program()} {'unittest' if getattr(sys, 'frozen', False) else '-m unittest'}"
    kickoffs = teams.create(app, projects.approve(app, root, [check]), story.GOAL, story.criteria(check))
    team = kickoffs[0].team
    on_team(team)
    script = Script(app, team, say, pace, stop)
    with connected(app.home) as first, connected(app.home) as second:
        a, b = (ScriptedEngineer(script, each.key, send) for each, send in zip(kickoffs, (first, second), strict=True))
        try:
            story.tell(script, a, b)
        except OffScript as reason:
            say(f"The demo stops here. {reason}")
    return progress.of_request(app, team, 1).request.outcome is Outcome.COMPLETED


def _program() -> str:
    """This interpreter or bundle, by its short name if that finds it."""
    name = os.path.basename(sys.executable)
    if (found := shutil.which(name)) and os.path.samefile(found, sys.executable):
        return name
    return subprocess.list2cmdline([sys.executable]) if os.name == "nt" else shlex.quote(sys.executable)
