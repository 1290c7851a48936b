"""`teammode hook CLIENT`: answers one hook event of an agent client.

A hook runs before every edit, so the usual path imports only light modules and reads the store with `sqlite3`.
The services are loaded only when there is something to write.
"""

import sys

lazy from teammode.hooks.events import answer

USAGE = """Usage: teammode hook claude|codex|gemini [--wait]

Answers one of that client's hook events, read from standard input. `teammode connect` installs it.
With --wait, it waits until the chat's engineer has work, and then wakes the chat."""


def main(argv: list[str]) -> int:
    if not argv or argv[0].startswith("-") or argv[1:] not in ([], ["--wait"]):
        asked = "--help" in argv
        print(USAGE, file=sys.stdout if asked else sys.stderr)
        return 0 if asked else 1
    try:
        return answer(argv[0].lower(), sys.stdin.buffer.read(), wait=bool(argv[1:]))
    except Exception as error:  # Whatever is broken here, the client must go on.
        print(f"Team Mode's hook could not check this call, and allowed it: {error}", file=sys.stderr)
        return 0
