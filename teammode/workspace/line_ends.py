"""Giving a file's new content the line ends that it had."""

from io import BytesIO
from itertools import takewhile


def as_in(old: bytes, new: bytes) -> bytes:
    """`new` has plain ends. Where `old` mixes both kinds, a line that stays keeps its own, and others get the usual."""
    windows, plain = old.count(b"\r\n"), old.count(b"\n") - old.count(b"\r\n")
    usual = b"\r\n" if windows > plain else b"\n"
    if not (windows and plain):
        return new.replace(b"\n", usual)
    lines, wanted = BytesIO(old).readlines(), BytesIO(new).readlines()
    bare = [line.replace(b"\r\n", b"\n") for line in lines]
    head = _alike(bare, wanted)
    tail = _alike(bare[head:][::-1], wanted[head:][::-1])
    between = dict(zip(bare[head : len(bare) - tail], lines[head:], strict=False))
    middle = [between.get(line) or line.replace(b"\n", usual) for line in wanted[head : len(wanted) - tail]]
    return b"".join([*lines[:head], *middle, *lines[len(lines) - tail :]])


def _alike(first: list[bytes], second: list[bytes]) -> int:
    """How many lines the two begin with in common."""
    return sum(takewhile(bool, map(bytes.__eq__, first, second, strict=False)))
