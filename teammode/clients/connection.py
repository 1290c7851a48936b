"""What connecting or disconnecting would change in one settings file. It reads files, and writes none."""

import base64
import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

from teammode.clients import settings
from teammode.clients.adapter import HOME_VARIABLE, Settings


@dataclass(frozen=True)
class Rewrite:
    path: Path
    before: bytes | None  # None for no file.
    after: bytes | None


@dataclass(frozen=True)
class _Receipt:
    """Kept in the data folder from connecting until disconnecting, so that the file can be put back exactly."""

    original: bytes | None
    written: str  # A digest of what connecting left.
    folders: int  # How many of the folders above the file were made for it.


class Connection:
    def __init__(self, file: Settings, home: str, owner: str = "") -> None:
        """`owner` tells apart those who add to the same list in the same file."""
        self.file, self._home, self._owner = file, home, owner
        self.content = _read(file.path)
        self.receipt_path = self._receipt_for(file.path, owner)
        self._receipt = _parse(_read(self.receipt_path))

    def receipts_before_move(self, old: Path, new: Path) -> set[Path]:
        """Where its receipt may be if the project has moved since, with this file or without."""
        places = (Path(os.path.normpath(old / os.path.relpath(self.file.path, new))), self.file.path)
        return {self._receipt_for(place, self._owner.replace(str(new), str(old))) for place in places}

    def _receipt_for(self, file: Path, owner: str) -> Path:
        return Path(self._home, "connections", _digest(ascii((file, self.file.entries[0].keys, owner)).encode()))

    @property
    def current(self) -> bool:
        return settings.is_current(self.file, self.content)

    @property
    def present(self) -> bool:
        return settings.mentions_us(self.file, self.content)

    @property
    def ours_alone(self) -> bool:
        """Whether the file is there only because of Team Mode."""
        return self._original() is None

    def connect(self) -> Rewrite:
        return Rewrite(self.file.path, self.content, self.content if self.current else self._added())

    def receipt(self) -> bytes:
        """What to keep before writing what `connect` gives."""
        original = self._original()
        missing = sum(not folder.exists() for folder in self.file.path.parents)
        kept = {
            "original": None if original is None else base64.b64encode(original).decode(),
            "written": _digest(self._added()),
            "folders": max(missing, self._receipt.folders if self._receipt else 0),
        }
        return json.dumps(kept).encode()

    def disconnect(self) -> Rewrite:
        after = self._original() if self._receipt else settings.remove(self.file, self.content, None)
        return Rewrite(self.file.path, self.content, after)

    def made_folders(self) -> list[Path]:
        """Innermost first."""
        return list(self.file.path.parents[: self._receipt.folders if self._receipt else 0])

    def _added(self) -> bytes:
        return settings.add(self.file, self.content)

    def _original(self) -> bytes | None:
        """The file as the person would have it now, had they never connected."""
        if self.content is None:
            return None
        if self._receipt is None:  # An install with another data folder may have connected it.
            earlier = HOME_VARIABLE.encode() in self.content and self.present
            return settings.remove(self.file, self.content, None) if earlier else self.content
        if _digest(self.content) == self._receipt.written:
            return self._receipt.original
        return settings.remove(self.file, self.content, self._receipt.original)


def _parse(kept: bytes | None) -> _Receipt | None:
    if kept is None:
        return None
    fields = json.loads(kept)
    original = None if fields["original"] is None else base64.b64decode(fields["original"])
    return _Receipt(original, fields["written"], fields["folders"])


def _read(file: Path) -> bytes | None:
    return file.read_bytes() if os.path.exists(file) else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
