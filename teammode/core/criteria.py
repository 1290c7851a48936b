"""Criteria as people type or paste them."""

import re
from collections.abc import Iterator, Sequence

from teammode.core import limits, words
from teammode.core.records import Criterion
from teammode.core.refusal import Code, Refusal

_BEFORE_A_SPACE = (
    r"[-*+–—]|>(?!\s*\d)|o(?=\t)|\(?\d{1,3}[.):]|\(?[a-zA-Z]\)|[a-z]\.|\(?[ivx]{2,4}[.)]|A?C-?\d{1,3}[.:)]"
)
_ANYWHERE = r"[•◦▪●○■□‣·▸►➢→☐☑☒✅⬜✓✔\uf0b7\uf0a7]\ufe0f?|-?\[[ xX]?\]|\d{1,3}[.)](?=[A-Z][a-z ])"
_MARKER = re.compile(rf"(?:(?:{_BEFORE_A_SPACE})(?:\s+|$)|(?:{_ANYWHERE})\s*)+")
_RULE = re.compile(r"[-=*_~]{3,}|```\w*")
_HEADING = re.compile(r"#{1,6}(\s|$)")
_TITLE = re.compile(
    r"[#*_]*(((acceptance|success|completion) )?(criteria|criterion|requirements)|definition of done)[*_:]*",
    re.IGNORECASE,
)
_TURNS_ROUND = re.compile(
    r"\b(none|not|never|cannot|avoid|out.of.scope|non.?goals?|exclu\w+|forbidden|optional|nice.to.haves?)\b|n['’]ts?\b",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"(?ms)^ *<!--.*?(?:(-->)|\Z)")
_BOLD = re.compile(r"(\*\*|__).*\1:?")
_CHECK = re.compile(r"\[\s*check\s*:", re.IGNORECASE)


def parse(texts: Sequence[str]) -> tuple[Criterion, ...]:
    """One criterion for each line of each text, without list markers, headings, blank lines or repeats."""
    found: dict[tuple[str, str], Criterion] = {}
    for count, line in enumerate((line for text in texts for line in items(words.optional(text, "criteria"))), 1):
        limits.at_most(count, limits.CRITERIA, "criteria")
        criterion = parse_one(f"C{len(found) + 1}", line)
        found.setdefault((words.gist(criterion.text), criterion.check), criterion)
    if not found:
        raise Refusal(Code.INVALID, "There are no criteria.", "Give at least one, with one on each line.")
    return tuple(found.values())


def parse_one(id: str, line: str) -> Criterion:
    text, *rest = _CHECK.split(line)
    if not rest:
        return Criterion(id, " ".join(text.split()))
    command, bracket, tail = rest[0].rpartition("]")
    command = unquoted(command)
    if len(rest) > 1 or not bracket or not command or tail.strip(" \t.,;`"):
        raise Refusal(
            Code.INVALID,
            f"The check in {words.brief(line)!r} cannot be read.",
            "End the line with one [check: COMMAND].",
        )
    return Criterion(id, " ".join(text.removesuffix("`" if "`" in tail else "").split()) or command, command)


def unquoted(command: str) -> str:
    command = command.replace("\u00a0", " ").strip()  # A web page gives no-break spaces, at which no shell splits.
    return command.strip("` ") if command.count("`") == 2 and command[0] == command[-1] == "`" else command


def as_line(criterion: Criterion) -> str:
    return f"{criterion.text} [check: {criterion.check}]" if criterion.check else criterion.text


def items(text: str) -> Iterator[str]:
    text = _COMMENT.sub(lambda found: "" if found[1] else found[0], text.replace("\u200b", ""))
    lines = [line for line in text.splitlines() if line.strip()]
    item, depth = "", None
    for at, line in enumerate(lines):
        bare, indent = line.strip(), len(line) - len(line.lstrip())
        below = lines[at + 1].strip() if at + 1 < len(lines) else ""
        if marker := _MARKER.match(bare):
            bare = bare[marker.end() :]
        elif "|" in bare and "--" in bare and not bare.strip("|:- "):
            raise Refusal(Code.INVALID, "A table cannot be read as a list.", "Give one item on each line.")
        elif _RULE.fullmatch(bare) or _HEADING.match(bare):
            bare = _dropped(bare)
        elif item and depth is not None and (indent > depth or _goes_on(item, bare)):  # Wrapped by an editor.
            item += " " + bare
            continue
        elif below and _is_title(bare, below, first=at == 0):
            bare = _dropped(bare)
        if item:
            yield item
        item, depth = bare, indent if marker else None
    if item:
        yield item


def _goes_on(item: str, line: str) -> bool:
    return line[0].islower() and not item.endswith((".", "!", "?")) and not _CHECK.search(item)


def _dropped(title: str) -> str:
    if _TURNS_ROUND.search(title):
        why = f"The heading {words.brief(title, 80)!r} changes what the items below it mean."
        raise Refusal(Code.INVALID, why, "Take it out, and word each item as something that must be true.")
    return ""


def _is_title(line: str, below: str, *, first: bool) -> bool:
    """Dropping a criterion in silence is the worse mistake, so what only looks like a title must head a list."""
    if _CHECK.search(line):
        return False
    if _TITLE.fullmatch(line) or re.fullmatch(r"[=-]{3,}" if first else r"={3,}", below):
        return True
    stands_out = line.endswith(":") or bool(_BOLD.fullmatch(line) and not _BOLD.fullmatch(below))
    return stands_out and (first or bool(_MARKER.match(below)))
