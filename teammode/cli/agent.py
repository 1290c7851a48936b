"""`teammode agent`: the tools from a shell, for an engineer with no MCP."""

import argparse
import json
import sys
from typing import Any, NoReturn

from teammode.core.refusal import Code, Refusal
from teammode.services.app import App
from teammode.services.engineer.call import Line, refused
from teammode.services.engineer.definition import Argument
from teammode.services.engineer.tools import TOOLS, answer, as_text


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(Code.INVALID, f"{message}.", " ".join(self.format_usage().split()))


def call(arguments: list[str]) -> int:
    """Returns the exit status."""
    parser = _Parser(prog="teammode agent", description="Each tool prints one JSON object. Follow its `next`.")
    choices = parser.add_subparsers(dest="tool", required=True, metavar="TOOL")
    for tool in TOOLS.values():
        options = choices.add_parser(tool.name, help=tool.description, description=tool.description)
        options.add_argument("--json", action="store_true", help=argparse.SUPPRESS)
        for argument in tool.arguments.values():
            options.add_argument(f"--{argument.name}", help=argument.help, **_option(argument))
    try:
        flags = {f"--{name}" for tool in TOOLS.values() for name in tool.arguments} | {"--json", "--help", "-h"}
        given = vars(parser.parse_args(_attached(arguments, flags)))
        name, _ = given.pop("tool"), given.pop("json")
        given = {key: _listed(value) if isinstance(value, list) else value for key, value in given.items()}
        reply = answer(App(), name, given, Line("shell"))
    except Refusal as refusal:
        reply = refused(refusal) | {"next": refusal.instead}
    sys.stdout.buffer.write(as_text(reply).encode() + b"\n")
    return 1 if "error" in reply else 0


def _option(argument: Argument) -> dict[str, Any]:
    kinds: dict[str, dict[str, Any]] = {
        "array": {"action": "extend", "nargs": "+"},
        "boolean": {"nargs": "?", "const": True, "type": lambda text: json.loads(text.lower())},
        "integer": {"type": int},
        "number": {"type": float},
        "string": {"metavar": "|".join(argument.choices) or None},
    }
    return kinds[argument.type] | {"required": argument.required}


def _attached(arguments: list[str], flags: set[str]) -> list[str]:
    """A text may start with a dash, as a bullet does. Attached to its option, it is not taken for another."""
    joined: list[str] = []
    for text in arguments:
        if joined and joined[-1] in flags and text.startswith("-") and text.partition("=")[0] not in flags:
            joined[-1] += "=" + text
        else:
            joined.append(text)
    return joined


def _listed(values: list[str]) -> Any:
    """A list may also be given as JSON, which is how the tools' schemas show it."""
    try:
        return json.loads(values[0]) if len(values) == 1 and values[0].startswith(('["', "[]")) else values
    except ValueError:
        return values
