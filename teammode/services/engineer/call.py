"""One engineer's call: who is calling, its transactions, its waits and its reply."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from teammode.core import claims, clock, controls, limits, seats, steps
from teammode.core.claims import Conflict
from teammode.core.records import Actor
from teammode.core.refusal import Refusal
from teammode.core.reporting import conflicts
from teammode.core.team import Team
from teammode.services import checks, landing
from teammode.services.app import App
from teammode.services.briefs import waking
from teammode.services.engineer import news, reading
from teammode.services.looking import looking
from teammode.services.reporting import denials
from teammode.services.state import Json
from teammode.workspace import marks, spelling

_LOOK_AGAIN = 1.0  # Seconds. A commit wakes a waiter at once; this is for what time alone changes.
_SURELY_DELIVERED = 10  # Seconds. After longer, the client may have given up on the call without saying so.


class WouldBlock(Exception):
    """The call needs git, or has to wait, and its caller asked for neither. It has changed nothing so far."""


@dataclass(slots=True)
class Line:
    """What a front door knows of the connection that a call came over."""

    client: str = ""
    longest_wait: float = float(os.environ.get("TEAMMODE_MAX_WAIT") or limits.WAIT_SECONDS)
    may_block: bool = True
    hung_up: threading.Event = field(default_factory=threading.Event)


@dataclass(slots=True)
class Call:
    app: App
    team_id: int
    seat: Actor
    key_hash: str
    line: Line
    began: float = field(default_factory=time.monotonic)
    waited: bool = False
    answered: set[tuple[str, str]] = field(default_factory=set)  # Events in the reply itself, by kind and subject.

    @contextmanager
    def enter(self, *, joining: bool = False) -> Iterator[Team]:
        """A transaction, for what an engineer may do even during Pause."""
        denials.collect(self.app, self.team_id)
        with self.app.teams.change(self.team_id) as team:
            seats.require_key(team, self.seat, self.key_hash)
            if not joining:
                seats.require_joined(team, self.seat, self.key_hash)
            clock.tick(team)
            seats.note_activity(team, self.seat)
            if not team.paused:
                checks.reap(team)
            yield team

    @contextmanager
    def change(self) -> Iterator[Team]:
        with self.enter() as team:
            controls.require_unpaused(team)
            yield team

    def blocking(self) -> None:
        if not self.line.may_block:
            raise WouldBlock

    def looking(self) -> AbstractContextManager[str]:
        """For a change whose outcome depends on what the files hold."""
        self.blocking()
        with self.change():  # Refuse a bad key, or during Pause, before doing any work.
            pass
        return looking(self.app, self.team_id)

    def catch_up(self) -> None:
        """With worktrees, bring in what has been approved since."""
        if landing.has_worktrees(self.app, self.team_id):
            with self.looking():
                landing.advance(self.app, self.team_id)

    def spelled(self, team: Team, paths: Iterable[str]) -> list[str]:
        """What the engineer typed, as claims."""
        return spelling.claims(team.workdir(self.seat), paths, partial(claims.is_about_the_link, team, self.seat))

    def wait(self, seconds: float, attempt: Callable[[Team, bool], Json | None], wanted: tuple[str, ...] = ()) -> Json:
        """Try `attempt` after every commit until it gives a reply, which it must when told that time is up."""
        self.blocking()
        waking.revive(self.app, self.team_id)  # What it waits for may be the gates.
        deadline = self.began + min(seconds, self.line.longest_wait)
        with self.app.database.bell.listen() as sleep:
            while True:
                left = deadline - time.monotonic()
                with self.enter() as team:
                    if self.line.hung_up.is_set():
                        seats.end_wait(team, self.seat, empty=False)
                        return {}
                    self.waited |= left <= 0  # On a slow machine a short wait is over before its first try.
                    if reply := attempt(team, left <= 0):
                        return reply
                    if not self.waited or not seats.is_waiting(team, self.seat):
                        seats.begin_wait(team, self.seat, left + 1, wanted)
                        self.waited = True
                sleep(min(left, _LOOK_AGAIN))

    def reply(self, team: Team, fields: Json | None = None, *, after: int | None = None, instead: str = "") -> Json:
        """End a transaction with the news, then `fields`, then `revision` and `next`."""
        marks.take(team)
        self.app.teams.flush(team)
        heard, events = news.gather(self.app, team, self.seat, after)
        told = news.entries([event for event in events if (event.kind, event.subject) not in self.answered])
        empty = self.waited and after is not None and not told
        took = time.monotonic() - self.began
        if self.waited or team.presence[self.seat].empty_waits:
            seats.end_wait(team, self.seat, empty=empty, took=took)
        offered = team.presence[self.seat].offered
        if took > _SURELY_DELIVERED:
            offered, heard = heard, max(team.presence[self.seat].heard, min(heard, after or 0))
        step = steps.next_step(team, self.seat)
        presence = team.presence[self.seat]
        if (presence.heard, presence.offered, presence.idle) != (heard, offered, not step.tool):
            team.presence.put(replace(presence, heard=heard, offered=offered, idle=not step.tool))
        if empty and not step.tool:
            step = replace(step, text="No news.")
        reply: Json = {"news": told} if told or after is not None else {}
        reply |= news.left_out(self.app, team, self.seat, after, events)
        then = instead or steps.spoken(team, self.seat, step, self.line.longest_wait)
        if any(map(news.is_message_from_person, events)):
            then = f"Act on the person's message first: it outranks this step. {then}"
        if step.tool == "confirm_split":
            shown = (fields or {}).get("text")
            reply["split"] = {name: each for name, each in reading.split_of(team).items() if each != shown}
        return reply | (fields or {}) | {"revision": team.revision, "next": then}

    def refuse(self, refusal: Refusal) -> Json:
        try:
            with self.enter() as team:
                for cause in (refusal, refusal.__context__):  # The claim tool adds a way round, or finds a deadlock.
                    if isinstance(cause, Conflict):
                        conflicts.note_refusal(team, self.seat, cause)
                return refused(refusal) | self.reply(team, instead=refusal.instead)
        except Refusal as worse:
            return refused(worse) | {"next": worse.instead}


def refused(refusal: Refusal) -> Json:
    return {"error": refusal.code, "message": refusal.message}
