import pytest

from teammode.core.citations import file_of


@pytest.mark.parametrize(
    "cited",
    [
        *(f"src/a.py{place}" for place in ("", ":40", ":40-52", ":40:3", "#L40-L52", "::test_it", " (line 4)")),
        "`src/a.py:40`",
        "/data/1/copy/src/a.py:40",
        "src\\a.py",
    ],
)
def test_a_citation_gives_its_file_however_an_agent_writes_it(cited):
    assert file_of(cited, "/data/1/copy") == "src/a.py"


@pytest.mark.parametrize("cited", ["notes/line 4.txt", "/data/1/copy2/a.py", "v1:2.md"])
def test_any_other_name_is_left_as_it_is(cited):
    assert file_of(cited, "/data/1/copy") == cited
