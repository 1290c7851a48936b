"""The state, as engineers and `teammode status --json` get it."""

from collections.abc import Callable, Collection, Iterable
from itertools import chain, islice
from typing import Any

from teammode.core import evidence, merging, progress, staffing, words
from teammode.core.records import SEATS, UNFINISHED, Actor, Claim, Criterion, Task, TaskState
from teammode.core.team import Team, number_of

Json = dict[str, Any]

_SHOWN = {"criteria": 40, "tasks": 20, "claims": 12, "strays": 10}


def of(team: Team, seat: Actor | None = None, *, whole: bool = False) -> Json:
    """Unless `whole`, long lists and texts are cut, and `more` counts the rest."""

    def text(words_: str, most: int = 300) -> str:
        return words_ if whole else words.brief(words_, most)

    def task(each: Task) -> Json:
        entry: Json = {"id": each.id, "title": text(each.title), "owner": each.owner, "reviewer": each.owner.teammate}
        entry["state"] = each.state
        if whole or (not each.started and each.state is TaskState.TODO):
            entry["paths"] = list(each.scope) if whole else [text(path) for path in each.scope[:6]]
        return entry | ({"after": list(each.after)} if each.after and (whole or len(each.after) < 10) else {})

    def criterion(each: Criterion) -> Json:
        proof = evidence.proof(team, each)
        entry: Json = {"id": each.id, "text": text(each.text, 500), "verified": proof is evidence.Proof.VERIFIED}
        entry |= {"check": text(each.check, 200)} if each.check else {}
        entry |= {"evidence": "from before any change"} if evidence.is_from_before_the_work(team, each) else {}
        return entry | ({} if proof in (evidence.Proof.NONE, evidence.Proof.VERIFIED) else {"evidence": proof})

    def claim(each: Claim) -> Json:
        return {"path": text(each.path), "holder": each.holder, "task": each.task or None}

    state: Json = {
        "stage": team.stage,
        "paused": team.paused,
        "goal": text(team.request.goal, 4000),
        "engineers": [_engineer(progress.engineer(team, seat), team) for seat in SEATS],
        "workdir": team.workdir(seat) if seat else team.project.root,
    }
    if team.request.why:
        state["staffing"] = staffing.described(team)
    if team.worktrees and seat:
        ports = merging.ports(team.worktrees.name, seat)
        state["ports"] = f"{ports[0]}-{ports[-1]}"
    elif team.worktrees:
        state["worktrees"] = {place: team.workdir(place) for place in merging.PLACES}
    more: dict[str, int] = {}

    def add[T](name: str, records: Iterable[T], count: int, entry: Callable[[T], Json]) -> None:
        state[name] = [entry(each) for each in islice(records, None if whole else _SHOWN[name])]
        if count > len(state[name]):
            more[name] = count - len(state[name])

    add("criteria", team.criteria, len(team.criteria), criterion)
    add("tasks", team.tasks if whole else _pressing(team), len(team.tasks), task)
    add("claims", chain(team.leases, team.claims), len(team.leases) + len(team.claims), claim)
    add("strays", team.strays, len(team.strays), lambda stray: {"path": text(stray.id)})
    if team.control.queue:
        state["queued"] = len(team.control.queue)
    return state | ({"more": more} if more else {})


def _pressing(team: Team) -> Collection[Task]:
    order = (TaskState.ACTIVE, TaskState.REVIEW, *UNFINISHED, *TaskState)
    tasks = chain.from_iterable(team.tasks.having(state) for state in dict.fromkeys(order))
    return sorted(islice(tasks, _SHOWN["tasks"]), key=number_of)


def _engineer(engineer: progress.Engineer, team: Team) -> Json:
    return {"id": engineer.seat, "joined": team.seats[engineer.seat].joins > 0, "status": engineer.doing}
