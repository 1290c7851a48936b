"""The app's end of the line to the script's process."""

import asyncio
import importlib
import json
import os
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import teammode
from teammode import locations
from teammode.core.refusal import Code, Refusal
from teammode.host.link import MESSAGE_BYTES
from teammode.runner import LAUNCHED
from teammode.runner.running import Runner
from teammode.services.workflows.scripts import PYTHON_VARIABLE
from teammode.workspace.commands import project_environment
from teammode.workspace.processes import end_tree

Message = dict[str, Any]

COMMAND = "host"
_START_SECONDS = 30
_ERROR_BYTES = 1000
# Our own folder is on the path only while the host loads: its other packages are not for that Python.
_BOOT = (
    "import sys; sys.version_info >= (3, 8) or sys.exit('it is older than Python 3.8'); "
    "sys.path.insert(0, sys.argv.pop()); import teammode; del sys.path[0]; "
    "from teammode.host.main import main; main()"
)


class Host:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._errors, self._closed = b"", False
        self._draining = asyncio.create_task(self._drain())

    def send(self, message: Message) -> None:
        assert self._process.stdin
        if not self._process.stdin.is_closing():
            self._process.stdin.write(json.dumps(message).encode() + b"\n")

    async def receive(self) -> Message | None:
        """None once the process has gone."""
        assert self._process.stdout
        while True:
            with suppress(ValueError):  # Such as a banner from a wrapper around the interpreter.
                if not (line := await self._process.stdout.readline()):
                    return None
                if isinstance(message := json.loads(line), dict) and "kind" in message:
                    return message

    async def close(self) -> str:
        """End it, with whatever it started. Returns how it ended, for one that went by itself."""
        assert self._process.stdin
        if not self._closed:
            end_tree(self._process.pid)
        self._closed = True
        self._process.stdin.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(2):  # A daemon that left its tree may hold the pipes for ever.
                while await self.receive():
                    pass
                await self._draining
                await self._process.wait()
        said = self._errors.decode(errors="replace").strip()
        return f"exit status {self._process.returncode}{': ' * bool(said)}{said}"

    async def _drain(self) -> None:
        assert self._process.stderr
        while chunk := await self._process.stderr.read(65536):
            self._errors = (self._errors + chunk)[-_ERROR_BYTES:]


@asynccontextmanager
async def hosted(runner: Runner, root: Path, opening: Message) -> AsyncIterator[Host]:
    pipe = asyncio.subprocess.PIPE
    try:
        process = await asyncio.create_subprocess_exec(
            *_command(),
            cwd=root,
            env=project_environment(root) | {LAUNCHED: "1"},  # A script is not the person, either.
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            limit=MESSAGE_BYTES,
            start_new_session=True,
        )
    except OSError as error:
        raise _unstartable(str(error)) from None
    host = Host(process)
    with runner.watching(process.pid):
        try:
            host.send(opening)
            _load_ahead()
            try:
                started = await asyncio.wait_for(host.receive(), _START_SECONDS)
            except TimeoutError:
                raise _unstartable(f"it did not answer in {_START_SECONDS} s") from None
            if not started:
                raise _unstartable(await host.close())
            yield host
        finally:
            await host.close()


def _load_ahead() -> None:
    """The first agent needs these slow imports, and there is nothing else to do while the script's process starts."""
    for library in ("git", "jinja2"):
        with suppress(ImportError):  # GitPython does not load without git. Whatever needs git says so.
            importlib.import_module(library)


def _command() -> list[str]:
    python = os.path.expanduser(os.environ.get(PYTHON_VARIABLE, ""))
    if not python and getattr(sys, "frozen", False):
        return locations.own_command(COMMAND)
    found = shutil.which(python) if python else sys.executable
    # Isolated, so that no module of the project's can stand in for a standard one, and run without approval.
    return [os.path.abspath(found) if found else python, "-I", "-c", _BOOT, str(Path(teammode.__file__).parent.parent)]


def _unstartable(why: str) -> Refusal:
    if python := os.environ.get(PYTHON_VARIABLE):
        instead = "Point it at Python 3.8 or later, or unset it."
        return Refusal(
            Code.UNAVAILABLE, f"{PYTHON_VARIABLE} is {python!r}, which cannot run the script: {why}.", instead
        )
    return Refusal(Code.UNAVAILABLE, f"The script's process could not start: {why}.")
