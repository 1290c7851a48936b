"""The Final Check: what is still open, and the follow-up request that each item would become."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from teammode.core import paths
from teammode.core.records import Claim
from teammode.core.reporting import stories
from teammode.core.reporting.changelog import known_issues
from teammode.core.reporting.conflicts import Entry, Kind
from teammode.core.reporting.stories import Story
from teammode.core.table import ClaimTable

MOST_OF_A_TOPIC = 50


class Topic(StrEnum):
    STEP = auto()
    KNOWN_ISSUE = auto()
    UNTRACKED = auto()
    OUT_OF_SCOPE = auto()
    CONFLICT = auto()


# A criterion can order a command to be run, so nobody's text goes into one: it stays in the goal.
_CRITERIA = {
    Topic.STEP: "The step is done",
    Topic.KNOWN_ISSUE: "The issue is fixed, and CHANGELOG.md no longer lists it as known",
    Topic.UNTRACKED: "What is worth keeping is tracked in its proper place, and the rest is removed or ignored",
    Topic.OUT_OF_SCOPE: "The change is reviewed, and is shown to be needed or is undone",
    Topic.CONFLICT: "The cause is fixed, or is shown to be no fault",
}


@dataclass(frozen=True, slots=True)
class Item:
    topic: Topic
    text: str
    conflict: int = 0

    @property
    def goal(self) -> str:
        return f"Follow up on this item of the Final Check. {self.text}"

    @property
    def criterion(self) -> str:
        return _CRITERIA[self.topic]


def items(story: Story | None, changelog: str, untracked: Sequence[str], conflicts: Iterable[Entry]) -> list[Item]:
    if story:  # Its strays are listed as changes outside the scope.
        own = story.team.id, story.team.number, Kind.STRAY
        conflicts = (entry for entry in conflicts if (entry.team, entry.request, entry.kind) != own)
    topics = (
        list(_steps(story)) if story else [],
        [Item(Topic.KNOWN_ISSUE, f"Known issue in CHANGELOG.md: {issue}") for issue in known_issues(changelog)],
        [Item(Topic.UNTRACKED, f"Untracked file: {path}") for path in untracked],
        list(_out_of_scope(story)) if story else [],
        [_conflict(entry) for entry in conflicts],
    )
    return [item for found in topics for item in _bounded(found)]


def _bounded(found: list[Item]) -> list[Item]:
    if len(found) <= MOST_OF_A_TOPIC:
        return found
    rest = found[MOST_OF_A_TOPIC:]
    return [*found[:MOST_OF_A_TOPIC], Item(rest[0].topic, f"And {len(rest):,} more like this one. {rest[0].text}")]


def _steps(story: Story) -> Iterator[Item]:
    for step in stories.blocked_first(story.steps):
        task, status = step.task, step.status.replace("_", " ")
        yield Item(Topic.STEP, f"Step {task.id} ({task.owner}) is {status}: {task.title}. {step.notes}".strip())


def _out_of_scope(story: Story) -> Iterator[Item]:
    team, planned = story.team, ClaimTable()
    for task in team.tasks:
        for path in task.scope:
            planned.put(Claim(paths.fold(path), path, task.owner, task.id, 0))
    found = {
        change.path: f"{change.how} in {change.task}" if change.task else "accepted by the person"
        for change in story.changes
        if not planned.covering(change.path)
    }
    found |= {team.locate(stray.id)[1]: "a stray, not settled yet" for stray in team.strays}
    for path, how in found.items():
        yield Item(Topic.OUT_OF_SCOPE, f"Changed outside the plan's scope: {path} ({how})")


def _conflict(entry: Entry) -> Item:
    where = f" in {entry.file}" if entry.file else ""
    text = f"Open conflict {entry.label}, {entry.kind.label.lower()}{where}: {entry.description}"
    return Item(Topic.CONFLICT, text, entry.id)
