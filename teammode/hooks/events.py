"""Which of a client's events need an answer, and that answer in the form that all the clients share."""

import json
import os
import time
lazy from contextlib import closing
lazy from typing import Any

from teammode import locations
from teammode.core import awake
from teammode.core.intents import intent_of
from teammode.core.refusal import Refusal
from teammode.hooks import trespass
from teammode.hooks.before import require_allowed
from teammode.hooks.glance import Glance, Glances
lazy from teammode.hooks import waiting
lazy from teammode.services import chats
lazy from teammode.services.app import App

_BEFORE_TOOL = ("PreToolUse", "BeforeTool")
_AFTER_TOOL = ("PostToolUse", "AfterTool")
_TURN_END = ("Stop", "AfterAgent")


def answer(client: str, payload: bytes, *, wait: bool) -> int:
    """Prints the answer, if there is one, and returns the exit status."""
    event = json.loads(payload.decode(errors="replace").removeprefix("\ufeff"))
    name, chat = event["hook_event_name"], event.get("session_id") or ""
    intent = intent_of(event.get("tool_name"), event.get("tool_input"), event.get("cwd") or ".")
    home, trespassed = locations.data_folder(), []
    with Glances(home, chat) as teams:
        try:
            if name in _BEFORE_TOOL:
                require_allowed(intent, teams)
        except Refusal as refusal:
            return _block(str(refusal))
        seated = next((team for team in teams if team.seat), None)
        if seated and name in _AFTER_TOOL:
            trespassed = trespass.trespassed(home, seated, intent)
        if seated and name in (*_BEFORE_TOOL, *_AFTER_TOOL, *_TURN_END):
            trespass.mark(home, seated, busy=name in _BEFORE_TOOL and not intent.key)
        due = seated.team if seated and (trespassed or _needs_upkeep(event, seated)) else None
    # A join is tied before it runs. Its end is the second chance, for a hook that was approved meanwhile.
    joining = intent.key and chat and teams and (name in _BEFORE_TOOL or not seated)
    if not joining and due is None:
        return 0

    with closing(App()) as app:
        if due is None:
            return _block(chats.join(app, client, chat, intent.key))
        if name in _AFTER_TOOL:
            return _inform(name, chats.catch_up(app, due, chat, trespassed))
        if name not in _TURN_END:
            return _inform(name, chats.restore(app, due, chat))
        return waiting.wake(app, due, chat) if wait else _block(chats.end_turn(app, due, chat))


def _needs_upkeep(event: dict[str, Any], team: Glance) -> bool:
    name = event["hook_event_name"]
    if name in _TURN_END:
        return not os.environ.get("TEAMMODE_LAUNCHED")  # A launched engineer is resumed by its runner.
    if name in _AFTER_TOOL and not event.get("agent_id"):  # A subagent would keep the news to itself.
        presence = team.presence()
        unheard = presence["mail"] > max(presence["heard"], team.chat["told"])
        return bool(unheard or presence["stopped"] or time.time() - presence["seen"] > awake.SEEN_SECONDS)
    return bool(name == "SessionStart" and event.get("source") == "compact")


def _block(reason: str) -> int:
    if reason:  # Given any other key beside these two, Codex runs the tool.
        print(json.dumps({"decision": "block", "reason": f"Team Mode: {reason}"}))
    return 0


def _inform(event: str, context: str) -> int:
    if context:
        added = {"hookEventName": event, "additionalContext": f"Team Mode: {context}"}
        print(json.dumps({"hookSpecificOutput": added}))
    return 0
