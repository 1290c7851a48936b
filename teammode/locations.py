"""Where stored data and shipped resources are, where a path lies in a folder, and how to start this program again.

Hooks import this before every edit, so it keeps to `os` and plain strings.
"""

import os
import sys

lazy import platformdirs


def data_folder() -> str:
    if moved := os.environ.get("TEAMMODE_HOME"):
        return os.path.abspath(os.path.expanduser(moved))
    return platformdirs.user_data_dir("teammode", appauthor=False)


def database(home: str) -> str:
    return os.path.join(home, "teammode.db")


def resource(*parts: str) -> str:
    """A shipped file. A wheel has `resources/` inside the package, and a checkout has it beside."""
    package = os.path.dirname(os.path.abspath(__file__))
    inside = os.path.join(package, "resources")
    return os.path.join(
        inside if os.path.isdir(inside) else os.path.join(os.path.dirname(package), "resources"), *parts
    )


def inside(root: str, path: str) -> str | None:
    """An absolute, resolved path as the project sees it; empty for its root, and None outside it."""
    top = root.rstrip(os.sep) + os.sep
    if os.path.normcase(path + os.sep).startswith(os.path.normcase(top)):
        return path[len(top) :].replace(os.sep, "/")
    return None


def nested(one: str, other: str) -> bool:
    """Whether two folders share files: either is the other, or lies in it."""
    return inside(one, other) is not None or inside(other, one) is not None


def own_command(*arguments: str) -> list[str]:
    """`teammode ARGUMENTS`, whatever PATH holds. `-P` keeps a project's own modules from shadowing ours."""
    return [sys.executable, *([] if getattr(sys, "frozen", False) else ["-P", "-m", "teammode"]), *arguments]
