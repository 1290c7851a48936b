"""Which path a brief takes, and how many agents that starts."""

import re
from enum import StrEnum, auto

from teammode.core import words
from teammode.core.briefs.records import Brief, Route
from teammode.core.refusal import Code, Refusal

ENTRANTS = range(2, 51)
USUAL_ENTRANTS = 8
ATTEMPTS = 3
QUESTIONS = 4
ANGLES = (
    "whether its claims are true and supported",
    "whether its reasoning holds together",
    "what it leaves out",
    "whether its audience can follow it",
)

_BUILDS = r"(?:add|build|implement|create|develop|port|migrate|refactor|rewrite|fix)\b"
_DOCUMENT = (
    r"documents?|papers?|manuscripts?|spec|specifications?|proposals?|reports?|drafts?|rfc|thesis|contract|essay"
)


class Asked(StrEnum):
    AUTO = auto()
    GENERAL = auto()
    ITERATIVE = auto()
    REVIEW = auto()
    PROOF = auto()
    TOURNAMENT = auto()


def choose(asked: Asked, title: str, scope: str) -> tuple[Route, str]:
    """With the reason. A tournament is of whichever path the wording gives, and no wording starts one."""
    if asked is Asked.AUTO:
        return _by_wording(title, scope)
    return _by_wording(title, scope)[0] if asked is Asked.TOURNAMENT else Route(asked), "The brief names it."


def _by_wording(title: str, scope: str) -> tuple[Route, str]:
    whole = words.gist(f"{title}. {scope}")
    if re.search(r"\b(?:keep (?:it|this) small|(?:one|single) (?:contained|small) (?:change|fix))\b", whole):
        return Route.ITERATIVE, "The brief asks for one small change."
    if not any(re.match(_BUILDS, words.gist(part)) for part in (title, scope)):
        if re.search(
            rf"\b(?:review|critique|proofread|referee)\b[^.]{{0,80}}(?:\b(?:{_DOCUMENT})\b|\.(?:md|pdf|tex)\b)", whole
        ):
            return Route.REVIEW, "The brief asks for a review of a document."
        if re.search(r"\b(?:(?:dis)?prove (?:that|or)|theorem|lemma|conjecture|a proof (?!of concept))", whole):
            return Route.PROOF, "The brief asks for a proof."
    return Route.GENERAL, "Nothing in the brief calls for another."


def entrants(asked: Asked, given: str) -> int:
    if asked is not Asked.TOURNAMENT:
        if given:
            raise Refusal(Code.INVALID, "Only a tournament has entrants.", "Drop that line, or set Path: tournament")
        return 0
    if given and not (re.fullmatch(r"[0-9]{1,3}", given) and int(given) in ENTRANTS):
        why = f"A tournament cannot have {words.brief(given, 40)!r} entrants."
        raise Refusal(Code.INVALID, why, f"Give from {ENTRANTS[0]} to {ENTRANTS[-1]}.")
    return int(given or USUAL_ENTRANTS)


def studies(brief: Brief) -> bool:
    return bool(brief.entrants) or brief.route is not Route.ITERATIVE


def study_agents(brief: Brief) -> int:
    """The most that one study starts, if none has to be tried again."""
    if brief.entrants:
        return 3 * brief.entrants - 1
    counts = {Route.GENERAL: 1 + QUESTIONS, Route.REVIEW: len(ANGLES) + 1, Route.PROOF: 2 * (ATTEMPTS + 1)}
    return counts.get(brief.route, 0)


def name(brief: Brief) -> str:
    if not brief.entrants:
        return brief.route
    return f"{brief.route if brief.route in (Route.REVIEW, Route.PROOF) else 'design'} tournament"


def described(brief: Brief) -> str:
    count = study_agents(brief)
    first = {
        Route.GENERAL: f"Up to {count} agents explore.",
        Route.ITERATIVE: "",
        Route.REVIEW: f"{count} agents review it from {len(ANGLES)} angles and write one synthesis.",
        Route.PROOF: f"{count} agents attempt it, search for a counterexample and check each other.",
    }[brief.route]
    if brief.entrants:
        first = f"{brief.entrants} entrants compete, which starts up to {count} agents with their checkers and judges."
    then = {
        Route.GENERAL: "An Orchestrator plans. Each milestone takes a fresh one, A and B, and three gates.",
        Route.ITERATIVE: "One engineer makes the change whole, behind three gates.",
    }.get(brief.route, "One engineer puts the result into the project, behind three gates.")
    return f"Path: {name(brief)}. {brief.why} {first} {then} The Success Auditor comes last.".replace("  ", " ")
