"""Something that waits for the person. It looks the same on every page."""

from teammode.window.theme import Tone, Type
from teammode.window.widgets.buttons import Button
from teammode.window.widgets.layout import STRETCH, Card, column, refill, row
from teammode.window.widgets.marks import Icon
from teammode.window.widgets.text import Prose, Text


class NeedCard(Card):
    """The facts, and at the right the answers, of which the last is the recommended one."""

    def __init__(self, *, loud: bool = True, title: Type = Type.HEADING, detail: Type = Type.SMALL) -> None:
        self.icon, self._title = Icon("alert-circle-outline", Tone.WARN, 22), Text(style=title, lines=3)
        self._detail = Prose("Details", style=detail, lines=8)
        self._paths = Text(style=Type.CODE, tone=Tone.MUTED, lines=2)
        self._buttons = row(gap=6)
        facts = column(STRETCH, self._title, self._detail, self._paths, STRETCH, gap=2)
        whole = row(self.icon, (facts, 1), self._buttons, gap=14)
        super().__init__(whole, look="need" if loud else "card", margins=(18, 12, 14, 12))

    def say(self, title: str, detail: str, paths: str = "") -> None:
        self._title.set(title)
        self._detail.say(detail)
        self._paths.say(paths)
        self.setAccessibleName(title)

    def offer(self, *answers: Button) -> None:
        refill(self._buttons, *answers)
        if answers:
            self.setFocusProxy(answers[-1])
