"""Reading a brief, choosing its path, and taking a plan."""

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from teammode.core.briefs import plans, routes, text
from teammode.core.briefs.records import Method, Mode, Route
from teammode.core.refusal import Code, Refusal
from tests.large_project import brief, planned


def test_each_kind_of_check_is_read_with_its_command_exactly():
    lines = ["Right [check: pytest -k 'a  b[1]']", "Fast [ Metric : `python bench.py` ].", "Clear [rubric: no jargon]"]
    read = text.parse(brief(requirements=lines))
    assert [(each.id, each.text, each.method, each.check) for each in read.demands] == [
        ("R1", "Right", Method.CHECK, "pytest -k 'a  b[1]'"),
        ("R2", "Fast", Method.METRIC, "python bench.py"),
        ("R3", "Clear", Method.RUBRIC, "no jargon"),
        ("A1", "A cook can use it", Method.RUBRIC, "A cook can use it"),
    ]
    assert read.commands == ("pytest -k 'a  b[1]'", "python bench.py") and read.mode is Mode.DEVELOPMENT


def test_a_command_may_itself_hold_what_looks_like_another_kind_of_check():
    read = text.parse(
        brief(requirements=["Logged [check: grep '[metric: 1]' log]", "A <check> tag [rubric: it is <b>]"])
    )
    assert [(each.text, each.check) for each in read.requirements] == [
        ("Logged", "grep '[metric: 1]' log"),
        ("A <check> tag", "it is <b>"),
    ]


def test_a_bom_crlf_and_other_case_change_nothing():
    clean = brief(head="Integrity: demo")
    assert text.parse("\ufeff" + clean.replace("\n", "\r\n")) == text.parse(clean)
    shouted = text.parse(clean.replace("Integrity: demo", "INTEGRITY:  Demo").replace("## Scope", "### SCOPE:"))
    assert (shouted.mode, shouted.scope) == (Mode.DEMO, "Convert units.")


def test_a_field_may_be_written_as_markdown_invites():
    given = brief(folder="`/a b`").replace("Audience:", "- **Audience:**").replace("Purpose:", "**Purpose**:")
    read = text.parse(given)
    assert (read.folder, read.audience, read.purpose) == ("/a b", "Cooks", "production")


def test_with_no_folder_it_is_a_new_one_named_for_the_title():
    assert text.parse(brief(folder="", title="../Orbit: Simulator ü")).folder == "~/teamwork_projects/orbit-simulator-ü"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("", "empty"),
        (brief(requirements=["A [check: true]", "It is pretty"]), "R2, 'It is pretty', has no check"),
        (brief(requirements=["It is fast [metric: ]"]), r"\[metric: \]' cannot be read"),
        (brief(requirements=["A [check: make] and [rubric: neat]"]), "has two checks"),
        (brief() + "\n## Notes\n\nAsk first.", "'## Notes' stands in a list"),
        (brief(requirements=[]), "no section for its requirements"),
        (brief(scope="One\n## Scope\nTwo"), "more than one section"),
        (brief().replace("# Units", "Units"), "no title"),
        (brief().replace("Purpose: production", ""), "does not give its purpose"),
        (brief(head="Integrity: strict"), "development, demo, benchmark"),
        (brief(head="Integrty: demo"), "'Integrty: demo' cannot be read"),
        (brief(head="Folder: /other"), "once each"),
        (brief(head="Entrants: 4"), "Only a tournament"),
        (brief(head="Path: tournament\nEntrants: 51"), "from 2 to 50"),
        (brief(head="Path: tournament\nEntrants: ²"), "from 2 to 50"),
        (brief(requirements=["A [check: true \x1b[8m; rm x]"]), "control character"),
    ],
)
def test_a_bad_brief_is_refused_with_its_cause(given, cause):
    with pytest.raises(Refusal, match=cause):
        text.parse(given)


@pytest.mark.parametrize(
    "given", [brief(scope="x" * 70_000), brief(requirements=[f"R {n} [check: true]" for n in range(200)])], ids="ab"
)
def test_a_brief_past_a_limit_is_too_large(given):
    with pytest.raises(Refusal) as refused:
        text.parse(given)
    assert refused.value.code is Code.TOO_LARGE


@pytest.mark.parametrize(
    ("scope", "route"),
    [
        ("Migrate the service to Postgres.", Route.GENERAL),
        ("Add a retry. Keep it small.", Route.ITERATIVE),
        ("Review the design document in docs/.", Route.REVIEW),
        ("Critique paper.tex", Route.REVIEW),
        ("Build a tool to review documents.", Route.GENERAL),
        ("Prove that the bound is tight.", Route.PROOF),
        ("We want a proof of concept for search.", Route.GENERAL),
        ("Implement a theorem prover.", Route.GENERAL),
        ("Run a large tournament of many agents.", Route.GENERAL),
    ],
)
def test_the_wording_chooses_the_path_and_never_a_tournament(scope, route):
    read = text.parse(brief(scope=scope))
    assert (read.route, read.entrants) == (route, 0)


def test_an_override_is_written_into_the_text_that_is_approved():
    large = text.with_path(brief(scope="Path: not a field. Prove that it holds.", head="path: auto"), "Tournament")
    read = text.parse(large)
    assert (routes.name(read), routes.study_agents(read), read.scope[:9]) == ("proof tournament", 23, "Path: not")
    small = text.parse(text.with_path(large.replace("Path: tournament", "Path: tournament\nEntrants: 3"), "iterative"))
    assert (small.route, small.entrants) == (Route.ITERATIVE, 0)


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ([planned("a", ["c"], ["R1"]), planned("b", ["a"]), planned("c", ["b"])], "A needs C needs B needs A"),
        ([planned("a", ["a"], ["R1"])], "A needs A"),
        ([planned("a", ["z"], ["R1"])], "after Z, which the plan does not have"),
        ([planned("a", [], ["R1", "R9"])], "R9, which the brief does not have"),
        ([planned("a", [], ["A1"])], "No milestone meets R1"),
        ([planned("a", [], ["R1"]), planned("A ")], "two milestones called A"),
    ],
)
def test_a_plan_that_cannot_be_carried_out_is_refused_with_its_cause(entries, cause):
    with pytest.raises(Refusal, match=cause):
        plans.read(text.parse(brief()), entries)


@seed(8)
@settings(max_examples=60, deadline=None)
@given(st.permutations(range(12)), st.sets(st.tuples(st.integers(0, 11), st.integers(0, 11))))
def test_a_plan_in_any_order_is_numbered_after_what_it_needs_and_keeps_every_dependency(order, pairs):
    edges = {(before, after) for before, after in pairs if before < after}
    entries = [planned(str(id), [str(b) for b, a in edges if a == id], ["R1"]) for id in order]
    read = plans.read(text.parse(brief()), entries)
    was = {each.id: int(each.title.split()[1]) for each in read}
    assert {(was[id], was[each.id]) for each in read for id in each.after} == edges
    assert all(int(id[1:]) < int(each.id[1:]) for each in read for id in each.after)


def test_a_comment_in_a_block_of_code_is_no_heading():
    code = "```sh\n# requirements\npip install x\n```"
    assert text.parse(brief().replace("## Requirements", f"{code}\n## Requirements")).scope.endswith(code)
