"""The person approves projects and changes their settings."""

import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from teammode import locations
from teammode.core import claims, limits, paths, split, staffing, words
from teammode.core.records import Actor, Policy, Project, Settings
from teammode.core.refusal import Code, Refusal
from teammode.services.app import App
from teammode.services.looking import looking
lazy from teammode.workspace.suggestions import suggest_checks


def approve(app: App, folder: Path, checks: Sequence[str] = (), policy: Policy | None = None) -> Project:
    """Approving a project again adds to its checks and keeps its other settings."""
    root = root_at(folder)

    def change(old: Settings) -> Settings:
        return replace(old, checks=(*old.checks, *checks), policy=policy or old.policy)

    if known := next((project for project in app.projects.all() if project.root == root), None):
        return configure(app, known.id, change)
    return app.projects.put(root, _checked(change(Settings())))


def root_at(folder: Path) -> str:
    root = Path(os.path.realpath(folder.expanduser()))
    if not os.path.isdir(root):
        raise Refusal(Code.BAD_PATH, f"{root} is not a folder.", "Give the project's folder.")
    if root in (root.parent, Path.home().resolve()) or ".git" in root.parts or words.printable(str(root)) != str(root):
        raise Refusal(Code.BAD_PATH, f"{str(root)!r} cannot be a project.", "Give one project's own folder.")
    return str(root)


def suggested_checks(folder: Path) -> list[str]:
    return suggest_checks(Path(root_at(folder)))


def configure(app: App, project_id: int, change: Callable[[Settings], Settings]) -> Project:
    """Pass, for example, `lambda settings: replace(settings, policy=Policy.ASK)`."""
    team_id = live_team(app, project_id)
    # Edits made so far are judged by the settings under which they were made.
    with looking(app, team_id) if team_id else nullcontext(), app.database.transaction(write=True):
        before = app.projects.get(project_id)
        project = app.projects.put(before.root, _checked(change(before.settings)))
        if team_id and project.settings.team_on != before.settings.team_on:
            with app.change(team_id) as team:
                staffing.decide(team)
        if team_id and (policy := project.settings.policy) is not before.settings.policy:
            with app.change(team_id) as team:
                team.log(Actor.PERSON, "policy", f"The person set the change policy to '{policy}'.", to="AB")
                if policy is Policy.READ_ONLY:
                    claims.free(team, Actor.PERSON, list(team.claims))
                split.start_if_agreed(team)
    return project


def _checked(settings: Settings) -> Settings:
    if not 0 < settings.check_seconds <= 86400:
        raise Refusal(Code.INVALID, "A check's timeout is between 1 second and a day.", "Give it in seconds.")
    checks = tuple(dict.fromkeys(words.required(check, "check command") for check in settings.checks))
    limits.at_most(len(checks), limits.CRITERIA, "checks")
    if outside := [each for each in settings.copied if os.path.isabs(each) or ".." in each or not each.strip("./ ")]:
        raise Refusal(Code.BAD_PATH, f"{outside[0]!r} is not inside the project.", "Give a path such as .env.")
    settings = replace(settings, set_up=words.optional(settings.set_up, "set-up command"))
    names = (words.required(name, "protected path").replace("\\", "/") for name in settings.protected)
    return replace(
        settings,
        launch=settings.launch.checked(),
        checks=checks,
        protected=tuple(dict.fromkeys(paths.expand([".git", *names]))),
    )


def containing(app: App, path: Path) -> list[Project]:
    """The approved projects that hold a path, or have it in a worktree, innermost first."""
    real = os.path.realpath(path.expanduser())
    home = os.path.realpath(app.home)
    found = [
        project
        for project in app.projects.all()
        for folder in (project.root, os.path.join(home, "projects", str(project.id), "worktrees"))
        if locations.inside(folder, real) is not None
    ]
    if not found:
        instead = "Approve it: teammode project add PATH"
        if gone := [project.root for project in app.projects.all() if not os.path.isdir(project.root)]:
            instead += f"\nOr, if you moved it from {words.listed(gone, 3)}: teammode project move OLD NEW"
        raise Refusal(Code.INVALID, f"{real} is not in an approved project.", instead)
    return found[::-1]


def find(app: App, path: Path) -> Project:
    return containing(app, path)[0]


def live_team(app: App, project_id: int) -> int | None:
    return next((each.team for each in app.teams.all() if each.live and each.project == project_id), None)


def team_at(app: App, path: Path) -> int:
    """The live team that works on a path, or else the latest that did."""
    around = [project.id for project in containing(app, path)]
    teams = [each for each in app.teams.all() if each.project in around]
    if not teams:
        raise Refusal(Code.INVALID, "This project has no team yet.", "Create one: teammode create PATH --goal …")
    return max(teams, key=lambda each: (each.live, each.team)).team


def edited(old: Sequence[str], add: Sequence[str], drop: Sequence[str]) -> tuple[str, ...]:
    if missing := [each for each in drop if each not in old]:
        raise Refusal(Code.INVALID, f"{missing[0]!r} is not in the list.", f"It has: {words.listed(old, 20)}.")
    return tuple(each for each in (*old, *add) if each not in drop)
