"""Edits that were denied, on their way to the conflict log.

A hook has to answer at once and cannot wait for the store, so it leaves a line here.
"""

import json
import os


def leave(home: str, team: int, seat: str, files: list[str]) -> None:
    try:
        os.makedirs(os.path.dirname(file := _file(home, team)), mode=0o700, exist_ok=True)
        with open(file, "a", encoding="ascii") as stream:
            stream.write(json.dumps([seat, files]) + "\n")
    except OSError:
        pass  # The denial has to stand even if it cannot be logged.


def any_left(home: str, team: int) -> bool:
    return os.path.exists(_file(home, team))


def take(home: str, team: int) -> list[tuple[str, list[str]]]:
    """Each seat with the files that it tried to edit. One caller at a time."""
    taken = f"{_file(home, team)}.taken"
    try:
        os.replace(_file(home, team), taken)
        with open(taken, encoding="ascii") as stream:
            return [tuple(json.loads(line)) for line in dict.fromkeys(stream)]
    except OSError, ValueError:  # Another process took it, or a full disk cut a line short.
        return []


def _file(home: str, team: int) -> str:
    return os.path.join(home, "hooks", f"{team}-denied")
