"""Seeing that one engineer's shell command changed a file of the other's, which no hook can stop beforehand.

Each seat has a mark: a file whose time is the last start or end of one of its tools, and which is empty between tools.
It is evidence of the moment and no part of the team's state, so it is spared a write to the store.
"""

import os

from teammode import locations
from teammode.core.intents import Intent
from teammode.hooks.glance import Glance

_WORDS = 200


def mark(home: str, team: Glance, *, busy: bool) -> None:
    os.makedirs(os.path.dirname(file := _mark_of(home, team, team.seat)), mode=0o700, exist_ok=True)
    with open(file, "ab") as stream:  # Emptying a file and writing it again makes ext4 go to the disk.
        stream.truncate(busy)
    os.utime(file)


def trespassed(home: str, team: Glance, intent: Intent) -> list[str]:
    """The teammate's files that a finished command named, and that changed while only that command was running."""
    if not intent.command or team.worktrees:
        return []
    own, theirs = (_stat(_mark_of(home, team, seat)) for seat in (team.seat, "B" if team.seat == "A" else "A"))
    if not (own and own.st_size and theirs and not theirs.st_size and theirs.st_mtime <= own.st_mtime):
        return []
    found = []
    for word in dict.fromkeys(intent.command.translate(str.maketrans("'\"<>|;&()", " " * 9)).split()[-_WORDS:]):
        path = os.path.join(intent.folder, word)
        if (stat := _stat(path)) and stat.st_mtime >= own.st_mtime and os.path.isfile(path):
            file = locations.inside(team.root, os.path.realpath(path))
            if file and (hold := team.hold_on(file)) and hold.holder != team.seat:
                found.append(file)
    return found


def _mark_of(home: str, team: Glance, seat: str) -> str:
    return os.path.join(home, "hooks", f"{team.team}-{seat}")


def _stat(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except OSError, ValueError:
        return None
