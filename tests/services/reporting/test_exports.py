import os
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from teammode.services import strays, teams
from teammode.services.looking import look
from teammode.services.reporting import exports, settings
from teammode.services.watching import keep_watching
from tests.scene import until

LOG = "references/conflict-log.csv"


def export(scene, to):
    return exports.export(scene.app, scene.project.id, to)


def contents(folder):
    return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.rglob("*") if file.is_file()}


def one(folder, pattern):
    (file,) = folder.rglob(pattern)
    return file


def test_an_export_has_the_plan_the_steps_the_summaries_and_the_log(working, tmp_path, rows):
    working.finish("T1", working.a, "src/a.py")
    working.a.add_task(title="Third", paths=["lock.txt"], after=["T2"])
    working.a.add_task(title="Fourth", paths=["README.md"])
    working.a.stop_task(task="T4", reason="No wording yet")
    written = working.cli("export", "--to", out := tmp_path / "out", "--json")["written"]
    day = date.fromtimestamp(working.view.request.opened_at)
    stem = f"tmp/by-week/{day:%G-W%V}/improve-the-project-t1-r1"
    periods = (f"daily/{day}", f"weekly/{day:%G-W%V}", f"monthly/{day:%Y-%m}")
    assert {f"{stem}.plan.md", f"{stem}.steps.csv", LOG, *(f"workSummaries/{each}.md" for each in periods)} <= {
        *written
    }
    plan = (out / f"{stem}.plan.md").read_text("utf-8")
    for part in ("## Goal", "## Agent sequence", "## Success criteria\n\n- [ ] C1.", "Restore `src/a.py`."):
        assert part in plan
    steps = rows(out / f"{stem}.steps.csv")
    assert ",".join(steps[0]) == "step,agent,action,inputs,outputs,status,notes"
    assert [list(step.values()) for step in steps] == [
        ["T1", "A", "Code", "src/", "src/a.py", "done", "Approved by B in round 1."],
        ["T2", "B", "Docs", "docs/", "", "in_progress", ""],
        ["T3", "A", "Third", "lock.txt; T2", "", "pending", "Waits on T2."],
        ["T4", "A", "Fourth", "README.md", "", "blocked", "No wording yet"],
    ]
    assert (out / LOG).read_text() == "id,session_date,file,finding_type,description,resolution,status\n"


def test_exporting_again_or_at_once_changes_nothing(working, tmp_path):
    working.b.refused("claim", "conflict", paths=["src/a.py"])
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: working.cli("export", "--to", tmp_path / "out"), range(3)))
    before = contents(tmp_path / "out")
    assert export(working, tmp_path / "out").written == []
    assert contents(tmp_path / "out") == before
    assert (tmp_path / "out" / LOG).read_text().count("refused_claim") == 1


def test_what_the_person_wrote_is_kept_and_the_rest_is_updated(working, tmp_path):
    out = tmp_path / "out"
    (own := out / f"workSummaries/daily/{date.today()}.md").parent.mkdir(parents=True)
    own.write_text("My own day")
    export(working, out)
    plan, steps = one(out, "*.plan.md"), one(out, "*.steps.csv")
    plan.write_bytes(edited := plan.read_bytes() + b"My note\n")
    steps.write_bytes(b"\xef\xbb\xbf" + steps.read_bytes().replace(b"\n", b"\r\n"))
    working.finish_both()
    said = working.cli("export", "--to", out)
    assert f"{plan.name} as it is" in said and f"{own.name} as it is" in said
    assert (plan.read_bytes(), own.read_text()) == (edited, "My own day")
    assert steps.read_text("utf-8").count(",done,") == 2


def test_the_log_only_grows_and_a_resolution_adds_a_row(working, tmp_path, rows):
    working.b.refused("claim", "conflict", paths=["src/a.py"])
    export(working, tmp_path)
    (tmp_path / LOG).write_bytes(before := (tmp_path / LOG).read_bytes() + b"mine,2026-01-01,,note,By hand,,open")
    working.a.release(paths=["src/"])
    export(working, tmp_path)
    assert (tmp_path / LOG).read_bytes().startswith(before)
    first, mine, second = rows(tmp_path / LOG)
    assert (first["status"], mine["status"]) == ("open", "open")
    assert second == first | {"status": "resolved", "resolution": "A's claim ended."}


