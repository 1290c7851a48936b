"""Syntax colours for a diff's lines, from Pygments' tokens. This is work for a worker thread."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

lazy from pygments.lexer import Lexer
lazy from pygments.lexers import get_lexer_for_filename
lazy from pygments.util import ClassNotFound

from teammode.window.diff.lines import Line
from teammode.window.theme import Tone

Piece = tuple[str, Tone]
_WIDEST = 500  # A longer line is minified or generated, and some lexers crawl on those.
_TOKENS = {
    "Comment": Tone.MUTED,
    "Keyword": Tone.A,
    "Operator.Word": Tone.A,
    "Literal.String": Tone.B,
    "Literal.Number": Tone.WARN,
    "Name.Function": Tone.ACCENT,
    "Name.Class": Tone.ACCENT,
    "Name.Tag": Tone.ACCENT,
    "Name.Builtin": Tone.WARN,
    "Name.Decorator": Tone.WARN,
    "Name.Attribute": Tone.WARN,
    "Generic.Heading": Tone.ACCENT,
    "Generic.Subheading": Tone.ACCENT,
}


def colour(path: str, lines: Sequence[Line]) -> list[list[Piece]]:
    """Each side is read as code by itself, so that a removed quote does not colour the added lines."""
    pieces = [[(line[3], Tone.TEXT)] for line in lines]
    if lexer := _lexer(path.rpartition("/")[2]):
        for signs in (("-", " "), ("+", " ")):
            side = [at for at, line in enumerate(lines) if line[0] in signs and len(line[3]) <= _WIDEST]
            for at, found in zip(side, _coloured(lexer, [lines[at][3] for at in side]), strict=False):
                pieces[at] = found
    return pieces


def _coloured(lexer: Lexer, texts: list[str]) -> Iterator[list[Piece]]:
    line: list[Piece] = []
    for token, value in lexer.get_tokens("\n".join(texts) + "\n"):
        tone = _tone(token)
        for number, text in enumerate(value.split("\n")):
            if number:
                yield line
                line = []
            if line and (line[-1][1] is tone or not text.strip()):  # Fewer pieces are quicker to draw.
                line[-1] = line[-1][0] + text, line[-1][1]
            elif text:
                line.append((text, tone))


@cache
def _tone(token: object) -> Tone:
    return next((tone for name, tone in _TOKENS.items() if str(token).startswith(f"Token.{name}")), Tone.TEXT)


@lru_cache(256)
def _lexer(name: str) -> Lexer | None:
    try:
        return get_lexer_for_filename(name, stripnl=False)
    except ClassNotFound:
        return None
