"""The folder that an export goes to. A file there is replaced only while it holds what an export wrote."""

import os
import stat
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from teammode.core import words
from teammode.core.refusal import Code, Refusal
from teammode.workspace.exported import Exported, digest
from teammode.workspace.files import behind_link, replace_file

_AT_ONCE = 500


@dataclass(slots=True)
class Outcome:
    folder: Path
    written: list[str] = field(default_factory=list)
    unchanged: int = 0
    kept: dict[str, str] = field(default_factory=dict)  # Each file that was left as it is, with the reason.

    def described(self) -> str:
        done = f"Wrote {words.counted(len(self.written), 'file')} in {self.folder}; {self.unchanged:,} were up to date."
        kept = [f"Left {path} as it is: {why}." for path, why in self.kept.items()]
        return "\n".join([done, *kept, "To have one of those written afresh, move it aside."]) if kept else done


class ExportFolder:
    def __init__(self, top: Path, private_folder: Path) -> None:
        self.top = top
        self.outcome = Outcome(top)
        self._exported = Exported(private_folder)

    def write(self, files: Iterable[tuple[str, bytes]]) -> None:
        due = ((path, content) for path, content in files if self._is_due(path, content))
        while some := dict(islice(due, _AT_ONCE)):
            self._put(some)

    def append(self, path: str, addition: Callable[[bytes], bytes]) -> None:
        """`addition` is given what the file holds. It is written whole, so that a crash leaves no half row."""
        file = self.top / path
        if obstacle := self._obstacle(file):
            raise Refusal(Code.BAD_PATH, f"Nothing was added, because {obstacle}.", "Clear the way, and export again.")
        old = file.read_bytes() if file.exists() else b""
        if new := addition(old):
            self._put({path: old + new}, len(self._exported.others_part(file, old)))
        else:
            self.outcome.unchanged += 1

    def _is_due(self, path: str, content: bytes) -> bool:
        file = self.top / path
        obstacle = self._obstacle(file)
        if not obstacle and not file.exists():
            return True
        old = b"" if obstacle else file.read_bytes()
        if digest(old) == digest(content):
            self.outcome.unchanged += 1
        elif old and not self._exported.others_part(file, old):
            return True
        else:
            self.outcome.kept[path] = obstacle or "it has writing that no export made"
        return False

    def _obstacle(self, file: Path) -> str:
        if file.is_symlink() or behind_link(file):
            return "it is a link, or lies behind one"
        if file.is_file():
            return "" if os.access(file, os.W_OK) else "it is read-only"
        if file.exists():
            return "it is not a file"
        return "" if next(each for each in file.parents if each.exists()).is_dir() else "a file is in its way"

    def _put(self, contents: dict[str, bytes], before: int = 0) -> None:
        self._exported.note({self.top / path: content for path, content in contents.items()}, before)
        for path, content in contents.items():
            file = self.top / path
            file.parent.mkdir(parents=True, exist_ok=True)
            replace_file(file, content, stat.S_IMODE(file.stat().st_mode) if file.exists() else 0o666)
            self.outcome.written.append(path)
