import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from editorial import EditorialError, Match, Scan
from tests.editorial.projects import frames, pins, refusal, resolved


def one(folder, text, scans):
    return resolved(folder, text, {"d": scans})["d"]


def named(*names):
    return [Scan(name) for name in names]


def test_a_page_beats_a_range_and_a_range_beats_the_documents_turn(tmp_path):
    text = '[documents.d]\nturn = 90\n[documents.d.pins]\n"0003.jpg" = 0\n"2-4" = 180'
    document = one(tmp_path, text, frames(5))
    assert pins(document) == {1: 90, 2: 180, 3: 0, 4: 180, 5: 90}
    assert {n for c in document.claims if c.by_number for n in c.numbers} == {2, 3, 4}


@given(
    st.integers(1, 30),
    st.integers(1, 29),
    st.sampled_from(["-", "–", " — ", "--", "−"]),
    st.sampled_from(["", " even", " ODD", ", odd", " (even)"]),
    st.sampled_from(["{}", "{:04}", "{:04}.jpg"]),
)
def test_a_range_pins_exactly_its_pages(tmp_path_factory, first, length, dash, parity, form):
    span = f"{form.format(first)}{dash}{form.format(first + length)}{parity}"
    text = f'[documents.d.pins]\n"{span}" = 90'
    skipped = 1 if "even" in parity else 0 if parity else None
    expected = {n: 90 for n in range(first, first + length + 1) if n % 2 != skipped}
    assert pins(one(tmp_path_factory.getbasetemp(), text, frames(60))) == expected


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ('3 = 90\n"0003.jpg" = 180', "on line 2"),
        ('"1-5" = 90\n"5-9" = 180', "gives page 5 180"),
        ('1 = 0\n"0012.jpeg" = 90', 'Did you mean "0012.jpg"?'),
        ("1 = 0\n61 = 90", "1 to 60"),
        ("1 = 0\n0 = 90", "1 to 60"),
        ('1 = 0\n"5-999999999999999" = 90', "1 to 60"),
        ('1 = 0\n"9-5" = 90', "holds no page"),
        ('1 = 0\n"ledger/0012.jpg" = 90', "matches no page"),
    ],
)
def test_a_pin_that_disagrees_or_matches_nothing_is_refused(tmp_path, lines, words):
    message = refusal(tmp_path, f"[documents.brief.pins]\n{lines}")
    assert "line 3: " in message
    assert words in message


def test_a_wrong_entry_of_a_long_list_is_found_on_its_own_line(tmp_path):
    text = '[documents.brief]\nexclude = [\n  "0001.jpg",  # cover\n  "nothing.jpg",\n]'
    assert "line 4: " in refusal(tmp_path, text)


def test_a_number_that_is_another_pages_stem_is_ambiguous(tmp_path):
    document = one(tmp_path, "", named("000.jpg", "001.jpg", "002.jpg", "003.jpg"))
    assert document.find("3") == Match(3, by_number=True)
    assert document.find("003.JPG") == Match(4, by_number=False)
    assert document.find("7") is None
    with pytest.raises(EditorialError, match=r"page 3 or the scan 003\.jpg"):
        document.find("003")


def test_a_range_that_is_also_a_stem_is_ambiguous(tmp_path):
    archive = {"d": named("1.jpg", "2-3.jpg", "4-5.jpg")}
    assert "both a range" in refusal(tmp_path, '[documents.d.pins]\n"2-3" = 90', archive)
    assert pins(resolved(tmp_path, '[documents.d.pins]\n"4-5" = 90', archive)["d"]) == {3: 90}


def test_names_saved_on_a_mac_match_pins_typed_on_windows(tmp_path):
    folder, name = (unicodedata.normalize("NFD", text) for text in ("Café", "Été.jpg"))
    documents = resolved(tmp_path, '[documents."café".pins]\n"ÉTÉ.jpg" = 90', {folder: named(name)})
    assert pins(documents[folder]) == {1: 90}


def test_names_that_differ_only_in_case_need_their_exact_spelling(tmp_path):
    document = one(tmp_path, "", named("A.jpg", "a.jpg"))
    assert document.find("a.jpg").number == 2
    with pytest.raises(EditorialError, match="exact file name"):
        document.find("A.JPG")


def test_a_tiff_is_named_whole_by_page_or_by_the_jpeg_beside_it(tmp_path):
    scans = [Scan("a.tif", 3), Scan("b.tif", aliases=("b.jpg",))]
    text = '[documents.d]\nexclude = "b.jpg"\npins = { "a.tif" = 90, "a.tif#2" = 0 }'
    document = one(tmp_path, text, scans)
    assert pins(document) == {1: 90, 2: 0, 3: 90}
    assert [page.name for page in document.pages if page.excluded] == ["b.tif"]
    assert document.pages[1].name == "a.tif#2"


def test_pins_into_a_failed_pdf_are_not_checked(tmp_path):
    text = '[documents.d.pins]\n40 = 90\n"1-999999999" = 180\n"d.pdf#7" = 0'
    assert pins(one(tmp_path, text, [Scan("d.pdf", failed=True, is_pdf=True)])) == {1: 180}


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ('["b", "x", "c"]', "abxcdy"),
        ('["b", "x"]', "abxcdy"),
        ('["y", "a"]', "yabcdx"),
        ('[["a", "x"], ["c", "y"]]', "axbcyd"),
        ('["4-6", "1-3"]', "dxyabc"),
    ],
)
def test_order_puts_the_listed_pages_together(tmp_path, order, expected):
    scans = named(*(f"{stem}.jpg" for stem in "abcdxy"))
    document = one(tmp_path, f"[documents.d]\norder = {order}", scans)
    assert "".join(page.scan[0] for page in document.pages) == expected
    assert document.find("3").number == document.find(expected[2]).number


@pytest.mark.parametrize(("order", "words"), [("[1, 2, 1]", "once"), ("[2]", "alone")])
def test_an_order_that_says_nothing_clear_is_refused(tmp_path, order, words):
    assert words in refusal(tmp_path, f"[documents.brief]\norder = {order}")


def test_skews_cuts_and_keep_name_pages_as_pins_do(tmp_path):
    text = '[documents.d]\nkeep = [2]\nskews = { "1-2" = "-1,5" }\ncuts = { 1 = false, 2 = "48%" }'
    pages = one(tmp_path, text, frames(3)).pages
    assert [(page.skew, page.cut, page.keep) for page in pages] == [
        (-1.5, False, False),
        (-1.5, 0.48, True),
        (None, None, False),
    ]
