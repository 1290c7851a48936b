"""Patches as numbered lines. This is work for a worker thread."""

from __future__ import annotations  # Or a dataclass would load the lazy imports that its fields name.

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

lazy from teammode.workspace.patches import Patch

FILE, NOTE = "file", "note"  # Signs, beside a diff's own "+", "-" and " ".
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")
_HEADERS = ("diff --git ", "index ", "--- ", "+++ ")
# What would hide or reorder code on screen is shown by its code point, since a reviewer must see what is there.
_HIDDEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")

Line = tuple[str, int, int, str]  # Its sign, its number before and after or else 0, and its text.


@dataclass(frozen=True)
class Listing:
    patches: Sequence[Patch] = ()
    lines: Sequence[Line] = ()
    starts: Sequence[int] = ()  # Where each patch's lines begin.
    widest: int = 0


def listing(patches: Sequence[Patch]) -> Listing:
    lines: list[Line] = []
    starts = []
    for patch in patches:
        starts.append(len(lines))
        lines += _lines(patch)
    return Listing(patches, lines, starts, max((len(line[3]) for line in lines), default=0))


def _lines(patch: Patch) -> Iterator[Line]:
    yield FILE, 0, 0, _visible(patch.path)
    old = new = -1
    for text in patch.text.removesuffix("\n").split("\n"):
        sign = text[:1]
        if sign == "@" and (hunk := _HUNK.match(text)):
            old, new = int(hunk[1]), int(hunk[2])
            yield NOTE, 0, 0, _visible(text)
        elif old >= 0 and sign in ("+", "-", " "):
            yield sign, 0 if sign == "+" else old, 0 if sign == "-" else new, _visible(text[1:].removesuffix("\r"))
            old, new = old + (sign != "+"), new + (sign != "-")
        elif not text.startswith(_HEADERS):
            yield NOTE, 0, 0, _visible(text)


def _visible(text: str) -> str:
    return _HIDDEN.sub(lambda found: f"‹U+{ord(found[0]):04X}›", text.expandtabs(4))
