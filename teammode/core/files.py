"""Who changed what. Every change to a file ends up as somebody's edit, or as a stray."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from itertools import dropwhile

from teammode.core import paths, words
from teammode.core.records import Actor, Cause, Edit, File, Stray, Task, TaskState
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team


def before_anyone_joined(team: Team) -> bool:
    """Until then every change is the person's, such as setting up a client, and the request starts from it."""
    first = team.number == 1 or (team.number == 2 and bool(team.roadmaps))  # Request 1 only recorded the brief.
    untouched = first and not team.plans and not team.files and not team.worktrees
    return untouched and not any(seat.joins for seat in team.seats)


def observe(team: Team, tree: str, changes: Mapping[str, tuple[str, str]]) -> None:
    """Take in a snapshot. `changes` has each path that differs from the request's base, with its two blobs."""
    if not team.busy or tree == team.request.tree:
        return
    if before_anyone_joined(team):
        team.requests.put(replace(team.request, base=tree, tree=tree))
        return
    team.requests.put(replace(team.request, tree=tree))
    before = set(team.strays.ids())
    by_app = written_by_app(team)
    reverted = {file.id: (file.base, file.base) for file in team.files if file.id not in changes}
    for path, (base, now) in {**reverted, **changes}.items():
        file = team.files.get(path) or File(path, base, base)
        if file.now != now and by_app(path):
            edit = Edit(file.accounted, now, Actor.APP, "", approved_by=Actor.APP)
            team.files.put(replace(file, now=now, edits=(*file.edits, edit), committed=now))
            team.strays.remove(path)
        elif file.now != now:
            _account_for(team, replace(file, now=now))
    if new := [path for path in team.strays.ids() if path not in before]:
        team.log(Actor.APP, "stray", f"Changed outside any task: {words.listed(new)}.")
    if undone := [path for path in before if path not in team.strays]:
        team.log(Actor.APP, "undone", f"Back as before, and no longer stray: {words.listed(undone)}.")


def written_by_app(team: Team) -> Callable[[str], bool]:
    """Tells the files that the app is merging into a worktree just now."""
    incoming = set(team.worktrees.incoming if team.worktrees else ())
    return lambda path: path in incoming or path.partition("/")[0] + "/" in incoming


def _account_for(team: Team, file: File) -> None:
    claim = team.claim_on(file.id)
    task = team.tasks[claim.task] if claim else None
    if paths.is_protected(team.locate(file.id)[1], team.project.settings.protected):
        _mark(team, file, Cause.PROTECTED)
    elif team.paused:
        _mark(team, file, Cause.PAUSED)
    elif task is None:
        _mark(team, file, Cause.UNCLAIMED)
    elif task.state is TaskState.REVIEW:
        _mark(team, file, Cause.FROZEN)
    elif stray := team.strays.get(file.id):  # It may hold the person's edit, so only a claim takes it in.
        _mark(team, file, stray.cause)
    else:
        _attribute(team, file, task)


def _mark(team: Team, file: File, cause: Cause) -> None:
    """Keep the file, as a stray unless it is back at what was accounted for."""
    cut = next((at for at, edit in enumerate(file.edits) if _abandoned(team, edit)), len(file.edits))
    sound = replace(file, edits=file.edits[:cut])
    before = sound.accounted
    if file.now == before and all(_abandoned(team, edit) for edit in file.edits[cut:]):
        file = sound
        team.strays.remove(file.id)
    else:
        earlier = team.strays.get(file.id)
        team.strays.put(Stray(file.id, before, file.now, cause, earlier.at if earlier else team.now))
    team.files.put(file)


def _abandoned(team: Team, edit: Edit) -> bool:
    return edit.approved_by is None and team.tasks[edit.task].state is TaskState.CANCELLED


def _attribute(team: Team, file: File, task: Task) -> None:
    edits = [replace(edit, task=task.id, round=task.round) if _abandoned(team, edit) else edit for edit in file.edits]
    new = Edit(file.accounted, file.now, task.owner, task.id, task.round)
    if edits and replace(edits[-1], before=new.before, after=new.after) == new:
        new = replace(new, before=edits.pop().before)
    team.files.put(replace(file, edits=tuple(edits) if new.before == new.after else (*edits, new)))
    team.strays.remove(file.id)


def strays_of(team: Team, task: Task) -> list[str]:
    """Strays under the task's claims. No claim reaches a protected file."""
    return [
        stray.id
        for stray in team.strays
        if stray.cause is not Cause.PROTECTED and (held := team.claim_on(stray.id)) and held.task == task.id
    ]