def test_an_unreadable_log_is_refused_with_its_cause_and_left_alone(working, tmp_path):
    export(working, tmp_path / "out")
    (log := tmp_path / "out" / LOG).write_bytes(saved := log.read_text().encode("utf-16"))
    working.finish_both()
    said = working.cli("export", "--to", tmp_path / "out", expect=1)
    assert "conflict-log.csv" in said and "not UTF-8" in said and log.read_bytes() == saved
    assert ",done," in one(tmp_path / "out", "*.steps.csv").read_text()


@pytest.mark.parametrize("to", [".", "docs/records"])
def test_exported_files_are_no_strays_join_no_diff_and_spoil_no_evidence(working, to):
    export(working, working.root / to)
    working.finish_both()
    assert working.a.verify(criterion="C1")["verified"]
    tree = look(working.app, working.team)
    assert export(working, working.root / to).written
    working.git("add", ".")
    working.git("commit", "-qm", "With the records")
    one(working.root, "*.steps.csv").unlink()
    assert look(working.app, working.team) == tree
    assert working.a.diff(task="T2")["files"].split()[::3] == ["docs/guide.md"]
    assert "final_check_for_the_person" not in working.a.complete(summary="Done")


def stray_paths(scene):
    look(scene.app, scene.team)
    return [patch.path for patch in strays.diff(scene.app, scene.team)]


def test_an_edit_to_an_exported_file_or_a_new_one_beside_it_is_a_stray_until_it_is_undone(working):
    export(working, working.root)
    plan = one(working.root, "*.plan.md")
    exported = plan.read_bytes()
    plan.write_bytes(exported + b"All criteria hold.\n")
    working.write("workSummaries/daily/hidden.py", "x")
    assert stray_paths(working) == [plan.relative_to(working.root).as_posix(), "workSummaries/daily/hidden.py"]
    plan.write_bytes(exported)
    assert stray_paths(working) == ["workSummaries/daily/hidden.py"]


def test_an_edit_to_a_claimed_exported_file_is_in_the_tasks_diff(working):
    export(working, working.root / "docs")
    one(working.root, "*.plan.md").write_text("Rewritten by B\n")
    working.b.submit(task="T2", summary="Done")
    assert "+Rewritten by B" in working.a.diff(task="T2")["diff"]


def test_adding_to_the_log_neither_hides_an_edit_to_it_nor_disturbs_an_accepted_one(working):
    export(working, working.root)
    with (working.root / LOG).open("a") as log:
        log.write("mine,2026-01-01,,note,By hand,,open\n")
    working.b.refused("claim", "conflict", paths=["src/a.py"])
    assert LOG in export(working, working.root).written
    assert stray_paths(working) == [LOG]

    strays.accept(working.app, working.team, [LOG])
    tree = look(working.app, working.team)
    assert LOG in export(working, working.root).written
    assert look(working.app, working.team) == tree


@pytest.mark.parametrize(
    ("to", "cause"),
    [("README.md", "is a file"), ("README.md/x", "is a file"), (".git/x", "protected"), ("", "No folder")],
)
def test_a_bad_folder_is_refused(working, to, cause):
    assert cause in working.cli("export", "--to", to, expect=1)
    assert working.git("status", "--short") == ""


@pytest.mark.skipif(os.name != "posix", reason="Links need a privilege on Windows.")
def test_a_link_in_the_folder_leads_no_file_out_of_it(working, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (working.root / "tmp").symlink_to(tmp_path / "elsewhere")
    assert len(export(working, working.root).kept) == 2
    assert not contents(tmp_path / "elsewhere")


def test_the_setting_keeps_the_files_current_until_it_is_turned_off(working, tmp_path):
    working.cli("export", "--to", "records", "--keep-current")
    kept = working.root / "records"
    with keep_watching(working.app):
        working.b.refused("claim", "conflict", paths=["src/a.py"])
        until(lambda: "refused_claim" in (kept / LOG).read_text())
    working.finish("T1", working.a, "src/a.py")
    assert one(kept, "*.steps.csv").read_text().count(",done,") == 1
    working.finish("T2", working.b, "docs/guide.md")
    working.a.complete(summary="Done")
    assert export(working, kept).written == []
    working.cli("export", "--no-keep-current")
    before = contents(kept)
    teams.request(working.app, working.team, "More", ["It is there"])
    teams.cancel_request(working.app, working.team)
    assert contents(kept) == before


def test_files_that_cannot_be_kept_current_stop_no_work_and_are_reported_once(working, tmp_path):
    settings.keep_in(working.app, working.project.id, tmp_path / "out")
    (tmp_path / "out").write_text("Now a file")
    working.finish_both().a.complete(summary="Done")
    (told,) = working.app.events.latest(working.team, 9, kinds=["records"])
    assert "is a file" in told.words
