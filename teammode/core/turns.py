"""How one run of a started agent ends, and what it costs."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Ending(StrEnum):
    FINISHED = auto()  # In good order. That says nothing of the work.
    CRASHED = auto()
    TIMEOUT = auto()
    USAGE_LIMIT = auto()
    LOGGED_OUT = auto()
    SESSION_LOST = auto()  # There was nothing to resume.
    MISSING = auto()  # The program could not be started.


@dataclass(frozen=True, slots=True)
class Spend:
    input_tokens: int = 0
    output_tokens: int = 0
    dollars: float = 0  # Zero where the client reports no price.

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def text(self) -> str:
        """Empty where the client reports nothing."""
        parts = [f"{self.tokens:,} tokens"] if self.tokens else []
        if self.dollars:
            parts.append(f"${self.dollars:,.2f}" if self.dollars >= 0.01 else "under $0.01")
        return ", ".join(parts)

    def __add__(self, other: Spend) -> Spend:
        return Spend(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.dollars + other.dollars,
        )

    def since(self, earlier: Spend) -> Spend:
        """What a running total has added. One that went down was started again, so all of it is new."""
        if self.input_tokens < earlier.input_tokens or self.output_tokens < earlier.output_tokens:
            return self
        return Spend(
            self.input_tokens - earlier.input_tokens,
            self.output_tokens - earlier.output_tokens,
            max(0, self.dollars - earlier.dollars),
        )


@dataclass(frozen=True, slots=True)
class Conversation:
    """What it takes to resume an agent, in the same folder. The default starts a new one."""

    session: str = ""
    spent: Spend = Spend()
