import csv
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtGui import QTextDocument

from teammode.core import words
from teammode.core.reporting import escaping, log_file
from teammode.core.reporting.changelog import known_issues
from teammode.core.reporting.secrets import Secrets

PIECES = [*"\\`*_[]()|~<>&#+=-@!$.,;:\"'/ \t\n\r1aü", "&amp;", "<b>", "1. ", "---", "../", "\u2028"]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
quick = settings(derandomize=True, database=None, deadline=None, max_examples=400)


@quick
@given(text=texts, place=st.sampled_from(["{}", "- {}", "> {}", "| a | b |\n|---|---|\n| {} | end |"]))
def test_a_markdown_reader_shows_exactly_the_text(qapp, text, place):
    def shown(markdown):
        document = QTextDocument()
        document.setMarkdown(place.format(markdown))
        return document.toPlainText().split()

    if line := words.one_line(text):
        expected = " ".join(shown("PLACE")).replace("PLACE", line).split()
        assert shown(escaping.markdown(text)) == shown(escaping.code(text)) == expected


def test_ordinary_text_is_left_readable():
    text = "Fix parse_date in src/a_b.py (see #12) - R&D, 1.5 s!"
    assert escaping.markdown(text) == escaping.cell(text) == text


@quick
@given(st.lists(texts, min_size=2, max_size=3))
def test_no_cell_starts_a_formula_whichever_separator_a_spreadsheet_expects(row):
    (line,) = log_file.as_csv([row]).splitlines()
    for separator in ",;\t":
        assert not any(cell.startswith(tuple("=+-@\t\r")) for cell in next(csv.reader([line], delimiter=separator)))


@quick
@given(texts | st.text(max_size=300))
def test_a_slug_is_one_short_name(text):
    slug = escaping.slug(text)
    assert 0 < len(slug.encode()) <= 200 and not re.search(r"""[\s./\\:*?"<>|\0]|^-""", slug)


def test_secrets_are_hidden_and_plain_words_are_not():
    secrets = Secrets(["MODE=production\nPASSWORD=swordfish\nA=abc123def\nB='123def456'\n", "MIIEvQIBADANBg\n"])
    said = "In production use swordfish, abc123def456 or MIIEvQIBADANBg; MODE=production"
    assert secrets.hide(said) == "In production use (protected), (protected) or (protected); (protected)"


@pytest.mark.parametrize(
    ("changelog", "issues"),
    [
        (
            "\ufeff## KNOWN ISSUES:\r\n* One\r\n  wrapped\r\n  - below\r\n1. Two\r\n## Next\r\n- No",
            ["One wrapped - below", "Two"],
        ),
        ("Known Issues\n------------\nOne\nline\n\nTwo\n\nAdded\n-----\n- No", ["One line", "Two"]),
        ("**Known issues**\n- One\n**Fixed**\n- No", ["One"]),
        (
            "## Known issues\n### Windows\n- One\n## 1.0\n### Known Issues\n- One\n- Two\n\n[1.0]: http://x",
            ["One", "Two"],
        ),
        ("## Known Issues\n- [x] Fixed\n- ~~Gone~~\n- [ ] One\n<!-- - No -->\n```\n- No\n```", ["One"]),
        ("## Known Issues\n_None._\n## Fixed known issues\n- No", []),
        ("## Fixed\n- Known issues\n- No", []),
    ],
)
def test_known_issues_are_read_as_people_write_them(changelog, issues):
    assert known_issues(changelog) == issues
