"""Running git, so that only what the caller passes decides which repository it acts on."""

import os
from collections.abc import Iterable, Mapping, Sequence
from subprocess import PIPE, TimeoutExpired

lazy from git import Git

from teammode.core.refusal import Code, Refusal
from teammode.workspace.processes import end_tree, unbundled_environment

MOST_PATHS = 100  # git matches each file against each path that it is given, so past this a full look is quicker.

# Where git and the person's settings are, and who the person is. Every other variable is about somebody else's call.
_INHERITED = ("GIT_EXEC_PATH", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")
_IDENTITY = ("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL")


class GitFailed(Refusal):
    def __init__(self, command: str, said: str) -> None:
        super().__init__(
            Code.UNAVAILABLE,
            f"git {command} failed: {said or 'it gave no reason'}",
            "Check that the disk has room and the project can be read, then try again.",
        )
        self.command, self.said = command, said


def places(git_dir: os.PathLike[str], common_dir: os.PathLike[str], work_tree: os.PathLike[str]) -> dict[str, str]:
    """Every variable that locates a part of a repository. One left out could be inherited from a git hook."""
    return {
        "GIT_DIR": os.fspath(git_dir),
        "GIT_COMMON_DIR": os.fspath(common_dir),
        "GIT_WORK_TREE": os.fspath(work_tree),
        "GIT_INDEX_FILE": os.path.join(git_dir, "index"),
        "GIT_OBJECT_DIRECTORY": os.path.join(common_dir, "objects"),
    }


def run_git(
    arguments: Sequence[str],
    env: Mapping[str, str],
    feed: bytes = b"",
    settings: Sequence[str] = (),
    fine: Sequence[int] = (0,),
    timeout: float | None = None,
    top: os.PathLike[str] | None = None,
) -> bytes:
    """Run in `top`, or the work tree that `env` names, and return the output. `fine` lists good exit statuses."""
    try:
        git = Git()  # GitPython looks for the program as it is imported.
    except ImportError as error:
        raise Refusal(Code.UNAVAILABLE, "git was not found.", "Install git and put it on PATH.") from error
    # GitPython starts from the whole environment. To git, an empty variable is as good as none.
    own = unbundled_environment()
    blank = {
        name: ""
        for name in os.environ
        if name not in own or (name.startswith("GIT_") and name not in _INHERITED + _IDENTITY)
    }
    options = [word for setting in ("core.fsmonitor=", *settings) for word in ("-c", setting)]
    running = git.execute(
        [Git.GIT_PYTHON_GIT_EXECUTABLE, "-C", os.fspath(top or env["GIT_WORK_TREE"]), *options, *arguments],
        istream=PIPE,
        as_process=True,
        env={**own, **blank, **env},
        start_new_session=timeout is not None,
        allow_unsafe_options=True,  # Every option is the app's own, `--template=` and `--pathspec-from-file=-` too.
    )
    try:
        output, said = running.communicate(feed, timeout)
    except TimeoutExpired:
        end_tree(running.pid)
        raise GitFailed(arguments[0], f"it was stopped after {timeout:g} seconds") from None
    if running.returncode not in fine:
        raise GitFailed(arguments[0], (said or output).decode(errors="replace").strip()[-2000:])
    return bytes(output)


def records(output: bytes) -> list[str]:
    """The entries that a `-z` command printed."""
    return os.fsdecode(output).split("\0")[:-1]


def feed(entries: Iterable[str]) -> bytes:
    """The input for a `-z` command."""
    return os.fsencode("".join(f"{entry}\0" for entry in entries))


def index_entries(blobs: Mapping[str, str], id_length: int = 40) -> bytes:
    """The input for `update-index -z --index-info`, which removes a path whose blob is empty."""
    return feed(f"{blob or '0 ' + '0' * id_length}\t{path}" for path, blob in blobs.items())
