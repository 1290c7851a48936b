"""A run's agents as a table."""

from collections.abc import Sequence

from teammode.core.workflows.records import AgentCall, CallState
from teammode.window.theme import Tone
from teammode.window.widgets.table import Cell, Table

_WIDTHS = {"#": 60, "State": 84, "Phase": 100, "Prompt": 0, "Output": 0, "Usage": 160}
_PHASE, _USAGE = 2, 5
_TONES = {
    CallState.RUNNING: Tone.ACCENT,
    CallState.WAITING: Tone.WARN,
    CallState.DONE: Tone.GOOD,
    CallState.FAILED: Tone.BAD,
}


class AgentTable(Table[AgentCall]):
    def __init__(self) -> None:
        super().__init__("Agents", _WIDTHS, _cells, lambda call: (call.run, call.number))

    def present(self, records: Sequence[AgentCall]) -> None:
        super().present(records)
        self.setColumnHidden(_PHASE, not any(call.phase for call in records))
        self.setColumnHidden(_USAGE, not any(call.spent.tokens for call in records))


def _cells(call: AgentCall) -> Sequence[Cell]:
    state = call.state.title(), _TONES.get(call.state, Tone.MUTED)
    return str(call.number), state, call.phase, call.title, call.note, call.spent.text
