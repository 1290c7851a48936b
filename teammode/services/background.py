"""Starting one of the app's own commands in a process that outlives whoever asked for it."""

import os
import subprocess
import threading
import time

lazy import psutil

from teammode import locations
from teammode.runner import LAUNCHED, MARK
from teammode.services.app import App

_LOADING_SECONDS = 60  # For a moment after it starts, a process shows no arguments.


def start(app: App, *arguments: str) -> int:
    """Returns its process id. Even when a launched agent asked for it, it does not end with that agent's turn."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith((MARK, LAUNCHED))}
    process = subprocess.Popen(
        locations.own_command(*arguments),
        env=environment | {"TEAMMODE_HOME": str(app.home)},
        cwd=app.home,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    threading.Thread(target=process.wait, daemon=True).start()
    return process.pid


def is_running(pid: int, command: str) -> bool:
    """Process ids are used again, so this also looks at what the process is."""
    try:
        process = psutil.Process(pid)
        if arguments := process.cmdline():
            return command in arguments
        return process.status() != psutil.STATUS_ZOMBIE and process.create_time() > time.time() - _LOADING_SECONDS
    except psutil.Error, OSError:
        return False
