"""What a tool call in a hook's payload is about to do.

One table serves all clients, since some load the hook files of others. Hooks import this before every edit, so it
stays free of `dataclasses` and `typing`.
"""

from teammode.core import limits
from teammode.core.refusal import Refusal
lazy from teammode.core.shell_effects import read_command

# A client that waits too long for a hook goes ahead without it, so the work of judging one call is bounded.
_CHARACTERS = 256 * 1024

_FILE_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit", "write_file", "replace")
_SHELL_TOOLS = ("Bash", "PowerShell", "run_shell_command")
_PATCH_TOOL = "apply_patch"
_JOIN_TOOLS = ("mcp__teammode__join", "mcp_teammode_join")
_PATCH_HEADERS = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")


class Intent:
    def __init__(self) -> None:
        self.edits: list[str] = []  # Absolute or starting with `~`, and not yet resolved.
        self.sweeps: list[tuple[str, str]] = []  # Each tree-wide git command, with the folder that it runs in.
        self.reserved = ""  # A `teammode` command that is the person's own.
        self.key = ""  # The seat's key, if the call joins.
        self.command = ""  # A shell command line, if the call runs one.
        self.folder = ""  # Where that starts.
        self.excess: Refusal | None = None  # The limit that kept the call from being read to its end.
        self._characters = 0

    def add_edit(self, path: str) -> None:
        self.weigh(path)
        limits.at_most(len(self.edits) + 1, limits.PATHS, "files in one call")
        self.edits.append(path)

    def weigh(self, path: str) -> None:
        self._characters += len(path)
        limits.at_most(len(path), limits.PATH_CHARACTERS, "characters in a path")
        limits.at_most(self._characters, _CHARACTERS, "characters in all the paths of one call")


def intent_of(tool: str, arguments: object, folder: str) -> Intent:
    intent = Intent()
    try:
        _read(intent, tool, arguments, folder)
    except Refusal as refusal:
        intent.excess = refusal
    return intent


def _read(intent: Intent, tool: str, arguments: object, folder: str) -> None:
    def text(name: str) -> str:
        value = arguments.get(name) if isinstance(arguments, dict) else None
        return value if isinstance(value, str) else ""

    if tool in _FILE_TOOLS and (file := text("file_path") or text("notebook_path")):
        intent.add_edit(seen_from(folder, file))
    elif tool == _PATCH_TOOL:
        for file in patched_files(text("command")):
            intent.add_edit(seen_from(folder, file, home=False))
    elif tool in _JOIN_TOOLS:
        intent.key = text("key")
    elif tool in _SHELL_TOOLS:
        intent.command, intent.folder = text("command"), seen_from(folder, text("dir_path"))
        if any(word in intent.command.lower() for word in ("git", "teammode", _PATCH_TOOL)):
            limits.at_most(len(intent.command), _CHARACTERS, "characters in a shell command")
            read_command(intent)


def seen_from(folder: str, path: str, *, home: bool = True) -> str:
    """`home` says whether a leading `~` is the home folder, as it is in a shell."""
    rooted = path.startswith(("/", "\\")) or path[1:3] in (":/", ":\\") or (home and path.partition("/")[0] == "~")
    return path if rooted else f"{folder}/{path}" if path else folder


def patched_files(patch: str) -> list[str]:
    """Every file that a Codex patch adds, changes, deletes or moves to."""
    files = []
    in_hunk = False
    for line in patch.split("\n"):
        # Codex accepts an indented header, except inside an update, where a leading space marks unchanged text.
        header = line.rstrip() if in_hunk else line.strip()
        if header.startswith(_PATCH_HEADERS):
            files.append(header.partition(":")[2].strip())
            in_hunk = header.startswith(("*** Update", "*** Move"))
    return list(dict.fromkeys(files))
