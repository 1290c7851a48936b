"""What waits for the person, what the gates said, and who is at work."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from teammode.core.briefs.duties import Ask, Matter
from teammode.core.briefs.records import Flag
from teammode.core.briefs.view import Mark
from teammode.core.launches.settings import Choice
from teammode.services.briefs import steering
from teammode.services.briefs.views import Agent
from teammode.window.briefs.roadmap import tone_of
from teammode.window.desk import Desk
from teammode.window.theme import Tone, Type
from teammode.window.widgets.buttons import Button
from teammode.window.widgets.form import Submit, confirm
from teammode.window.widgets.layout import STRETCH, Card, Rows, column, row
from teammode.window.widgets.marks import Pill
from teammode.window.widgets.need import NeedCard
from teammode.window.widgets.text import Prose, Text, heading, muted
from teammode.window.workflows.detail import AgentQuestion

_AGENT_TONES = {"running": Tone.ACCENT, "working": Tone.ACCENT, "done": Tone.GOOD, "failed": Tone.BAD}


def decision(desk: Desk, key: tuple[int, Ask]) -> NeedCard:
    """Its key is all that it shows, so a button can only ever answer the question that stood beside it."""
    team, ask = key
    if ask.matter is Matter.AGENT:
        run, agent = ask.subjects
        return AgentQuestion(desk, ask.title, int(run[1:]), int(agent), ask.detail)
    card = NeedCard()
    card.say(ask.title, ask.detail)
    if ask.matter is Matter.GATES:
        retry = Submit(desk, "Try again", lambda: partial(steering.retry_gates, desk.app, team))
        card.offer(Button("Let it through…", partial(_overrule, desk, team)), retry)
    else:
        card.offer(Submit(desk, "Resume", lambda: partial(steering.resume, desk.app, team, Choice())))
    return card


def _overrule(desk: Desk, team: int) -> None:
    effect = "This holds for the files as they are now, and is kept beside the verdicts."
    overrule, why = partial(steering.overrule_gates, desk.app, team), ("Reason", "Why the files are good enough")
    confirm(desk, "Let the work through the gates?", effect, "Let it through", overrule, asking=why)


class _Verdict(QWidget):
    def __init__(self, gate: str) -> None:
        super().__init__()
        self._pill, self._said = Pill(), Prose(f"What the {gate} said", style=Type.SMALL)
        self.setLayout(column(row(Text(gate, Type.STRONG), self._pill, STRETCH), self._said, gap=3))

    def present(self, mark: Mark) -> None:
        self._pill.set(mark.verdict.capitalize(), tone_of(mark))
        given = mark.judgement
        found = [f"• {f'{each.path}: ' * bool(each.path)}{each.text}" for each in given.findings] if given else []
        self._said.say("\n".join([given.summary, *found]) if given else "")


class Verdicts(Card):
    def __init__(self) -> None:
        self._title, self._about = Text(style=Type.HEADING, lines=2), Prose("About it", style=Type.SMALL, lines=6)
        self._marks: Rows[str, Mark] = Rows(_Verdict, gap=10)
        self._flags = Prose("Flags", style=Type.SMALL, lines=8)
        super().__init__(self._title, self._about, self._marks, self._flags, STRETCH)

    def present(self, title: str, about: Sequence[str], marks: Sequence[Mark], flags: Sequence[Flag]) -> None:
        self._title.set(title)
        self._about.say("\n".join(filter(None, about)))
        self._marks.present({mark.gate.label: mark for mark in marks})
        self._flags.say("\n".join(f"Flagged: {flag.text}" for flag in flags))


class _AgentRow(QWidget):
    def __init__(self, _: object) -> None:
        super().__init__()
        self._role, self._state, self._doing = Text(style=Type.STRONG), Pill(), muted()
        self.setLayout(column(row(self._role, STRETCH, self._state), self._doing, gap=0))

    def present(self, agent: Agent) -> None:
        self._role.set(agent.role)
        tone = Tone.WARN if agent.waits else _AGENT_TONES.get(agent.state, Tone.MUTED)
        self._state.set("Needs you" if agent.waits else agent.state.capitalize(), tone)
        self._doing.say("" if agent.doing.lower() == agent.state else agent.doing)


class Agents(Card):
    def __init__(self) -> None:
        self._rows: Rows[tuple[str, int, int], Agent] = Rows(_AgentRow)
        super().__init__(heading("Agents"), self._rows, STRETCH)

    def present(self, agents: Sequence[Agent]) -> None:
        self._rows.present({(each.role, each.run, each.number): each for each in agents})
        self.setVisible(bool(agents))
