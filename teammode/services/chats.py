"""What hooks do for a chat: tie it to its seat, pass on news, and keep it going.

Each function returns the text to give the chat, which is empty when there is nothing to say.
"""

import hashlib
import json
import shutil
import subprocess
import time
from collections.abc import Callable, Collection
from dataclasses import replace

lazy from filelock import FileLock, Timeout

from teammode.core import awake, chats, seats, steps
from teammode.core.records import Actor
from teammode.core.team import Team
from teammode.services import prompts, teams
from teammode.services.app import App
from teammode.services.engineer import news
from teammode.store import keys
lazy from teammode.clients.adapters import adapter

_LOOK_AGAIN = 5  # Seconds. A commit wakes the wait at once; this is for noticing that the client has gone.


def join(app: App, client: str, id: str, key: str) -> str:
    """Tie a chat to the seat of the key that it joins with. One that has a seat but lost the key is given one."""
    key_hash, joined = keys.digest(key.strip()), None
    if found := app.teams.seat_of(key_hash):
        with app.teams.change(found[0]) as team:
            if key_hash in team.seats[found[1]].keys:
                chats.tie(team, id, client, found[1], key_hash)
                joined = team.id
    for other in (each.team for each in app.teams.all() if each.live and each.team != joined):
        if joined:
            with app.teams.change(other) as team:
                team.chats.remove(id)
        elif kickoff := restore(app, other, id):
            return kickoff
    return ""


def restore(app: App, team_id: int, id: str) -> str:
    with app.teams.read(team_id) as team:
        if not (chat := chats.latest(team, id)):
            return ""
        step = steps.next_step(team, chat.seat)
    kickoff = teams.kickoff(app, team_id, chat.seat)
    return prompts.render("restored", seat=chat.seat, kickoff=kickoff.prompt, step=step.text)


def catch_up(app: App, team_id: int, id: str, trespassed: Collection[str] = ()) -> str:
    """Count a tool call as activity, and pass on, once, what was addressed to the engineer."""
    with app.change(team_id) as team:
        if not (chat := chats.tied(team, id)):
            return ""
        seats.note_activity(team, chat.seat)
        if trespassed:
            chats.note_trespass(team, chat.seat, trespassed)
        app.teams.flush(team)
        _, mail = news.gather(app, team, chat.seat, None)
        team.chats.put(replace(chat, told=team.presence[chat.seat].mail))
        told = news.entries([event for event in mail if event.revision > chat.told])
        step = steps.spoken(team, chat.seat, steps.next_step(team, chat.seat))
    return json.dumps({"news": told, "next": step}, ensure_ascii=False) if told else ""


def end_turn(app: App, team_id: int, id: str) -> str:
    with app.change(team_id) as team:
        chat = chats.latest(team, id)
        step = _step(team, chat.seat) if chat and chats.end_turn(team, chat) else None
    return prompts.render("go_on", seat=chat.seat, step=step) if chat and step is not None else ""


def wake(app: App, team_id: int, id: str, client_runs: Callable[[], bool]) -> str:
    """Wait until the stopped engineer has work. A client with a command for waking a chat is told through that."""
    # Every end of a turn starts a hook that waits, and one for each chat is enough.
    name = hashlib.sha256(id.encode(errors="replace")).hexdigest()[:16]
    try:
        with FileLock(app.folder(app.project_of(team_id)) / f"chat-{name}.lock", blocking=False):
            client, message = _await_work(app, team_id, id, client_runs)
    except Timeout:
        return ""
    if message and (command := adapter(client).wake):
        program, *arguments = command(id, f"Team Mode: {message}")
        subprocess.run([shutil.which(program) or program, *arguments], capture_output=True, check=True, timeout=60)
        return ""
    return message


def _await_work(app: App, team_id: int, id: str, client_runs: Callable[[], bool]) -> tuple[str, str]:
    deadline = time.time() + awake.WAKE_SECONDS
    with app.database.bell.listen() as sleep:
        while time.time() < deadline and client_runs():
            with app.teams.change(team_id) as team:
                if not (chat := chats.latest(team, id)):
                    break
                if chats.should_wake(team, chat):
                    chats.note_woken(team, chat)
                    return chat.client, teams.nudge(chat.seat)
            sleep(_LOOK_AGAIN)
    return "", ""


def _step(team: Team, seat: Actor) -> str:
    step = steps.next_step(team, seat)
    return step.text if step.tool else ""
