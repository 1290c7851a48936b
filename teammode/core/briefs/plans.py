"""An Orchestrator's plan is taken only if it can be carried out, and covers the whole brief."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from teammode.core import limits, words
from teammode.core.briefs.records import AUDIT, Brief, Milestone, Route
from teammode.core.briefs.shapes import list_of, record, sentence
from teammode.core.refusal import Code, Refusal

MILESTONES = 200

PLAN = record(
    milestones=list_of(
        record(
            id=sentence(40),
            title=sentence(120),
            outcome=sentence(1000),
            after=list_of(sentence(40), MILESTONES),
            requirements=list_of(sentence(40), limits.CRITERIA),
            tracks=list_of(sentence(300), 6),
        ),
        MILESTONES,
        least=1,
    )
)
HANDOVER = record(instructions=sentence(2500), note={"type": "string", "maxLength": 1500})


def read(brief: Brief, entries: Sequence[Mapping[str, Any]]) -> list[Milestone]:
    """`entries` fit `PLAN`. They are numbered anew, each after all that it needs and otherwise as they came."""
    planned: dict[str, Mapping[str, Any]] = {}
    for entry in entries:
        if planned.setdefault(_id(entry["id"]), entry) is not entry:
            raise Refusal(Code.INVALID, f"The plan has two milestones called {_id(entry['id'])}.")
    needs = {id: _ids(entry["after"]) for id, entry in planned.items()}
    covers = {id: _ids(entry["requirements"]) for id, entry in planned.items()}
    known = [each.id for each in brief.demands]
    for id in planned:
        if missing := [other for other in needs[id] if other not in planned]:
            raise Refusal(Code.INVALID, f"{id} comes after {words.listed(missing)}, which the plan does not have.")
        if missing := [other for other in covers[id] if other not in known]:
            raise Refusal(Code.INVALID, f"{id} names {words.listed(missing)}, which the brief does not have.")
    covered = {each for ids in covers.values() for each in ids}
    if left := [each.id for each in brief.requirements if each.id not in covered]:
        raise Refusal(Code.INVALID, f"No milestone meets {words.listed(left, 30)}.")
    names = {id: f"M{number}" for number, id in enumerate(_ordered(needs), 1)}
    return [
        Milestone(
            name,
            words.one_line(planned[id]["title"]),
            words.printable(planned[id]["outcome"]).strip(),
            tuple(names[other] for other in needs[id]),
            covers[id],
            tuple(map(words.one_line, planned[id]["tracks"])),
        )
        for id, name in names.items()
    ]


def _ordered(needs: Mapping[str, Sequence[str]]) -> list[str]:
    sorter = TopologicalSorter(needs)
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = " needs ".join(reversed(error.args[1]))
        raise Refusal(Code.INVALID, f"The plan goes in a circle: {words.brief(cycle, 400)}.") from None
    order: list[str] = []
    ready: set[str] = set()
    while sorter.is_active():
        ready.update(sorter.get_ready())
        order.append(next(id for id in needs if id in ready))
        ready.remove(order[-1])
        sorter.done(order[-1])
    return order


def undivided(brief: Brief) -> list[Milestone]:
    """The plan of every path but the general one."""
    outcome = {
        Route.REVIEW: "The synthesis is in the project, in the file that the brief names or else in REVIEW.md.",
        Route.PROOF: "The checked argument is in the project, in the file that the brief names or else in PROOF.md.",
    }.get(brief.route, "The change is made whole, and kept as small as the brief allows.")
    return [Milestone("M1", brief.title, outcome, (), tuple(each.id for each in brief.requirements))]


def audit(brief: Brief, planned: Sequence[Milestone]) -> Milestone:
    needed = {id for each in planned for id in each.after}
    return Milestone(
        AUDIT,
        "Success audit",
        "The whole brief holds, end to end.",
        tuple(each.id for each in planned if each.id not in needed),
        tuple(each.id for each in brief.demands),
    )


def _id(text: str) -> str:
    return words.one_line(text).upper()


def _ids(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_id, texts)))
