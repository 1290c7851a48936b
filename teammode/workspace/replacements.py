"""Putting earlier versions back, with what they replace kept so that it can be undone."""

import json
import os
from collections.abc import Mapping

from teammode.core import words
from teammode.core.refusal import Code, Refusal
from teammode.workspace.files import behind_link, disk_refusals, replace_file
from teammode.workspace.snapshots import PartlyWritten, Snapshots

_REMEMBERED = 50


class Replacements:
    def __init__(self, snapshots: Snapshots) -> None:
        self._snapshots = snapshots
        self._file = snapshots.folder / "replaced.json"

    def history(self) -> list[dict[str, str]]:
        """For each replacement, oldest first, the blobs that it took off the disk."""
        try:
            return list(json.loads(self._file.read_bytes()))
        except FileNotFoundError, ValueError:  # A power cut may leave it empty, and must not stop later restores.
            return []

    def replace(self, blobs: Mapping[str, str]) -> None:
        snapshots = self._snapshots
        with snapshots.lock, disk_refusals():
            present = snapshots.files(snapshots.take())
            replaced = {path: present.get(path, "") for path in blobs}
            lacking = snapshots.objects.stand_ins([*replaced.values(), *blobs.values()])
            unkept = [
                path
                for path, blob in replaced.items()
                if blob in lacking or blobs[path] in lacking or (not blob and self._holds_file(path))
            ]
            if unkept:
                raise Refusal(
                    Code.INVALID,
                    f"Nothing was changed: {words.listed(unkept)} is too large, unreadable or ignored, so has no copy.",
                    "Move or delete it yourself, or accept it.",
                )
            earlier = self.history()
            self._remember([*earlier, replaced])
            try:
                snapshots.put_all_or_none(blobs, present, snapshots.objects)
            except Refusal as refusal:
                if not isinstance(refusal, PartlyWritten):
                    self._remember(earlier)
                raise

    def _remember(self, history: list[dict[str, str]]) -> None:
        replace_file(self._file, json.dumps(history[-_REMEMBERED:]).encode())

    def _holds_file(self, path: str) -> bool:
        file = self._snapshots.root / path
        return os.path.isfile(file) and not behind_link(file)
