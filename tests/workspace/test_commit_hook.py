import os
import subprocess
import sys

import pytest

from teammode.core.refusal import Refusal
from teammode.workspace import commit_hook
from teammode.workspace.repository import find_repository

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs modes and links")

REFUSES_IF_ASKED = [sys.executable, "-c", "import os; exit(os.path.exists('refuse'))"]
SHELL = '#!/usr/bin/env bash\nbasename "$0" > ran\nexit 0'
PYTHON = f"#!{sys.executable}\nopen('ran', 'w')\n"


def commits(repo):
    return subprocess.run(["git", "commit", "-qm", "x", "--allow-empty"], cwd=repo.root).returncode == 0


@pytest.mark.parametrize("hooks", [".git/hooks", "my hooks"])
@pytest.mark.parametrize("theirs", ["none", "shell", "python", "link", "disabled"])
def test_the_guard_runs_beside_any_hook_and_comes_off_without_a_trace(repo, hooks, theirs):
    repo.write(f"{hooks}/other")
    if hooks == "my hooks":
        repo.git("config", "core.hooksPath", hooks)
    if theirs == "link":
        repo.write("script", SHELL).chmod(0o755)
        (repo.root / hooks / "pre-commit").symlink_to(repo.root / "script")
    elif theirs != "none":
        script = repo.write(f"{hooks}/pre-commit", PYTHON if theirs == "python" else SHELL)
        script.chmod(0o644 if theirs == "disabled" else 0o775)

    def state():
        return {file.name: (file.read_bytes(), file.lstat().st_mode) for file in (repo.root / hooks).iterdir()}

    before, repository = state(), find_repository(repo.root)
    for _ in range(2):
        commit_hook.install(repository, REFUSES_IF_ASKED)
    assert commit_hook.is_installed(repository) and commits(repo)
    assert (repo.root / "ran").exists() == (theirs not in ("none", "disabled"))
    assert theirs != "shell" or (repo.root / "ran").read_text() == "pre-commit\n"
    repo.write("refuse")
    assert not commits(repo)
    commit_hook.remove(repository)
    assert state() == before and commits(repo)


def test_a_hook_that_was_set_aside_is_never_written_over(repo):
    first = repo.write(".git/hooks/pre-commit", PYTHON)
    commit_hook.install(find_repository(repo.root), REFUSES_IF_ASKED)
    first.write_text(f"{PYTHON}# Another tool's\n")
    with pytest.raises(Refusal, match="Move or delete"):
        commit_hook.install(find_repository(repo.root), REFUSES_IF_ASKED)
    assert first.with_suffix(".before-teammode").read_text() == PYTHON


def test_a_guard_whose_program_was_uninstalled_stops_no_commit(repo):
    commit_hook.install(find_repository(repo.root), [str(repo.root / "gone")])
    assert commits(repo)
