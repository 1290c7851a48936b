"""A roadmap and its gates, as text and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

lazy from teammode.cli.status import advice
lazy from teammode.core.briefs.view import GatesView, Mark
lazy from teammode.core.needs import Kind, Need
lazy from teammode.services.briefs.views import Outlook


def roadmap(outlook: Outlook) -> str:
    view = outlook.view
    assert view.roadmap
    brief = view.roadmap.brief
    lines = [brief.title, view.headline, f"Path: {view.path}. {brief.why} Integrity: {brief.mode}."]
    lines += [""] if view.steps else []
    for step in view.steps:
        each = step.milestone
        after = f" (after {', '.join(each.after)})" if each.after else ""
        lines.append(f"{each.id:<6}{step.status:<10}{each.title}{after}")
        if each.done:
            lines.append(" " * 16 + "; ".join(f"{mark.gate.label}: {mark.verdict}" for mark in step.marks))
    return "\n".join([*lines, *present(outlook), "", f"The request, plan and progress are in {outlook.artifacts}"])


def present(outlook: Outlook) -> list[str]:
    """The gates of the latest request, the agents at work, and what waits for the person."""
    lines = []
    if gates := outlook.view.gates:
        lines += ["", *_verdicts(gates)]
    if outlook.agents:
        lines += ["", "Agents", *(f"  {each.role:<23}{each.state:<9}{each.doing}" for each in outlook.agents)]
    for ask in outlook.view.asks:
        lines += ["", advice(Need(Kind(ask.matter), ask.title, ask.detail, ask.subjects))]
    return [line.rstrip() for line in lines]


def _verdicts(gates: GatesView) -> Iterator[str]:
    round = f", round {gates.round}" if gates.round else ""
    yield f"Gates of {gates.milestone or f'request {gates.request}'}{round}: {gates.standing.label}"
    for mark in gates.marks:
        yield f"  {mark.gate.label}: {mark.verdict}. {mark.judgement.summary if mark.judgement else ''}"
        for finding in mark.judgement.findings if mark.judgement else ():
            yield f"    - {finding.path}: {finding.text}" if finding.path else f"    - {finding.text}"
    yield from (f"  Flagged: {flag.text}" for flag in gates.flags)
    if gates.overruled:
        yield f"  You let it through: {gates.overruled}"


def facts(outlook: Outlook) -> dict[str, Any]:
    view, gates = outlook.view, outlook.view.gates
    found: dict[str, Any] = {"team": outlook.team}
    if kept := view.roadmap:
        found |= {"title": kept.brief.title, "phase": kept.phase, "path": view.path, "mode": kept.brief.mode}
        found |= {"progress": view.headline, "artifacts": str(outlook.artifacts)}
    shown = ("id", "title", "outcome", "after", "requirements", "tracks", "request", "summary", "rounds", "overruled")
    found["milestones"] = [
        {name: getattr(step.milestone, name) for name in shown} | {"status": step.status, "gates": _marks(step.marks)}
        for step in view.steps
    ]
    found["gates"] = gates and asdict(gates) | {"marks": _marks(gates.marks)}
    return found | {"agents": list(map(asdict, outlook.agents)), "needs": list(map(asdict, view.asks))}


def _marks(marks: tuple[Mark, ...]) -> list[dict[str, Any]]:
    return [
        (asdict(mark.judgement) if mark.judgement else {}) | {"gate": mark.gate, "verdict": mark.verdict}
        for mark in marks
    ]
