"""A gated request completes only on a tree that every gate passed, or that the person let through."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum, auto

from teammode.core import evidence, limits, words
from teammode.core.briefs.records import Finding, Flag, Gate, Gating, Judgement, Round
from teammode.core.records import SEATS, Actor, Task
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Stage, Team

ROUNDS = 3


class Standing(StrEnum):
    UNGATED = auto()
    EARLY = auto()  # The engineers are not done.
    DUE = auto()
    RUNNING = auto()
    BROKEN = auto()  # A gate gave no verdict.
    DISPUTED = auto()
    PASSED = auto()
    OVERRULED = auto()
    ABANDONED = auto()  # The request was cancelled, or its team ended, before they passed it.

    @property
    def label(self) -> str:
        return _LABELS.get(self, self.value)


_LABELS = {
    Standing.UNGATED: "not switched on",
    Standing.EARLY: "waiting for the engineers",
    Standing.DUE: "about to judge",
    Standing.RUNNING: "judging",
    Standing.BROKEN: "one gave no verdict",
    Standing.DISPUTED: "their findings stand",
    Standing.ABANDONED: "not passed",
}
_WAITS = {
    Standing.BROKEN: "A gate gave no verdict, and the person was told.",
    Standing.DISPUTED: "The gates' findings stand, and the person decides.",
}


def switch_on(team: Team, gating: Gating) -> None:
    team.require_request()
    if (known := team.gatings.get("")) and known.milestone:
        raise Refusal(Code.WRONG_STAGE, f"This request is {known.milestone} of a brief, which has set its gates.")
    if gating != known:
        team.gatings.put(gating)
        if (last := latest(team)) and (not last.judgements or not known or known.mode is not gating.mode):
            team.rounds.put(replace(last, dropped=True))
        team.log(Actor.PERSON, "gates", f"The person put this request behind gates, in {gating.mode} mode.", to="AB")


def latest(team: Team) -> Round | None:
    return present(team) if team.rounds else None


def present(team: Team) -> Round:
    """Where a round is known to have begun."""
    return team.rounds[f"G{len(team.rounds)}"]


def standing(team: Team) -> Standing:
    if not team.gatings:
        return Standing.UNGATED
    last = latest(team)
    if last and (last.dropped or last.tree != team.request.tree):
        last = None
    if last and last.overruled:
        return Standing.OVERRULED
    if last and last.judgements and all(each.passed for each in last.judgements):
        return Standing.PASSED
    if not team.busy:
        return Standing.ABANDONED
    if team.stage is not Stage.VERIFYING or team.strays:
        return Standing.EARLY
    if not all(evidence.proof(team, criterion).settled for criterion in team.criteria):
        return Standing.EARLY
    if not last:
        return Standing.DUE
    if not last.judgements:
        return Standing.RUNNING
    # Asking again about the same files, until some gate says yes, would be no gate at all.
    return Standing.DISPUTED if last.findings else Standing.BROKEN


def obstacle(team: Team) -> str:
    """Why the request cannot complete yet, as far as gates go."""
    if (now := standing(team)) in (Standing.UNGATED, Standing.PASSED, Standing.OVERRULED):
        return ""
    return _WAITS.get(now, "The gates have yet to pass these files, and any edit starts them again.")


def require_passed(team: Team) -> None:
    if why := obstacle(team):
        raise Refusal(Code.INCOMPLETE, why)


def begin(team: Team, run: int, flags: Sequence[Flag]) -> None:
    if (last := latest(team)) and not last.judgements:
        team.rounds.put(replace(last, dropped=True))
    team.rounds.put(Round(f"G{len(team.rounds) + 1}", team.request.tree, run, tuple(flags)))
    names = words.listed([gate.label for gate in team.gatings[""].gates])
    team.log(Actor.APP, "gates", f"Round {len(team.rounds)} of the gates began: {names}.", news=False)


def finish(team: Team, judgements: Sequence[Judgement]) -> None:
    """The round that is running, with a judgement for each of its gates."""
    round = team.rounds.put(replace(present(team), judgements=tuple(judgements)))
    for each in round.judgements:
        said = "\n".join([each.summary, *(f"- {finding.text}" for finding in each.findings)])
        team.log(Actor.APP, "gates", f"{each.gate.label}: {verdict(each)}.", words=said, subject=round.id)
    returns = 0
    for earlier in team.rounds:
        returns = 0 if earlier.decided else returns + bool(earlier.findings)
    if round.findings and returns < ROUNDS:
        _hand_back(team, round)


def verdict(judgement: Judgement) -> str:
    if not judgement.answered:
        return "no verdict"
    return words.counted(len(judgement.findings), "finding") if judgement.findings else "passed"


def _hand_back(team: Team, round: Round) -> None:
    """One task for each engineer, since gates often find the same fault and a task has to change something."""
    shares: dict[Actor, list[tuple[Gate, Finding]]] = {}
    for gate, finding in round.findings:
        shares.setdefault(_author(team, finding.path), []).append((gate, finding))
    ids = []
    for seat, found in shares.items():
        scope = dict.fromkeys(path for _, finding in found for path in (finding.path, finding.test_path) if path)
        title = f"Fix {words.counted(len(found), 'finding')} from round {round.id[1:]} of the gates"
        id = f"T{len(team.tasks) + 1}"
        task = team.tasks.put(Task(id, title, seat, tuple(scope), _detail(id, found)))
        ids.append(task.id)
        team.log(Actor.APP, "task", f"The gates' findings are {seat}'s task {task.id}.", subject=task.id, to=seat)
    team.rounds.put(replace(round, tasks=tuple(ids)))


def _author(team: Team, path: str) -> Actor:
    """Of the file's last edit. One whose work the person took away is not given more."""
    authors = (
        edit.author
        for seat in SEATS
        if (file := team.files.get(team.file_of(seat, path)))
        for edit in reversed(file.edits)
    )
    return next((a for a in authors if a in SEATS and a not in team.request.excused), team.request.verifier)


