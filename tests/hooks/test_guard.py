import os
import subprocess

import pytest

from teammode.core.records import Actor, Policy
from teammode.services import projects, teams
from teammode.services.reporting import conflict_log


def test_an_edit_under_one_s_own_claim_goes_ahead(working, chat):
    a = chat(working.a)
    assert a.edit("src/a.py") == a.edit(working.root / "src/new/deep.py") == ""


def test_an_edit_of_the_teammate_s_file_names_the_holder_and_a_way_forward(working, chat):
    denial = chat(working.a).edit("docs/guide.md")
    assert "B holds docs/guide.md for T2" in denial and "say(" in denial


def test_a_denied_edit_of_the_teammate_s_file_is_in_the_conflict_log_once_until_the_claim_ends(working, chat):
    def log():
        found = conflict_log.entries(working.app, working.project.id, only_open=False)
        return [(entry.kind, entry.file, entry.resolution) for entry in found]

    a, b = chat(working.a), chat(working.b)
    assert all((a.edit("docs/guide.md"), a.edit("docs/guide.md"), a.edit("lock.txt"), chat().edit("src/a.py")))
    assert log() == [("denied_edit", "docs/guide.md", "")]
    assert b.edit("src/a.py")
    working.a.release(paths=["src/"])
    assert log() == [("denied_edit", "docs/guide.md", ""), ("denied_edit", "src/a.py", "A's claim ended.")]


def test_a_denial_stands_although_it_cannot_be_logged(working, chat):
    a = chat(working.a)
    (working.app.home / "hooks" / f"{working.team}-denied").mkdir(parents=True)
    assert "B holds" in a.edit("docs/guide.md")


def test_an_unclaimed_file_must_be_claimed_first_and_again_after_release(working, chat):
    a = chat(working.a)
    assert "claim(paths=['lock.txt'])" in a.edit("lock.txt")
    working.a.claim(paths=["lock.txt"])
    assert a.edit("lock.txt") == ""
    working.a.release(paths=["lock.txt"])
    assert "no claim on lock.txt" in a.edit("lock.txt")


@pytest.mark.parametrize(
    ("claim", "covered", "beside"),
    [
        ("**/*.css", "web/a/b.css", "web/a/b.js"),
        ("web/[id]/", "web/[id]/page.tsx", "web/i/page.tsx"),
        ("Café.txt", "CAFE\u0301.TXT", "cafe.txt"),
    ],
)
def test_a_claim_covers_for_the_hook_what_it_covers_for_the_rules(scene, chat, claim, covered, beside):
    scene.create().split(["a.py"], [claim])
    outsider = chat()
    assert "B holds" in outsider.edit(covered)
    assert outsider.edit(beside) == ""


@pytest.mark.parametrize("spelling", ["src/../docs/guide.md", "./DOCS/Guide.md", "src/link/guide.md"])
def test_every_spelling_of_a_file_is_that_file(working, chat, spelling):
    (working.root / "src/link").symlink_to(working.root / "docs")
    assert "B holds" in chat(working.a).edit(spelling)


def test_a_path_may_start_from_the_home_folder(working, chat, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(working.root.parent))
    a = chat(working.a)
    assert "B holds" in a.edit("~/project/docs/guide.md")
    assert "whole checkout" in a.shell("cd / && cd ~/project && git stash")


def test_files_outside_the_project_are_not_the_team_s_business(working, chat, tmp_path):
    assert chat(working.a).edit(tmp_path / "project-notes.md") == ""


def test_nothing_is_edited_before_the_split_during_pause_or_between_requests(scene, chat):
    a = chat(scene.create().a)
    assert "until the split is confirmed" in a.edit("src/a.py")
    scene.split()
    teams.pause(scene.app, scene.team)
    assert "paused" in a.edit("src/a.py")
    teams.resume(scene.app, scene.team)
    assert a.edit("src/a.py") == ""
    teams.cancel_request(scene.app, scene.team)
    assert "No request is open" in a.edit("src/a.py")


def test_nothing_is_edited_in_a_read_only_project(scene, chat):
    assert "read-only" in chat(scene.create(policy=Policy.READ_ONLY).split().a).edit("src/a.py")


def test_a_claim_reaches_no_protected_file_and_is_frozen_in_review(working, chat):
    a = chat(working.a)
    assert "protected" in a.edit("src/.env")
    working.write("src/a.py", "a = 2\n")
    working.a.submit(task="T1", summary="Done")
    assert "frozen while T1 is in review" in a.edit("src/a.py")


def test_a_patch_is_judged_whole(working, chat):
    files = ["Update File: src/a.py", "Move to: moved.py", "Delete File: docs/guide.md"]
    denial = chat(working.a).before("apply_patch", command="\n".join(f"*** {file}" for file in files))
    assert "no claim on moved.py" in denial and "B holds docs/guide.md" in denial and "none of the files" in denial


