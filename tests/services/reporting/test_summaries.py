import re
from collections import Counter
from datetime import date

import pytest

from teammode.core.reporting import periods
from teammode.core.reporting.periods import Span
from teammode.services import projects, teams
from teammode.services.reporting import exports, summaries


def summary(scene, span, name):
    return summaries.summary(scene.app, scene.project.id, periods.parse(Span(span), name, date.today()))


def totals(scene, span, *names):
    return sum((Counter(summary(scene, span, name).totals) for name in names), Counter())


@pytest.fixture
def new_year(zone, past):
    """Two requests around the end of 2020, whose week 53 runs to 3 January, far east of UTC."""
    zone("Pacific/Auckland")
    past.at("2020-12-31 23:59:59").create(["It reads well"]).split().finish("T1", past.a, "src/a.py")
    past.b.claim(paths=["@browser"])
    past.a.refused("claim", "conflict", paths=["@browser"])
    past.commit("src/a.py", "Last of the year")
    past.at("2021-01-01 00:00:00").finish("T2", past.b, "docs/guide.md")
    past.a.verify(criterion="C1", note="I read it")
    past.b.verify(criterion="C1")
    past.a.complete(summary="Happy new year")
    past.at("2021-01-04 00:00:00").commit("lock.txt", "Monday")
    teams.request(past.app, past.team, "Second", ["It is there"])
    past.at("2021-01-03 23:59:59").commit("README.md", "Sunday, committed later")
    return past


def test_work_belongs_to_its_local_day(new_year):
    assert totals(new_year, "daily", "2020-12-31") == Counter(
        requests_opened=1, tasks_done=1, conflicts_opened=1, commits=1
    )
    assert totals(new_year, "daily", "2021-01-01") == Counter(requests_completed=1, tasks_done=1, conflicts_resolved=1)
    assert totals(new_year, "weekly", "2021-W01") == Counter(requests_opened=1, commits=1)
    assert "No work was recorded." in summary(new_year, "daily", "2021-01-02").markdown


def test_days_weeks_and_months_add_up_across_the_years_end(new_year):
    days = totals(new_year, "daily", "2020-12-31", *(f"2021-01-0{day}" for day in range(1, 5)))
    assert (
        days == totals(new_year, "weekly", "2020-W53", "2021-W01") == totals(new_year, "monthly", "2020-12", "2021-01")
    )
    assert days["commits"] == 3


def test_exported_summaries_say_what_the_command_says(new_year, tmp_path):
    exports.export(new_year.app, new_year.project.id, out := tmp_path / "out")
    files = sorted(out.glob("workSummaries/*/202[01]-*.md"))
    assert [file.stem for file in files] == [
        *("2020-12-31", "2021-01-01", "2021-01-03", "2021-01-04"),
        *("2020-12", "2021-01", "2020-W53", "2021-W01"),
    ]
    for file in files:
        assert file.read_text("utf-8") == summary(new_year, file.parent.name, file.stem).markdown
    assert sorted(each.name for each in out.glob("tmp/by-week/*")) == ["2020-W53", "2021-W01"]
    assert new_year.cli("summary", "WEEKLY", "2020-w53") == (out / "workSummaries/weekly/2020-W53.md").read_text(
        "utf-8"
    )
    assert exports.export(new_year.app, new_year.project.id, out, since=date(2021, 1, 3)).written == []


def test_every_commit_and_path_that_it_names_exists(working):
    working.write("src/gone.py", "x")
    working.finish("T1", working.a, "src/a.py")
    working.write("odd  name ü.txt", "x")
    working.git("add", ".")
    working.git("commit", "-qm", "Work")
    (working.root / "src/gone.py").unlink()
    working.a.add_task(title="More", paths=["docs/never.md"])
    working.a.refused("start_task", "conflict", task="T3")
    text = working.cli("summary", "daily")
    commits = working.git("log", "--format=%H")
    named = re.findall(r"`([^`]+)`", text)
    assert "src/a.py" in named and commits[:10] in named and "1 path not in the project now" in text
    assert [name for name in named if name not in commits and not (working.root / name).exists()] == []
    assert text.count("K1-") == 1 and "1 conflict from this period" in text.partition("## Open now")[2]


def test_the_present_summary_names_a_few_of_many_paths_and_what_is_open_from_before(past):
    past.at("2020-03-11 12:00").create().split().b.refused("claim", "conflict", paths=["src/a.py"])
    for number in range(7):
        past.write(f"src/{number}.py", "x")
    past.git("add", ".")
    past.git("commit", "-qm", "Many")
    text = summary(past, "daily", "").markdown
    assert "`src/4.py` and 2 more paths)" in text and "Refused claim K1" in text.partition("## Open now")[2]


def test_a_project_in_a_folder_gets_only_its_own_commits(scene):
    scene.write("README.md", "Outside")
    scene.git("commit", "-qam", "Not ours")
    scene.project = projects.approve(scene.app, scene.root / "src")
    text = summary(scene, "daily", "").markdown
    assert "Start — Test (`a.py`)" in text and "Not ours" not in text


@pytest.mark.parametrize("repository", [False, True])
def test_a_project_with_no_commits_and_no_team_has_records_too(scene, tmp_path, repository):
    scene.root = tmp_path / "plain"
    scene.write("tmp/x.txt", "x")
    if repository:
        scene.git("init", "-q")
    scene.project = projects.approve(scene.app, scene.root)
    assert "No work was recorded." in summary(scene, "monthly", "").markdown
    assert "1. Untracked file: tmp/x.txt" in scene.cli("final-check")
    assert exports.export(scene.app, scene.project.id, tmp_path / "out").written == ["references/conflict-log.csv"]


def test_a_bad_date_names_the_accepted_forms(working):
    said = working.cli("summary", "weekly", "2025-W53", expect=1)
    assert "YYYY-Www" in said and "YYYY-MM-DD" in said


def test_a_partial_export_reaches_back_to_the_day_on_which_a_resolved_conflict_opened(past, tmp_path):
    past.at("2020-03-11 12:00").create().split().b.refused("claim", "conflict", paths=["src/a.py"])
    exports.export(past.app, past.project.id, out := tmp_path / "out")
    assert "still open" in (out / "workSummaries/daily/2020-03-11.md").read_text("utf-8")
    past.at("2020-06-10 12:00").a.release(paths=["src/"])
    exports.export(past.app, past.project.id, out, since=date(2020, 6, 10))
    assert "still open" not in (out / "workSummaries/daily/2020-03-11.md").read_text("utf-8")
    assert exports.export(past.app, past.project.id, out).written == []
