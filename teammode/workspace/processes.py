"""Starting other programs in the person's environment, and ending them with all that they started."""

import os
import signal
import sys
from contextlib import suppress

lazy import psutil

_LIBRARY_PATHS = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "LIBPATH")


def unbundled_environment() -> dict[str, str]:
    """This process's environment, less what a frozen bundle set up for itself."""
    env = dict(os.environ)
    if not (bundle := getattr(sys, "_MEIPASS", "")):
        return env
    for name in _LIBRARY_PATHS:
        if (before := env.pop(f"{name}_ORIG", None)) is not None:
            env[name] = before
    for name, value in list(env.items()):
        outside = [part for part in value.split(os.pathsep) if not (part + os.sep).startswith(bundle + os.sep)]
        if outside and not name.startswith("_PYI_"):
            env[name] = os.pathsep.join(outside)
        else:
            del env[name]
    return env


def end_tree(pid: int) -> None:
    """End a process, its descendants and the process group that it leads. It may have exited already.

    Start it with `start_new_session=True`, so that descendants whose parent has gone are still found.
    """
    doomed: list[psutil.Process] = []
    with suppress(psutil.Error, OSError):
        leader = psutil.Process(pid)
        doomed = [leader, *leader.children(recursive=True)]
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
    for process in doomed:
        with suppress(psutil.Error, OSError):
            process.kill()
