"""What the `git` and `teammode` commands in a shell command line would do."""

from teammode.core.intents import Intent, patched_files, seen_from
from teammode.core.shell import commands

# Whatever is not listed is the person's, so a new command is safe by default. `kickoff` reveals a key.
OPEN_COMMANDS = (
    *("agent", "mcp", "hook", "status", "diff", "report", "summary", "final-check", "doctor", "--version"),
    *("project list", "stray diff", "workflow propose", "workflow list", "workflow show"),
    *("brief show", "brief check", "gates show", "conflicts list"),
)

_ALWAYS_WIDE = ("switch", "merge", "rebase", "pull", "cherry-pick", "revert", "am", "checkout-index")
_TAKES_A_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "-s", "--source", "-m", "--message", "-e", "--exclude")


def read_command(intent: Intent) -> None:
    line, folder = intent.command, intent.folder
    patched = patched_files(line)
    for program, *arguments in commands(line, ("git", "teammode", "cd", "pushd", "apply_patch")):
        if "--help" in arguments or "-h" in arguments:
            continue
        if program == "git":
            _read_git(arguments, folder, intent)
        elif program == "teammode":
            _read_ours(arguments, intent)
        elif program == "apply_patch":
            for file in patched:
                intent.add_edit(seen_from(folder, file, home=False))
        elif arguments:
            folder = _moved(folder, arguments[-1], intent)


def _moved(folder: str, to: str, intent: Intent) -> str:
    """Where the text does not tell, the command is judged as if it stayed."""
    intent.weigh(folder := folder if "$" in to or to == "-" else seen_from(folder, to))
    return folder


def _read_ours(arguments: list[str], intent: Intent) -> None:
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--key=") else [word])]
    if words[:2] == ["agent", "join"] and "--key" in words[:-1]:
        intent.key = words[words.index("--key") + 1]
    elif not any(" ".join(words[:length]) in OPEN_COMMANDS for length in (1, 2)):
        intent.reserved = " ".join(["teammode", *words[:1]])


def _read_git(arguments: list[str], folder: str, intent: Intent) -> None:
    at = 0
    while at < len(arguments) - 1 and arguments[at].startswith("-"):
        if arguments[at] == "-C":
            folder = _moved(folder, arguments[at + 1], intent)
        at += 2 if arguments[at] in _TAKES_A_VALUE else 1
    if not (arguments := arguments[at:]):
        return
    paths = _rewritten(arguments[0], arguments[1:])
    if any(path.strip("./") == "" or path.startswith(":") or set(path) & set("*?$") for path in paths):
        intent.weigh(folder)
        intent.sweeps.append((f"git {arguments[0]}", folder))
    else:
        for path in paths:
            intent.add_edit(seen_from(folder, path))


def _rewritten(command: str, arguments: list[str]) -> list[str]:
    """The paths that a git command overwrites or deletes in the work tree. "." is all of them."""
    cut = arguments.index("--") if "--" in arguments else len(arguments)
    before, named = arguments[:cut], arguments[cut + 1 :]
    options = {word for word in before if word.startswith("--")}
    options |= {f"-{letter}" for word in before if word[:1] == "-" and word[1:2] != "-" for letter in word[1:]}
    plain = [
        word for at, word in enumerate(before) if word[:1] != "-" and (not at or before[at - 1] not in _TAKES_A_VALUE)
    ]
    everything = ["."]
    match command:
        case "stash":
            return [] if plain[:1] in (["list"], ["show"], ["create"]) else named or everything
        case "reset":
            return everything if options & {"--hard", "--merge", "--keep"} else []
        case "checkout":  # With no `--`, a name may be a branch.
            return named or everything
        case "restore":
            index_only = options & {"--staged", "-S"} and not options & {"--worktree", "-W"}
            return [] if index_only else plain + named or everything
        case "clean" | "rm" | "mv":
            return [] if options & {"-n", "--dry-run", "--cached"} else plain + named or everything
        case "read-tree":
            return everything if "-u" in options else []
        case "bisect" | "sparse-checkout":
            return [] if plain[:1] in ([], ["log"], ["list"]) else everything
    return everything if command in _ALWAYS_WIDE else []
