import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from editorial import Build, EditorialError, Scan, Site, load, pin_line, starter, table_header
from tests.editorial.projects import ARCHIVE, pins, refusal, resolved, write


def test_a_project_without_the_file_has_the_defaults(tmp_path):
    editorial = load(tmp_path / "editorial.toml")
    assert (editorial.site, editorial.build) == (Site(), Build())


def test_reading_imports_no_toml_writer(tmp_path):
    code = "import editorial, sys; sys.exit('tomlkit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_sizes_left_out_never_exceed_the_one_given(tmp_path):
    build = load(write(tmp_path, "[build]\nsizes = { large = 1000 }")).build
    assert build.sizes == {"large": 1000, "medium": 1000, "thumb": 300}


def test_a_base_url_ends_in_a_slash(tmp_path):
    site = load(write(tmp_path, '[site]\nbase_url = "https://example.org/a"')).site
    assert site.base_url == "https://example.org/a/"


@pytest.mark.parametrize("typed", ["1790", "1790-02-03"])
def test_a_date_needs_no_quotes(tmp_path, typed):
    assert (
        resolved(tmp_path, f"[documents.brief]\ndate = {typed}")["brief"].metadata["date"] == typed
    )


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff[documents.brief.pins]\r\n"0012.jpg" = 270\r\n',
        '[documents.brief.pins]\n"0012.jpg" = "270"',
        '[documents.brief.pins]\n"0012.jpg" = "270°"',
        '[documents.brief.pins]\n"0012.jpg" = -90',
        '[documents.brief.pins]\n"0012.jpg" = "−90"',
        '[documents.brief.pins]\n"0012.jpg" = 270.0',
        "[documents.brief.pins]\n0012.jpg = 270",
        '[documents.Brief.pins]\n" 0012.JPG" = 270',
        '[documents."brief/".pins]\n"brief/0012.jpg" = 270',
        "[documents.brief.pins]\n0012 = 270",
        '[documents.brief.pins]\n"12 – 12" = 270',
        "[documents.BRIEF]\ntitle = 'B'\n[documents.brief.pins]\n12 = 270",
        "[documents.brief]\npins = { 12 = 270 }",
    ],
)
def test_a_pin_as_editors_type_it_is_the_clean_pin(tmp_path, text):
    assert pins(resolved(tmp_path, text)["brief"]) == {12: 270}


@pytest.mark.parametrize(
    ("text", "line", "remedy"),
    [
        ("[site]\ntitle = “Papers”", 2, "curly quotes"),
        ('[site]\ntitle = "Papers”\n', 2, "curly quotes"),
        ("[documents.brief.pins]\n“0012.jpg” = 90", 2, "curly quotes"),
        ("[documents.brief.pins]\n3 = 90\n3 = 90", 3, "second time"),
        ("[documents.brief.pins]\n3 = 90\n[documents.brief.pins]\n4 = 0", 3, "second time"),
        ("[documents.brief.pins]\n\n3 = 45", 3, "0, 90, 180 or 270"),
        ("[documents.brief.pins]\n3 = false", 2, "0, 90, 180 or 270"),
        ("[documents.brief.pins]\n4-8 even = 90", 2, "Quote the name"),
        ("[documents.brief.pins]\n3 = 90\npublish = false", 3, "Move it directly under"),
        ("[documents.brief]\npublish = False", 2, "small letters"),
        ("[documents.brief]\npublsh = false", 2, 'Did you mean "publish"?'),
        ("[documents.brief]\nwriting = 'vertcal'", 2, 'Did you mean "vertical"?'),
        ('[documents.brief]\ntranscript = "texts\\brief.docx"', 2, "Write /"),
        ("[documents.box-2/letters]", 1, "in quotes"),
        ("[documents.box-2.letters]\ntitle = 'x'", 1, "quote the whole"),
        ("[document.brief]\npublish = false", 1, 'Did you mean "documents"?'),
        ("[[documents]]\ntitle = 'x'", 1, "not a table"),
        ("title = 'Papers'", 1, "Move it directly under"),
        ("[site]\rtitle = 'x'\r", 1, "line ends"),
        ("[site]\n<<<<<<< HEAD\n", 2, "merge conflict"),
        ("[site]\nbase_url = 'javascript:alert(1)'", 2, "https://example.org"),
        ("[build]\nquality = 101", 2, "1 to 100"),
        ("[build]\ntimeout = nan", 2, "seconds"),
        ("[build.sizes]\nlarge = 500\nmedium = 900", 3, "large ≥ medium"),
        ("[documents.brief.cuts]\n3 = 48", 2, "0.05 to 0.95"),
        ("[site]\ndescription = '''\n[build]\nx = 1'''\nx = 1", 5, "unknown"),
        ("[site]\ntitle = 'Café'".encode("cp1252"), 2, "UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_remedy(tmp_path, text, line, remedy):
    message = refusal(tmp_path, text)
    assert f"editorial.toml, line {line}: " in message
    assert remedy in message


PIECES = ["[documents.brief]", "[documents.brief.pins]", "[build]", "[documents]", "[site]"]
KEYS = ["turn", "pins", "order", "exclude", "sizes", "3", "'0-9 odd'", "brief", "base_url", "a.b"]
VALUES = [
    "90",
    "inf",
    "[]",
    "[[1, 2], [[3]]]",
    "{}",
    "{ a = {} }",
    "''",
    "true",
    "07:32:00",
    "[{}]",
]
SETTING = st.builds("{} = {}".format, st.sampled_from(KEYS), st.sampled_from(VALUES))


@given(st.lists(st.sampled_from(PIECES) | SETTING | st.text(max_size=4), max_size=4))
def test_any_file_is_read_or_refused_with_a_line(tmp_path_factory, lines):
    try:
        documents = resolved(tmp_path_factory.getbasetemp(), "\n".join(lines))
    except EditorialError as error:
        assert re.search(r"editorial\.toml, line \d+: \S", str(error))
    else:
        assert documents.keys() == ARCHIVE.keys()


NAME = st.text(st.characters(codec="utf-8", exclude_characters="/\\\b\t\n\f\r"), min_size=1)


@given(NAME, NAME)
def test_pasted_lines_pin_the_page_whatever_its_name(tmp_path_factory, document, stem):
    name = f"{stem}.jpg"
    text = f"{table_header(document)}\n{pin_line(name, 90)}\n"
    documents = resolved(tmp_path_factory.getbasetemp(), text, {document: [Scan(name)]})
    assert pins(documents[document]) == {1: 90}


def test_the_starter_changes_nothing_and_its_examples_are_valid(tmp_path):
    text = starter({name: len(scans) for name, scans in ARCHIVE.items()})
    assert resolved(tmp_path, text) == resolved(tmp_path, "")
    (tmp_path / "handlist.csv").write_text("document,Watermark")
    switched_on = load(write(tmp_path, re.sub(r"(?m)^# (\w+ = )", r"\1", text)))
    assert switched_on.build == Build()
    assert switched_on.site.language == "en"
