"""Reports, summaries, exports, the conflict log, the Final Check and audits."""

from datetime import date
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated, Any

import typer

from teammode.cli.door import HERE, AsJson, In, Where, app, group, show, team_at
from teammode.core.refusal import Code, Refusal
lazy from teammode.cli.interruption import interruption
lazy from teammode.cli.workflows.options import setup_of
lazy from teammode.cli.workflows.text import print_question
lazy from teammode.core.reporting import periods, roles
lazy from teammode.core.reporting.conflicts import Entry
lazy from teammode.core.workflows.records import RunState
lazy from teammode.services import projects
lazy from teammode.services.reporting import (
    audits,
    conflict_log,
    exports,
    final_checks,
    follow_ups,
    reports,
    settings,
    summaries,
    upkeep,
)
lazy from teammode.services.workflows import conductor

commands = group()
conflicts = group("Read the conflict log, and resolve its entries.")
commands.add_typer(conflicts, name="conflicts")


class Of(StrEnum):
    DAILY = auto()
    WEEKLY = auto()
    MONTHLY = auto()
    PLANS = auto()
    CONFLICTS = auto()


def project_at(path: Path) -> int:
    return projects.find(app(), path).id


def _markdown(as_json: bool, text: str, **facts: Any) -> None:
    show(as_json, text.rstrip(), markdown=text, **facts)


@commands.command()
def report(
    path: Where = HERE,
    request: Annotated[int | None, typer.Option(metavar="N", help="An earlier request of this team.")] = None,
    as_json: AsJson = False,
) -> None:
    """The latest request's report, as Markdown that is fit for a pull request."""
    _markdown(as_json, reports.report(app(), team_at(path), request))


@commands.command()
def summary(
    of: Annotated[Of, typer.Argument(metavar="daily|weekly|monthly|plans|conflicts", case_sensitive=False)] = Of.DAILY,
    when: Annotated[str, typer.Argument(metavar="DATE", help="2026-05-14, 2026-W20 or 2026-05.")] = "",
    path: In = HERE,
    as_json: AsJson = False,
) -> None:
    """The work of a day, week or month, by default the present one. Or the plans' status, or the open conflicts."""
    if of in (Of.PLANS, Of.CONFLICTS):
        if when:
            raise Refusal(Code.INVALID, f"A summary of {of} is of the present.", "Leave the date out.")
        if of is Of.CONFLICTS:
            return listing(path, False, as_json)
        return _markdown(as_json, reports.plan_status(app(), project_at(path)))
    period = periods.parse(periods.Span(of), when, date.today())
    found = summaries.summary(app(), project := project_at(path), period)
    upkeep.after_summary(app(), project, found)
    days = {day.isoformat(): totals for day, totals in found.days.items()}
    return _markdown(as_json, found.markdown, period=period.name, totals=found.totals, days=days)


