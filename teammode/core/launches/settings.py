"""What the person sets in the team panel, for each project."""

from dataclasses import dataclass

from teammode.core import words
from teammode.core.refusal import Code, Refusal

TURN_SECONDS = (1, 86_400)
MONITOR_SECONDS = (0.1, 600)
MOST_TURNS = 1_000_000
MOST_TOKENS = 2_000_000_000
MOST_DOLLARS = 1_000_000


@dataclass(frozen=True, slots=True)
class Choice:
    """Who is started for a seat: a client by its name, or else a command."""

    client: str = ""
    command: str = ""
    model: str = ""  # Empty for the client's own default.

    def __bool__(self) -> bool:
        return bool(self.client or self.command)

    @property
    def title(self) -> str:
        command = " ".join(word.rpartition("/")[2] or word for word in self.command.split())
        return " · ".join(filter(None, (self.client or words.brief(command), self.model)))


@dataclass(frozen=True, slots=True)
class LaunchSettings:
    a: Choice = Choice()  # As last launched.
    b: Choice = Choice()
    auto_spawn: bool = False
    turn_seconds: float = 1800
    monitor_seconds: float = 2
    # Each cap is for both seats together, in one request. Zero is no cap.
    turn_cap: int = 200
    token_cap: int = 0
    dollar_cap: float = 0

    def choice(self, seat: str) -> Choice:
        return self.a if seat == "A" else self.b

    def checked(self) -> LaunchSettings:
        for what, value, (least, most) in (
            ("timeout, in seconds,", self.turn_seconds, TURN_SECONDS),
            ("monitor interval, in seconds,", self.monitor_seconds, MONITOR_SECONDS),
            ("turn cap", self.turn_cap, (0, MOST_TURNS)),
            ("token cap", self.token_cap, (0, MOST_TOKENS)),
            ("spending cap", self.dollar_cap, (0, MOST_DOLLARS)),
        ):
            if not least <= value <= most:
                raise Refusal(Code.INVALID, f"The {what} cannot be {value}.", f"Give from {least:,} to {most:,}.")
        return self
