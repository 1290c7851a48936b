"""Claims on paths and resources: one holder at a time, granted all or nothing."""

from collections.abc import Collection, Iterable, Sequence

from teammode.core import files, paths, seats, words
from teammode.core.records import Actor, Claim, Policy, Task, TaskState
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team


class Conflict(Refusal):
    """Somebody holds what was wanted, or was in line for it first."""

    def __init__(self, wanted: str, held: Claim, how: str) -> None:
        through = "" if paths.fold(wanted) == held.id else f", which overlaps {wanted}"
        super().__init__(Code.CONFLICT, f"{held.holder} {how} {held.path}{_for(held)}{through}.")
        self.wanted, self.held = wanted, held


def _for(claim: Claim) -> str:
    return f" for {claim.task}" if claim.task else ""


def require_claimable(team: Team, wanted: Iterable[str]) -> None:
    for path in wanted:
        if paths.is_protected(path, team.project.settings.protected):
            raise Refusal(
                Code.BAD_PATH,
                f"{path} is protected, so nobody may claim it.",
                "Leave it out. If it has to change, ask the person with say(to='person').",
            )


def is_about_the_link(team: Team, seat: Actor, link: str) -> bool:
    """Whether naming a symbolic link means the link: it is a stray, is held as such, or is protected."""
    stray = team.file_of(seat, link) in team.strays
    return stray or paths.fold(link) in team.claims or paths.is_protected(link, team.project.settings.protected)


def conflict(team: Team, seat: Actor, task: Task | None, wanted: Collection[str]) -> Conflict | None:
    if found := _held(team, seat, task, wanted):
        return found
    line = seats.in_line_for(team, seat.teammate)
    # The first in line has first pick, but only once all that it waits for is free: sooner, both would be stuck.
    if line and not seats.in_line_for(team, seat) and not _held_by_others(team, seat.teammate):
        for path in wanted:
            for first in line:
                if paths.is_resource(path) == paths.is_resource(first) and paths.overlap(path, first):
                    return Conflict(path, Claim(paths.fold(first), first, seat.teammate, "", 0), "is first in line for")
    return None


def _held(team: Team, seat: Actor, task: Task | None, wanted: Iterable[str]) -> Conflict | None:
    for path in wanted:
        if not paths.is_resource(path):
            held = next((each for each in team.claims.overlapping(path) if not task or each.task != task.id), None)
        elif (held := team.leases.get(paths.fold(path))) and held.holder is seat:
            held = None
        if held:
            return Conflict(path, held, "holds")
    return None


def _held_by_others(team: Team, waiter: Actor) -> Conflict | None:
    return _held(team, waiter, team.active_task(waiter), seats.in_line_for(team, waiter))


def grant(team: Team, seat: Actor, task: Task | None, wanted: Collection[str]) -> list[str]:
    """Returns those that were not held already."""
    if found := conflict(team, seat, task, wanted):
        raise found
    new = []
    for path in wanted:
        table, owner = (team.leases, "") if paths.is_resource(path) or not task else (team.claims, task.id)
        if (id := paths.fold(path)) not in table:
            new.append(table.put(Claim(id, path, seat, owner, team.now)).path)
    return new


def claim(team: Team, seat: Actor, wanted: Sequence[str]) -> list[str]:
    """Returns the strays that joined the task's diff."""
    team.require_request()
    if team.request.split_at is None:
        raise Refusal(Code.WRONG_STAGE, "Nothing can be claimed until the split is confirmed.")
    task = team.active_task(seat)
    if on_disk := [path for path in wanted if not paths.is_resource(path)]:
        require_claimable(team, on_disk)
        if team.project.settings.policy is Policy.READ_ONLY:
            raise Refusal(Code.NEEDS_APPROVAL, "The person made this project read-only, so no path can be claimed.")
        if task is None:
            raise Refusal(Code.NO_ACTIVE_TASK, "A path is claimed for a task, and you have no active one.")
    if new := grant(team, seat, task, wanted):
        team.log(seat, "claim", f"{seat} claimed {words.listed(new)}.", subject=task.id if task else "")
    return files.adopt_strays(team, task, on_disk) if task and team.strays else []


def require_safe_wait(team: Team, seat: Actor, held: Claim) -> None:
    """Refuse a wait that only the waiter could end."""
    if held.holder is seat and team.tasks[held.task].state is not TaskState.REVIEW:
        raise Refusal(
            Code.DEADLOCK,
            f"You hold {held.path} yourself, for {held.task}, so waiting would never end.",
            f"Call release(paths={[held.path]}), then claim it again.",
        )
    theirs = _held_by_others(team, seat.teammate)
    if held.holder is not seat and theirs and theirs.held.holder is seat:
        raise Refusal(
            Code.DEADLOCK,
            f"{held.holder} holds {held.path} and is waiting for your {theirs.held.path}, so neither wait would end.",
            f"Call release(paths={[theirs.held.path]}); your edits stay in your task's diff. Then claim again.",
        )


def named(team: Team, given: Iterable[str]) -> list[Claim]:
    """The claims that these spellings name, or that lie inside them."""
    found: dict[str, Claim] = {}
    for path in given:
        id = paths.fold(path)
        if exact := (team.leases if paths.is_resource(path) else team.claims).get(id):
            found[id] = exact
        if not paths.is_resource(path):
            for held in team.claims.overlapping(path):
                if paths.within(held.path, path) or held.id.rstrip("/") == id.rstrip("/"):
                    found[held.id] = held
    return list(found.values())


def releasable(team: Team, seat: Actor, given: Sequence[str]) -> list[Claim]:
    """What a release would free. A path that nobody holds is no fault, so a repeated release does no harm."""
    mine: dict[str, Claim] = {}
    for path in given:
        under = named(team, [path])
        own = [held for held in under if held.holder is seat]
        if not own and (held := under[0] if under else next(team.claims.overlapping(path), None)):
            if held.holder is not seat:
                raise Refusal(Code.NOT_OWNER, f"{held.holder} holds {held.path}{_for(held)}, and you do not.")
            raise Refusal(
                Code.INVALID,
                f"You hold {path} only as part of {held.path}.",
                f"Call release(paths={[held.path]}), then claim the parts that you still need.",
            )
        mine |= {held.id: held for held in own}
    for held in mine.values():
        if held.task and team.tasks[held.task].state is TaskState.REVIEW:
            raise Refusal(Code.WRONG_STAGE, f"{held.path} is frozen while {held.task} is in review.")
    return list(mine.values())


def free(team: Team, by: Actor, held: Collection[Claim]) -> None:
    # Left for the next claimant to take in, strays here would be their own author's to approve.
    for task in {team.tasks[each.task] for each in held if each.task and team.strays}:
        if task.state is not TaskState.REVIEW and by is task.owner:
            files.adopt_strays(team, task, [each.path for each in held])
    for each in held:
        (team.claims if each.task else team.leases).remove(each.id)
    if held:
        told = "".join(sorted({each.holder for each in held} - {by}))
        team.log(by, "release", f"{by.label} released {words.listed([each.path for each in held])}.", to=told)


def drop(team: Team, task: Task) -> None:
    for held in list(team.claims.having(task.id)):
        team.claims.remove(held.id)
