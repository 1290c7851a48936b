"""What the agents that the app starts for a request have used, and the caps on that."""

from teammode.core.launches.records import Tally
from teammode.core.records import Actor
from teammode.core.team import Team
from teammode.core.turns import Spend

ROLES = Actor.APP  # Whose tally the gates, the Orchestrator's agents and the audits add to.
RAISE = "Raise the cap in the team panel, or with `teammode panel`, and the work goes on."


def count(team: Team, who: Actor, turns: int, spent: Spend) -> None:
    before = team.tallies.get(who) or Tally(who)
    team.tallies.put(Tally(who, before.turns + turns, before.spent + spent))


def reached(team: Team) -> str:
    """The cap that lets no further turn start, if any."""
    cap = team.project.settings.launch.turn_cap
    return overspent(team) or (f"turn cap of {cap:,}" if 0 < cap <= sum(each.turns for each in team.tallies) else "")


def overspent(team: Team) -> str:
    settings, spent = team.project.settings.launch, sum((each.spent for each in team.tallies), Spend())
    if 0 < settings.dollar_cap <= spent.dollars:
        return f"spending cap of ${settings.dollar_cap:,.2f}"
    return f"token cap of {settings.token_cap:,}" if 0 < settings.token_cap <= spent.tokens else ""
