"""Making one version's change to another version of the same file."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from teammode.workspace.files import disk_refusals
from teammode.workspace.git import GitFailed, run_git
from teammode.workspace.objects import LINK


def merged(
    target: str, before: str, after: str, read: Callable[[str], bytes], store: Callable[[bytes], str]
) -> str | None:
    """The blob `target` with the change from `before` to `after`, or None if that does not apply.

    `read` gives a blob's content, and `store` keeps a content and gives its id.
    """
    if target in (before, after):
        return after
    blobs = {"target": target, "before": before, "after": after}
    if any(not blob or blob.startswith(LINK) for blob in blobs.values()):
        return None
    with disk_refusals(), tempfile.TemporaryDirectory() as scratch:
        for name, blob in blobs.items():
            Path(scratch, name).write_bytes(read(blob))
        try:
            content = run_git(("merge-file", "--stdout", *blobs), {}, top=Path(scratch))
        except GitFailed:
            return None
    mode = target[:6] if before[:6] == after[:6] else after[:6]
    return f"{mode} {store(content)}"
