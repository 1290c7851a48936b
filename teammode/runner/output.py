"""What a running client prints, turned into events and a result, in bounded memory however much it prints."""

import codecs
import io
from collections.abc import Callable
from dataclasses import dataclass, field

from teammode.clients.headless import Denied, Event, Failed, Finished, Session, Text, ToolUse, Usage
from teammode.core import words
from teammode.core.turns import Conversation, Ending, Spend
from teammode.runner.client import Client

ANSWER_CHARACTERS = 1_000_000
_LINE_CHARACTERS = 8_000_000  # A longer line is read in pieces, which a client's JSON reader skips.
_ERROR_BYTES = 2_000
_DENIALS = 20


@dataclass(frozen=True)
class Result:
    ending: Ending
    problem: str  # Why it did not finish, fit to show. Empty if it did.
    answer: str = ""  # The last message, or the end of it if `cut`.
    cut: bool = False
    denied: tuple[Denied, ...] = ()  # Clients finish in good order after a denial, so look here too.
    spent: Spend = field(default_factory=Spend)  # By this run alone.
    conversation: Conversation = field(default_factory=Conversation)


class Output:
    def __init__(self, client: Client, conversation: Conversation, on_event: Callable[[Event], None]) -> None:
        self._client = client
        self._before = conversation.spent
        self._session = conversation.session
        self._on_event = on_event
        self._read = client.headless.reader()
        self._decode = codecs.getincrementaldecoder("utf-8-sig")("replace").decode
        self._line = ""
        self._errors = b""
        self._answer = io.StringIO()
        self._message_ended = self._cut = False
        self._denied: dict[Denied, None] = {}
        self._spent = Spend()
        self._end: Finished | Failed | None = None

    def printed(self, data: bytes) -> None:
        *lines, rest = self._decode(data).split("\n")
        for line in lines:
            self._take(f"{self._line}{line}\n")
        self._line += rest
        if len(self._line) > _LINE_CHARACTERS:
            self._take(self._line)

    def complained(self, data: bytes) -> None:
        self._errors = (self._errors + data)[-_ERROR_BYTES:]

    def exited(self, status: int) -> Result:
        if last := self._line + self._decode(b"", True):
            self._take(last)
        end = self._end or self._client.headless.ended(status, self._errors.decode(errors="replace"))
        return self.result(end.kind, end.message) if isinstance(end, Failed) else self.result(Ending.FINISHED)

    def result(self, ending: Ending, problem: str = "") -> Result:
        if self._client.api_key:
            problem = problem.replace(self._client.api_key, "[API key]")
        self._trim()
        return Result(
            ending,
            words.brief(words.printable(problem), _ERROR_BYTES),
            self._answer.getvalue().replace("\r\n", "\n").strip(),
            self._cut,
            tuple(self._denied),
            self._spent,
            Conversation(self._session, self._before + self._spent),
        )

    def _take(self, line: str) -> None:
        self._line = ""
        for event in self._read(line):
            match event:
                case Text():
                    self._say(event)
                case ToolUse():
                    self._message_ended = True
                case Session():
                    self._session = event.id
                case Denied() if len(self._denied) < _DENIALS:
                    self._denied[event] = None
                case Usage():
                    told = Spend(event.input_tokens, event.output_tokens, event.dollars or 0)
                    self._spent = told.since(self._before) if event.cumulative else self._spent + told
                case Finished() | Failed():
                    self._end = event
            self._on_event(event)

    def _say(self, text: Text) -> None:
        if self._message_ended or not text.continues:
            self._answer, self._message_ended, self._cut = io.StringIO(), False, False
        self._answer.write(text.text)
        if self._answer.tell() > 2 * ANSWER_CHARACTERS:
            self._trim()

    def _trim(self) -> None:
        if self._answer.tell() > ANSWER_CHARACTERS:
            kept = self._answer.getvalue()[-ANSWER_CHARACTERS:]
            self._answer, self._cut = io.StringIO(), True
            self._answer.write(kept)
