"""The scoping interview in a terminal."""

import sys
from contextlib import suppress
from pathlib import Path

import typer

from teammode.cli.door import app
from teammode.core.briefs import scoping, text
from teammode.core.briefs.records import Mode, Purpose
from teammode.core.briefs.scoping import QUESTIONS, Answers
from teammode.core.launches.settings import Choice
from teammode.core.refusal import Refusal
from teammode.runner import client
from teammode.services import projects
from teammode.services.briefs import interview, steering


def hold(agents: Choice, *, form: bool) -> str:
    """The draft. If the interviewer fails, the form takes over with what was said."""
    folder = ""
    with suppress(Refusal):
        folder = projects.find(app(), Path.cwd()).root
    if form or not (agents or client.installed()):
        return _form(folder, "")
    agents = steering.chosen(agents, str(Path.cwd()))
    exchanges, reply = [], interview.Reply(interview.OPENING)
    try:
        while not reply.draft:
            exchanges.append((reply.question, typer.prompt(f"\n{reply.question}", prompt_suffix="\n> ")))
            reply = interview.go_on(agents, exchanges, folder)
    except Refusal as refusal:
        print(f"\n{refusal.message} A form takes over.", file=sys.stderr)
        return _form(folder, "\n".join(answer for _, answer in exchanges))
    return reply.draft


def _form(folder: str, said: str) -> str:
    title = _ask(QUESTIONS["title"])
    scope = _ask(QUESTIONS["scope"], said or None)
    purpose = _pick(f"{QUESTIONS['purpose']} ({', '.join(Purpose)})", list(Purpose), Purpose.PRODUCTION)
    audience = _ask(QUESTIONS["audience"], "")
    requirements = _list(f"{QUESTIONS['requirements']} {scoping.CHECKS}", "R")
    acceptance = _list(QUESTIONS["acceptance"], "A")
    modes = "".join(f"\n  {mode}: {forbidden}" for mode, forbidden in scoping.OFF_LIMITS.items())
    mode = _pick(f"{QUESTIONS['mode']}{modes}\n", list(Mode), Mode.DEVELOPMENT)
    folder = _ask(QUESTIONS["folder"], folder or text.default_folder(title))
    return interview.draft(Answers(title, scope, purpose, audience, requirements, acceptance, mode, folder))


def _ask(question: str, default: str | None = None) -> str:
    return str(typer.prompt(f"\n{question}", default, prompt_suffix="\n> ", show_default=bool(default)))


def _pick(question: str, choices: list[str], default: str) -> str:
    while (answer := _ask(question, str(default)).strip().lower()) not in choices:
        print(f"Give one of: {', '.join(choices)}.")
    return answer


def _list(question: str, letter: str) -> str:
    print(f"\n{question}\nGive one a line, and an empty line to go on.")
    lines: list[str] = []
    while (line := typer.prompt("-", "", prompt_suffix=" ", show_default=False).strip()) or not lines:
        try:
            text.demands("\n".join([*lines, f"- {line}"]), letter)
            lines.append(f"- {line}")
        except Refusal as refusal:
            print(refusal)
    return "\n".join(lines)
