"""What a file takes from outside the project: the packages that a manifest declares, and those that code imports."""

import json
import re
import sys
import tomllib
from collections.abc import Collection, Iterator

from teammode.core.briefs import python_source

_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx")
_SCRIPT_IMPORT = re.compile(r"""\b(?:from|import|require)[ (]{1,3}['"]((?:@[\w.-]+/)?\w[\w.:-]*)[\w./-]*['"]""")
_NODE = re.compile(
    r"node:.*|assert|buffer|child_process|crypto|events|fs|https?|net|os|path|readline|stream|url|util|zlib"
)
_NAME = re.compile(r"[A-Za-z0-9@][\w./@-]*")


def own_modules(files: Collection[str]) -> set[str]:
    """The names that a project's Python files can be imported by: those at its top, in `src`, or in no package."""
    sources = [path.removesuffix(".py") for path in files if path.endswith(".py")]
    packages = {path.removesuffix("/__init__") for path in sources if path.endswith("/__init__")}
    loose = (path.rpartition("/") for path in (*sources, *packages))
    tops = {path.removeprefix("src/").partition("/")[0] for path in sources}
    return tops | {name for folder, _, name in loose if folder not in packages}


def imported(path: str, source: str, own: Collection[str]) -> set[str]:
    if path.endswith(".py"):
        return {name for name in python_source.facts(source).imports - sys.stdlib_module_names if name not in own}
    if path.endswith(_SCRIPTS):
        return {name for name in _SCRIPT_IMPORT.findall(source) if not _NODE.fullmatch(name)}
    return set()


def declared(path: str, source: str) -> set[str]:
    name = path.rpartition("/")[2].lower()
    try:
        if name in ("pyproject.toml", "cargo.toml", "package.json"):
            entries = list(_entries(json.loads(source) if name == "package.json" else tomllib.loads(source)))
        elif name == "go.mod":
            entries = re.findall(r"(?m)^(?:require)?[ \t]+(\S+) v\d", source)
        elif re.fullmatch(r"requirements.*\.(?:txt|in)", name):
            entries = source.splitlines()
        else:
            return set()
    except ValueError, RecursionError:  # No installer would take it either.
        return set()
    return {found[0].lower() for entry in entries if (found := _NAME.match(entry.strip()))}


def _entries(table: object, grouped: bool = False) -> Iterator[str]:
    for key, value in table.items() if isinstance(table, dict) else ():
        if isinstance(value, list) and (grouped or key == "dependencies"):
            yield from (entry for entry in value if isinstance(entry, str))
        elif key in ("optional-dependencies", "dependency-groups"):
            yield from _entries(value, grouped=True)
        elif isinstance(value, dict) and key.lower().endswith("dependencies"):
            yield from value
        else:
            yield from _entries(value)
