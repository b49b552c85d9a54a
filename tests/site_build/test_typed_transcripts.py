import re
from html import unescape
from xml.etree.ElementTree import fromstring

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.decode.formats import SCAN_SUFFIXES
from site_build.transcripts import ScanNames, Transcript, TranscriptError, read_transcript


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typed")

    def read(content, suffix=".txt", **options):
        path = folder / f"transcript{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_transcript(path, **options)

    return read


def words(transcript):
    return [
        (section.marker, " ".join(unescape(re.sub("<[^>]*>", " ", section.html)).split()))
        for section in transcript.sections
    ]


@pytest.mark.parametrize("suffix", [".txt", ".md"])
@pytest.mark.parametrize(
    ("typed", "marker"),
    [
        ("[page 12]", "12"),
        ("[Page\u00a012.]", "12"),
        ("[ p. 12 ]", "12"),
        ("[p12]", "12"),
        ("[pgae 12]", "12"),
        ("［page 12］", "12"),
        ("[\u200fصفحة ١٢\u200f]", "١٢"),
        ("[[page 12]]", "12"),
        ("[page 12", "12"),
        ("[page 12)", "12"),
        ("Page 12", "12"),
        ("--- PAGE 12 ---", "12"),
        ("## Page 12", "12"),
        ("[0012.jpg]", "0012.jpg"),
        ("[page IMG 12_b.TIF]", "IMG 12_b.TIF"),
        ("[scan[1].jpg]", "scan[1].jpg"),
        ("[ledger.pdf#3]", "ledger.pdf#3"),
        ("[page 12v]", "12v"),
        ("[page xii]", "xii"),
        ("[pp. 12-13]", "12-13"),
    ],
)
def test_a_marker_is_found_as_editors_type_it(read, typed, marker, suffix):
    assert words(read(f"{typed}\nSir,\n", suffix)) == [(marker, "Sir,")]


@pytest.mark.parametrize(
    "note",
    ["[page torn]", "[page I cannot read]", "[12]", "[plate 3]", "[pi]", "see page 12", "Page 2"],
)
def test_an_editors_note_is_not_a_marker(read, note):
    assert words(read(f"[page 1]\nSir,\n{note}\n")) == [("1", f"Sir, {note}")]


NAMES = ScanNames.like(["0003", "IMG_3", "cover.dat", "scan 1.jpg", "Résumé"], SCAN_SUFFIXES)


@pytest.mark.parametrize(
    "name",
    [f"leaf{suffix}" for suffix in sorted(SCAN_SUFFIXES)]
    + ["0003", "0004", "img_12", "Cover.DAT", "scan 2.jpg", "résumé", "0004.jgp", "IMG_3#2"],
)
@pytest.mark.parametrize("typed", ["[{}]", "# {}"])
def test_any_name_that_a_scan_has_or_may_have_had_is_a_marker(read, name, typed):
    text = f"# Page 1\none\n{typed.format(name)}\ntwo"
    assert words(read(text, ".md", names=NAMES)) == [("1", "one"), (name, "two")]


@pytest.mark.parametrize(
    "note",
    [
        *("[sic.]", "[fol. 3r]", "[fol.3r]", "[i.e.]", "[illeg.word]", "[2 illeg.word]", "[12]"),
        *("[1780]", "[c.1780]", "[3.vols]", "[12.VIII]", "[Gen.3.xvi]", "[cover]", "[.jpg]"),
    ],
)
def test_a_note_with_a_full_stop_or_a_number_is_no_file_name(read, note):
    assert words(read(f"[page 1]\n{note}\nSir {note}", names=NAMES)) == [
        ("1", f"{note} Sir {note}")
    ]


def test_a_marker_inside_an_editors_note_counts(read):
    assert words(read("[page 1] [torn [p2] here]")) == [("1", "[torn"), ("2", "here]")]


def test_a_marker_within_a_sentence_divides_it_and_keeps_its_emphasis(read):
    transcript = read("Title\n\n[page 1] the *good [page 2] ship* Hope", ".md")
    assert [(each.marker, each.in_line, each.html) for each in transcript.sections] == [
        (None, False, '<p dir="auto">Title</p>'),
        ("1", False, '<p dir="auto">the <em>good</em></p>'),
        ("2", True, '<p dir="auto"><em>ship</em> Hope</p>'),
    ]
    assert msgspec.json.decode(msgspec.json.encode(transcript), type=Transcript) == transcript


