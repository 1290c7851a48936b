"""The buttons for each thing that needs the person. The last is the recommended one."""

from collections.abc import Callable
from functools import partial

from teammode.core.needs import Kind, Need
from teammode.core.progress import Progress
from teammode.core.records import Actor
from teammode.core.team import Stage
from teammode.services import decisions, landing, launching
from teammode.window.desk import Desk
from teammode.window.detail.evidence import EvidencePage
from teammode.window.detail.request import RequestPage
from teammode.window.detail.strays import StraysPage
from teammode.window.detail.task import TaskPage
from teammode.window.panel.forms import ask_to_launch
from teammode.window.registry import Place
from teammode.window.team import deciding, settling, steering
from teammode.window.widgets.buttons import Act, Action
lazy from teammode.services import recovery
lazy from teammode.window.records.page import RecordsPage


def answers(desk: Desk, view: Progress, need: Need) -> list[Action]:
    team, subjects = view.team, need.subjects
    first, to_panel = subjects[0] if subjects else "", partial(desk.go, Place.TEAM_PANEL)

    def call(service: Callable[..., object], *arguments: object, **named: object) -> Act:
        return partial(desk.run, partial(service, desk.app, team, *arguments, **named))

    match need.kind:
        case Kind.KICKOFF:
            return [("Launch instead…", partial(ask_to_launch, desk, view, [Actor(seat) for seat in subjects]))]
        case Kind.RESUME:
            return [("Resume", partial(steering.pause_or_resume, desk, view))]
        case Kind.WIPED:
            recover = partial(settling.recover, desk, team, subjects)
            return [("It was meant", call(recovery.dismiss)), ("Recover", recover)]
        case Kind.STRAYS:
            return [
                ("Show change", lambda: desk.open(StraysPage(desk, view, subjects))),
                ("Restore", partial(settling.restore, desk, team, subjects)),
                ("It was me", partial(settling.accept, desk, team, subjects)),
            ]
        case Kind.COMMAND:
            decide = partial(call, decisions.decide_command, first)
            return [("Decline", decide(approve=False)), ("Approve command", decide(approve=True))]
        case Kind.SPLIT:
            object_to = partial(steering.message, desk, view, (Actor.A, Actor.B), need.detail)
            return [("Ask for changes…", object_to), ("Approve split", call(decisions.approve_split))]
        case Kind.APPROVE_TASK | Kind.SETTLE_TASK | Kind.BLOCKED_TASK:
            return _on_task(desk, view, need)
        case Kind.CRITERION:
            shown = next(each for each in view.criteria if each.criterion.id == first)
            return list(deciding.criterion_choices(desk, team, shown))[::-1]
        case Kind.EVIDENCE:
            show = ("Show evidence", lambda: desk.open(EvidencePage(desk, view, first)))
            return [show, ("Confirm", partial(deciding.confirm_evidence, desk, team, first))]
        case Kind.QUESTION:
            answer = partial(steering.message, desk, view, (Actor(first),), need.detail)
            return [("Dismiss", call(decisions.dismiss_question, Actor(first))), ("Answer…", answer)]
        case Kind.NUDGE:
            reseat = partial(steering.reseat, desk, view, Actor(first))
            return [("Reseat…", reseat), ("Copy nudge", partial(steering.copy_nudge, desk, Actor(first)))]
        case Kind.PARKED:
            return [(Place.TEAM_PANEL, to_panel), ("Retry", call(launching.retry, Actor(first)))]
        case Kind.CAP:
            return [("Raise the cap", to_panel)]
        case Kind.PERMISSION:
            decide = partial(call, launching.decide, Actor(first), subjects[1])
            return [("Deny", decide(allow=False)), ("Allow", decide(allow=True))]
        case Kind.GATES | Kind.ROADMAP | Kind.AGENT:
            return [("Open the roadmap", partial(desk.go, Place.LARGE_PROJECTS))]
        case Kind.MERGE:
            return [("Try again", call(landing.try_again))]
        case Kind.REQUEST:
            look_back = ("How it went", lambda: desk.open(RequestPage(desk, view)))
            report = ("Report", partial(_open_report, desk, view))
            return [report, look_back, ("New request…", partial(steering.request, desk, view))]
    return [("Create a new team", partial(steering.request, desk, view))] if view.stage is Stage.ENDED else []


def _open_report(desk: Desk, view: Progress) -> None:
    desk.project = view.project.id
    desk.open(RecordsPage(desk, back=True))


def _on_task(desk: Desk, view: Progress, need: Need) -> list[Action]:
    task = next(each for each in view.tasks if each.id == need.subjects[0])
    if need.kind is Kind.BLOCKED_TASK:
        answer = partial(steering.message, desk, view, (task.owner,), need.detail)
        return [*list(deciding.task_choices(desk, view, task))[::-1], ("Answer…", answer)]
    return [
        ("Show diff", lambda: desk.open(TaskPage(desk, view, task.id))),
        ("Return…", partial(deciding.send_back, desk, view.team, task)),
        ("Approve", partial(deciding.approve, desk, view.team, task, task.content)),
    ]
