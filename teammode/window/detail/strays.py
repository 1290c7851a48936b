"""What some strays changed, and the two ways to settle them."""

from collections.abc import Sequence
from functools import partial

from teammode.core import words
from teammode.core.progress import Progress
from teammode.services import strays
from teammode.window.desk import Desk, Reader
from teammode.window.detail.of_request import PageOfRequest
from teammode.window.diff.lines import Listing, listing
from teammode.window.diff.viewer import DiffViewer
from teammode.window.team import settling
from teammode.window.widgets.buttons import Button, Look
from teammode.window.widgets.layout import STRETCH, holder, row

_SETTLED = "These changes are settled."


class StraysPage(PageOfRequest):
    def __init__(self, desk: Desk, view: Progress, paths: Sequence[str]) -> None:
        super().__init__(desk, view)
        self._asked, self._paths, team = set(paths), list(paths), view.team
        self.diff = DiffViewer(desk)
        self._reader = Reader(desk, self, self._arrived, lambda why: self.diff.present(Listing(), str(why)))
        self._all = (
            Button("Restore", lambda: settling.restore(desk, team, self._paths)),
            Button("It was me", lambda: settling.accept(desk, team, self._paths), Look.PRIMARY),
        )
        restore = Button("Restore only the selected file", lambda: settling.restore(desk, team, self._one))
        accept = Button("Accept only the selected file", lambda: settling.accept(desk, team, self._one))
        self._single = holder(row(STRETCH, restore, accept))
        self.lay_out((self.diff, 1), self._single, tools=self._all, back=True, scroll=False)

    @property
    def _one(self) -> list[str]:
        return [patch.path] if (patch := self.diff.files.chosen) else []

    def show_view(self) -> None:
        left = [stray for stray in self.view.strays if stray.id in self._asked]
        paths = self._paths = [stray.id for stray in left]
        self.about.set(self.place("changed outside any task"))
        self.title.set(paths[0] if len(paths) == 1 else words.counted(len(paths), "file") if paths else "Settled")
        self._single.setVisible(len(paths) > 1)
        for button in self._all:
            button.setVisible(bool(paths))
        self._reader.read(partial(self._read, self.view.team, paths), left)

    def _read(self, team: int, paths: list[str]) -> Listing:
        return listing(strays.diff(self.desk.app, team, paths) if paths else ())

    def _arrived(self, found: Listing) -> None:
        self.diff.present(found, _SETTLED)
