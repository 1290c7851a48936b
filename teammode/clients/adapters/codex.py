"""Codex CLI."""

import json
import os
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from teammode.clients import headless
from teammode.clients.adapter import SERVER, Adapter, Entry, Settings, hook_command, hooks, server, waiting_hook

_HOOKS = ".codex/hooks.json"
_WATCHED = f"^(apply_patch|Bash|mcp__{SERVER}__join)$"


def _server(home: str) -> dict[str, Any]:
    # Without `omit_tools_from`, the model sees the tools only after searching for them.
    shown = {"default_tools_approval_mode": "approve", "omit_tools_from": ["deferred", "code_mode"]}
    return server(home, longest_wait=240) | shown


def _settings(project: Path, home: str) -> list[Settings]:
    matchers = {"PreToolUse": _WATCHED, "PostToolUse": _WATCHED, "Stop": "", "SessionStart": "compact"}
    # Codex starts a turn without the tools of a server that is slow to start. `required` would make it wait too,
    # but then Codex does not start at all once the app is uninstalled.
    config = (Entry(("mcp_servers", SERVER), _server(home)), Entry(("mcp_optional_startup_grace_ms",), 10_000))
    wake = waiting_hook(hook_command("codex", home, "--wait") + "; exit 0", "async")
    return [
        Settings(project / ".codex" / "config.toml", config),
        Settings(project / _HOOKS, (*hooks("codex", home, matchers), wake)),
    ]


def _untrusted(project: Path) -> bool:
    personal = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex", "config.toml")
    config = tomllib.loads(personal.read_text("utf-8-sig")) if personal.exists() else {}
    levels = [config.get("projects", {}).get(str(at), {}).get("trust_level") for at in (project, *project.parents)]
    reviewed = config.get("hooks", {}).get("state", {})
    return "trusted" not in levels or not any(hook.startswith(f"{project / _HOOKS}:") for hook in reviewed)


def _toml(value: Any) -> str:
    """JSON and TOML spell strings, lists and truth values alike. Only tables differ."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}={_toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def _launch(turn: headless.Turn) -> headless.Launch:
    # It skips any hook that the person has not reviewed, so none is passed here: it runs those that `connect` made.
    # Its sandbox lets any command run within these rights, so `turn.commands` needs no switch.
    sandbox = "workspace-write" if turn.rights is headless.Rights.EDIT else "read-only"
    argv = ["codex", "exec", "--json", "--skip-git-repo-check", "--sandbox", sandbox]
    argv += [f"--add-dir={folder}" for folder in turn.grants]
    if turn.home and turn.server:
        argv += ["--config", f"mcp_servers.{SERVER}={_toml({**_server(turn.home), 'required': True})}"]
    if turn.model:
        argv.append(f"--model={turn.model}")
    return headless.Launch((*argv, *(("resume", turn.resume) if turn.resume else ()), "-"))


def _read(line: Any, _: headless.Calls) -> Iterator[headless.Event]:
    match line["type"], line.get("item"):
        case "thread.started", None:
            yield headless.Session(line["thread_id"])
        case "item.started", {"type": "mcp_tool_call"} as item:
            yield headless.ToolUse(f"mcp__{item['server']}__{item['tool']}", headless.subject(item["arguments"] or {}))
        case "item.started", {"type": "command_execution", "command": command}:
            yield headless.ToolUse("shell", command)
        case "item.started", {"type": "file_change", "changes": changes}:
            yield headless.ToolUse("apply_patch", ", ".join(change["path"] for change in changes))
        case "item.completed", {"type": "file_change", "status": "failed" | "declined", "changes": changes}:
            for change in changes:
                yield headless.Denied("apply_patch", change["path"], os.path.dirname(change["path"]))
        case "item.completed", {"type": "command_execution", "exit_code": None, "command": command}:
            yield headless.Denied("shell", command)
        case "item.completed", {"type": "agent_message", "text": str(text)}:
            yield headless.Text(text)
        case "turn.completed", None:
            yield headless.Usage(line["usage"]["input_tokens"], line["usage"]["output_tokens"], cumulative=True)
            yield headless.Finished()
        case "turn.failed", None:
            yield headless.failed(line["error"]["message"])


ADAPTER = Adapter(
    "codex",
    "Codex",
    _settings,
    "Start Codex in the project, or restart it. Trust the folder, and then the hooks, when it asks: "
    "until you do, it skips them in silence.",
    program="codex",
    hooks=True,
    headless=headless.Headless(_launch, headless.json_lines(_read), "CODEX_API_KEY", settings_folder=".codex"),
    untrusted=_untrusted,
    wake=lambda chat, message: ["codex", "queue", f"--thread={chat}", f"--message={message}"],
)
