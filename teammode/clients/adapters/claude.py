"""Claude Code."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from teammode.clients import headless
from teammode.clients.adapter import SERVER, Adapter, Entry, Settings, hook_command, hooks, server, waiting_hook
from teammode.core.awake import WAKE_STATUS

_MODELS = {"flash_lite": "haiku", "flash": "sonnet", "pro": "opus"}
_TOOLS = f"mcp__{SERVER}"
_EDITS = "Write|Edit|MultiEdit|NotebookEdit"
_WATCHED = f"^({_EDITS}|Bash|PowerShell|{_TOOLS}__join)$"


def _server(home: str) -> dict[str, Any]:
    return {**server(home, longest_wait=110), "alwaysLoad": True}  # At 120 s it moves a call to the background.


def _hooks(home: str) -> tuple[Entry, ...]:
    matchers = {"PreToolUse": _WATCHED, "PostToolUse": _WATCHED, "Stop": "", "SessionStart": "compact"}
    return hooks("claude", home, matchers, powershell=False)  # On Windows, its hooks run in Git Bash.


def _settings(project: Path, home: str) -> list[Settings]:
    personal = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home(), ".claude.json")
    private = Settings(personal, (Entry(("projects", project.as_posix(), "mcpServers", SERVER), _server(home)),))
    # A run with no terminal would not exit while this hook waits. Exit status 2 wakes the chat, but Python uses 2
    # for its own errors, so the hook reports work with another.
    waiting = hook_command("claude", home, "--wait", powershell=False)
    wake = f'[ "$CLAUDE_CODE_SESSION_ATTENDED" = 1 ] || exit 0; {waiting}; [ $? -ne {WAKE_STATUS} ] || exit 2'
    local = (
        Entry(("enabledMcpjsonServers",), SERVER, listed=True),
        Entry(("permissions", "allow"), _TOOLS, listed=True),
        *_hooks(home),
        waiting_hook(wake, "asyncRewake"),
    )
    return [
        Settings(project / ".mcp.json", (Entry(("mcpServers", SERVER), _server(home)),), private),
        Settings(project / ".claude" / "settings.local.json", local),
    ]


def _rule(tool: str, content: str) -> str:
    """A permission rule for this content. A star in it stays a wildcard: Claude Code has no way to escape one."""
    literal = re.sub(r"([\\()])", r"\\\1", content)
    return f"{tool}({literal})"


def _launch(turn: headless.Turn) -> headless.Launch:
    argv = ["claude", "-p", "--output-format", "stream-json", "--verbose"]
    allowed = [*(_rule("Bash", command) for command in turn.commands), *turn.grants]
    settings: dict[str, Any] = {"permissions": {"allow": allowed}}
    if turn.rights is headless.Rights.EDIT:
        argv += ["--permission-mode", "acceptEdits"]
    else:
        argv += ["--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob" + (",Bash" if turn.commands else "")]
    if turn.home and turn.server:
        argv += ["--mcp-config", json.dumps({"mcpServers": {SERVER: _server(turn.home)}})]
        allowed.append(_TOOLS)
    if turn.home:
        settings["hooks"] = {entry.keys[-1]: [entry.value] for entry in _hooks(turn.home)}
    argv += [f"--{name}={value}" for name, value in (("model", turn.model), ("resume", turn.resume)) if value]
    return headless.Launch((*argv, "--strict-mcp-config", "--settings", json.dumps(settings)))


def _denied(tool: str, detail: str) -> headless.Denied:
    if tool == "Bash":
        return headless.Denied(tool, detail, _rule(tool, detail))
    if tool == "Read" or re.fullmatch(_EDITS, tool):
        return headless.Denied(tool, detail, _rule("Read" if tool == "Read" else "Edit", f"/{detail}"))
    return headless.Denied(tool, detail, tool)


def _read(line: Any, calls: headless.Calls) -> Iterator[headless.Event]:
    match line:
        case {"type": "system", "subtype": "init", "session_id": str(session)}:
            yield headless.Session(session)
        case {"type": "assistant", "message": {"content": blocks}} if not line.get("is_api_error_message"):
            for block in blocks:
                if block["type"] == "tool_use":
                    calls[block["id"]] = headless.subject(block["input"])
                    yield headless.ToolUse(block["name"], calls[block["id"]])
                elif block["type"] == "text" and not line.get("parent_tool_use_id"):
                    yield headless.Text(block["text"])
        case {"type": "system", "subtype": "permission_denied"}:  # Unlike the result's list, this omits hooks' denials.
            yield _denied(line["tool_name"], calls[line["tool_use_id"]])
        case {"type": "user", "message": {"content": [{"tool_use_id": call}]}}:
            calls.pop(call, None)
        case {"type": "result"}:
            models = line.get("modelUsage", {}).values()
            kinds = ("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
            if read := sum(model.get(kind, 0) for model in models for kind in kinds):
                written = sum(model["outputTokens"] for model in models)
                yield headless.Usage(read, written, line.get("total_cost_usd"), cumulative=True)
            if line["is_error"]:
                yield headless.failed(line.get("result") or " ".join(line.get("errors", ())) or line["subtype"])
            else:
                yield headless.Finished()


ADAPTER = Adapter(
    "claude",
    "Claude Code",
    _settings,
    "Start Claude Code in the project, or restart it, and accept its question about trusting the folder.",
    program="claude",
    hooks=True,
    headless=headless.Headless(
        _launch, headless.json_lines(_read), "ANTHROPIC_API_KEY", brings_hooks=True, models=_MODELS
    ),
)
