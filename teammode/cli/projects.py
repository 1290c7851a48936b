"""`teammode project`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any
lazy from dataclasses import asdict, replace

import typer

from teammode.cli.door import HERE, AsJson, Where, app, group, show
lazy from teammode.core.records import Policy, Project, Settings
lazy from teammode.services import projects, relocation, repairs

commands = group()
project = group("Approve projects, and change their settings.")
commands.add_typer(project, name="project")


class Changes(StrEnum):
    ALLOW = "allow"
    ASK = "ask"
    READ_ONLY = "read-only"


Checks = Annotated[list[str] | None, typer.Option(metavar="CMD", help="A command that the app may run. Repeatable.")]
ChangePolicy = Annotated[
    Changes | None, typer.Option(case_sensitive=False, help="'ask' has you approve the split and each task.")
]


@project.command()
def add(path: Where = HERE, check: Checks = None, changes: ChangePolicy = None, as_json: AsJson = False) -> None:
    """Approve a project and its check commands. Changes are allowed unless you say otherwise."""
    approved = projects.approve(app(), path, check or (), Policy(changes) if changes else None)
    suggested = [each for each in projects.suggested_checks(path) if each not in approved.settings.checks]
    hints = "".join(f"\n  Suggested, not approved: --check {each!r}" for each in suggested)
    show(as_json, f"Approved {_described(approved)}{hints}", **_facts(approved), suggested=suggested)


@project.command("set")
def configure(
    path: Where = HERE,
    changes: ChangePolicy = None,
    check: Checks = None,
    drop_check: Annotated[list[str] | None, typer.Option(metavar="CMD", help="Withdraw a check.")] = None,
    protect: Annotated[list[str] | None, typer.Option(metavar="PATTERN", help="A path nobody may claim.")] = None,
    unprotect: Annotated[list[str] | None, typer.Option(metavar="PATTERN", help="Lift a protection.")] = None,
    timeout: Annotated[float | None, typer.Option(metavar="SECONDS", help="How long a check may run.")] = None,
    copy: Annotated[list[str] | None, typer.Option(metavar="PATTERN", help="Ignored files for worktrees.")] = None,
    drop_copy: Annotated[list[str] | None, typer.Option(metavar="PATTERN", help="Stop copying them.")] = None,
    set_up: Annotated[str | None, typer.Option(metavar="CMD", help="Run in each new worktree.")] = None,
    commit_tasks: Annotated[bool | None, typer.Option(help="Commit each task once it is approved.")] = None,
    file_tools: Annotated[bool | None, typer.Option(help="File tools, for chats with no file access.")] = None,
    as_json: AsJson = False,
) -> None:
    """Change a project's settings."""

    def change(old: Settings) -> Settings:
        return replace(
            old,
            policy=Policy(changes or old.policy),
            checks=projects.edited(old.checks, check or (), drop_check or ()),
            protected=projects.edited(old.protected, protect or (), unprotect or ()),
            check_seconds=old.check_seconds if timeout is None else timeout,
            copied=projects.edited(old.copied, copy or (), drop_copy or ()),
            set_up=old.set_up if set_up is None else set_up,
            commit_tasks=old.commit_tasks if commit_tasks is None else commit_tasks,
            file_tools=old.file_tools if file_tools is None else file_tools,
        )

    changed = projects.configure(app(), projects.find(app(), Path(path)).id, change)
    show(as_json, _described(changed), **_facts(changed))


@project.command()
def move(old: Path, new: Path, as_json: AsJson = False) -> None:
    """Tell the app that you moved or renamed a project's folder."""
    moved, said = relocation.move(app(), old, new)
    show(as_json, "\n".join([f"The project is now at {moved.root}.", *said]), **_facts(moved), repaired=said)


@project.command()
def repair(path: Where = HERE, as_json: AsJson = False) -> None:
    """Make the team's lost worktrees again, with the work that they held."""
    said = repairs.repair(app(), projects.find(app(), path))
    show(as_json, "\n".join(said) or "No worktree is missing.", repaired=said)


@project.command("list")
def listing(as_json: AsJson = False) -> None:
    """List the approved projects."""
    known = app().projects.all()
    text = "\n".join(map(_described, known)) or "No project is approved yet. Run: teammode project add PATH"
    show(as_json, text, projects=[_facts(each) for each in known])


def _described(project: Project) -> str:
    settings = project.settings
    lines = [
        ("Changes", settings.policy),
        ("Protected", " ".join(settings.protected)),
        *(("Check", check) for check in settings.checks),
        ("A check's timeout", f"{settings.check_seconds:g} s" if settings.checks else ""),
        ("Copied to worktrees", " ".join(settings.copied)),
        ("Set-up", settings.set_up),
        ("Commit each task", "on" * settings.commit_tasks),
        ("File tools", "on" * settings.file_tools),
    ]
    return project.root + "".join(f"\n  {name}: {value}" for name, value in lines if value)


def _facts(project: Project) -> dict[str, Any]:
    return {"project": project.id, "root": project.root, **asdict(project.settings)}
