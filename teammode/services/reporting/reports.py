"""A request's report, its plan, and where the plans stand."""

from datetime import date
from itertools import islice

from teammode.core.records import Event, Request
from teammode.core.reporting import stories
from teammode.core.reporting.stories import Story
from teammode.services.app import App
from teammode.services.reporting.archive import Archive
from teammode.store.conflicts import Conflicts
from teammode.workspace import chronicle

LISTED_REQUESTS = 20
_DAY = 86_400


def report(app: App, team_id: int, number: int | None = None) -> str:
    """For the team's latest request, unless given another's number."""
    with app.teams.read(team_id) as team:
        project, latest = team.project.id, team.number
    archive = Archive(app, project)
    return report_of(archive, archive.story(team_id, latest if number is None else number))


def report_of(archive: Archive, story: Story, *, with_goal: bool = True) -> str:
    team, request = story.team, story.team.request
    ended = request.closed_at or team.control.ended_at
    during = archive.app.events.milestones(team.id, request.opened_at, ended or team.now, "submit", "handoff")
    found = [event for event in during if event.request == team.number]
    submissions: dict[str, list[str]] = {step.task.id: [] for step in story.steps}
    for event in found:
        if event.kind == "submit":
            submissions[event.subject].append(event.words)
    return archive.render(
        "report",
        story=story,
        request=request,
        with_goal=with_goal,
        ended=ended,
        submissions=submissions,
        handoffs=[event for event in found if event.kind == "handoff"],
        commits=_commits(archive, story),
        conflicts=[entry for entry in archive.conflicts.of_request(team.id, team.number) if entry.status == "open"],
        final=final_check_at_completion(archive.app, team.id, request),
    )


def final_check_at_completion(app: App, team_id: int, request: Request) -> Event | None:
    if request.closed_at is None:
        return None
    found = app.events.milestones(team_id, request.closed_at, request.closed_at + _DAY, "final")
    return next((event for event in found if event.subject == str(request.number)), None)


def plan_of(archive: Archive, story: Story) -> str:
    return archive.render("plan", story=story, request=story.team.request, commits=_commits(archive, story))


def _commits(archive: Archive, story: Story) -> set[str]:
    return chronicle.existing_commits(archive.root, {step.task.commit for step in story.steps})


def plan_status(app: App, project_id: int) -> str:
    archive = Archive(app, project_id)
    last = archive.last_stories()
    return archive.render(
        "plans",
        steps=stories.blocked_first(step for story in last for step in story.steps),
        queue=[wish for story in last if not story.team.ended for wish in story.team.control.queue],
        stories=list(islice(archive.all_stories(), LISTED_REQUESTS)),
        requests=sum(each.requests for each in archive.teams),
        several=len(archive.teams) > 1,
    )


def stamp(app: App, project_id: int) -> tuple[object, ...]:
    """The project's id, and what changes whenever the store has something new for its records."""
    state: list[object] = []
    for id in [each.team for each in app.teams.all() if each.project == project_id][-1:]:
        with app.teams.read(id) as team:  # Claims are left out: they are many, and no record shows them.
            state = [id, team.control, team.request, *team.tasks, *team.criteria, *team.evidence, *team.runs]
            state += [*team.tallies, final_check_at_completion(app, id, team.request)]
    return project_id, state, Conflicts(app.database, project_id).count_open(), date.today()


def requests(app: App, project_id: int, most: int) -> list[tuple[int, Request]]:
    """The project's latest, newest first, each with its team."""
    found: list[tuple[int, Request]] = []
    for each in reversed(app.teams.all()):
        if each.project == project_id and len(found) < most:
            numbers = range(max(1, each.requests + 1 - most + len(found)), each.requests + 1)
            found += [(each.team, request) for request in reversed(app.teams.requests(each.team, numbers))]
    return found
