"""One launched engineer's turns, inside its team's supervisor."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from teammode.clients.headless import Denied, Event, Rights, Session, Text, ToolUse, Turn
from teammode.core import words
from teammode.core.launches import denials, schedule
from teammode.core.launches.records import Denial, Launched
from teammode.core.launches.settings import Choice
from teammode.core.records import Actor, Permission, Policy
from teammode.core.refusal import Refusal
from teammode.core.team import Team
from teammode.core.turns import Ending
from teammode.runner import client
from teammode.runner.output import Result
from teammode.runner.running import Job, Runner
from teammode.services import connections, prompts, teams, worktrees
from teammode.services.app import App
from teammode.store import keys
from teammode.workspace.files import disk_refusals

_LAST_WORDS = 500  # Characters of its answer that the person is shown, should it keep stalling.


@dataclass(frozen=True)
class _Order:
    """What a turn needs of the team's state, which it may not keep past the transaction."""

    launched: Launched
    turn: Turn
    decided: Sequence[Denial]
    timeout: float
    environment: Mapping[str, str]


class Engineer:
    def __init__(self, app: App, team_id: int, seat: Actor) -> None:
        self.seat = seat
        self._app, self._team_id = app, team_id
        self._task: asyncio.Task[None] | None = None
        # The keyring can take seconds, so what came from it is kept between turns.
        self._clients: dict[Choice, client.Client] = {}
        self._kickoff: teams.Kickoff | None = None
        self._session = self._action = ""
        self._prints_only = False  # A command reports no tool calls, so its last line stands for its last action.
        self._denied: list[Denied] = []

    @property
    def busy(self) -> bool:
        if self._task and self._task.done():
            task, self._task = self._task, None
            if not task.cancelled():
                task.result()
        return self._task is not None

    def start_if_due(self, team: Team) -> None:
        if self.busy:
            return
        schedule.interrupt(team, self.seat)  # If a turn is on record, it was stopped before it had begun.
        if not schedule.due(team, self.seat, work := self._work(team)):
            return
        launched = schedule.begin(team, self.seat, work, team.workdir(self.seat))
        if self._kickoff and keys.digest(self._kickoff.key) not in team.seats[self.seat].keys:
            self._kickoff = None
        self._session = self._action = ""
        self._prints_only = bool(launched.choice.command)
        settings = team.project.settings
        turn = Turn(
            Rights.READ if settings.policy is Policy.READ_ONLY else Rights.EDIT,
            launched.choice.model,
            home=str(self._app.home),
            commands=(*settings.checks, *(each.id for each in team.commands.having(Permission.APPROVED))),
            grants=denials.grants(team, self.seat),
        )
        ports = worktrees.environment(team.worktrees, self.seat)
        order = _Order(launched, turn, denials.tell(team, self.seat), settings.launch.turn_seconds, ports)
        self._task = asyncio.create_task(self._take(order))
        self._task.add_done_callback(lambda _: self._app.database.bell.ring())

    def stop(self) -> None:
        if self._task and not self._task.cancelling():
            self._task.cancel()

    def report(self, team: Team) -> None:
        """Record what the client did since the last time."""
        schedule.note(team, self.seat, self._session, words.brief(words.one_line(self._action[:4000]), 200))
        for denied in self._denied:
            denials.ask(team, self.seat, denied.tool, denied.detail, denied.grant)
        self._action, self._denied = "", []

    def _work(self, team: Team) -> str:
        presence = team.presence[self.seat]
        unheard = range(presence.heard + 1, presence.mail + 1)
        mail = self._app.events.latest(team.id, None, revisions=unheard, kinds=["message"]) if unheard else []
        return schedule.work(team, self.seat, mail)

    async def _take(self, order: _Order) -> None:
        # A runner for each turn, so that nothing of a sleeping engineer is left running.
        async with Runner() as runner:
            try:
                job = await asyncio.to_thread(self._job, order)
                result = await runner.run(job, self._hear)
            except Refusal as refusal:
                result = Result(Ending.MISSING, refusal.message, conversation=order.launched.conversation)
            except asyncio.CancelledError:
                with self._app.teams.change(self._team_id) as team:
                    self.report(team)
                raise
            self._end(result)

    def _job(self, order: _Order) -> Job:
        choice, folder, conversation = order.launched.choice, Path(order.launched.folder), order.launched.conversation
        root = self._app.project_of(self._team_id).root
        if choice not in self._clients:
            self._clients[choice] = client.find(choice.client, choice.command, root)
        found = self._clients[choice]
        if found.headless.launch(order.turn).needs_connect:
            connections.connect(self._app, found.name, folder)
        if (settings := found.headless.settings_folder) and Path(root, settings).is_dir():
            with disk_refusals():
                (folder / settings).mkdir(exist_ok=True)
        kickoff = self._kickoff = self._kickoff or teams.kickoff(self._app, self._team_id, self.seat)
        prompt = prompts.render("launched", kickoff=kickoff, resumed=conversation.session, decided=order.decided)
        return Job(found, prompt, folder, order.turn, conversation, order.timeout, order.environment)

    def _hear(self, event: Event) -> None:
        match event:
            case Session():
                self._session = event.id
            case ToolUse():
                self._action = f"{event.tool} {event.detail}"
            case Text() if self._prints_only and not event.text.isspace():
                self._action = event.text
            case Denied() if len(self._denied) < denials.OPEN:
                self._denied.append(event)

    def _end(self, result: Result) -> None:
        if result.ending is not Ending.FINISHED:
            self._clients.clear()  # The person may install it anew, or set an API key.
        said = result.problem or words.printable(result.answer).strip()[-_LAST_WORDS:]
        with self._app.teams.change(self._team_id) as team:
            self.report(team)
            schedule.end(team, self.seat, result.ending, said, result.conversation, result.spent, self._work(team))
