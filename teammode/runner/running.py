"""The one way in which the app starts an agent.

async with Runner() as runner:
    first = await runner.run(Job(client, "Find the bug.", folder))
    second = await runner.run(Job(client, "Fix it.", folder, conversation=first.conversation))
"""

import asyncio
import itertools
import secrets
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self, cast

from teammode import locations
from teammode.clients.headless import Event, Turn
from teammode.core.turns import Conversation, Ending
from teammode.runner import LAUNCHED, MARK, warden
from teammode.runner.client import Client
from teammode.runner.output import Output, Result
from teammode.workspace.commands import project_environment
from teammode.workspace.processes import end_tree

_DRAIN_SECONDS = 1  # After the client has exited, only a daemon that it left keeps its output open.


@dataclass(frozen=True)
class Job:
    client: Client
    prompt: str
    folder: Path
    turn: Turn = field(default_factory=Turn)  # Its `resume` comes from `conversation`.
    conversation: Conversation = field(default_factory=Conversation)
    timeout: float | None = None
    environment: Mapping[str, str] = field(default_factory=dict)


class Runner:
    """Runs any number of agents at once. Nothing that they started outlives the `async with`, or this process."""

    async def __aenter__(self) -> Self:
        self._mark = f"{MARK}{secrets.token_hex(8).upper()}"
        self._numbers = itertools.count(1)
        self._warden = subprocess.Popen(
            locations.own_command("warden", self._mark),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,  # A signal for this process's group must not reach it.
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        assert self._warden.stdin
        self._warden.stdin.close()  # Before any `await`, where a cancellation could skip it.
        await asyncio.shield(asyncio.to_thread(self._warden.wait))

    async def run(self, job: Job, on_event: Callable[[Event], None] = lambda event: None) -> Result:
        """Whatever the client does is a `Result`. Cancel the task to stop it, with all that it started."""
        output = Output(job.client, job.conversation, on_event)
        number, began = str(next(self._numbers)), time.time()
        try:
            transport, process = await self._start(job, output, number)
        except (OSError, ValueError) as error:
            return output.result(Ending.MISSING, f"{job.client.program} could not start: {error}.")
        pid, tidy = transport.get_pid(), False
        self._tell(f"+{pid}")
        try:
            in_time, _ = await asyncio.wait([process.exited], timeout=job.timeout)
            if not in_time:
                return output.result(Ending.TIMEOUT, f"It was stopped after {job.timeout:g} s.")
            process.exited.result()
            end_tree(pid)
            drained, _ = await asyncio.wait([process.drained], timeout=_DRAIN_SECONDS)
            result = output.exited(transport.get_returncode() or 0)
            tidy = bool(drained) and result.ending is Ending.FINISHED
            return result
        finally:
            try:
                if not tidy:  # Looking through every process is too slow to do after each of thousands of agents.
                    end_tree(pid)
                    warden.end_marked(self._mark, began, number)
                    await asyncio.wait([process.drained], timeout=_DRAIN_SECONDS)
            finally:  # It can be cancelled again meanwhile, as by Pause and then End Team.
                self._tell(f"-{pid}")
                transport.close()

    @contextmanager
    def watching(self, pid: int) -> Iterator[None]:
        """Have a process that the caller started end too, should this process be killed during the block."""
        self._tell(f"+{pid}")
        try:
            yield
        finally:
            self._tell(f"-{pid}")

    async def _start(self, job: Job, output: Output, number: str) -> tuple[asyncio.SubprocessTransport, _Process]:
        client = job.client
        launch = client.headless.launch(replace(job.turn, resume=job.conversation.session))
        environment = {**project_environment(job.folder), **launch.environment, **job.environment, self._mark: number}
        if client.api_key:
            environment[client.headless.key_variable] = client.api_key
        environment[LAUNCHED] = "1"
        return await asyncio.get_running_loop().subprocess_exec(
            lambda: _Process(job.prompt, output),
            client.program,
            *launch.argv[1:],
            cwd=job.folder,
            env=environment,
            start_new_session=True,
        )

    def _tell(self, line: str) -> None:
        assert self._warden.stdin
        with suppress(OSError):  # Somebody ended the warden. The agents are still stopped by this process.
            self._warden.stdin.write(f"{line}\n".encode())


class _Process(asyncio.SubprocessProtocol):
    """Unlike asyncio's streams, this keeps no output, and tells an exit from the closing of the pipes."""

    def __init__(self, prompt: str, output: Output) -> None:
        self._prompt, self._output = prompt, output
        self.exited: asyncio.Future[None] = asyncio.Future()
        self.drained: asyncio.Future[None] = asyncio.Future()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        stdin = cast(asyncio.WriteTransport, cast(asyncio.SubprocessTransport, transport).get_pipe_transport(0))
        stdin.write(self._prompt.encode(errors="replace"))
        stdin.close()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        try:
            (self._output.printed if fd == 1 else self._output.complained)(data)
        except Exception as error:  # From the caller's `on_event`. The event loop would only log it.
            if not self.exited.done():
                self.exited.set_exception(error)

    def process_exited(self) -> None:
        if not self.exited.done():
            self.exited.set_result(None)

    def connection_lost(self, error: Exception | None) -> None:
        self.drained.set_result(None)
