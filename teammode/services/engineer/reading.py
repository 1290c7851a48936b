"""Longer things that an engineer reads: its briefing, and whatever a reply had to cut."""

import json

from teammode.core import criteria, split, words
from teammode.core.records import UNFINISHED, Actor, Task, Verdict
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team
from teammode.services import state
from teammode.services.app import App
from teammode.services.state import Json

PAGE = 14_000  # Characters, as escaped in a reply.


def page_of(text: str, number: int) -> tuple[str, int]:
    """One page, ending with a whole line where it can, and how many pages there are."""
    pages: list[tuple[int, int]] = []
    start = 0
    while start < len(text) or not pages:
        room = PAGE
        while len(json.dumps(text[start : start + room], ensure_ascii=False)) > PAGE:
            room = room * 9 // 10
        end = start + room
        if end < len(text):
            end = text.rfind("\n", start + room // 2, end) + 1 or end
        pages.append((start, end))
        start = end
    if not 1 <= number <= len(pages):
        raise Refusal(Code.INVALID, f"There is no page {number}: the last is {len(pages)}.")
    return text[slice(*pages[number - 1])], len(pages)


def briefing(app: App, team: Team, seat: Actor) -> Json:
    """With the state, all that a new or compacted chat needs to go on."""
    brief: Json = {"checks": list(team.project.settings.checks)[:10], "changes": team.project.settings.policy}
    if team.busy:
        brief["contract"] = words.brief(team.request.contract, 3000)
        brief["plans"] = {plan.id: words.brief(plan.text, 1500) for plan in team.plans}
        brief["your_tasks"] = [about(task) for task in team.tasks_in(*UNFINISHED, owner=seat)[:3]]
    heard = range(team.request.opened_in, team.presence[seat].heard + 1)
    messages = [
        words.brief(event.words, 1000)
        for event in app.events.latest(team.id, 50, kinds=["message"], revisions=heard)
        if event.actor is Actor.PERSON and seat in event.to and event.request == team.number
    ]
    brief["person_said_earlier"] = messages[:5][::-1]
    return {name: value for name, value in brief.items() if value}


def split_of(team: Team) -> Json:
    """What an engineer is asked to confirm."""
    firsts = filter(None, (split.first_task(team, seat) for seat in team.workers))
    tasks: Json = {task.owner: f"{task.id} on {words.listed(task.scope, 10)}" for task in firsts}
    return tasks | {"contract": words.brief(team.request.contract, 3000)}


def about(task: Task, most: int = 1000) -> Json:
    returned = [each for each in task.reviews if each.verdict is Verdict.CHANGES]
    facts: Json = {
        "id": task.id,
        "title": words.brief(task.title, most),
        "paths": words.listed(task.scope, most // 50),
        "detail": words.brief(task.detail, most),
        f"{task.note_by}_says": words.brief(task.note, most),
        "findings": words.brief("\n".join(returned[-1].findings), 2 * most) if returned else "",
    }
    return {name: value for name, value in facts.items() if value}


def whole(app: App, team: Team, name: str) -> str:
    """The full text of something that a reply cut."""
    name = name.strip()
    if name.upper() in team.tasks:
        task = team.task(name)
        return json.dumps(about(task, 10**6) | {"summary": task.summary}, ensure_ascii=False, indent=0)
    if name[1:].isdecimal() and name[0] in "Ee" and (event := app.events.get(team.id, int(name[1:20]) % 2**62)):
        return event.words
    match name.lower():
        case "goal":
            return team.request.goal
        case "contract":
            return team.request.contract
        case "plans":
            return "\n\n".join(f"{plan.id} says:\n{plan.text}" for plan in team.plans)
        case "criteria":
            return "\n".join(f"{each.id}. {criteria.as_line(each)}" for each in team.criteria)
        case "tasks" | "claims" | "strays" as listed:
            return "\n".join(json.dumps(each, ensure_ascii=False) for each in state.of(team, whole=True)[listed])
    raise Refusal(
        Code.INVALID,
        f"There is no {words.brief(name, 40)!r} to show.",
        "Give a task id, or goal, criteria, contract, plans, tasks, claims or strays.",
    )
