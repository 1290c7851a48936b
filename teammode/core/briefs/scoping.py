"""What the interview asks, whether an agent leads it or a form does."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from teammode.core.briefs.records import Method, Mode, Purpose
from teammode.core.briefs.routes import Asked
from teammode.core.briefs.shapes import list_of, record, sentence

TURNS = 40

QUESTIONS = {
    "title": "What is the project called?",
    "scope": "What should exist when it is done, and what is left out?",
    "purpose": "What is it for?",
    "audience": "Who is it for?",
    "requirements": "What must it do, and what shows that it does?",
    "acceptance": "What would make you accept the whole?",
    "mode": "Which shortcuts are off limits?",
    "folder": "In which folder?",
}
CHECKS = "End each with [check: TEST COMMAND], [metric: COMMAND] or [rubric: WHAT AN AGENT JUDGES BY]."
OFF_LIMITS = {
    Mode.DEVELOPMENT: "Fabricated output, facades that only look like an implementation, and weakening tests",
    Mode.DEMO: "Also copying core logic, handing core work to outside tools, and reading tests for the answers",
    Mode.BENCHMARK: "Also anything but work from scratch, on the standard library alone",
}

_REQUIREMENT = record(text=sentence(500), method={"enum": list(Method)}, check=sentence(1000))
_ANSWERS = record(
    {"folder": {"type": "string"}, "path": {"enum": list(Asked)}},
    title=sentence(200),
    scope=sentence(10_000),
    purpose={"enum": list(Purpose)},
    audience=sentence(500),
    mode={"enum": list(Mode)},
    requirements=list_of(_REQUIREMENT, 100, least=1),
    acceptance=list_of(sentence(500), 50, least=1),
)
TURN = record({"question": sentence(2000), "brief": _ANSWERS}) | {"minProperties": 1, "maxProperties": 1}


@dataclass(frozen=True, slots=True)
class Answers:
    title: str
    scope: str
    purpose: str
    audience: str
    requirements: str  # One a line.
    acceptance: str
    mode: str = Mode.DEVELOPMENT
    folder: str = ""
    path: str = Asked.AUTO


def answers(given: Mapping[str, Any], folder: str) -> Answers:
    """From an interviewer's `brief`."""
    lines = (f"{each['text']} [{each['method']}: {each['check']}]" for each in given["requirements"])
    lists = {"requirements": lines, "acceptance": given["acceptance"]}
    listed = {name: "\n".join("- " + line.replace("\n", " ") for line in each) for name, each in lists.items()}
    return Answers(**{**given, **listed, "folder": given.get("folder") or folder})
