"""Worktrees that were deleted, or whose link to the repository broke when one of the two moved."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from teammode.core.refusal import Code, Refusal
from teammode.workspace import history
from teammode.workspace.repository import Repository, find_repository


def is_lost(folder: Path) -> bool:
    found = find_repository(folder)
    return found is None or found.top != folder or _note(folder).exists()


def gone(folder: Path) -> Refusal:
    instead = "To have it made again, with the work that it held, the person runs: teammode project repair"
    return Refusal(Code.UNAVAILABLE, f"The worktree {folder} is gone.", instead)


@contextmanager
def remaking(folder: Path) -> Iterator[None]:
    """It counts as lost until the block has come to its end, so a killed process leaves none half made."""
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    _note(folder).touch()
    yield
    _note(folder).unlink()


def _note(folder: Path) -> Path:
    return folder.parent.with_name(f"{folder.parent.name}-{folder.name}.remaking")


def add_again(main: Repository, folder: Path, branch: str, tip: str) -> None:
    """git may still have it on record, here or in another data folder."""
    for known in _known(main):
        if known == folder or (known.parts[-2:] == folder.parts[-2:] and not known.exists()):
            main.worktree("remove", "--force", "--force", str(known))
    history.set_branch(main, branch, tip)
    main.worktree("add", "--quiet", "--force", str(folder), branch)  # The other data folder's may have the branch.


def relink(root: Path, home: Path, folders: Sequence[Path]) -> None:
    """If the repository has worktrees in the data folder `home`, or these `folders` may have moved there."""
    moved = [folder for folder in folders if (folder / ".git").is_file()]
    for folder in folders:
        if folder not in moved and folder.exists():  # git would take it for the worktree, with every file deleted.
            _note(folder).touch()
    if (main := find_repository(root)) and (moved or any(home in each.parents for each in _known(main))):
        main.worktree("repair", *map(str, moved), fine=(0, 1))  # Those that it cannot mend stay lost.


def _known(main: Repository) -> list[Path]:
    links = main.common_dir.glob("worktrees/*/gitdir")
    return [(link.parent / os.fsdecode(link.read_bytes()).rstrip("\n")).resolve().parent for link in links]
