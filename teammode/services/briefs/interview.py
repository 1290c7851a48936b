"""Scoping: from the person's answers to the text of a brief, which is theirs to edit and not yet approved."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from teammode.clients.headless import Rights, Turn
from teammode.core import limits, words
from teammode.core.briefs import scoping, text
from teammode.core.briefs.scoping import Answers
from teammode.core.launches.settings import Choice
from teammode.core.refusal import Code, Refusal
from teammode.core.turns import Ending
from teammode.core.workflows.options import ANSWER_ATTEMPTS
from teammode.runner import client
from teammode.runner.running import Job, Runner
from teammode.services import prompts
from teammode.workspace.suggestions import suggest_checks
lazy from teammode.services.workflows import answers

OPENING = "What do you want to have built, reviewed or proved?"
_SECONDS = 300
_INSTEAD = "Try again, or fill in the form."


@dataclass(frozen=True, slots=True)
class Reply:
    question: str = ""
    draft: str = ""


def draft(given: Answers) -> str:
    """It may be incomplete: that shows when it is checked, and nothing typed is lost."""
    title, audience = words.one_line(given.title), words.one_line(given.audience)
    tidy = replace(given, title=title, audience=audience, folder=given.folder.strip() or text.default_folder(title))
    return words.printable(prompts.render("briefs/brief", answers=tidy)) + "\n"


def go_on(agents: Choice, exchanges: Sequence[tuple[str, str]], folder: str = "") -> Reply:
    """The interviewer's next question, or its draft. Each turn is given the whole conversation, so none is lost."""
    limits.at_most(len(exchanges), scoping.TURNS, "questions in an interview")
    said = [(question, words.required(answer, "answer")) for question, answer in exchanges]
    found = client.find(agents.client, agents.command, str(Path.cwd()))
    with TemporaryDirectory(prefix="teammode-interview-") as scratch:
        job = Job(found, "", Path(scratch), Turn(Rights.READ, agents.model, server=False), timeout=_SECONDS)
        return asyncio.run(_ask(job, said, folder))


async def _ask(job: Job, said: Sequence[tuple[str, str]], folder: str) -> Reply:
    schema, fault = answers.schema(scoping.TURN), ""
    checks = suggest_checks(Path(folder)) if folder else []
    async with Runner() as runner:
        for _ in range(ANSWER_ATTEMPTS):
            prompt = prompts.render(
                "briefs/interviewer",
                said=said,
                folder=folder,
                checks=checks,
                turns=scoping.TURNS,
                fault=fault,
                schema=schema.text,
                modes=scoping.OFF_LIMITS,
            )
            result = await runner.run(replace(job, prompt=prompt))
            if result.ending is not Ending.FINISHED:
                raise Refusal(Code.UNAVAILABLE, f"The interviewer did not answer. {result.problem}", _INSTEAD)
            value, fault = schema.parse(result.answer)
            if fault:
                continue
            if "question" in value:
                return Reply(question=words.printable(value["question"]).strip())
            drafted = draft(scoping.answers(value["brief"], folder))
            try:
                text.parse(drafted)
                return Reply(draft=drafted)
            except Refusal as refusal:
                fault = str(refusal)
    raise Refusal(Code.UNAVAILABLE, f"The interviewer's answers could not be used: {words.printable(fault)}", _INSTEAD)
