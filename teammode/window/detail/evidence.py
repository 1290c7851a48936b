"""One criterion and its evidence: the command, its output, how fresh it is, and what an engineer observed."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QImageReader, QPixmap
from PySide6.QtWidgets import QLabel

from teammode.core.progress import CriterionProgress, Progress
from teammode.core.records import Run
from teammode.window import wording
from teammode.window.desk import Desk
from teammode.window.detail.of_request import PageOfRequest
from teammode.window.team import deciding, steering
from teammode.window.theme import Tone, Type
from teammode.window.widgets.buttons import Button, Look, MenuButton
from teammode.window.widgets.fields import Output
from teammode.window.widgets.layout import STRETCH, Card, Rows, column, holder, row
from teammode.window.widgets.marks import Icon, Pill
from teammode.window.widgets.page import WholeTitle
from teammode.window.widgets.text import Quote, Text

_FACTS = ("Exit status", "Took", "Finished", "Asked by", "Files")
_PICTURE = QSize(640, 440)


class EvidencePage(PageOfRequest):
    def __init__(self, desk: Desk, view: Progress, id: str) -> None:
        super().__init__(desk, view)
        self._id = id
        self._state, self._icon, self._account = Pill(), Icon(size=22), Text(style=Type.HEADING, lines=4)
        self._command, self._note = Quote("Command", Type.CODE), Quote("Observed")
        self._waiver = Quote("Waived because")
        self._whole = WholeTitle(self, "The whole criterion")
        self._facts = {name: Text(style=Type.STRONG) for name in _FACTS}
        facts = (column(Text(name, Type.TAG, Tone.MUTED), fact, gap=2) for name, fact in self._facts.items())
        self._output = Output("Output", lines=15)
        self._run = holder(column(row(*facts, STRETCH, gap=36), self._output, gap=14))
        self._files: Rows[str, None] = Rows(partial(_Exhibit, desk))
        self._again = Button("Run checks", lambda: steering.run_checks(desk, self.view), icon="play-outline")
        self._more = MenuButton("More", lambda: deciding.criterion_choices(desk, view.team, self._shown), Look.PLAIN)
        summary = row(self._icon, (self._account, 1), gap=10)
        card = Card(summary, self._waiver, self._note, self._command, self._run, gap=14)
        self.lay_out(self._whole, card, self._files, tools=(self._state, 4, self._again, self._more), back=True)

    @property
    def _shown(self) -> CriterionProgress:
        return next(each for each in self.view.criteria if each.criterion.id == self._id)

    def show_view(self) -> None:
        shown = self._shown
        criterion, offer, run = shown.criterion, shown.evidence, shown.run
        icon, tone, state = wording.PROOFS[shown.proof]
        command = criterion.check or (offer.command if offer else "")
        self.about.set(self.place(criterion.id))
        self._whole.set(criterion.text)
        self._state.set(state, tone)
        self._icon.set(icon, tone)
        self._account.set(shown.account)
        self._waiver.say(criterion.waived)
        self._command.say(command)
        self._note.say(offer.note if offer else "", f"What {offer.by} observed" if offer else "")
        self._files.present(dict.fromkeys(offer.files if offer else ()))
        self._run.setVisible(bool(run and run.finished_at))
        if run and run.finished_at:
            self._show_run(run, run.finished_at)
        self._again.setVisible(self.live and bool(command))
        self._more.setVisible(self.live)

    def _show_run(self, run: Run, finished_at: float) -> None:
        fresh = run.tree == self.view.request.tree
        self._facts["Exit status"].set("None" if run.status is None else str(run.status))
        self._facts["Took"].set(f"{run.seconds:.1f} s")
        self._facts["Finished"].set(wording.ago(finished_at).capitalize())
        self._facts["Asked by"].set(wording.who(run.by).capitalize())
        self._facts["Files"].set(*(("Unchanged since", Tone.GOOD) if fresh else ("Changed since", Tone.WARN)))
        self._output.set(run.output or "It printed nothing.")


class _Exhibit(Card):
    """A picture is shown. Any other file is only pointed to, since opening an engineer's file could run it."""

    def __init__(self, desk: Desk, path: str) -> None:
        self._picture = QLabel()
        self._picture.setAccessibleName(f"Picture {Path(path).name}")
        folder = QUrl.fromLocalFile(str(Path(path).parent))
        reveal = Button("Show in folder", partial(QDesktopServices.openUrl, folder), Look.QUIET)
        super().__init__(row(Icon("paperclip", size=17), (Text(Path(path).name), 1), reveal), self._picture)
        self._picture.hide()
        desk.run(partial(_load, path, _PICTURE * self.devicePixelRatio()), self._show, owner=self)

    def _show(self, image: QImage) -> None:
        image.setDevicePixelRatio(self.devicePixelRatio())
        self._picture.setPixmap(QPixmap.fromImage(image))
        self._picture.setHidden(image.isNull())


def _load(path: str, most: QSize) -> QImage:
    image = QImageReader(path).read()
    if image.width() <= most.width() and image.height() <= most.height():
        return image
    return image.scaled(most, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)
