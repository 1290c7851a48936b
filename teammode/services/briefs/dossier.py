"""What the gates are shown: the change, what the engineers claim of it, and what the app recorded."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from teammode.core import evidence, runs, words
from teammode.core.briefs import gates, integrity, milestones
from teammode.core.briefs.records import AUDIT, Flag, Gating
from teammode.core.records import TaskState
from teammode.core.team import COMBINED, Team
from teammode.services.app import App
from teammode.workspace.patches import patches
from teammode.workspace.snapshots import Snapshots

_DIFF_CHARACTERS = 60_000
_OUTPUT_CHARACTERS = 30_000
_CLAIM_CHARACTERS = 20_000
_AT_ONCE = 50

Blobs = Mapping[str, tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Shown:
    """A criterion, with what stands for it."""

    id: str
    text: str
    account: str
    output: str = ""  # What the app recorded.
    note: str = ""  # What an engineer says.


@dataclass(frozen=True, slots=True)
class Dossier:
    goal: str
    criteria: list[Shown]
    claims: list[str]
    earlier: list[str]  # The findings of the round before.
    since: str  # The files that changed after it.
    diff: str
    unshown: str  # Changed files that the diff has no room for.
    flags: list[Flag]


def gather(app: App, team: Team) -> Dossier:
    """`team` is a private copy, since this runs git."""
    gating, snapshots = team.gatings[""], app.snapshots(team.project)
    changes = _changes(snapshots, team, _base(app, team, gating))
    files = [team.locate(file)[1] for file in snapshots.files(team.request.tree)]
    commands = dict.fromkeys(evidence.command_of(team, each) for each in team.criteria if not each.waived)
    outputs = [(command, run.output) for command in commands if (run := runs.latest(team, command))]
    earlier = next((round for round in reversed(list(team.rounds)) if round.findings), None)
    diff, unshown = _diff(snapshots, changes)
    return Dossier(
        goal=team.request.goal,
        criteria=list(_criteria(team)),
        claims=_claims(team, gating),
        earlier=[gates.worded(*found) for found in earlier.findings] if earlier else [],
        since=words.listed(_changes(snapshots, team, earlier.tree), 50) if earlier else "",
        diff=diff,
        unshown=unshown,
        flags=integrity.flags(gating.mode, _contents(snapshots, changes), files, outputs),
    )


def _changes(snapshots: Snapshots, team: Team, tree: str) -> Blobs:
    """Since `tree`, in the folder where checks run. No agent is shown a protected file."""
    return {
        team.locate(file)[1]: blobs
        for file, blobs in snapshots.changes(tree, team.request.tree).items()
        if team.locate(file)[0] in ("", COMBINED) and not snapshots.protected.covers(file)
    }


def _base(app: App, team: Team, gating: Gating) -> str:
    """A milestone answers for all since the last one passed, so that nothing slips in between two requests."""
    if not gating.milestone:
        return team.request.base
    roadmap = team.roadmaps[""]
    passed = 0 if gating.milestone == AUDIT else roadmap.passed
    number = passed or roadmap.first
    (request,) = app.teams.requests(team.id, range(number, number + 1))
    return request.tree if passed else request.base


def _criteria(team: Team) -> Iterator[Shown]:
    share = min(3000, _OUTPUT_CHARACTERS // max(1, len(team.criteria)))
    for each in team.criteria:
        run, offer = runs.latest(team, evidence.command_of(team, each)), team.evidence.get(each.id)
        if each.waived:
            yield Shown(each.id, each.text, "The person waived it.")
        elif run:
            account = f"The app ran `{run.command}`, which {runs.result(run)}."
            yield Shown(each.id, each.text, account, run.output[-share:])
        else:
            yield Shown(each.id, each.text, "Nothing was run.", note=offer.note[:share] if offer else "")


def _claims(team: Team, gating: Gating) -> list[str]:
    claims = [f"{task.owner} on {task.id}, {task.title}: {task.summary}" for task in team.tasks_in(TaskState.DONE)]
    if gating.milestone == AUDIT:
        for each in filter(lambda each: each.done, milestones.in_order(team)):
            remark = " (let through by the person)" if each.overruled else ""
            claims.append(f"{each.id}{remark}: {each.summary}")
    return [words.brief(claim, max(100, _CLAIM_CHARACTERS // len(claims))) for claim in claims]


def _batches(changes: Blobs) -> Iterator[list[tuple[str, str, str]]]:
    edits = [(path, *blobs) for path, blobs in changes.items()]
    return (edits[start : start + _AT_ONCE] for start in range(0, len(edits), _AT_ONCE))


def _diff(snapshots: Snapshots, changes: Blobs) -> tuple[str, str]:
    diff, unshown = "", dict(changes)
    for batch in _batches(changes):
        before = len(diff)
        for patch in patches(snapshots, batch):
            if len(diff) + len(patch.text) <= _DIFF_CHARACTERS:
                diff += patch.text
                del unshown[patch.path]
        if len(diff) == before:
            break
    return words.printable(diff), words.listed(unshown, 200)


def _contents(snapshots: Snapshots, changes: Blobs) -> Iterator[integrity.Change]:
    for batch in _batches(changes):
        read = snapshots.objects.read([blob for _, *blobs in batch for blob in blobs])
        for path, *blobs in batch:
            yield integrity.Change(path, *(words.printable(read[blob].decode(errors="replace")) for blob in blobs))
