from dataclasses import replace

import pytest

from teammode.core.launches.records import Tally
from teammode.core.records import Actor
from teammode.core.turns import Spend
from teammode.services import decisions, projects, strays, teams
from teammode.services.reporting import exports, reports


def report(scene, number=None):
    return reports.report(scene.app, scene.team, number)


def test_a_report_tells_the_whole_request(scene):
    scene.create(["It works [check: exit 0]", "It looks right", "It is fast"]).split()
    scene.write("src/a.py", "a = 2\n")
    scene.a.submit(task="T1", summary="First try")
    scene.b.review(task="T1", verdict="changes", findings=["It has no test"])
    scene.a.start_task(task="T1")
    scene.finish("T1", scene.a, "src/test_a.py")
    scene.finish("T2", scene.b, "docs/guide.md")
    scene.write("README.md", "Mine\n")
    strays.accept(scene.app, scene.team, ["README.md"])
    decisions.waive(scene.app, scene.team, "C3", "Next week")
    scene.a.verify(criterion="C2", note="I opened it.", files=["docs/guide.md"])
    scene.b.verify(criterion="C2")
    with scene.app.change(scene.team) as team:
        team.tallies.put(Tally(Actor.A, 3, Spend(1000, 500, 0.25)))
    scene.a.complete(summary="All delivered")

    text = scene.cli("report")
    for fact in (
        "# Improve the project\n",
        "**Completed.** Request 1: 2 of 2 tasks approved, 2 of 3 criteria verified, 1 waived, 4 files changed.",
        "> All delivered",
        "| C1. It works | Verified | The app ran `exit 0`: it passed",
        "Offered by A, and confirmed: “I opened it”. Files kept: `guide.md`.",
        "| T1. Code | A | `src/` | done | Approved by B in round 2. |",
        "| `src/test_a.py` | added | T1 | A | B |",
        "| `docs/guide.md` | changed | T2 | B | A |",
        "- It has no test\n\nResubmitted: “Done”. Changed since: `src/test_a.py`.",
        "- Waived C3, “It is fast”: Next week",
        "- Accepted as strays, with no review: `README.md`",
        "1. Changed outside the plan's scope: README.md (accepted by the person)",
        "- A: 3 turns, 1,500 tokens, $0.25.".replace("$", r"\$"),
    ):
        assert fact in text
    assert scene.git("status", "--short", "--untracked-files=all").count("\n") == 4


def test_a_report_claims_nothing_for_unfinished_work(scene):
    scene.create(["It works [check: exit 3]", "It reads well"]).split()
    scene.write("src/a.py", "a = 2\n")
    scene.a.refused("verify", "check_failed", criterion="C1")
    scene.b.stop_task(task="T2", reason="No access to the wiki")
    text = report(scene)
    assert "0 of 2 tasks approved, 0 of 2 criteria verified" in text
    assert "| Failed | The app ran `exit 3`: it failed with exit status 3" in text
    assert "| C2. It reads well | Not verified | None. |" in text
    assert "| `src/a.py` | changed | T1 | A | not yet |" in text
    assert "- T2 is blocked: Docs. No access to the wiki" in text
    teams.end(scene.app, scene.team)
    assert "**Unfinished: the team was ended.**" in report(scene)


@pytest.mark.parametrize(
    ("goal", "title", "rest"),
    [
        ("Add a parser\nFor dates", "Add a parser", "For dates"),
        (f"Add a parser. It {'is long ' * 20}enough", "Add a parser.", "It is long"),
        ("Add " * 40, f"{'Add ' * 29}Add…", "Add " * 39),
    ],
)
def test_a_report_s_goal_goes_on_from_its_title_unless_that_was_cut(working, goal, title, rest):
    teams.cancel_request(working.app, working.team)
    teams.request(working.app, working.team, goal, ["It is there"])
    text = report(working)
    assert text.startswith(f"# {title}\n") and f"## Goal\n\n> {rest}" in text


def test_an_earlier_report_stays_as_it_was(working):
    working.finish_both().a.complete(summary="Done")
    before = report(working)
    teams.request(working.app, working.team, "The next thing", ["It is there"])
    working.write("src/a.py", "later\n")
    assert working.cli("report", "--request", 1) == before
    assert report(working).startswith("# The next thing")
    assert "There is no request 3" in working.cli("report", "--request", 3, expect=1)


def test_a_handed_over_file_names_both_authors_and_both_reviewers(working):
    working.finish("T2", working.b, "docs/guide.md")
    working.write("src/a.py", "by A\n")
    working.a.handoff(task="T1", note="Over to you")
    working.b.start_task(task="T1")
    working.finish("T1", working.b, "src/a.py")
    working.b.review(task="T1", verdict="approve")
    text = report(working)
    assert "| `src/a.py` | changed | T1 | A and B | A and B |" in text
    assert "A moved T1 and its claims from A to B. Note: Over to you" in text