def test_a_heading_keeps_the_words_after_its_marker(read):
    assert words(read("# Page 3: The oath\nI swear", ".md")) == [("3", "The oath I swear")]
    assert words(read("# Pages 3 and 4\nI swear", ".md")) == [("3 and 4", "I swear")]


def test_a_footnote_on_a_heading_does_not_lengthen_its_number(read):
    assert words(read("# Page 1[^a]\n\n[^a]: Torn.", ".md")) == [("1", "1 Torn.")]


@pytest.mark.parametrize("suffix", [".txt", ".md"])
def test_page_breaks_divide_when_no_marker_does_and_blank_pages_count(read, suffix):
    transcript = read("one\n\f\n\fPage 2\nthree", suffix)
    assert transcript.divided_by == "breaks"
    assert words(transcript) == [(None, "one"), (None, ""), (None, "Page 2 three")]
    assert words(read("one\ftwo\f\n", suffix)) == [(None, "one"), (None, "two")]
    assert words(read("[page 1]\none\ftwo", suffix)) == [("1", "one two")]


def test_the_file_of_one_scan_is_not_divided(read):
    assert words(read("see [p. 3]\fbelow", whole=True)) == [(None, "see [p. 3] below")]


def test_a_footnote_goes_to_the_page_that_calls_it(read):
    text = "[page 1]\none[^a]\n\n[page 2]\ntwo[^b]\n\n[^b]: See [p. 1].\n[^a]: First."
    transcript = read(text, ".md")
    assert words(transcript) == [("1", "one 1 First."), ("2", "two 2 See [p. 1].")]
    assert '<a href="#note-2">' in transcript.sections[1].html
    assert '<li id="note-2" value="2">' in transcript.sections[1].html


def test_each_page_may_number_its_own_footnotes_and_end_with_them(read):
    text = "[page 1]\none[^1]\n\n[^1]: First.\n[page 2]\ntwo[^1]\n\n[^1]: Second."
    assert words(read(text, ".md")) == [("1", "one 1 First."), ("2", "two 2 Second.")]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("a[^1]|b[^1]/[^1]: B|c", "a[^1]|b 1 B|c"),
        ("a[^1]|b[^1]/[^1]: B", "a[^1]|b 1 B"),
        ("a[^1]/[^1]: A|b[^1]", "a 1 A|b[^1]"),
        ("a[^1]|b/[^1]: B|c", "a[^1]|b|c"),
        ("a[^1]|b/[^1]: B/more", "a[^1]|b more"),
        ("a[^1]|b[^2]/[^2]: B|c/[^1]: C", "a[^1]|b 1 B|c"),
        ("a[^1]|b[^1]|c/[^1]: AB", "a[^1]|b[^1]|c"),
        ("a[^1]|b[^1]/[^1]: A/[^1]: B", "a[^1]|b[^1]"),
        ("a[^1][^2]|b[^1]/[^1]: AB/[^2]: A", "a[^1] 1 A|b[^1]"),
        ("a[^1]|b/> [^1]: B|c", "a[^1]|b|c"),
        ("a[^1]/[^1]: See[^2]|b[^2]/[^2]: B", "a 1 See[^2]|b 2 B"),
        ("a[^1] a[^1]|b^[B]|c[^2]/[^1]: A/[^2]: C", "a 1 a 1 A|b 2 B|c 3 C"),
        ("a[^1]|b[^2]/[^1]: A/    [^2]: B", "a 1 A|b 2 B"),
        ("a[^1]/[^1]: A/a[^1]/[^1]: AA|b", "a 1 a 2 A AA|b"),
    ],
)
@pytest.mark.parametrize("turn", ["\n[page 2]\n", "\n## Page 2\n", "\n\\newpage\n"])
def test_a_call_takes_no_note_that_could_be_another_pages(read, typed, expected, turn):
    text = turn * ("2" in turn) + typed.replace("/", "\n\n").replace("|", turn)
    assert "|".join(page for _, page in words(read(text, ".md"))) == expected


def test_notes_may_be_gathered_after_a_last_page_break(read):
    assert words(read("a[^1]\fb\f[^1]: A", ".md")) == [(None, "a 1 A"), (None, "b")]


