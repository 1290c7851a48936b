"""Every spelling of a path becomes one claim, relative to the project. No process is started."""

import os
import re
from collections.abc import Callable, Iterable

from teammode.core import limits, paths, words
from teammode.core.refusal import Code, Refusal
from teammode.locations import inside

_RESOURCE = re.compile(r"@\w[\w.:-]{0,63}")
_ELSEWHERE = re.compile(r"~(/|$)|[A-Za-z]:/|\w+://")


def claims(root: str, given: Iterable[str], itself: Callable[[str], bool] = lambda link: False) -> list[str]:
    """A symbolic link stands for what it leads to, unless `itself` says otherwise."""
    texts = paths.expand(_without_root(root, text) for text in given)
    spelled = {paths.fold(claim): claim for claim in (_claim(root, text, itself) for text in texts)}
    if not spelled:
        raise Refusal(Code.INVALID, "No path was given.", "Give at least one file, folder or pattern.")
    return list(spelled.values())


def _without_root(root: str, given: str) -> str:
    """The root's own name may have braces or wildcards in it, which are no pattern."""
    text, top = given.removeprefix("\ufeff").strip(), root.replace(os.sep, "/") + "/"
    return "./" + text[len(top) :] if (text.replace("\\", "/") + "/").startswith(top) else text


def _claim(root: str, given: str, itself: Callable[[str], bool]) -> str:
    text = given.strip().replace("\\", "/")
    if not text or words.printable(text) != text or "\n" in text:
        raise _bad(given, "is empty, or has control characters")
    if paths.is_resource(text):
        if not _RESOURCE.fullmatch(text):
            raise _bad(given, "is not a resource name such as @browser")
        return text.lower()
    if _ELSEWHERE.match(text) and not os.path.isabs(text):
        raise _bad(given, "is outside the project")
    literal = paths.stem(text) if paths.is_pattern(text) else text
    rest = [name for name in text[len(literal) :].split("/") if name not in ("", ".")]
    if ".." in rest:
        raise _bad(given, "has '..' after a wildcard")
    if not rest and os.path.islink(named := os.path.join(root, literal)):
        link = inside(root, os.path.join(os.path.realpath(os.path.dirname(named)), os.path.basename(named)))
        if link and itself(link):
            return link
    real = os.path.realpath(os.path.join(root, literal))
    if (relative := inside(root, real)) is None:
        raise _bad(given, "is outside the project")
    claim = "/".join(filter(None, [relative, *rest]))
    limits.at_most(len(claim), limits.PATH_CHARACTERS, "characters in a path")
    if not claim:
        return "**"
    if rest and rest[-1] == "**":
        return claim[:-2] or "**"
    # A folder's claim also covers a file of that name, which keeps `./@notes.md` apart from a resource.
    if text.endswith("/") or paths.is_resource(claim) or (not rest and _is_folder(real)):
        claim += "/"
    return claim


def _is_folder(real: str) -> bool:
    """What does not exist yet is taken for a file if it has a dot in its name."""
    return os.path.isdir(real) or ("." not in os.path.basename(real) and not os.path.lexists(real))


def _bad(given: str, why: str) -> Refusal:
    return Refusal(Code.BAD_PATH, f"{words.brief(given)!r} {why}.", "Give a path relative to the project's root.")