def test_a_commit_is_named_only_while_it_exists(scene, tmp_path):
    scene.create()
    projects.configure(scene.app, scene.project.id, lambda old: replace(old, commit_tasks=True))
    scene.split().finish("T1", scene.a, "src/a.py")
    commit = scene.git("rev-parse", "HEAD")[:10]
    exports.export(scene.app, scene.project.id, tmp_path / "out")
    assert f"commit `{commit}`" in report(scene)
    assert f"`git revert {commit}`" in next(tmp_path.glob("out/tmp/*/*/*.plan.md")).read_text("utf-8")
    scene.git("reset", "-q", "HEAD~")
    scene.git("reflog", "expire", "--expire=now", "--all")
    scene.git("prune")
    assert commit not in report(scene)


def test_a_report_outlives_the_projects_folder(working):
    working.root.rename(working.root.with_name("moved"))
    assert "T1. Code" in report(working)


def test_plan_status_puts_blocked_steps_first_across_teams(working):
    working.a.add_task(title="Later", paths=["lock.txt"], after=["T1"])
    working.b.stop_task(task="T2", reason="Waiting for the logo")
    teams.request(working.app, working.team, "Queued goal", ["It is there"])
    lines = [line.split(" | ") for line in working.cli("summary", "plans").splitlines() if line.startswith("| ")]
    assert [(line[0][2:], line[2]) for line in lines[1:5]] == [
        ("blocked", "T2. Docs"),
        ("in_progress", "T1. Code"),
        ("pending", "T3. Later"),
        ("pending", "Queued goal"),
    ]
    teams.end(working.app, working.team)
    working.create()
    assert "| blocked | 1 of team 1 | T1. Code | A | The team was ended first. |" in working.cli("summary", "plans")


HOSTILE = "=SUM(1) | <script>x</script> ../../up ![i](http://x/y) `tick` \\| &amp; **b**"


@pytest.fixture
def everything(scene, tmp_path):
    """Every record, as text, of a request in which everybody said `words` wherever they could."""

    def records(words, goal):
        scene.project = projects.approve(scene.app, scene.root)
        kickoffs = teams.create(scene.app, scene.project, goal, ["It works [check: cat .env]", words])
        scene.team, (scene.a, scene.b) = kickoffs[0].team, (scene.engineer(each.key) for each in kickoffs)
        said = f"{words}\n# {scene.a.key}\n| a | b |"
        for engineer, path in ((scene.join().a, "src/"), (scene.b, "docs/")):
            engineer.plan(text=said, contract=said)
            engineer.add_task(title=f"{said} {path}", paths=[path], detail=said)
        scene.confirm().write("src/a|b.py", "x")
        scene.a.submit(task="T1", summary=said)
        scene.b.review(task="T1", verdict="changes", findings=[said])
        scene.b.stop_task(task="T2", reason=said)
        scene.a.call("verify", criterion="C1")
        scene.a.verify(criterion="C2", note=said)
        scene.write("CHANGELOG.md", f"## Known Issues\n- {words}\n")
        scene.git("commit", "--allow-empty", "-qm", words)
        scene.cli("export", "--to", tmp_path / "out")
        found = {file: file.read_text("utf-8") for file in (tmp_path / "out").rglob("*") if file.is_file()}
        commands = ("report", "summary daily", "summary plans", "summary conflicts", "final-check")
        return found, {command: scene.cli(*command.split()) for command in commands}

    return records


def test_anybodys_words_stay_text_in_every_record(everything, tmp_path, rows):
    files, printed = everything(HOSTILE, goal=f"../../../{HOSTILE}")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["out", "project"]
    assert len(files) == 6
    del printed["final-check"]  # Plain text.
    for text in [*printed.values(), *(text for file, text in files.items() if file.suffix == ".md")]:
        assert "<" not in text and "![" not in text and "tmA_" not in text
        for table in text.replace("\\\\", "").replace("\\|", "").split("\n\n"):
            assert len({line.count("|") for line in table.strip().splitlines()}) == 1
    cells = [cell for file in files if file.suffix == ".csv" for row in rows(file) for cell in row.values()]
    assert any("SUM" in cell for cell in cells) and not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_what_a_protected_file_holds_is_in_no_record(everything, scene):
    scene.write(".gitignore", ".env\n")
    scene.write(".env", 'API_KEY="sk-0123456789abc"\r\nDB=postgres://me:hunter22@db/x\r\n')
    files, printed = everything("Use sk-0123456789abc and hunter22", goal="Rotate sk-0123456789abc")
    printed["json"] = str(scene.cli("conflicts", "list", "--json"))
    for name, text in (files | printed).items():
        assert "(protected)" in text
        assert not any(secret in f"{name}{text}" for secret in ("0123456789abc", "hunter22", scene.a.key))