@commands.command()
def export(
    path: Where = HERE,
    to: Annotated[str | None, typer.Option(metavar="DIR", help="Where the files go.")] = None,
    keep_current: Annotated[
        bool | None, typer.Option(help="From now on, update the files there by itself; or stop doing so.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write the plans, steps, summaries and conflict log as files. What you wrote there is never overwritten."""
    project = project_at(path)
    if keep_current is False:
        settings.keep_in(app(), project, None)
        if to is None:
            return show(as_json, "No exported files are kept current.")
    if not to:
        raise Refusal(Code.INVALID, "No folder was given.", "Give one with --to DIR.")
    outcome = exports.export(app(), project, Path(to))
    if keep_current:
        settings.keep_in(app(), project, Path(to))
    text = outcome.described() + ("\nThey are kept current from now on." if keep_current else "")
    facts: dict[str, Any] = {"written": outcome.written, "unchanged": outcome.unchanged, "kept": outcome.kept}
    return show(as_json, text, folder=str(outcome.folder), **facts)


@commands.command("final-check")
def final_check(path: Where = HERE, as_json: AsJson = False) -> None:
    """What is still open: steps, known issues, files in tmp/, changes outside the plan, and conflicts."""
    found = final_checks.on_demand(app(), project := project_at(path))
    upkeep.after_final_check(app(), project, found)
    hint = "To make one the next request: teammode follow-up N" if found else ""
    text = "\n\n".join(filter(None, (final_checks.headline(found), final_checks.numbered(found), hint)))
    items = [{"number": number, "topic": item.topic, "text": item.text} for number, item in enumerate(found, 1)]
    show(as_json, text, items=items)


@commands.command("follow-up")
def follow_up(number: Annotated[int, typer.Argument(metavar="N")], path: Where = HERE, as_json: AsJson = False) -> None:
    """Make item N of the Final Check the team's next request."""
    project = project_at(path)
    item = follow_ups.numbered(app(), project, number)
    placed = follow_ups.request(app(), project, item)
    state = "queued" if placed == "queued" else "open"
    show(as_json, f"The follow-up request is {state}: {item.text}", placed=placed, goal=item.goal)


@conflicts.command("list")
def listing(
    path: Where = HERE,
    everything: Annotated[bool, typer.Option("--all", help="Resolved ones too.")] = False,
    as_json: AsJson = False,
) -> None:
    """The open conflicts."""
    found = conflict_log.entries(app(), project := project_at(path), only_open=not everything)
    text = conflict_log.as_markdown(app(), project, found, "Conflict log" if everything else "Open conflicts")
    _markdown(as_json, text, conflicts=[_facts(entry) for entry in found])


@conflicts.command()
def resolve(
    id: Annotated[str, typer.Argument(help="As the log shows it, or its start, such as K3.")],
    note: Annotated[str, typer.Option(help="How it was resolved.")] = "",
    path: In = HERE,
    as_json: AsJson = False,
) -> None:
    """Mark an entry as resolved. The app does so by itself for all but audit findings."""
    show(as_json, f"{conflict_log.resolve(app(), project_at(path), id, note).label} is resolved.")


@commands.command()
def audit(
    role: Annotated[list[str] | None, typer.Argument(metavar="[ROLE]...", show_default=False)] = None,
    path: In = HERE,
    client: Annotated[str, typer.Option(metavar="NAME", help="claude, codex or gemini.")] = "",
    client_command: Annotated[
        str | None, typer.Option(metavar="CMD", help="Any program that answers a prompt.")
    ] = None,
    auto: Annotated[bool | None, typer.Option(help="Run nothing now, and set whether roles run by themselves.")] = None,
    as_json: AsJson = False,
) -> None:
    """Have governance roles read the latest request, and put their findings in the conflict log.

    A ROLE is adversarial, conflict-auditor, technical-validator, security, code-hygiene, docs-updater, git-operations,
    or all. The default is the first two.
    """
    project, chosen, setup = project_at(path), roles.named(role or ()), setup_of(client, client_command)
    if auto is not None:
        if role:
            raise Refusal(Code.INVALID, "Which roles run by themselves depends on the task.", "Name no role.")
        return show(as_json, settings.audit_by_itself(app(), project, auto, setup))
    run = conductor.conduct(app(), audits.create(app(), project, chosen, setup).id, print_question, interruption())
    found = audits.found_by(app(), run)
    text = f"{conflict_log.as_markdown(app(), project, found, 'New findings')}\n{run.summary}"
    show(as_json, text, run=run.label, state=run.state, findings=[_facts(entry) for entry in found])
    raise typer.Exit(run.state is not RunState.COMPLETED)


def _facts(entry: Entry) -> dict[str, Any]:
    return {
        "id": entry.label,
        "request": entry.request,
        "file": entry.file,
        "finding_type": entry.kind,
        "description": entry.description,
        "resolution": entry.resolution,
        "status": entry.status,
    }
