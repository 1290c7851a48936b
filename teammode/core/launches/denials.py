"""What a launched engineer's client would not let it do, and what the person decides about that."""

from dataclasses import replace

from teammode.core import words
from teammode.core.launches import schedule
from teammode.core.launches.records import Denial
from teammode.core.records import Actor, Permission
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team

OPEN = 10  # For each seat. An engineer that tries one thing after another must not bury the person.
_GRANT_CHARACTERS = 2000


def ask(team: Team, seat: Actor, tool: str, detail: str, grant: str) -> None:
    """The person is asked about each thing once."""
    if not (launched := team.launches.get(seat)) or not launched.running:
        return
    if words.printable(grant) != grant or len(grant) > _GRANT_CHARACTERS:
        grant = ""  # The person could not see all that they allow, or it holds a key, which is never stored.
    tool, detail = words.brief(words.printable(tool)), words.brief(words.printable(detail), _GRANT_CHARACTERS)
    known = launched.denials
    repeated = any((each.tool, each.detail) == (tool, detail) for each in known)
    if not repeated and sum(each.permission is Permission.ASKED for each in known) < OPEN:
        team.launches.put(replace(launched, denials=(*known, Denial(f"P{len(known) + 1}", tool, detail, grant))))


def decide(team: Team, seat: Actor, id: str, *, allow: bool) -> Denial:
    """Denying what was allowed takes it back, from the next turn."""
    launched = schedule.require(team, seat)
    if not (denial := next((each for each in launched.denials if each.id == id.strip().upper()), None)):
        raise Refusal(Code.INVALID, f"{seat} has not asked for {words.brief(id, 40)!r}.", "The team panel lists them.")
    if allow and not denial.grant:
        instead = f"Do it yourself and tell {seat}, or deny it."
        raise Refusal(Code.INVALID, f"{seat}'s client has no switch that allows just this.", instead)
    permission = Permission.APPROVED if allow else Permission.DECLINED
    if permission is not denial.permission:
        decided = replace(denial, permission=permission, told=False)
        kept = tuple(decided if each is denial else each for each in launched.denials)
        team.launches.put(replace(launched, denials=kept))
        text = f"The person {'allowed' if allow else 'denied'} {seat}'s use of {denial.tool}."
        team.log(Actor.PERSON, "denial", text, words=denial.grant or denial.detail, news=False)
    return denial


def grants(team: Team, seat: Actor) -> tuple[str, ...]:
    return tuple(each.grant for each in team.launches[seat].denials if each.permission is Permission.APPROVED)


def tell(team: Team, seat: Actor) -> list[Denial]:
    """The decisions for the prompt of the turn that begins."""
    launched = team.launches[seat]
    untold = [each for each in launched.denials if each.untold]
    told = tuple(replace(each, told=True) if each.untold else each for each in launched.denials)
    team.launches.put(replace(launched, denials=told))
    return untold
