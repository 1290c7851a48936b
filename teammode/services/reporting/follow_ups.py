"""The person turns an item of the Final Check into the team's next request."""

import time

from teammode.core.refusal import Code, Refusal
from teammode.core.reporting.conflicts import Kind
from teammode.core.reporting.final_check import Item
from teammode.core.requests import Placed
from teammode.services import projects, teams
from teammode.services.app import App
from teammode.services.reporting import final_checks
from teammode.store.conflicts import Conflicts


def numbered(app: App, project_id: int, number: int) -> Item:
    found = final_checks.on_demand(app, project_id)
    if not 1 <= number <= len(found):
        why = f"There is no item {number}. {final_checks.headline(found)}"
        raise Refusal(Code.INVALID, why, "See the list with: teammode final-check")
    return found[number - 1]


def request(app: App, project_id: int, item: Item) -> Placed:
    if not (team_id := projects.live_team(app, project_id)):
        raise Refusal(Code.ENDED, "This project has no live team to take a request.", "Create one with it as the goal.")
    placed = teams.request(app, team_id, item.goal, [item.criterion])
    log = Conflicts(app.database, project_id)
    # The app sees every other kind of conflict end, and this kind would stay open for ever.
    if (entry := log.get(item.conflict)) and entry.kind is Kind.AUDIT_FINDING:
        log.resolve(entry.id, "The person made it a follow-up request.", time.time())
    return placed
