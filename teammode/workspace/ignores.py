"""The person's ignore rules, carried over to the private git directory. They are read again only when they change."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from teammode.core.team import COMBINED
from teammode.locations import data_folder
from teammode.workspace.exclusions import LITTER_FILES, LITTER_FOLDERS, literal
from teammode.workspace.git import records
from teammode.workspace.repository import Repository, find_repository


@dataclass
class Ignores:
    top: str = ""  # Where ignore files begin to apply: the top of the repository, or else the project itself.
    prefix: str = ""  # From there to the project.
    sources: list[str] = field(default_factory=list)  # Files outside the project that these rules came from.
    stamp: str = ""

    def current(self, root: Path, repository: Repository | None, *, pinned: bool) -> bool:
        """If `pinned`, only a move of the project or its repository outdates them."""
        return self.stamp.startswith(f"{root} {repository} {'' if pinned else stamp(self.sources)}")


def is_site(root: Path) -> bool:
    """Whether it is the folder of a team's worktrees."""
    return root.parent.name == "worktrees" and (root / COMBINED / ".git").is_file()


def ruling_repository(root: Path) -> Repository | None:
    """The one whose rules apply. For a team's worktrees that is theirs, which lies below their folder."""
    return find_repository(root / COMBINED if is_site(root) else root)


def carry_over(root: Path, repository: Repository | None, exclude: Path, private: Path) -> Ignores:
    """Write the rules that git would not find in the work tree to the file `exclude`."""
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")) / "git"
    top, prefix = root, ""
    lists: list[Path] = []
    sources: list[Path] = []
    below = repository is not None and root in repository.top.parents
    if repository:
        prefix = "" if below else repository.prefix(root)
        chosen = repository.ask("config", "--path", "--get", "core.excludesFile")
        lists = [repository.top / chosen if chosen else settings / "ignore", repository.common_dir / "info" / "exclude"]
        sources = [*lists, settings / "config", Path(os.path.expanduser("~/.gitconfig"))]
        sources += [repository.common_dir / "config"]
        sources += [folder / ".gitignore" for folder in root.parents if folder.is_relative_to(repository.top)]
        # A repository that ignores the whole project has no say in it, or nothing would be watched.
        if prefix and repository.ask("check-ignore", "--no-index", f"./{prefix[:-1]}"):
            prefix, lists = "", []
        elif not below:
            top = repository.top
    names = list(map(str, sources))
    ignores = Ignores(str(top), prefix, names, f"{root} {repository} {stamp(names)}")
    rules = []
    for file in lists:
        with suppress(OSError):
            rules.append(file.read_text("utf-8-sig", "surrogateescape"))
    if below:  # A rule with a slash before its end starts at the top of the repository, which is one folder down.
        rules = [re.sub(r"(?m)^(!?)(?=[^#!\n][^\n]*/\S|/\S)/?", r"\1/*/", text) for text in rules]
    rules += [*LITTER_FOLDERS, *LITTER_FILES]
    if prefix:  # The project may itself lie in a folder that is named like litter.
        rules += [f"!{literal(folder.as_posix())}" for folder in [Path(prefix), *Path(prefix).parents][:-1]]
    own = (Path(data_folder()).resolve(), private.resolve())
    rules += [literal(folder.relative_to(top).as_posix()) for folder in own if root in folder.parents]
    exclude.write_text("\n".join(rules) + "\n", "utf-8", "surrogateescape")
    return ignores


def tracked_though_ignored(top: Path, scope: str, exclude: Path) -> list[str]:
    """Files below `top / scope` that the repository holding them tracks, although a rule would leave them out."""
    repository = find_repository(top / scope)
    if not repository:
        return []
    inside = repository.prefix(top / scope)
    rules = ("--exclude-per-directory=.gitignore", f"--exclude-from={exclude}")
    listed = repository.git("ls-files", "-z", "--cached", "--ignored", *rules, "--", f":(literal){inside or '.'}")
    return [scope + path.removeprefix(inside) for path in records(listed)]


def stamp(files: Iterable[str | Path]) -> str:
    """Text that changes when one of these files does."""
    marks = []
    for file in files:
        with suppress(OSError):
            found = os.stat(file)
            marks.append((str(file), found.st_ino, found.st_size, found.st_mtime_ns))
    return repr(marks)