def worded(gate: Gate, finding: Finding) -> str:
    where = f", on {finding.path}" if finding.path else ""
    test = f" It comes with a test, {finding.test_path}." if finding.test_path else ""
    return f"{gate.label}{where}: {finding.text}{test}"


def _detail(id: str, found: Sequence[tuple[Gate, Finding]]) -> str:
    lines = [
        f"These are the gates' own words, and status(show='{id}') has them whole. "
        "If they are wrong, cancel this task and say why: the person then decides."
    ]
    lines += [f"- {worded(gate, each)}" for gate, each in found]
    lines += [f"\nA failing test, for {each.test_path or 'the suite'}:\n{each.test}" for _, each in found if each.test]
    return words.brief("\n".join(lines), limits.TEXT_BYTES)


def _undecided(team: Team) -> Round:
    team.require_request()
    if (now := standing(team)) not in _WAITS:
        raise Refusal(Code.WRONG_STAGE, f"The gates need no decision: {now.label}.", "See: teammode gates show")
    return present(team)


def overrule(team: Team, reason: str) -> None:
    """The person answers for these files, and for no later ones."""
    reason = words.optional(reason, "reason") or "No reason given."
    team.rounds.put(replace(_undecided(team), overruled=reason))
    team.log(Actor.PERSON, "gates", "The person let the work through the gates.", words=reason, to="AB")


def retry(team: Team) -> None:
    """Findings go back to the engineers. A gate that gave no verdict is asked again, and the others are not."""
    round = _undecided(team)
    team.log(Actor.PERSON, "gates", "The person asked for another try at the gates.")
    if round.findings:
        _hand_back(team, replace(round, decided=True))
    else:
        team.rounds.put(replace(round, judgements=()))
