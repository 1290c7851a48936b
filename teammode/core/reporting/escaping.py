"""Anybody's text stays text: in Markdown, in a spreadsheet and in a file's name."""

import re
import unicodedata

from teammode.core import words

_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_ENTITY = re.compile(r"&(?=#?\w+;)")
_OPENS_A_BLOCK = re.compile(r"^(?=[#+=-])|^\d+(?=[.)](?: |$))")
# A spreadsheet that expects the other separator starts a new cell at a comma or a semicolon, even between quotes.
_FORMULA = re.compile(r"""(?:^|(?<=[,;]))(?="*[=+\-@＝＋－＠])""")
_CELL_CHARACTERS = 30_000  # A spreadsheet cuts a longer cell, or spills it into the next row.


def markdown(text: str) -> str:
    """Fit for a heading, a list item or a table's cell."""
    escaped = _ENTITY.sub("&amp;", _MARKUP.sub(r"\\\g<0>", words.one_line(text)))
    return _OPENS_A_BLOCK.sub(r"\g<0>\\", escaped.replace("<", "&lt;").replace(">", "&gt;"), count=1)


def code(text: str) -> str:
    """A path or a command. One that could end a code span or a cell, or that looks like HTML, is escaped instead."""
    exact = " ".join(words.printable(text).strip().splitlines())
    return markdown(exact) if not exact or set(exact) & set("`|<") else f"`{exact}`"


def quote(text: str) -> str:
    """Somebody's own words, with their lines kept."""
    lines = [markdown(line) for line in text.strip().splitlines()]
    breaks = ["  " if line and below else "" for line, below in zip(lines, [*lines[1:], ""], strict=False)]
    return "\n".join(f"> {line}{end}" if line else ">" for line, end in zip(lines, breaks, strict=True))


def cell(text: str) -> str:
    return _FORMULA.sub("'", words.brief(words.one_line(text), _CELL_CHARACTERS))


def slug(text: str) -> str:
    kept = (each if unicodedata.category(each)[0] in "LNM" else " " for each in text[:200].casefold())
    return unicodedata.normalize("NFC", "-".join("".join(kept).split()))[:48].strip("-") or "request"
