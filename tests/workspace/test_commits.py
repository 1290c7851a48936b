import os

import pytest

from teammode.core.refusal import Refusal
from teammode.workspace import commits
from teammode.workspace.commits import commit_edits

LINES = "".join(f"{number}\n" for number in range(20))


def commit(folder, base, *paths):
    changes = folder.snapshots.changes(base, folder.snapshots.take())
    return commit_edits(folder.snapshots, [(path, *changes[path]) for path in paths], "# Add it\n", {"WHO": "T1"})


def hook(repo, script):
    repo.write(".git/hooks/pre-commit", f"#!/bin/sh\n{script}\n").chmod(0o755)


def test_only_the_given_edits_land_and_other_staging_survives(repo):
    for name in ("a.py", "b.py", "old.py"):
        repo.write(name)
    repo.commit()
    hook(repo, "(echo $WHO$GIT_DIR$GIT_OBJECT_DIRECTORY; git diff --cached --name-only --no-renames) > .git/hook-saw")
    base = repo.snapshots.take()
    for name in ("a.py", "b.py", "new [1].py"):
        repo.write(name, name)
    (repo.root / "old.py").unlink()
    repo.git("add", "b.py")
    assert commit(repo, base, "a.py", "new [1].py", "old.py") == repo.git("rev-parse", "HEAD").strip()
    assert repo.git("show", "--name-status", "--format=%s") == "# Add it\n\nM\ta.py\nA\tnew [1].py\nD\told.py\n"
    assert repo.git("status", "--porcelain") == "M  b.py\n"
    assert (repo.root / ".git/hook-saw").read_text() == "T1\na.py\nnew [1].py\nold.py\n"
    assert commit(repo, base, "a.py") == ""


def test_the_reviewed_content_lands_in_any_kind_of_checkout(anywhere):
    base = anywhere.snapshots.take()
    anywhere.write("a.py", "reviewed")
    edits = [("a.py", *anywhere.snapshots.changes(base, anywhere.snapshots.take())["a.py"])]
    anywhere.write("a.py", "written since")
    if anywhere.root.name == "project" and not (anywhere.root / ".git").exists():
        with pytest.raises(Refusal, match="not in a git repository"):
            commit_edits(anywhere.snapshots, edits, "Add", {})
    else:
        commit_edits(anywhere.snapshots, edits, "Add", {})
        assert anywhere.git("show", "HEAD:./a.py") == "reviewed"
    assert (anywhere.root / "a.py").read_text() == "written since"


def test_the_persons_earlier_edit_of_the_same_file_stays_out_and_stays_staged(repo):
    repo.write("a", LINES)
    repo.commit()
    repo.write("a", f"person\n{LINES}")
    repo.git("add", "a")
    base = repo.snapshots.take()
    repo.write("a", f"person\n{LINES}task\n")
    commit(repo, base, "a")
    assert repo.git("show", "HEAD:a") == f"{LINES}task\n"
    assert repo.git("status", "--porcelain") == "M  a\n"


@pytest.mark.skipif(os.name == "nt", reason="the hook is written for sh")
def test_a_hook_that_hangs_after_the_commit_does_not_unmake_it(repo, monkeypatch):
    monkeypatch.setattr(commits, "HOOK_SECONDS", 3)
    repo.write(".git/hooks/post-commit", "#!/bin/sh\nsleep 600\n").chmod(0o755)
    base = repo.snapshots.take()
    repo.write("a")
    assert commit(repo, base, "a") and repo.git("status", "--porcelain") == ""


def test_a_file_in_the_folder_of_a_submodule_is_not_committed_over_it(repo):
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},sub")
    repo.git("commit", "-qm", "A submodule that is not checked out")
    base = repo.snapshots.take()
    repo.write("sub/a")
    with pytest.raises(Refusal, match="another repository"):
        commit(repo, base, "sub/a")


def test_the_persons_line_ending_rules_apply(repo):
    repo.write(".gitattributes", "* text\n")
    repo.write("a", "one\r\n")
    repo.commit()
    base = repo.snapshots.take()
    repo.write("a", "one\r\ntwo\r\n")
    commit(repo, base, "a")
    assert repo.git("show", "HEAD:a") == "one\ntwo\n"


@pytest.mark.skipif(os.name == "nt", reason="the hooks are written for sh")
@pytest.mark.parametrize(
    ("obstacle", "why"),
    [
        (lambda repo: hook(repo, "echo lint failed; exit 1"), "lint failed"),
        (lambda repo: hook(repo, "sleep 600"), "stopped after"),
        (lambda repo: repo.write(".git/MERGE_HEAD", repo.git("rev-parse", "HEAD")), "middle of a merge"),
        (lambda repo: repo.git("checkout", "-q", "--detach"), "no branch"),
        (lambda repo: repo.write("a", "the person's, on the same line"), "cannot be kept apart"),
    ],
)
def test_a_commit_that_cannot_be_made_says_why_and_changes_nothing(repo, monkeypatch, obstacle, why):
    monkeypatch.setattr(commits, "HOOK_SECONDS", 1 if why == "stopped after" else 60)
    repo.write("a")
    repo.commit()
    obstacle(repo)
    base = repo.snapshots.take()
    repo.write("a", "task")
    before = repo.git("log", "--oneline"), repo.git("status", "--porcelain")
    with pytest.raises(Refusal, match=why):
        commit(repo, base, "a")
    assert (repo.git("log", "--oneline"), repo.git("status", "--porcelain")) == before
    assert not (repo.root / ".git/index.lock").exists()