def test_a_marker_ends_the_table_above_it_and_items_keep_their_numbers(read):
    _, second = read("[page 1]\n|a|\n|-|\n[page 2]\n3. three\n5. five", ".md").sections
    assert second.html == '<ol dir="auto"><li value="3">three</li><li value="5">five</li></ol>'


def test_a_table_and_a_list_go_on_over_the_page(read):
    text = "[page 1]\n\n|a|b|\n|-|-|\n|c||\n|[page 2]|d|\n\n7. seven\n8. [page 3] eight"
    first, second, third = (section.html for section in read(text, ".md").sections)
    assert "<tr><td>c</td><td></td></tr></tbody></table>" in first
    assert "<tbody><tr><td></td><td>d</td></tr>" in second
    assert third == '<ol dir="auto"><li value="8">eight</li></ol>'


def test_links_and_markup_stay_text_and_comments_go(read):
    text = "[charter](https://example.org) <b>x</b> [torn](two) ![seal](http://example.org/s.gif)"
    (section,) = read(f"{text}<!-- ask\nAnn -->", ".md").sections
    assert section.html == '<p dir="auto">charter &lt;b&gt;x&lt;/b&gt; [torn](two) </p>'


@pytest.mark.parametrize("suffix", [".txt", ".md"])
def test_a_file_saved_on_windows_or_a_mac_reads_the_same(read, suffix):
    clean = read("[page 1]\ncafé\nau lait\n", suffix)
    assert "café<br>au lait" in clean.sections[0].html
    assert read("\ufeff[page 1] \r\ncafe\u0301\r\nau lait\r\n\x1a", suffix.upper()) == clean
    assert read("[page 1]\rcafé\rau lait", suffix) == clean


@pytest.mark.parametrize("suffix", [".txt", ".md"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_its_mark_reads_like_utf_8(read, encoding, suffix):
    text = "[page 1]\r\ncafé 𠮷\r\n"
    assert read(f"\ufeff{text}".encode(encoding), suffix) == read(text, suffix)
    with pytest.raises(TranscriptError, match="line 3 is not UTF-16"):
        read(f"\ufeff{text}".encode(encoding) + b"x", suffix)


@pytest.mark.parametrize("suffix", [".txt", ".docx"])
def test_a_git_lfs_pointer_is_not_the_text(read, suffix):
    with pytest.raises(TranscriptError, match="git lfs pull"):
        read("version https://git-lfs.github.com/spec/v1\n", suffix)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-32", "utf-16-le"])
def test_another_encoding_is_refused_with_the_remedy(read, encoding):
    with pytest.raises(TranscriptError, match="Save it again with the encoding UTF-8"):
        read("café".encode(encoding))


def test_another_kind_of_file_and_a_missing_one_are_refused(read, tmp_path):
    with pytest.raises(TranscriptError, match=r"Save it as \.docx"):
        read("text", ".doc")
    with pytest.raises(TranscriptError, match="cannot be opened"):
        read_transcript(tmp_path / "gone.docx")


PIECES = [
    "[page 1]",
    "*",
    "**",
    "\n",
    "\n\n",
    "|",
    "-|-",
    "> ",
    "1. ",
    "# ",
    "[^a]",
    "[^a]: ",
    "^[",
]
PIECES += ["]", "<script>", "&#12;", "&", "[x](javascript:x)", "![x](http://x)", "\f", "`", "---"]


@given(
    st.lists(
        st.sampled_from(PIECES)
        | st.text(st.characters(min_codepoint=1, codec="utf-8"), max_size=3),
        max_size=25,
    )
)
def test_any_markdown_gives_well_formed_and_harmless_html(read, pieces):
    for section in read("".join(pieces), ".md").sections:
        tree = fromstring(f"<div>{re.sub('<([bh]r)>', '', section.html)}</div>")
        for element in tree.iter():
            assert element.tag not in {"script", "img"}
            assert element.attrib.keys() <= {"dir", "value", "class", "id", "href", "tabindex"}
            assert element.get("href", "#note-").startswith("#note-")


@given(st.lists(st.tuples(st.sampled_from([" ", "\n", "\n\n"]), st.text("ab <&é", max_size=9))))
def test_every_word_stays_on_the_page_that_it_was_typed_under(read, pages):
    text = "".join(f"{gap}[page {n}]{gap}{body}" for n, (gap, body) in enumerate(pages))
    expected = [(str(n), " ".join(body.split())) for n, (_, body) in enumerate(pages)]
    assert words(read(text)) == (expected or [(None, "")])
