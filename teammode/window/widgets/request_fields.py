"""A goal, its criteria, and who does it."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QWidget

from teammode.core import criteria, words
from teammode.core.records import Project
from teammode.core.refusal import Refusal
from teammode.window.theme import Tone
from teammode.window.widgets.buttons import Action, Button, Look, MenuButton
from teammode.window.widgets.fields import Editor, Options, labelled
from teammode.window.widgets.layout import STRETCH, column, refill, row
from teammode.window.widgets.text import muted

_AS_BUTTONS = 2


class RequestFields(QWidget):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self._checks = project.settings.checks
        self.goal = Editor("Goal", "Add password reset by email", lines=2)
        self.criteria = Editor("Criteria", "An expired link is refused", lines=5)
        who: dict[bool | None, tuple[str, str]] = {
            None: ("Automatic", ""),
            False: ("Both engineers", ""),
            True: ("One engineer", ""),
        }
        self._who = Options(who, None, across=True)
        self._reading = muted(lines=3)
        self._reading.hide()
        self._typing = QTimer(self, singleShot=True, interval=300)
        self._typing.timeout.connect(self._read_back)
        self.criteria.textChanged.connect(self._typing.start)
        self._attachers = row(gap=2)
        self._offer_buttons()
        checks = row(muted("Attach a check to this line:"), self._attachers, STRETCH, gap=2)
        hint = (
            "One on each line. The app runs a criterion's check itself. Without one, both engineers must vouch for it."
        )
        self.setLayout(
            column(
                labelled("Goal", self.goal),
                labelled("Success criteria", self.criteria, checks, self._reading, hint=hint),
                labelled("Who does it", self._who),
                gap=14,
            )
        )

    def offer(self, checks: tuple[str, ...]) -> None:
        if checks != self._checks:
            self._checks = checks
            self._offer_buttons()

    def _offer_buttons(self) -> None:
        first = self._checks[:_AS_BUTTONS]
        others = MenuButton("Other…" if first else "A command…", self._others, Look.QUIET, "", bare=False)
        buttons = (Button(words.brief(check, 24), partial(self._attach, check), Look.QUIET) for check in first)
        refill(self._attachers, *buttons, others)

    def typed(self) -> tuple[str, list[str]]:
        return self.goal.text(), [self.criteria.text()]

    @property
    def solo(self) -> bool | None:
        return self._who.chosen

    def _read_back(self) -> None:
        """Say what the lines come to, before the person sends them."""
        text = self.criteria.text()
        try:
            found = criteria.parse([text])
        except Refusal as refusal:
            self._reading.say(str(refusal) if text.strip() else "", Tone.WARN)
            return
        repeats = len(list(criteria.items(words.printable(text)))) - len(found)
        count = (
            f"{len(found)} criteri{'a' if found[1:] else 'on'}, {sum(bool(each.check) for each in found)} with a check."
        )
        left_out = f" Left out: {words.counted(repeats, 'line')} repeating an earlier one." if repeats else ""
        self._reading.say(count + left_out, Tone.WARN if repeats else Tone.MUTED)

    def _others(self) -> Iterator[Action]:
        for check in self._checks[_AS_BUTTONS:]:
            yield check, partial(self._attach, check)
        yield "Type a command", partial(self._attach, "")

    def _attach(self, check: str) -> None:
        """To the line that the cursor is on or, if that is blank, the one above, in place of any check that it had."""
        cursor, move = self.criteria.textCursor(), QTextCursor.MoveOperation
        while not cursor.block().text().strip() and cursor.movePosition(move.PreviousBlock):
            pass
        line = cursor.block().text().partition("[check:")[0].rstrip()
        cursor.movePosition(move.StartOfBlock)
        cursor.movePosition(move.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(f"{line} [check: {check}]".lstrip())
        if not check:
            cursor.movePosition(move.Left)
        self.criteria.setTextCursor(cursor)
        self.criteria.setFocus()
