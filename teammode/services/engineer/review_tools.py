"""Tools for cross-review."""

from typing import Annotated, Literal

from teammode.core import paths as patterns
from teammode.core import review as rules
from teammode.core import words
from teammode.core.records import UNFINISHED, TaskState, Verdict
from teammode.core.refusal import Code, Refusal
from teammode.core.team import COMBINED
from teammode.services import diffs, landing
from teammode.services.engineer import reading
from teammode.services.engineer.call import Call
from teammode.services.engineer.definition import tool
from teammode.services.reporting import upkeep
from teammode.services.state import Json
from teammode.workspace import spelling
lazy from teammode.services.merging.submitting import require_submittable


@tool
def submit(call: Call, task: str, summary: Annotated[str, "What you changed, and how you tested it"]) -> Json:
    """Hand your finished task to your teammate for review. Its files are frozen until then."""
    with call.looking():
        if landing.has_worktrees(call.app, call.team_id):
            require_submittable(call.app, call.team_id, call.seat, task)
        with call.change() as team:
            rules.submit(team, call.seat, task, summary)
            strays = [{"path": path} for path in list(team.strays.ids())[:10]]
            return call.reply(team, {"strays": strays} if strays else {})


@tool
def diff(call: Call, task: str, path: Annotated[str, "Only this file or folder"] = "", page: int = 1) -> Json:
    """A task's own changes, with the contract. Works on any task, finished or not."""
    call.blocking()
    with call.enter() as team:
        team.task(task)
        only = spelling.claims(team.workdir(call.seat), [path or "."])
    found = diffs.of_task(call.app, call.team_id, task)
    whole, fixes = (
        "".join(patch.text for patch in patches if any(patterns.covers(claim, patch.path) for claim in only))
        for patches in (found.patches, found.since_findings)
    )
    changed = words.listed([f"{patch.path} +{patch.added} -{patch.removed}" for patch in found.patches], 15)
    if path and not whole:
        raise Refusal(Code.INVALID, f"{found.task.id} has not changed {only[0]}. It changed: {changed or 'nothing'}.")
    text, pages = reading.page_of(whole, page)
    reply = _context(found, changed, fixes) if page == 1 else {}
    reply |= {"diff": text} | ({"page": page, "pages": pages} if pages > 1 else {})
    narrowed = f", path={path!r}" if path else ""
    onward = f"Read on: call diff(task='{found.task.id}'{narrowed}, page={page + 1})." if page < pages else ""
    call.answered = {("submit", found.task.id)}
    with call.enter() as team:
        if page == 1 and call.seat in found.task.awaiting and (questions := upkeep.review_questions(team, found.task)):
            reply["also_consider"] = questions
        if page == 1 and team.worktrees and found.task.owner is not call.seat and found.task.state in UNFINISHED:
            reply["read_or_import_it_from"] = team.workdir(found.task.owner)
        # A later page, or one file of several, does not bring an earlier reading up to date.
        from_the_top = page == 1 and len(whole) == sum(len(patch.text) for patch in found.patches)
        if from_the_top or not rules.last_read(team, call.seat, found.task):
            rules.note_read(team, call.seat, found.task, found.content)
        return call.reply(team, reply, instead=onward)


def _context(found: diffs.Diff, changed: str, fixes: str) -> Json:
    task = found.task
    context: Json = {
        "title": words.brief(task.title, 300),
        "state": task.state,
        f"{task.owner}_says": words.brief(task.summary, 2000),
        "contract": words.brief(found.contract, 3000),
        "files": changed,
        "written_by": "Both of you. Judge your teammate's part." if found.authors[1:] else "",
        "earlier_findings": words.brief("\n".join(found.findings), 3000),
    }
    if found.findings:
        too_long = "Too long to repeat: " + words.listed([patch.path for patch in found.since_findings], 15)
        context["changed_since_findings"] = (fixes or "Nothing.") if len(fixes) < 6000 else too_long
    return {name: value for name, value in context.items() if value}


@tool
def review(
    call: Call,
    task: str,
    verdict: Literal["approve", "changes"],
    findings: Annotated[list[str] | None, "Needed for 'changes': each says where, what is wrong, and the fix"] = None,
) -> Json:
    """Approve your teammate's task after reading its diff, or return it with findings."""
    with call.looking(), call.change() as team:
        reviewed = rules.give(team, call.seat, task, Verdict(verdict), findings or ())
    landing.after_review(call.app, call.team_id)
    with call.enter() as team:
        tips = team.worktrees.tips if team.worktrees and verdict == "approve" else {}
        arrived = tips and tips[call.seat] == tips[COMBINED] and reviewed.state is TaskState.DONE
        return call.reply(
            team, {"state": reviewed.state} | ({"note": "It is in your worktree now."} if arrived else {})
        )
