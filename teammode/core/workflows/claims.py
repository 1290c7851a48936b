"""Which files a workflow's agent may change."""

from collections.abc import Collection, Iterable

from teammode.core import paths, words
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team
from teammode.core.workflows.records import AgentClaim

EVERYTHING = ("**",)


def rival(held: Iterable[AgentClaim], run: int, agent: int, wanted: Collection[str]) -> AgentClaim | None:
    others = (claim for claim in held if (claim.run, claim.agent) != (run, agent))
    return next((claim for claim in others if any(paths.overlap(claim.path, path) for path in wanted)), None)


def held_by(claim: AgentClaim) -> str:
    what = "the whole project" if claim.path in EVERYTHING else claim.path
    return f"Agent {claim.agent} of workflow W{claim.run} holds {what}."


def require_clear_of(team: Team, wanted: Iterable[str]) -> None:
    for path in wanted:
        if held := next(team.claims.overlapping(path), None):
            why = f"Engineer {held.holder} holds {held.path} for {held.task}, so a workflow cannot change {path}."
            raise Refusal(Code.CONFLICT, why, "Resume the run once that task is done.")


def require_unprotected(wanted: Iterable[str], protected: Collection[str]) -> None:
    if found := [path for path in wanted if paths.is_protected(path, protected)]:
        raise Refusal(Code.BAD_PATH, f"No agent may change what is protected: {words.listed(found)}.")


def outside(changed: Iterable[str], claims: Collection[str]) -> list[str]:
    return [file for file in changed if not any(paths.covers(claim, file) for claim in claims)]
