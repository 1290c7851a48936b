"""After a folder has moved or a backup was restored, whatever lies outside the store is made to fit it again."""

import secrets
from dataclasses import replace
from pathlib import Path

from teammode.core import merging, words
from teammode.core.merging import PLACES
from teammode.core.records import Actor, Project, Worktrees
from teammode.core.refusal import Code, Refusal
from teammode.services import commits, projects
from teammode.services.app import App
from teammode.services.worktrees import environment, set_up, site_of
from teammode.workspace import history, lost_worktrees, worktrees
from teammode.workspace.files import disk_refusals, folder_gone


def repair_all(app: App) -> list[str]:
    said: list[str] = []
    for project in app.projects.all():
        try:
            said += repair(app, project) if Path(project.root).is_dir() or projects.live_team(app, project.id) else ()
        except Refusal as refusal:
            said.append(str(refusal))
    return said


def repair(app: App, project: Project) -> list[str]:
    """Link the app's worktrees and commit guard up again, and remake lost worktrees. Says what it did."""
    if not (root := Path(project.root)).is_dir():
        raise folder_gone(root)
    if commits.is_guarded(project):
        commits.install_guard(app, project)
    if (team_id := projects.live_team(app, project.id)) and app.project_of(team_id).site:
        return remake_lost(app, team_id)
    with disk_refusals():
        lost_worktrees.relink(root, app.home.resolve(), ())
    return []


def remake_lost(app: App, team_id: int, *, equipped: bool = True) -> list[str]:
    """Each is made from its branch and the last snapshot. Unless `equipped`, it gets no set-up."""
    if not (project := app.project_of(team_id)).site:
        return []
    said = _bring_home(app, team_id, project)
    project = app.project_of(team_id)
    project = project if equipped else replace(project, settings=replace(project.settings, copied=(), set_up=""))
    with app.snapshots(project).lock, disk_refusals():
        with app.teams.read(team_id) as team:
            trees, tree = team.sites[""], team.request.tree
        folders = {place: Path(trees.site, place) for place in PLACES}
        lost_worktrees.relink(Path(project.root), app.home.resolve(), list(folders.values()))
        for place in (place for place in PLACES if lost_worktrees.is_lost(folders[place])):
            said += _remake(app, project, trees, place, tree)
    if said:
        with app.change(team_id) as team:
            team.log(Actor.APP, "kept", " ".join(said), to="AB")
    return said


def _bring_home(app: App, team_id: int, project: Project) -> list[str]:
    """The store may have come from another data folder, which the person must be free to delete."""
    if (site := str(site_of(app, project, Path(project.site).name))) == project.site:
        return []
    with app.change(team_id) as team:
        team.sites.put(replace(team.sites[""], site=site))
    left = f" Those in {project.site} are no longer used." * Path(project.site).exists()
    return [f"The worktrees are now in {site}, so each engineer has to join again.{left}"]


def _remake(app: App, project: Project, trees: Worktrees, place: str, tree: str) -> list[str]:
    main, snapshots = worktrees.repository_with_commit(Path(project.root)), app.snapshots(project)
    folder, branch, tip = Path(trees.site, place), merging.branch_of(trees, place), trees.tips[place]
    if not main.ask("rev-parse", "--quiet", "--verify", f"{tip}^{{commit}}"):
        why = f"The worktree {folder} cannot be made again: {main.top} lacks its commit {tip[:12]}."
        raise Refusal(Code.UNAVAILABLE, why, "Fetch that and run teammode project repair, or end the team.")
    tree = tree if snapshots.has(tree) else ""
    how = "with its files as the app last saw them" if tree else "from its branch alone: the snapshots are gone too"
    said = [f"The worktree {folder} was made again, {how}."]
    if (later := history.tip_of(main, branch)) and not history.contains(main, tip, later):
        history.set_branch(main, parked := merging.parked_branch(branch, later), later)
        said.append(f"Its later commits are on {parked}.")
    with lost_worktrees.remaking(folder):
        if folder.exists():
            (aside := app.folder(project) / "kept").mkdir(exist_ok=True)
            said.append(f"What was in its place is in {folder.replace(aside / secrets.token_hex(3))}.")
        lost_worktrees.add_again(main, folder, branch, tip)
        try:
            set_up(project, folder / trees.prefix, environment(trees, place))
        except Refusal as refusal:
            said.append(refusal.message)
        changes = snapshots.changes(tree, snapshots.take()) if tree else {}
        blobs = {path: was for path, (was, _) in changes.items() if path.startswith(f"{place}/")}
        absent = snapshots.objects.stand_ins(blobs.values())
        snapshots.put_all({path: blob for path, blob in blobs.items() if blob not in absent})
        if absent:
            said.append(f"The app had no copy of {words.listed([path for path in blobs if blobs[path] in absent])}.")
    return said
