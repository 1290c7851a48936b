#!/usr/bin/env python3
"""Set Team Mode up in `.venv`, then run it. `python3 start.py test` runs the checks and the tests instead.

Any other arguments go to `teammode`.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
# What Qt needs on Debian and Ubuntu even with no screen. A desktop has them already.
QT_PACKAGES = [
    "libegl1",
    "libgl1",
    "libglib2.0-0",
    "libdbus-1-3",
    "libfontconfig1",
    "libxkbcommon0",
    "fonts-dejavu-core",
]


def run(*command: object) -> None:
    if status := subprocess.call([str(word) for word in command], cwd=ROOT):
        sys.exit(status)


def made_by_another_python() -> bool:
    settings = VENV / "pyvenv.cfg"
    return settings.exists() and f"= {sysconfig.get_python_version()}" not in settings.read_text()


def install(extras: str) -> None:
    stamp = VENV / f"installed{extras}"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if not stamp.exists() or stamp.read_text() != wanted:
        print("Installing into .venv", file=sys.stderr)
        venv.create(VENV, with_pip=True, clear=made_by_another_python())
        run(PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", f".{extras}")
        stamp.write_text(wanted)


def install_qt_libraries() -> None:
    """Only as root, as in a container. Anybody else is told what to install."""
    loads = subprocess.run([PROGRAMS / "python", "-c", "import PySide6.QtWidgets"], capture_output=True).returncode == 0
    if loads or not shutil.which("apt-get"):
        return
    if os.geteuid() != 0:
        sys.exit(f"The window's tests need Qt's system libraries: sudo apt-get install {' '.join(QT_PACKAGES)}")
    print("Installing Qt's system libraries", file=sys.stderr)
    run("apt-get", "update", "-qq")
    run("apt-get", "install", "-qq", "--yes", "--no-install-recommends", *QT_PACKAGES)


def test(arguments: list[str]) -> None:
    install("[dev]")
    install_qt_libraries()
    run(PROGRAMS / "ruff", "check")
    run(PROGRAMS / "ruff", "format", "--check")
    run(PROGRAMS / "mypy")
    run(PROGRAMS / "lint-imports")
    run(PROGRAMS / "pytest", "-q", "-n", "auto", "--dist", "worksteal", *arguments)


if __name__ == "__main__":
    if sys.version_info < (3, 15):  # noqa: UP036 (this file is run by whatever Python is at hand)
        sys.exit("Team Mode needs Python 3.15 or later.")
    if sys.argv[1:2] == ["test"]:
        test(sys.argv[2:])
    else:
        install("")
        sys.exit(subprocess.call([PROGRAMS / "teammode", *sys.argv[1:]]))
