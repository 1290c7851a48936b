"""Edits as the unified diffs that a reviewer reads."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from teammode import locations
from teammode.workspace.files import disk_refusals
from teammode.workspace.git import records
from teammode.workspace.objects import LINK
from teammode.workspace.snapshots import Snapshots

_EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"


@dataclass(frozen=True)
class Patch:
    path: str
    text: str
    added: int
    removed: int


def patches(
    snapshots: Snapshots, edits: Sequence[tuple[str, str, str]], earlier: Iterable[tuple[str, str]] = ()
) -> list[Patch]:
    """One patch for each (path, blob before, blob after), in the same order. Protected content is never shown.

    `earlier` has what files held before, as (path, blob), so that a protected file is known again once renamed.
    """
    if not edits:
        return []
    objects, secret = snapshots.objects, secret_content(snapshots, earlier)
    stand_ins = objects.stand_ins(blob for _, *blobs in edits for blob in blobs)
    notes, befores, afters = [], [], []
    for path, before, after in edits:
        note = stand_ins.get(after) or stand_ins.get(before, "")
        if snapshots.protected.covers(path):
            note = "Protected file: its content is not shown"
        elif same := secret.get(path) or secret.get(after[-40:]) or secret.get(before[-40:]):
            note = f"Its content is that of the protected file {_quoted(same)}, and is not shown"
        notes.append(note and f"{note}. It was {'changed' if before and after else 'added' if after else 'deleted'}.")
        befores.append("" if note else before)
        afters.append("" if note else after)
    sections: dict[int, list[str]] = defaultdict(list)
    if befores != afters:
        with snapshots.lock, disk_refusals():
            output = objects.git("diff-tree", "-p", "--no-renames", *map(objects.write_list, (befores, afters)))
        # A file that becomes a link has two sections. No line of a file can pass for a heading: each has a sign first.
        pieces = re.split(r"(?m)^diff --git a/(\d+) b/\d+\n", output.decode(errors="replace"))
        for position, section in zip(pieces[1::2], pieces[2::2], strict=True):
            sections[int(position)].append(section)
    return [
        _patch(edit[0], [f"{note}\n"] if note else sections[position])
        for position, (edit, note) in enumerate(zip(edits, notes, strict=True))
    ]


def secret_content(snapshots: Snapshots, earlier: Iterable[tuple[str, str]] = ()) -> dict[str, str]:
    """For the hash of each protected file's content, and the path that each protected link leads to: that file."""
    if not (matching := [f"--exclude={pattern}" for pattern in snapshots.protected.patterns]):
        return {}
    listed = snapshots.objects.git("ls-files", "-z", "--stage", "--cached", "--ignored", *matching)
    now = [(entry.partition("\t")[2], entry[:47]) for entry in records(listed)]
    found = {}
    for path, blob in (*earlier, *now):
        if not blob or blob.endswith(_EMPTY_BLOB) or not snapshots.protected.covers(path):
            continue
        if not blob.startswith(LINK):
            found[blob[-40:]] = path
        elif target := locations.inside(str(snapshots.root), os.path.realpath(snapshots.root / path)):
            found[target] = path
    return found


def _patch(path: str, sections: list[str]) -> Patch:
    text, added, removed = "", 0, 0
    for section in sections:
        header, mark, hunks = section.partition("\n@@")
        header = re.sub(r"\b([ab])/\d{9}", lambda found: _quoted(f"{found[1]}/{path}"), header)
        text += f"diff --git {_quoted(f'a/{path}')} {_quoted(f'b/{path}')}\n{header}{mark}{hunks}"
        added += hunks.count("\n+")
        removed += hunks.count("\n-")
    return Patch(path, text, added, removed)


def _quoted(name: str) -> str:
    return name if name.isprintable() and '"' not in name else json.dumps(name)
