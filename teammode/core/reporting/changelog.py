"""The known issues that a changelog lists, in the ways that people write them."""

import re

from teammode.core import words

_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_KNOWN = re.compile(r"[\W\d_]*known[ -]+issues?\b[\W_]*(\(.*\))?", re.IGNORECASE)
_BULLET = re.compile(r"([-*+•]|\d+[.)])\s+(\[ \]\s*)?")
_SETTLED = re.compile(
    r"\[x\].*|~~.*~~.*|[\W_]*+(none( known| yet| so far)?|n/?a|no known issues)?[\W_]*", re.IGNORECASE
)
_LINK_TARGET = re.compile(r"\[[^\]]+\]:\s")
_UNSEEN = re.compile(r"<!--.*?(-->|\Z)|^ *(```|~~~).*?(^ *\2|\Z)", re.DOTALL | re.MULTILINE)
_UNDERLINED = re.compile(r"^(\w.*)\n(?:(=)=+|--+)[ \t]*$", re.MULTILINE)


def known_issues(changelog: str) -> list[str]:
    """Each list item or paragraph under a Known Issues heading, unless it is ticked, struck out or says "None"."""
    text = _UNSEEN.sub("", words.printable(changelog))
    text = _UNDERLINED.sub(lambda found: f"{'#' if found[2] else '##'} {found[1]}", text)
    issues: list[list[str]] = []
    level, indent, gap = 0, 0, True  # The level is that of the Known Issues heading, and 0 outside its section.
    for line in text.expandtabs().splitlines():
        bare, depth = line.strip(), len(line) - len(line.lstrip())
        heading, bullet = _HEADING.match(bare), _BULLET.match(bare)
        if not bullet and _KNOWN.fullmatch(heading[2] if heading else bare):
            level, gap = len(heading[1]) if heading else 6, True
            issues.append([])
        elif heading or (level == 6 and re.fullmatch(r"\*\*.*\*\*:?", bare)):
            level = level if heading and len(heading[1]) > level else 0
            issues.append([])
        elif level and bare and not _LINK_TARGET.match(bare):
            if issues[-1] and (depth > indent or not (gap or bullet)):
                issues[-1].append(bare)
            else:
                issues.append([bare[bullet.end() :] if bullet else bare])
                indent = depth
        gap = not bare
    return list(dict.fromkeys(issue for issue in map(" ".join, issues) if not _SETTLED.fullmatch(issue)))
