"""Criteria give the same list however people type them, and no criterion is dropped in silence."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teammode.core import criteria, limits
from teammode.core.records import Criterion
from teammode.core.refusal import Code, Refusal

LINES = ["The café page loads in 2.5 seconds", "Totals add up [check: pytest -k 'a  or b[1]']", "No page says 404"]
CLEAN = (
    Criterion("C1", LINES[0]),
    Criterion("C2", "Totals add up", "pytest -k 'a  or b[1]'"),
    Criterion("C3", LINES[2]),
)
MARKERS = [
    *(
        "",
        "- ",
        "* ",
        "+ ",
        "– ",
        "•",
        "• ",
        "•\t",
        "\uf0b7\t",
        "o\t",
        "→ ",
        "> ",
        "> - ",
        "-\u00a0",
        "  - ",
        "\t",
        "   ",
    ),
    *("{}. ", "{}) ", "({}) ", "{}: ", "{}.", "{}.\t", "a. ", "b) ", "A) ", "iv. ", "C{}. ", "AC{}: ", "AC-{}: "),
    *("- [ ] ", "- [x] ", "* [X] ", "-[ ] ", "[ ] ", "[] ", "{}. [ ] ", "☐ ", "✅ ", "✔\ufe0f "),
]
HEADINGS = [
    *("", "# Criteria\n", "## What done means\n\n", "Acceptance criteria\n", "Done when:\n", "**Must have**\n"),
    *("**Must have:**\n\n", "Checklist\n=========\n", "Checklist\n---------\n", "```markdown\n", "\n \n"),
]


@settings(max_examples=500, derandomize=True, database=None, deadline=None)
@given(
    st.sampled_from(["", "\ufeff"]),
    st.sampled_from(HEADINGS),
    st.sampled_from(MARKERS),
    st.sampled_from(["\n", "\r\n", "\r", "  \n", "\n\n", "\r\n\t\r\n", "\u2028"]),
)
def test_markers_headings_blank_lines_and_line_ends_make_no_difference(bom, heading, marker, end):
    typed = "".join(f"{marker.format(number)}{line}{end}" for number, line in enumerate(LINES, 1))
    assert criteria.parse([bom + heading + typed]) == CLEAN


def test_each_of_several_texts_may_hold_one_criterion_or_more():
    assert criteria.parse([f"- {LINES[0]}", "", "\n".join(LINES[1:])]) == CLEAN


def test_a_list_may_have_sections_and_wrapped_items():
    typed = f"Speed:\n- The café page loads\n  in 2.5 seconds\n\n---\n**Sums**\n1. {LINES[1]}\n### Links\n- {LINES[2]}"
    assert criteria.parse([typed]) == CLEAN


@pytest.mark.parametrize(
    "line",
    [
        *("-v prints the version", "> 90% of lines are covered", "2.5 seconds at most", "1.x files still open"),
        *("#12 is fixed", "*.py files are formatted", "Errors start with Error:", "**Never** lose **data**"),
        *("A and B agree", "e.g. nothing", "[docs](a.md) is linked", "Gesi 👨\u200d🎨 is shown", "<b>stays</b> text"),
    ],
)
def test_a_criterion_that_only_looks_like_markup_is_kept_whole(line):
    assert [each.text for each in criteria.parse([f"First\n{line}\nLast"])] == ["First", line, "Last"]


def test_criteria_that_are_all_bold_are_all_kept():
    assert len(criteria.parse(["**One**\n**Two**\n**Three**"])) == 3


@pytest.mark.parametrize(
    "ending",
    [
        "[check: make test]",
        "[CHECK:make test]",
        "[ Check : make test ].",
        "[check: `make test`]",
        "`[check: make test]`",
    ],
)
def test_a_check_is_read_in_any_case_and_with_backticks(ending):
    assert criteria.parse([f"It works {ending}"]) == (Criterion("C1", "It works", "make test"),)


def test_a_repeat_counts_once_unless_its_check_differs():
    parsed = criteria.parse(["Passes [check: a]", "passes  [check: a]", "Passes [check: b]"])
    assert [(each.id, each.check) for each in parsed] == [("C1", "a"), ("C2", "b")]


@pytest.mark.parametrize(
    ("texts", "code"),
    [
        ([], Code.INVALID),
        (["# Criteria\n\n- \n"], Code.INVALID),
        (["Works [check: ]"], Code.INVALID),
        (["Works [check: make"], Code.INVALID),
        (["Works [check: make] quickly"], Code.INVALID),
        (["Works [check: a] [check: b]"], Code.INVALID),
        ([f"Number {number}" for number in range(limits.CRITERIA + 1)], Code.TOO_LARGE),
        (["é" * (limits.TEXT_BYTES // 2 + 1)], Code.TOO_LARGE),
    ],
)
def test_what_cannot_be_read_is_refused_with_a_way_on(texts, code):
    with pytest.raises(Refusal) as refusal:
        criteria.parse(texts)
    assert refusal.value.code is code and refusal.value.instead


def test_a_check_copied_from_a_web_page_has_plain_spaces():
    assert criteria.parse(["It\u00a0passes [check:\u00a0make\u00a0test]"]) == criteria.parse(
        ["It passes [check: make test]"]
    )


@pytest.mark.parametrize("title", ["None of these may happen:", "### Out of scope", "**Don’ts**", "Nice to have:"])
def test_a_heading_that_turns_its_items_round_is_named(title):
    with pytest.raises(Refusal, match="changes what the items below it mean"):
        criteria.parse([f"- It works\n{title}\n- The input file is deleted"])


def test_a_table_is_named():
    with pytest.raises(Refusal, match="A table"):
        criteria.parse(["| What | How |\n|---|:--:|\n| Fast | By hand |"])


def test_comments_and_a_wrap_with_no_indent_make_no_difference():
    typed = f"<!-- Say what\ndone means. -->\n- The café page loads\nin 2.5 seconds\n- {LINES[1]}\n{LINES[2]}"
    assert criteria.parse([typed]) == CLEAN
