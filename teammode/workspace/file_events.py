"""The system's file events, through watchdog."""

import os
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Protocol

from watchdog.events import EventsLostEvent, FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from teammode.workspace.files import folders_above
from teammode.workspace.touches import Touches
lazy from teammode.workspace.folder_events import FolderEvents


class FileEvents(Protocol):
    def follow(self, folders: Collection[str]) -> None:
        """These folders came or went. Raises OSError at a limit of the system's."""

    def close(self) -> None: ...


def file_events(root: Path, touches: Touches) -> FileEvents:
    """Report what is touched in the project, outside `touches.ignored`. Call `follow([""])` to begin."""
    if sys.platform == "linux":
        return FolderEvents(root, touches)
    return TreeEvents(root, touches)


class TreeEvents(FileSystemEventHandler):
    """For macOS and Windows, where one watch covers a whole tree at no cost per folder."""

    def __init__(self, root: Path, touches: Touches) -> None:
        self._root, self._touches = root, touches
        self._observer = Observer()
        self._observer.schedule(self, str(root), recursive=True)
        self._observer.start()

    def follow(self, folders: Collection[str]) -> None:
        """The one watch already covers them."""

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def on_any_event(self, event: FileSystemEvent) -> None:
        if isinstance(event, EventsLostEvent):
            self._touches.lose()
        elif event.event_type in ("created", "deleted", "moved") or (
            not event.is_directory and event.event_type not in ("opened", "closed_no_write")
        ):
            for name in filter(None, (event.src_path, event.dest_path)):
                self._add(Path(os.path.relpath(os.fsdecode(name), self._root)), event.is_directory)

    def _add(self, path: Path, folder: bool) -> None:
        if not path.parts:
            self._touches.lose()
        elif ".git" not in path.parts and self._touches.ignored.isdisjoint(folders_above(path.as_posix())):
            self._touches.add(path.as_posix(), folder)
