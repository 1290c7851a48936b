"""Writing one file so that a reader, or a crash, sees the old content or the new and never a part."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

lazy import psutil

from teammode.core.refusal import Code, Refusal


def folders_above(path: str) -> list[str]:
    """For "a/b/c", ["a", "a/b"]."""
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts))]


def behind_link(file: Path) -> bool:
    """For a path below a resolved folder: whether a link lies on the way to it."""
    return any(map(os.path.islink, file.parents))


def replace_file(file: Path, content: bytes, mode: int = 0o666) -> None:
    with _draft_of(file) as draft, open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
        stream.write(content)


def replace_link(file: Path, target: str) -> None:
    with _draft_of(file) as draft:
        draft.symlink_to(target)


def clear_dead_drafts(folder: Path) -> None:
    """A process that was killed while it wrote a file there has left its draft."""
    for draft in folder.glob(".teammode-*-*.tmp"):
        if (writer := draft.name.split("-")[1]).isdecimal() and not psutil.pid_exists(int(writer)):
            draft.unlink(missing_ok=True)


def folder_gone(root: Path) -> Refusal:
    instead = "Put it back, or end the team. If it was moved, the person runs: teammode project move OLD NEW"
    return Refusal(Code.UNAVAILABLE, f"The project folder {root} is gone.", instead)


@contextmanager
def disk_refusals() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(
            Code.UNAVAILABLE,
            f"A file could not be read or written: {error}.",
            "Check that the disk has room and that you may write there, then try again.",
        ) from error


@contextmanager
def _draft_of(file: Path) -> Iterator[Path]:
    draft = file.with_name(f".teammode-{os.getpid()}-{secrets.token_hex(4)}.tmp")
    try:
        yield draft
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
