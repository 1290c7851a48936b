"""The claims of workflow agents: on each other's files, and beside those of a live team."""

import os
from collections.abc import Collection

from teammode import locations
from teammode.core.records import Project
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team
from teammode.core.workflows import claims
from teammode.core.workflows.records import UNDER_WAY, AgentCall, AgentClaim, RunState
from teammode.services.app import App
from teammode.services.workflows import lifecycle
from teammode.store.journal import Journal

AGENT_VARIABLE = "TEAMMODE_WORKFLOW_AGENT"


def agent_name(call: AgentCall) -> str:
    """What tells the hooks, through `AGENT_VARIABLE`, whose edit they see."""
    return f"{call.run} {call.key}"


def claim_edits(app: App, agent: str, files: Collection[str]) -> None:
    """For a hook: an agent that named no paths claims each file as it first edits it."""
    id, key = agent.split()
    call = Journal(app.database, int(id)).get(key)
    if not call or call.state not in UNDER_WAY:
        return
    project = app.projects.get(lifecycle.stored(app, call.run).project)
    wanted = [path for file in files if (path := locations.inside(project.root, os.path.realpath(file)))]
    if call.paths and (beyond := claims.outside(wanted, call.paths)):
        raise Refusal(Code.NOT_OWNER, f"{beyond[0]} is not among your paths.", "Say in your answer what it needs.")
    if wanted and (held := take(app, project, call, wanted)):
        raise Refusal(Code.CONFLICT, claims.held_by(held), "Leave it, and say in your answer what it needs.")


def take(app: App, project: Project, call: AgentCall, wanted: Collection[str]) -> AgentClaim | None:
    """All or nothing. Returns another agent's claim if one is in the way."""
    journal = Journal(app.database, call.run)
    claims.require_unprotected(wanted, project.settings.protected)
    while True:
        with app.database.transaction(write=True):
            for team in filter(_at_work, teams_near(app, project)):
                inside = (locations.inside(team.project.root, os.path.join(project.root, path)) for path in wanted)
                claims.require_clear_of(team, (path or "**" for path in inside if path is not None))
            if not (held := claims.rival(journal.claims(project.id), call.run, call.number, wanted)):
                journal.claim(call.number, wanted)
                return None
        if held.run == call.run or lifecycle.current(app, held.run).state is RunState.RUNNING:
            return held
        Journal(app.database, held.run).release_all()


def team_at_work(app: App, project: Project) -> bool:
    with app.database.transaction():
        return any(map(_at_work, teams_near(app, project)))


def _at_work(team: Team) -> bool:
    return team.busy and team.request.split_at is not None


def teams_near(app: App, project: Project) -> list[Team]:
    """The live teams whose engineers may be editing these files. Call it in a transaction. Projects can be nested."""
    found = []
    for listed in app.teams.all():
        if listed.live:
            with app.teams.read(listed.team) as team:
                if locations.nested(project.root, team.project.root):
                    found.append(team)
    return found
