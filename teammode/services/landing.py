"""What happens in git once work is approved. In a shared checkout, by default, nothing does."""

from teammode.core import merging
from teammode.services import commits
from teammode.services.app import App
from teammode.services.looking import looking
from teammode.services.reporting import upkeep
lazy from teammode.services.merging import delivery, steps


def has_worktrees(app: App, team_id: int) -> bool:
    with app.teams.read(team_id) as team:
        return team.worktrees is not None and team.busy


def advance(app: App, team_id: int) -> None:
    """Commit and merge what is approved, and bring each worktree up to date. Call it inside `looking`."""
    if has_worktrees(app, team_id):
        steps.advance(app, team_id)


def catch_up(app: App, team_id: int) -> None:
    """The same, for a caller that has not looked at the files."""
    if has_worktrees(app, team_id):
        with looking(app, team_id):
            advance(app, team_id)


def after_review(app: App, team_id: int) -> None:
    if has_worktrees(app, team_id):
        with app.snapshots(app.project_of(team_id)).lock:
            advance(app, team_id)
    else:
        commits.commit_finished(app, team_id)
    upkeep.after_change(app, team_id)


def deliver(app: App, team_id: int) -> None:
    """Inside `looking`, once nothing else keeps the request from completing: get the work onto the person's branch."""
    if has_worktrees(app, team_id):
        delivery.deliver(app, team_id)
    else:
        commits.commit_due(app, team_id)


def try_again(app: App, team_id: int) -> None:
    """The person has cleared the way for a merge that was deferred."""
    with app.change(team_id) as team:
        if team.worktrees:
            merging.defer(team, "")
    catch_up(app, team_id)
