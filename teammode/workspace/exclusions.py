"""What snapshots leave out although git does not ignore it, and what they watch although git does."""

import re
from collections.abc import Sequence
from fnmatch import translate
from functools import lru_cache

from teammode.core.paths import is_protected

LITTER_FOLDERS = (
    *("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox", "*.egg-info"),
    *(".venv", "node_modules", ".ipynb_checkpoints"),
)
LITTER_FILES = (
    *("*.pyc", ".coverage", ".coverage.*", ".eslintcache", ".DS_Store", "Thumbs.db"),
    *(".*.sw[a-px]", "4913", "*~", ".#*", "[#]*#", "*.kate-swp", "*___jb_tmp___", "*___jb_old___", ".teammode-*.tmp"),
)
_LITTER = re.compile("|".join(map(translate, LITTER_FILES)))
_LITTER_FOLDER = re.compile("|".join(map(translate, LITTER_FOLDERS)))


def in_litter_folder(path: str) -> bool:
    """Or is one."""
    return any(map(_LITTER_FOLDER.match, path.split("/")))


def is_litter(path: str) -> bool:
    return bool(_LITTER.match(path.rpartition("/")[2]))


def holds_rules(path: str) -> bool:
    return path.rpartition("/")[2] == ".gitignore"


def literal(path: str) -> str:
    """A gitignore pattern for exactly this path."""
    return "/" + re.sub(r"([\\*?\[ ])", r"\\\1", path).replace("\n", "?")


class Protected:
    """The paths whose content is secret."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self.patterns = tuple(patterns)
        self._folders = tuple(pattern for pattern in patterns if pattern.endswith("/"))

    def covers(self, path: str) -> bool:
        return _is_protected(path, self.patterns)

    def names_folder(self, folder: str) -> bool:
        """Whether a pattern is meant for this folder, as `secrets/` is. `.env*` is not meant for a venv in `.env/`."""
        return _is_protected(folder, self._folders)


# Every scan asks about the same ignored files, and a build can leave thousands beside the sources.
_is_protected = lru_cache(maxsize=2**15)(is_protected)
