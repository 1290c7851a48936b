"""Text from people and agents, made safe to keep, and lists put into short sentences."""

import re
from collections.abc import Collection
from itertools import islice

from teammode.core import limits
from teammode.core.refusal import Code, Refusal

KEY = re.compile(r"tm[AB]_[0-9a-f]{32}")
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff\u202a-\u202e\ud800-\udfff]")


def printable(text: str) -> str:
    """Drop what could steer a terminal or break an encoder, and any seat's key."""
    return without_keys(_UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n")))


def without_keys(text: str) -> str:
    return KEY.sub("[key]", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def optional(text: str, name: str) -> str:
    limits.at_most(len(text.encode(errors="replace")), limits.TEXT_BYTES, f"bytes for the {name}")
    return printable(text).strip()


def required(text: str, name: str) -> str:
    if text := optional(text, name):
        return text
    raise Refusal(Code.INVALID, f"The {name} is empty.", f"Give the {name}.")


def gist(text: str) -> str:
    """What two wordings share when they differ only in case and spacing."""
    return " ".join(text.casefold().split())


def brief(text: str, most: int = 120) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def listed(items: Collection[str], most: int = 5) -> str:
    shown = ", ".join(brief(printable(item), 200).replace("\n", " ") for item in islice(items, most))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
