"""Standard input and output, served from the event loop.

The SDK's own streams hand each read, write and flush to a thread, which takes longer than most tools do.
"""

import asyncio
import os
import stat
import sys

import anyio


class _Incoming(anyio.AsyncFile[str]):
    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader = reader

    async def readline(self) -> str:
        return (await self._reader.readline()).decode(errors="replace")


class _Outgoing(anyio.AsyncFile[str]):
    def __init__(self, pipe: int) -> None:
        self._pipe, self._unsent = pipe, b""

    async def write(self, text: str) -> int:
        self._unsent += text.encode()
        return len(text)

    async def flush(self) -> None:
        while self._unsent:
            try:
                self._unsent = self._unsent[os.write(self._pipe, self._unsent) :]
            except BlockingIOError:
                await anyio.wait_writable(self._pipe)


async def take_over() -> tuple[anyio.AsyncFile[str], anyio.AsyncFile[str]] | tuple[None, None]:
    """None where the loop cannot wait on them: on Windows, or for a file or a terminal."""
    if sys.platform == "win32":
        return None, None
    if not all(stat.S_ISFIFO(mode := os.fstat(each).st_mode) or stat.S_ISSOCK(mode) for each in (0, 1)):
        return None, None
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.set_blocking(outgoing, False)
    with open(os.devnull) as nothing:  # Neither a child process nor a stray `print` may reach the client.
        os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
    reader = asyncio.StreamReader(limit=sys.maxsize)
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), incoming)
    return _Incoming(reader), _Outgoing(outgoing)