def adopt_strays(team: Team, task: Task, claims: Collection[str] | None = None) -> list[str]:
    """Strays under the task's claims (or under just these) join its diff."""
    adopted = [
        path
        for path in strays_of(team, task)
        if claims is None or path in claims or any(paths.covers(each, team.locate(path)[1]) for each in claims)
    ]
    for path in adopted:
        _attribute(team, team.files[path], task)
    if adopted:
        team.log(task.owner, "adopt", f"{task.id} took in {words.listed(adopted)}.", subject=task.id)
    return adopted


def abandon(team: Team, task: Task) -> None:
    """What a cancelled task left on disk becomes strays."""
    for path in edits_of(team, task):
        file = team.files[path]
        edits = tuple(replace(edit, approved_by=None) if edit.task == task.id else edit for edit in file.edits)
        _mark(team, replace(file, edits=edits), Cause.CANCELLED)


def strays_under(team: Team, claims: Iterable[str]) -> list[Stray]:
    found: dict[str, Stray] = {}
    for claim in claims:
        under = [team.strays[claim]] if claim in team.strays else [s for s in team.strays if paths.covers(claim, s.id)]
        if not under:
            others = f"The strays are {words.listed(team.strays.ids())}." if team.strays else "There are none."
            raise Refusal(Code.INVALID, f"{claim} is not a stray.", others)
        found |= {stray.id: stray for stray in under}
    return list(found.values())


def to_spare(team: Team, stray: Stray) -> list[Edit]:
    """Edits that followed a cancelled task's in the same file. Restoring the stray must not take them back."""
    edits = team.files[stray.id].edits
    return [edit for edit in dropwhile(lambda each: not _abandoned(team, each), edits) if not _abandoned(team, edit)]


def accept(team: Team, strays: Collection[Stray]) -> None:
    for stray in strays:
        answer_for(team, stray.id)
    team.log(Actor.PERSON, "accept", f"The person accepted {words.listed([stray.id for stray in strays])}.")


def answer_for(team: Team, path: str) -> None:
    """The person answers for whatever in the file no task does."""
    file = team.files[path]
    edits = [replace(edit, approved_by=Actor.PERSON) if _abandoned(team, edit) else edit for edit in file.edits]
    if file.accounted != file.now:
        edits.append(Edit(file.accounted, file.now, Actor.PERSON, "", approved_by=Actor.PERSON))
    team.files.put(replace(file, edits=tuple(edits)))
    team.strays.remove(path)


def edits_of(team: Team, task: Task) -> dict[str, list[Edit]]:
    """The task's edits by path, in path order."""
    found = {file.id: edits for file in team.files if (edits := [e for e in file.edits if e.task == task.id])}
    return dict(sorted(found.items()))


def approve(team: Team, task: Task, by: Actor, counts: Callable[[Edit], bool]) -> None:
    for path in edits_of(team, task):
        file = team.files[path]
        edits = (replace(e, approved_by=by) if e.task == task.id and counts(e) else e for e in file.edits)
        team.files.put(replace(file, edits=tuple(edits)))


def diff_of(team: Team, task: Task, since_round: int = 0) -> list[tuple[str, str, str]]:
    """What the task changed, as (path, before, after). A file comes twice if another task changed it in between."""
    spans: list[tuple[str, str, str]] = []
    for path, edits in edits_of(team, task).items():
        for edit in edits:
            if edit.round >= since_round:
                joins = spans and spans[-1][0] == path and spans[-1][2] == edit.before
                spans.append((path, spans.pop()[1] if joins else edit.before, edit.after))
    return [span for span in spans if span[1] != span[2]]


def content_of(team: Team, task: Task) -> str:
    return hashlib.sha256(ascii(diff_of(team, task)).encode()).hexdigest()[:16]


def unapproved_by(team: Team, seat: Actor) -> list[str]:
    """The files that an engineer is in the middle of."""
    return [file.id for file in team.files if any(e.author is seat and e.approved_by is None for e in file.edits)]


def changed_by_teammate(team: Team, seat: Actor, claims: Iterable[str]) -> list[str]:
    """Files under these claims that the teammate was the last to change."""
    found: list[str] = []
    for claim in (team.file_of(seat.teammate, claim) for claim in claims):
        if claim.endswith("/") or paths.is_pattern(claim):
            found += [path for path in team.files.ids() if paths.covers(claim, path)]
        elif claim in team.files:
            found.append(claim)
    return [path for path in found if (edits := team.files[path].edits) and edits[-1].author is seat.teammate]
