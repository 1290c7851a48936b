"""Writes a project's records as files."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

from filelock import FileLock

from teammode import locations
from teammode.core.refusal import Code, Refusal
from teammode.core.reporting import escaping, log_file, periods, stories, work
from teammode.core.reporting.periods import Span
from teammode.core.reporting.stories import Story
from teammode.core.reporting.work import Diary
from teammode.services.app import App
from teammode.services.reporting import reports, summaries
from teammode.services.reporting.archive import Archive
from teammode.workspace.exclusions import Protected
from teammode.workspace.export_folder import ExportFolder, Outcome
from teammode.workspace.files import disk_refusals

CONFLICT_LOG = "references/conflict-log.csv"


def export(app: App, project_id: int, to: Path, since: date | None = None) -> Outcome:
    """With `since`, only the files that can have changed from that day on."""
    private = app.folder(app.projects.get(project_id))
    with disk_refusals(), FileLock(private / "export.lock"):
        archive = Archive(app, project_id)
        folder = ExportFolder(destination(archive, to), private)
        folder.write((path, text.encode()) for path, text in _files(archive, since))
        try:
            folder.append(CONFLICT_LOG, lambda old: log_file.addition(old, archive.conflicts.all(), archive.hide))
        except Refusal as refusal:
            why = f"{folder.top / CONFLICT_LOG}: {refusal.message} The other files are up to date."
            raise Refusal(refusal.code, why, refusal.instead) from None
    return folder.outcome


def destination(archive: Archive, to: Path) -> Path:
    try:
        top = to.expanduser().resolve()
    except (RuntimeError, ValueError) as error:
        raise Refusal(Code.BAD_PATH, f"{str(to)!r} cannot be followed: {error}", "Give a folder.") from None
    if not next(each for each in (top, *top.parents) if each.exists()).is_dir():
        raise Refusal(Code.BAD_PATH, f"{top} is a file, or lies below one.", "Give a folder.")
    inside = locations.inside(archive.project.root, str(top))
    if ".git" in top.parts or (inside and Protected(archive.project.settings.protected).covers(inside)):
        raise Refusal(Code.BAD_PATH, f"{top} is protected.", "Give another folder.")
    return top


def _files(archive: Archive, since: date | None) -> Iterator[tuple[str, str]]:
    """Summaries begin with the day of the first request."""
    if not archive.teams:
        return
    diary, today = Diary(), date.today()
    since = since and _earliest_affected(archive, since, today)
    began = periods.day_of(archive.app.teams.requests(archive.teams[0].team, range(1, 2))[0].opened_at)
    start = min(max(began, since or began), today)
    # A week or a month is always summed whole, although it may have begun earlier.
    first = min(periods.around(span, start).first for span in Span)
    for story in archive.stories_during(first, today, and_latest=True) if since else archive.all_stories():
        diary.add(work.of_request(story))
        yield from _plan_files(archive, story)
    last = max([today, *diary.days])
    summaries.add_conflicts_and_commits(archive, diary, first, last)
    worked = [day for day in diary.days if first <= day <= last]
    due = {periods.around(span, day) for day in worked for span in Span if day >= start or span is Span.DAILY}
    for period in sorted(due):
        yield f"workSummaries/{period.span}/{period.name}.md", summaries.text_of(archive, diary, period)


def _earliest_affected(archive: Archive, since: date, today: date) -> date:
    """A summary tells how the requests and conflicts that opened in it stand now."""
    opened = [story.team.request.opened_at for story in archive.stories_during(since, today, and_latest=True)]
    opened += [entry.at for entry in archive.conflicts.resolved(*periods.moments(since, today))]
    return min([since, *map(periods.day_of, opened)])


def _plan_files(archive: Archive, story: Story) -> Iterator[tuple[str, str]]:
    request = story.team.request
    week = periods.around(Span.WEEKLY, periods.day_of(request.opened_at)).name
    stem = f"tmp/by-week/{week}/{escaping.slug(archive.hide(request.goal))}-t{story.team.id}-r{request.number}"
    yield f"{stem}.plan.md", reports.plan_of(archive, story)
    rows = (step.row(archive.hide) for step in story.steps)
    yield f"{stem}.steps.csv", log_file.as_csv([stories.STEP_COLUMNS, *rows])
