import tomllib

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from editorial import pin_line, quoted, starter, table_header


@pytest.mark.parametrize(
    ("name", "value", "line"),
    [
        ("0002.jpg", 0, '"0002.jpg" = 0'),
        ("3", 90, "3 = 90"),
        ("20-31", 270, '"20-31" = 270'),
        ("Übersicht", 0.5, '"Übersicht" = 0.5'),
        ("cover", False, "cover = false"),
    ],
)
def test_a_line_is_spelt_as_the_manual_spells_it(name, value, line):
    assert pin_line(name, value) == line


def test_a_header_quotes_only_what_needs_it():
    assert table_header("box 1/Brief", "") == '[documents."box 1/Brief"]'
    assert table_header("box-1") == "[documents.box-1.pins]"


@given(st.text() | st.text("a1 .=#[]\"'\\\n\r\t\x00\x7f"))
@example("a = 0\n")
def test_any_name_stays_on_one_line_and_is_read_back(name):
    lines = [table_header(name), pin_line(name, 90), f"[other]\nname = {quoted(name)}"]
    text = "\n".join(lines)
    assert (text.count("\n"), text.count("\r")) == (3, 0)
    assert tomllib.loads(text) == {
        "documents": {name: {"pins": {name: 90}}},
        "other": {"name": name},
    }
    assert tomllib.loads(starter({name: 1}))["documents"] == {name: {}}
