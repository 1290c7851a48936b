"""Adding one command to a repository's pre-commit hook, and taking it out again without a trace."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from teammode.core.refusal import Code, Refusal
from teammode.workspace.files import disk_refusals, replace_file
from teammode.workspace.repository import Repository
from teammode.workspace.rewrites import rewrite_file

_MARK = b" # Team Mode's commit guard\n"
_SHELL_SCRIPT = re.compile(rb"#![^\n]*\b(?:ba|da|z|k)?sh\b[^\n]*\n")
_ASIDE = "pre-commit.before-teammode"
_WRAPPER = f'#!/bin/sh\nhook="$(dirname "$0")/{_ASIDE}"\n[ ! -x "$hook" ] || exec "$hook" "$@"\n'.encode()


def hook_file(repository: Repository) -> Path:
    chosen = repository.ask("config", "--path", "--get", "core.hooksPath")
    return (repository.top / chosen if chosen else repository.common_dir / "hooks") / "pre-commit"


def is_installed(repository: Repository) -> bool:
    return _MARK in _content(hook_file(repository))


def install(repository: Repository, command: Sequence[str]) -> Path:
    """A shell script gets one more line, as it may go by its own name. Any other hook is set aside and called."""
    hook = hook_file(repository)
    # Once Team Mode is uninstalled, the line must not stop every commit.
    line = os.fsencode(f"[ ! -x {shlex.quote(command[0])} ] || {shlex.join(command)} || exit 1") + _MARK
    with disk_refusals():
        script = _unguarded(_content(hook))
        if _SHELL_SCRIPT.match(script) and os.access(hook, os.X_OK) and not hook.is_symlink():
            rewrite_file(hook, script.replace(b"\n", b"\n" + line, 1))
        else:
            hook.parent.mkdir(parents=True, exist_ok=True)
            if os.path.lexists(hook):
                _set_aside(hook)
            replace_file(hook, _WRAPPER.replace(b"\n", b"\n" + line, 1), 0o777)
    return hook


def _set_aside(hook: Path) -> None:
    if os.path.lexists(aside := hook.with_name(_ASIDE)):
        raise Refusal(
            Code.CONFLICT,
            f"The guard set an earlier hook of yours aside as {aside}, and has since been replaced by another.",
            "Move or delete that file, then install the guard again.",
        )
    hook.replace(aside)


def remove(repository: Repository) -> None:
    # `core.hooksPath` may have been set since.
    for hook in {hook_file(repository), repository.common_dir / "hooks" / "pre-commit"}:
        with disk_refusals():
            script, aside = _content(hook), hook.with_name(_ASIDE)
            if _MARK not in script:
                continue
            if _unguarded(script) != _WRAPPER:
                rewrite_file(hook, _unguarded(script))
            elif os.path.lexists(aside):
                aside.replace(hook)
            else:
                hook.unlink()


def _content(hook: Path) -> bytes:
    return hook.read_bytes() if hook.is_file() else b""


def _unguarded(script: bytes) -> bytes:
    return b"".join(line for line in script.splitlines(keepends=True) if not line.endswith(_MARK))
