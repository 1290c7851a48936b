"""Making a team's worktrees, and clearing them away."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from teammode.core import merging, words
from teammode.core.merging import PLACES
from teammode.core.records import Actor, Project, Worktrees
from teammode.core.refusal import Code, Refusal
from teammode.services.app import App
from teammode.workspace import history, ignored_work, worktrees
from teammode.workspace.commands import run_command
from teammode.workspace.files import disk_refusals
from teammode.workspace.repository import DETACHED, Repository, find_repository
from teammode.workspace.worktrees import Worktree

_UNUSED = ".unused"


def site_of(app: App, project: Project, name: str) -> Path:
    return app.folder(project).resolve() / "worktrees" / name


@contextmanager
def made(app: App, project: Project) -> Iterator[Worktrees]:
    """Three worktrees at the person's last commit, ready to use. They go again if the block fails."""
    root = Path(project.root)
    main = worktrees.repository_with_commit(root)
    if (branch := main.branch()) == DETACHED:
        raise Refusal(Code.INVALID, "Worktrees need a branch to merge into.", "Switch to one first.")
    name, tip = secrets.token_hex(3), history.tip_of(main, branch)
    site = site_of(app, project, name)
    trees = Worktrees(name, str(site), main.prefix(root), branch, dict.fromkeys(PLACES, tip))
    with _on_trial(app, project, trees):
        for place in PLACES:
            worktrees.add(root, site / place, merging.branch_of(trees, place), tip)
            set_up(project, site / place / trees.prefix, environment(trees, place))
        yield trees


@contextmanager
def _on_trial(app: App, project: Project, trees: Worktrees) -> Iterator[None]:
    """A note beside the worktrees says that no team has them yet. If this is killed, the next finds the note."""
    note = Path(trees.site).with_suffix(_UNUSED)
    with disk_refusals():
        note.parent.mkdir(mode=0o700, exist_ok=True)
        with FileLock(note.with_name("making.lock")):
            _clear_unused(app, project, note.parent)
            note.write_bytes(os.fsencode(trees.branch))
            try:
                yield
            finally:
                _clear_unused(app, project, note.parent)


def _clear_unused(app: App, project: Project, folder: Path) -> None:
    for note in folder.glob(f"*{_UNUSED}"):
        site = note.with_suffix("")
        with suppress(Refusal, OSError):  # The note stays, for the next try.
            teams = (each.team for each in app.teams.all() if each.project == project.id)
            if all(app.project_of(team).site != str(site) for team in teams):
                _remove_unused(app, project, Worktrees(site.name, str(site), "", os.fsdecode(note.read_bytes()), {}))
            note.unlink()


def _remove_unused(app: App, project: Project, trees: Worktrees) -> None:
    """Raises OSError if some of them hold work, and so stay."""
    main = worktrees.repository_with_commit(Path(project.root))
    for place in PLACES:
        worktree = Worktree(Path(trees.site, place), merging.branch_of(trees, place))
        tip = history.tip_of(main, worktree.branch)
        if not tip or _merged(main, tip, trees):
            worktree.remove_unused(main)
            if tip and not worktree.folder.exists():
                history.drop_branch(main, worktree.branch, tip)
    with suppress(FileNotFoundError):
        os.rmdir(trees.site)
        shutil.rmtree(app.snapshots(replace(project, site=trees.site)).folder)


def _merged(main: Repository, tip: str, trees: Worktrees) -> bool:
    theirs = history.tip_of(main, trees.branch)
    return bool(theirs) and history.contains(main, theirs, tip)


def set_up(
    project: Project, workdir: Path, variables: dict[str, str], stop: Callable[[], bool] = lambda: False
) -> None:
    """Give a fresh worktree or copy what git ignores and the checks need, such as installed dependencies."""
    settings = project.settings
    with disk_refusals():
        workdir.mkdir(parents=True, exist_ok=True)
    own, idle = find_repository(workdir), not (settings.copied or settings.set_up)
    with ignored_work.setting_up(own, idle=idle) if own and own.git_dir != own.common_dir else nullcontext():
        _copy_and_run(project, workdir, variables, stop)


def _copy_and_run(project: Project, workdir: Path, variables: dict[str, str], stop: Callable[[], bool]) -> None:
    settings = project.settings
    with disk_refusals():
        worktrees.copy_ignored(Path(project.root), settings.copied, workdir)
    if (
        settings.set_up
        and (outcome := run_command(settings.set_up, workdir, settings.check_seconds, stop, variables)).status != 0
    ):
        raise Refusal(
            Code.CHECK_FAILED,
            f"The set-up command failed in {workdir}:\n{words.printable(outcome.output[-2000:])}\n",
            "Correct it with: teammode project set --set-up COMMAND",
        )


def environment(trees: Worktrees | None, place: str) -> dict[str, str]:
    """For a command or an engineer that runs there."""
    if trees is None:
        return {}
    ports = merging.ports(trees.name, place)
    return {"PORT": str(ports[0]), "TEAMMODE_PORTS": f"{ports[0]}-{ports[-1]}"}


def clear_away(project: Project, trees: Worktrees) -> list[str]:
    """Remove what is clean and merged. Returns where everything else is."""
    kept = []
    for place in PLACES:
        folder, branch = Path(trees.site, place), merging.branch_of(trees, place)
        where = f"{folder}, on the branch {branch}"
        with suppress(Refusal):
            main = worktrees.repository_with_commit(Path(project.root))
            tip = history.tip_of(main, branch)
            if tip and _merged(main, tip, trees) and worktrees.remove_if_clean(main.top, folder):
                history.drop_branch(main, branch, tip)
            elif ignored := worktrees.ignored_work_in(folder):
                where += f", with {words.listed(ignored, 3)}, which git ignores"
        if folder.exists():
            kept.append(where)
    return kept


def after_end(app: App, team_id: int) -> list[str]:
    with app.teams.read(team_id) as team:
        project, trees = team.project, team.worktrees
    kept = clear_away(project, trees) if trees else []
    if kept:
        with app.teams.change(team_id) as team:
            team.sites.put(replace(team.sites[""], kept=tuple(kept)))
            team.log(Actor.APP, "kept", f"Unmerged work is kept in {'; '.join(kept)}.")
    return kept
