"""Starts a command with as little loaded as it needs, and turns a refusal into a plain message."""

import atexit
import gc
import io
import json
import sys
import threading

from teammode.cli import internal
from teammode.core.refusal import Code, Refusal
lazy from teammode.cli import agent
lazy from teammode.cli.main import cli
lazy from teammode.window import main

_LOADING_SECONDS = 2


def run(arguments: list[str]) -> int:
    _spare_the_collector()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        return _dispatch(arguments)
    except (Refusal, OSError) as error:
        refusal = error if isinstance(error, Refusal) else Refusal(Code.UNAVAILABLE, f"{error}.")
        if "--json" in arguments:
            print(json.dumps({"error": refusal.code, "message": refusal.message, "next": refusal.instead}))
        print(refusal, file=sys.stderr)
        return 1


def _dispatch(arguments: list[str]) -> int:
    """Loading Typer takes as long as a whole tool call, so the commands that programs start go round it."""
    match arguments:
        case []:
            main.run()
        case ["agent", *rest]:
            return agent.call(rest)
        case ["mcp"]:
            internal.mcp()
        case [name, *rest] if name in internal.COMMANDS:
            internal.COMMANDS[name](*rest)
        case _:
            cli(arguments, prog_name="teammode")
    return 0


def _spare_the_collector() -> None:
    """Imports make many objects and no garbage, and at exit the system frees everything anyway."""

    def loaded() -> None:
        gc.freeze()
        gc.enable()

    gc.disable()
    timer = threading.Timer(_LOADING_SECONDS, loaded)
    timer.daemon = True
    timer.start()
    atexit.register(gc.freeze)
