"""`teammode status` and `teammode diff`: the progress view in a terminal."""

import shlex

from teammode.cli.decisions import TaskId
from teammode.cli.door import HERE, AsJson, Where, app, group, show, team_at
lazy from teammode.core import words
lazy from teammode.core.needs import Need
lazy from teammode.core.progress import Progress
lazy from teammode.core.records import Actor
lazy from teammode.services import decisions, progress, state, teams

commands = group()

# The command that answers each kind of need. `{}` stands for its subjects.
_ANSWERS = {
    "kickoff": "teammode kickoff {first}",
    "resume": "teammode resume",
    "wiped": "teammode recover, or teammode recover --dismiss",
    "parked": "teammode engineers retry {}",
    "permission": "teammode engineers allow {0}, or teammode engineers deny {0}",
    "gates": "teammode gates show, then teammode gates retry or teammode gates overrule",
    "roadmap": "teammode brief resume",
    "agent": "teammode workflow allow {0}, or teammode workflow deny {0}",
    "merge": "teammode merge",
    "evidence": "teammode approve evidence {}",
    "command": "teammode approve command {}",
    "criterion": "teammode waive {}",
    "split": "teammode approve split",
    "approve_task": "teammode diff {0}, then teammode approve task {0}",
    "settle_task": "teammode diff {0}, then teammode approve task {0} or teammode decline task {0} --finding TEXT",
    "blocked_task": "teammode say, teammode reassign {0} or teammode cancel --task {0}",
    "question": "teammode say {} TEXT",
    "strays": "teammode stray accept {0}, or teammode stray restore {0}",
    "request": "teammode request --goal TEXT --criterion TEXT",
}


@commands.command()
def status(path: Where = HERE, as_json: AsJson = False) -> None:
    """Show the team's progress, and what it needs from you."""
    team_id = team_at(path)
    trouble = progress.catch_up(app(), team_id)
    view = progress.of(app(), team_id)
    recommended = trouble or advice(view.recommended)
    with app().teams.read(team_id) as team:
        facts: state.Json = state.of(team, whole=True) | {"revision": team.revision} if as_json else {}
    needs = [{"kind": need.kind, "text": advice(need), "subjects": need.subjects} for need in view.needs]
    text = "" if as_json else _described(view, recommended)
    show(as_json, text, team=team_id, request=view.request.number, **facts, needs=needs, recommended=recommended)


def advice(need: Need) -> str:
    parts = [f"{need.title}.", need.detail]
    if need.kind == "nudge":
        parts.append(f'Nudge: "{teams.nudge(Actor(need.subjects[0]))}"')
    elif answer := _ANSWERS.get(need.kind):
        subjects = shlex.join(need.subjects) if len(need.subjects) <= 5 else "FILE..."
        parts.append("Run: " + answer.format(subjects, first="".join(need.subjects[:1])))
    return "\n".join(filter(None, parts))


def _described(view: Progress, recommended: str) -> str:
    def section(title: str, lines: list[str]) -> list[str]:
        rest = [f"… and {len(lines) - 30:,} more"] if len(lines) > 30 else []
        return ["", title, *(f"  {line}".replace("\n", "\n    ") for line in lines[:30] + rest)] if lines else []

    def mark(settled: bool) -> str:
        return "[x]" if settled else "[ ]"

    stage = f"{view.stage}{', paused' if view.paused else ''}"
    return "\n".join(
        [
            words.brief(view.request.goal, 300),
            f"{view.project.root}, request {view.request.number}: {stage}",
            *filter(None, [view.staffing]),
            *section("Engineers", [f"{each.seat}  {each.doing}" for each in view.engineers]),
            *section("Tasks", [f"{t.id}  {t.owner}  {t.state:<9}  {words.brief(t.title)}" for t in view.tasks]),
            *section("Claims", [f"{claim.holder}  {claim.task or '--'}  {claim.path}" for claim in view.claims]),
            *section("Strays", [stray.id for stray in view.strays]),
            *section(
                "Criteria",
                [f"{mark(c.proof.settled)} {c.criterion.id}  {c.criterion.text} ({c.account})" for c in view.criteria],
            ),
            *section("Watcher", [view.watch_trouble] if view.watch_trouble else []),
            *section("Queued", [words.brief(wish.goal) for wish in view.queue]),
            *section("Recommended", [recommended]),
            *section("Also", [advice(need) for need in view.needs[1:]]),
        ]
    )


@commands.command()
def diff(task: TaskId, path: Where = HERE, as_json: AsJson = False) -> None:
    """Print a task's own changes."""
    text = "".join(patch.text for patch in decisions.read_task(app(), team_at(path), task).patches)
    show(as_json, text or "It has changed nothing.", diff=text)