def test_tree_wide_git_is_denied_in_the_shared_checkout_and_nowhere_else(working, chat, tmp_path):
    subprocess.run(["git", "init", "-q", str(tmp_path / "other")], check=True)
    a = chat(working.a)
    assert "whole checkout" in a.shell("cd src && git reset --hard")
    assert "whole checkout" in a.shell(f"git restore {working.root}")
    assert a.shell("git -C ../other reset --hard") == a.shell("git restore -- src/a.py") == ""
    assert "B holds" in a.shell("git checkout -- docs/guide.md")


def test_the_person_s_commands_are_denied_to_an_engineer(working, chat):
    assert "for the person alone" in chat(working.a).shell("teammode end --yes")


def test_an_unrelated_chat_is_kept_only_from_the_engineers_work(working, chat):
    chat(working.a)
    outsider = chat()
    assert "A holds src/a.py" in outsider.edit("src/a.py")
    assert "whole checkout" in outsider.shell("git stash")
    assert outsider.stop() == outsider.after_tool() == outsider.shell("teammode pause") == ""
    teams.pause(working.app, working.team)
    assert outsider.edit("README.md") == ""


def test_a_seat_is_guarded_only_once_a_hook_saw_a_right_key_join(working, chat):
    chat().join("tmA_" + "0" * 32)
    chat().shell(f"teammode agent join --key {working.b.key}")
    assert [engineer.guarded for engineer in working.view.engineers] == [False, True]


def test_a_chat_that_joins_the_other_seat_leaves_the_first(working, chat):
    moved = chat(working.a)
    moved.join(working.b.key)
    assert moved.edit("docs/guide.md") == "" and "A holds" in moved.edit("src/a.py")


def test_a_replaced_chat_is_no_engineer_and_gets_no_key(working, chat):
    a = chat(working.a)
    teams.reseat(working.app, working.team, Actor.A)
    assert "A holds" in a.edit("src/a.py")
    assert a.join("lost") == a.send("SessionStart", source="compact") == a.stop() == ""


def test_after_end_team_every_chat_is_free(working, chat):
    a = chat(working.a)
    teams.end(working.app, working.team)
    assert a.edit("docs/guide.md") == a.shell("git stash") == a.stop() == ""


@pytest.mark.parametrize("a_is_busy", [False, True])
def test_both_are_told_of_a_shell_write_to_the_teammate_s_file_if_only_its_writer_was_at_work(working, chat, a_is_busy):
    a, b = chat(working.a), chat(working.b)
    a.edit("src/a.py")
    if not a_is_busy:
        a.after_tool()
    command = "sed -i 's/1/2/' src/a.py docs/guide.md"
    assert b.shell(command) == ""
    working.write("src/a.py", "a = 2\n")
    working.write("docs/guide.md", "# Guide 2\n")
    told = b.send("PostToolUse", tool_name="Bash", tool_input={"command": command}), str(working.a.status())
    assert ["src/a.py, held by A, changed while only B" in text for text in told] == [not a_is_busy] * 2
    assert "+a = 2" in working.b.diff(task="T1")["diff"]


def test_merely_reading_the_teammate_s_file_tells_nobody(working, chat):
    a, b = chat(working.a), chat(working.b)
    a.shell("ls"), a.after_tool()
    os.utime(working.root / "src/a.py", (0, 0))
    b.shell("cat src/a.py")
    assert "held by" not in b.send("PostToolUse", tool_name="Bash", tool_input={"command": "cat src/a.py"})


def test_with_worktrees_an_engineer_keeps_to_its_own_and_the_main_checkout_is_the_person_s(scene, chat):
    kickoffs = teams.create(scene.app, projects.approve(scene.app, scene.root), "Improve", ["Works"], worktrees=True)
    scene.a, scene.b = (scene.engineer(each.key) for each in kickoffs)
    own, theirs = (engineer.status()["workdir"] for engineer in (scene.split().a, scene.b))
    a, outsider = chat(scene.a), chat()
    assert a.edit(f"{own}/src/a.py") == a.shell(f"cd {own} && git reset --hard") == ""
    assert "B holds" in a.edit(f"{own}/docs/guide.md") and "B holds" in outsider.edit(f"{theirs}/docs/guide.md")
    assert f"under {own}" in a.edit("src/a.py") and f"under {own}" in a.edit(f"{theirs}/src/a.py")
    assert "whole checkout" in a.shell("git stash") and "whole checkout" in a.shell(f"git -C {theirs} clean -f")
    assert outsider.edit("src/a.py") == outsider.shell("git stash") == ""


def test_a_workflow_agent_is_kept_from_tree_wide_git_and_the_person_s_commands_with_no_team(chat, monkeypatch):
    monkeypatch.setenv("TEAMMODE_WORKFLOW_AGENT", "1 call")
    assert "whole checkout" in chat().shell("git stash")
    assert "for the person alone" in chat().shell("teammode workflow run fix.py --yes")
