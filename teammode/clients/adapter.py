"""What an adapter says about its client, and the pieces that adapters share."""

import os
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from teammode.clients.headless import Headless
from teammode.core.awake import WAKE_SECONDS
from teammode.locations import own_command

SERVER = "teammode"
HOME_VARIABLE = "TEAMMODE_HOME"
HOOK_SECONDS = 20
_WINDOWS = os.name == "nt"


@dataclass(frozen=True)
class Entry:
    """One thing of ours in a settings file: the value at `keys` or, if `listed`, an item of the list there.

    A value that is neither listed nor a table is only a default, and yields to one that the person has set.
    """

    keys: tuple[str, ...]
    value: Any
    listed: bool = False


@dataclass(frozen=True)
class Settings:
    path: Path
    entries: tuple[Entry, ...]
    private: Settings | None = None  # Used in its place when `path` is committed.


@dataclass(frozen=True)
class Adapter:
    name: str  # As typed after `teammode connect`.
    title: str
    settings: Callable[[Path, str], Sequence[Settings]]  # From the project and the data folder.
    then: str  # What the person must still do after connecting, such as a trust step.
    program: str = ""  # Looked for on PATH.
    hooks: bool = False
    file_tools: bool = False  # It has no file access of its own.
    headless: Headless | None = None
    untrusted: Callable[[Path], bool] | None = None  # Whether the client's own records show `then` as undone.
    wake: Callable[[str, str], Sequence[str]] | None = None  # The command that gives an idle chat a message.


def server(home: str, *options: str, longest_wait: int = 0) -> dict[str, Any]:
    """The stdio server as most clients spell it. Some pass on no environment, so the data folder is given.

    Each empty wait costs an engineer a model call, so a client that allows longer calls gets a `longest_wait`.
    """
    command, *arguments = own_command("mcp", *options)
    patience = {"TEAMMODE_MAX_WAIT": str(longest_wait)} if longest_wait else {}
    return {"command": command, "args": arguments, "env": {HOME_VARIABLE: home, **patience}}


def server_only(file: str, key: str = "mcpServers", **options: str) -> Callable[[Path, str], list[Settings]]:
    """The settings of a client that gets just the server, in one file of the project."""
    return lambda project, home: [Settings(project / file, (Entry((key, SERVER), {**options, **server(home)}),))]


def hook_command(client: str, home: str, *options: str, powershell: bool = _WINDOWS) -> str:
    argv = own_command("hook", client, *options)
    if powershell:
        folder, *words = ("'" + word.replace("'", "''") + "'" for word in (home, *argv))
        return f"$env:{HOME_VARIABLE}={folder}; & {' '.join(words)}"
    return f"{HOME_VARIABLE}={shlex.quote(home)} {shlex.join(argv)}"


def _hook(event: str, command: str, matcher: str = "", **options: Any) -> Entry:
    group = {"hooks": [{"type": "command", "command": command, **options}]}
    return Entry(("hooks", event), {"matcher": matcher, **group} if matcher else group, listed=True)


def hooks(
    client: str, home: str, matchers: dict[str, str], timeout: int = HOOK_SECONDS, powershell: bool = _WINDOWS
) -> tuple[Entry, ...]:
    """A hook for each event. Exit statuses 2 and 127 deny, so one that an uninstall left behind must exit 0."""
    command = hook_command(client, home, powershell=powershell) + "; exit 0"
    return tuple(_hook(event, command, matcher, timeout=timeout) for event, matcher in matchers.items())


def waiting_hook(command: str, background: str) -> Entry:
    """The end-of-turn hook that waits for work. `background` is the client's option for not waiting on a hook."""
    return _hook("Stop", command, "", **{background: True, "timeout": WAKE_SECONDS + 60})
