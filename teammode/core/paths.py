"""Claim patterns: braces, matching, and whether two of them overlap.

A claim is spelled `src/a.py` (a file), `src/` (a folder and all below it), or with `*`, `?` and `**`.
Hooks import this before every edit, so it stays free of `dataclasses` and `typing`.
"""

import unicodedata
from functools import lru_cache
lazy from collections.abc import Callable, Iterable, Sequence

from teammode.core import limits

DEFAULT_PROTECTED = (".git", ".env*", "*.pem", "*.key", "*.p12", "*.pfx", "id_rsa*", "id_ecdsa*", "id_ed25519*")

# In the name of a real file, `*` and `?` are ordinary characters.
_PLAIN = str.maketrans("*?", "\x01\x02")


def fold(path: str) -> str:
    """One spelling for all letter cases and Unicode forms."""
    return (
        path.lower() if path.isascii() else unicodedata.normalize("NFC", unicodedata.normalize("NFD", path).casefold())
    )


def is_resource(path: str) -> bool:
    """`@browser` is a resource. `@types/node.d.ts` and `./@types` are paths."""
    return path.startswith("@") and "/" not in path and "\\" not in path


def is_pattern(path: str) -> bool:
    return "*" in path or "?" in path


def stem(claim: str) -> str:
    """The leading part with no wildcard, ending in a slash unless it is empty. All that the claim covers is below."""
    if not is_pattern(claim):
        return claim.rstrip("/") + "/"
    head = claim.replace("?", "*").partition("*")[0]
    return head[: head.rfind("/") + 1]


def stems_above(claim: str) -> list[str]:
    """The claim's stem and those of its ancestors. Whatever covers a file has one of that file's stems."""
    whole = stem(claim)
    return ["", *(whole[: at + 1] for at, character in enumerate(whole) if character == "/")]


def expand(claims: Iterable[str]) -> list[str]:
    """Expand `{a,b}`. Braces with no comma, or no partner, are part of the name."""
    done: list[str] = []
    pending = list(claims)[::-1]
    while pending:
        limits.at_most(len(done) + len(pending), limits.PATHS, "paths in a call, after braces expand")
        claim = pending.pop()
        limits.at_most(len(claim), limits.PATH_CHARACTERS, "characters in a path")
        if marks := _outermost_choice(claim):
            head, tail = claim[: marks[0]], claim[marks[-1] + 1 :]
            pending += [head + claim[marks[at - 1] + 1 : marks[at]] + tail for at in range(len(marks) - 1, 0, -1)]
        else:
            wildcards = claim.replace("**", "*").replace("?", "*").count("*")
            limits.at_most(wildcards, limits.WILDCARDS, "wildcards in a path")
            done.append(claim)
    return done


def _outermost_choice(claim: str) -> list[int]:
    """Where the first choice opens, has its commas, and closes."""
    if "," not in claim:
        return []
    first: list[int] = []
    opened: list[list[int]] = []
    for at, character in enumerate(claim):
        if character == "{":
            opened.append([at])
        elif character == "," and opened:
            opened[-1].append(at)
        elif character == "}" and opened:
            marks = [*opened.pop(), at]
            if len(marks) > 2 and (not first or marks[0] < first[0]):
                first = marks
            if first and not opened:
                break
    return first


def overlap(one: str, other: str) -> bool:
    """Whether some path could match both claims."""
    return _meet(_segments(one), _segments(other), "**", _names_meet)


def covers(claim: str, path: str) -> bool:
    """Whether a real file lies under a claim."""
    return overlap(claim, path.translate(_PLAIN)) or fold(claim) == fold(path)


def within(claim: str, wider: str) -> bool:
    """Whether `wider` plainly holds all of `claim`: it is the same, a folder above it, or matches that one file."""
    if wider == "**" or (wider.endswith("/") and not is_pattern(wider)):
        return fold(stem(claim)).startswith(fold(stem(wider)))
    return fold(claim) == fold(wider) or (not is_pattern(claim) and not claim.endswith("/") and overlap(claim, wider))


def is_protected(path: str, protected: Iterable[str]) -> bool:
    """As in `.gitignore`, a protected name with no slash inside it applies at any depth."""
    name = fold(path.rstrip("/").translate(_PLAIN))
    return any(clue in name and overlap(claim, name) for claim, clue in map(_protection, protected))


@lru_cache(maxsize=256)
def _protection(pattern: str) -> tuple[str, str]:
    """The pattern as a claim, and its longest plain stretch, which rules most paths out at once."""
    claim = f"{'' if '/' in pattern.rstrip('/') else '**/'}{pattern.strip('/')}/"
    return claim, max(fold(claim).replace("?", "/").replace("*", "/").split("/"), key=len)


@lru_cache(maxsize=8192)
def _segments(claim: str) -> tuple[str, ...]:
    return tuple(fold(claim + "**" if claim.endswith("/") else claim).split("/"))


def _names_meet(one: str, other: str) -> bool:
    return one == other or (is_pattern(one + other) and _meet(one, other, "*", _characters_meet))


def _characters_meet(one: str, other: str) -> bool:
    return one == other or one == "?" or other == "?"


def _meet(one: Sequence[str], other: Sequence[str], star: str, alike: Callable[[str, str], bool]) -> bool:
    """Whether two patterns share a match: characters around `*`, or names around `**`."""
    if star not in one:
        one, other = other, one
    if star not in one:
        return len(one) == len(other) and all(map(alike, one, other, strict=True))
    head, *middle, tail = _between(one, star)
    if star in other:
        # Each side's stars can swallow the other's middle, so only the two ends have to agree.
        other_head, *_, other_tail = _between(other, star)
        heads = map(alike, head, other_head, strict=False)
        return all(heads) and all(map(alike, tail[::-1], other_tail[::-1], strict=False))
    at, end = len(head), len(other) - len(tail)
    if at > end or not all(map(alike, head, other, strict=False)):
        return False
    if not all(map(alike, tail, other[end:], strict=True)):
        return False
    for run in middle:  # The leftmost place for each run leaves most room for the rest.
        while at + len(run) <= end and not all(map(alike, run, other[at : at + len(run)], strict=True)):
            at += 1
        at += len(run)
    return at <= end


def _between(pattern: Sequence[str], star: str) -> list[Sequence[str]]:
    if isinstance(pattern, str):
        return [*pattern.split(star)]
    cuts = [-1, *(at for at, part in enumerate(pattern) if part == star), len(pattern)]
    return [pattern[cuts[at - 1] + 1 : cuts[at]] for at in range(1, len(cuts))]
