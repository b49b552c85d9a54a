"""No word of an excluded page reaches the reading pages, the search or IIIF."""

import gzip
import random
import re

import docx
import pytest

import editorial
import ingest
from ingest.decode.formats import SCAN_SUFFIXES
from ingest.texts.placing import place
from site_build.transcripts import ScanNames, read_transcript
from tests.ingest.archives import blank, configure, contents, save

WORDS = rb"alpha|bravo|charlie|delta|secret"
SCANS = ("a.jpg", "b.jpg", "c.jpg", "d.jpg")


def archive(project, exclude, scans=SCANS):
    for number, name in enumerate(scans):
        kind = {} if name.endswith((".jpg", ".bmp")) else {"format": "JPEG"}
        save(project, f"brief/{name}", blank((60, 80 + number)), **kind)
    site = '[site]\nbase_url = "https://example.org/"'
    configure(project, f"{site}\n[documents.brief]\nexclude = {exclude}")


def build(project, text=None, name="transcript.md"):
    """The words that are published, the same in all three places, and the report's notes."""
    if text is not None:
        (project / "raw/brief" / name).write_text(text, "utf-8")
    report = ingest.build(project, jobs=1)
    found = {
        path: set(re.findall(WORDS, gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data))
        for path, data in contents(project / "site").items()
    }
    assert [path for path in found if b"secret" in found[path]] == []
    pages, search, iiif = (
        {word.decode() for path in found if re.search(where, path) for word in found[path]}
        for where in (r"^documents/.*\.html$", r"^search/.*\.w\d+\.gz$", r"^iiif/")
    )
    assert pages == search == iiif
    return " ".join(sorted(pages)), " ".join(note.note for note in report.notes)


@pytest.mark.parametrize(
    ("excluded", "text", "published"),
    [
        (3, "[a.jpg] alpha\n[b.jpg] bravo\nsecret\n[d.jpg] delta", "alpha delta"),
        (4, "[a.jpg] alpha\n[b.jpg] bravo\ncharlie\nsecret", "alpha"),
        (1, "[d.jpg] delta\nsecret\n[b.jpg] bravo\n[c.jpg] charlie", "bravo"),
        (2, "[a.jpg] alpha\n[d.jpg] secret\n[c.jpg] charlie", ""),
        (2, "[a.jpg] alpha secret\n[c.jpg] charlie\n[d.jpg] delta\n[b.jpg]", "charlie"),
        (2, "[a.jpg] alpha\fsecret\f[c.jpg] charlie", "alpha charlie"),
        (2, "[a.jpg] alpha secret\fcharlie\n[d.jpg] delta", "delta"),
        (2, "[a.jpg] alpha secret\n[17]\nsecret\n[c.jpg] charlie", "charlie"),
        (2, "[a.jpg] alpha secret\nPage 2\n[c.jpg] charlie", "charlie"),
        (2, "[a.jpg]\fsecret\fsecret\n[c.jpg] charlie", "charlie"),
        (2, "[a.jpg] alpha[^1]\fsecret[^1]\n\n[^1]: secret\n[c.jpg] charlie", "alpha charlie"),
    ],
)
def test_an_excluded_page_without_its_marker_stays_withheld(tmp_path, excluded, text, published):
    archive(tmp_path, [excluded])
    words, notes = build(tmp_path, text)
    assert words == published
    assert f"Put [{SCANS[excluded - 1]}] or [page {excluded}] where" in notes


def test_excluding_a_page_withdraws_the_text_before_it_until_the_marker_is_added(tmp_path):
    archive(tmp_path, [])
    assert (
        build(tmp_path, "[a.jpg] alpha bravo [c.jpg] charlie\n[d.jpg]")[0] == "alpha bravo charlie"
    )
    archive(tmp_path, ["b.jpg"])
    assert "alpha" not in build(tmp_path)[0]
    assert build(tmp_path, "[a.jpg] alpha\n[b.jpg] bravo\n[c.jpg]\n[d.jpg]") == ("alpha", "")


def test_an_excluded_first_page_needs_no_marker(tmp_path):
    archive(tmp_path, [1])
    assert build(tmp_path, "secret\n[b.jpg] bravo\n[d.jpg] delta")[0] == "bravo delta"


def test_files_of_their_own_do_not_show_where_pages_end_in_the_documents(tmp_path):
    archive(tmp_path, [3])
    (tmp_path / "raw/brief/b.txt").write_text("bravo")
    (tmp_path / "raw/brief/c.txt").write_text("secret")
    assert build(tmp_path, "[a.jpg] alpha secret\n[d.jpg] delta")[0] == "bravo delta"


def test_the_transcript_of_one_tiff_is_guarded_too(tmp_path):
    archive(tmp_path, ["b.tif#3"], ["a.jpg"])
    save(tmp_path, "brief/b.tif", [blank((60, 90 + number)) for number in range(3)])
    words, notes = build(tmp_path, "[b.tif#1] alpha\n[b.tif#2] bravo secret", "b.txt")
    assert words == "alpha"
    assert "Put [b.tif#3] or [page 4] where" in notes


@pytest.mark.parametrize("name", ["b4.bmp", "b.jfif", "b.dat", "b_4"])
def test_any_scans_name_is_a_marker(tmp_path, name):
    archive(tmp_path, [name], ["a.jpg", name])
    assert build(tmp_path, f"[a.jpg] alpha [illeg.word] bravo\n[{name}] secret") == (
        "alpha bravo",
        "",
    )


@pytest.mark.parametrize("name", ["b.bmp", "0004.dat", "c_2"])
def test_the_text_of_a_scan_that_has_gone_does_not_join_the_page_before(tmp_path, name):
    archive(tmp_path, [], ["a.jpg", "c_3"])
    words, notes = build(tmp_path, f"[a.jpg] alpha\n[{name}] secret\n[c_3] charlie")
    assert words == "alpha charlie"
    assert f'"{name}" matches no page' in notes


def test_a_name_becomes_a_marker_when_its_scan_arrives(tmp_path):
    archive(tmp_path, [], ["a.jpg"])
    assert build(tmp_path, "[a.jpg] alpha\n[back] bravo")[0] == "alpha bravo"
    archive(tmp_path, ["back"], ["a.jpg", "back"])
    assert build(tmp_path) == ("alpha", "")


@pytest.mark.parametrize(
    "rest", ["secret[^1]\n\n[^1]: secret", "secret\n\n[^1]: secret\n[c.jpg]\n[d.jpg]"]
)
def test_a_call_without_a_note_does_not_take_an_excluded_pages(tmp_path, rest):
    archive(tmp_path, [2])
    words, notes = build(tmp_path, f"[a.jpg] alpha[^1]\n[b.jpg] {rest}")
    assert words == "alpha"
    assert "no note that surely belongs to [^1] on page 1." in notes


def test_notes_gathered_under_an_excluded_last_page_reach_their_own_pages(tmp_path):
    archive(tmp_path, [2], SCANS[:2])
    text = "[a.jpg] alpha[^1]\n[b.jpg] secret[^2]\n\n[^1]: bravo\n[^2]: secret\n[^3]: secret"
    assert build(tmp_path, text) == ("alpha bravo", "")


def test_a_word_file_is_guarded_too(tmp_path):
    archive(tmp_path, [3])
    file = docx.Document()
    for line in ("[a.jpg] alpha", "[b.jpg] bravo", "secret", "[d.jpg] delta"):
        file.add_paragraph(line)
    file.save(tmp_path / "raw/brief/transcript.docx")
    assert build(tmp_path)[0] == "alpha delta"


SLIPS = ["", "", "[pagge {}]", "[page {}v]", "[page 9{}]", "(p. {})", "[{}]", "[000{}.jgp]", "{}."]


def test_no_slip_in_the_markers_publishes_an_excluded_pages_word(tmp_path):
    scans = [editorial.Scan(f"{number:04}.bmp") for number in range(1, 9)]
    names = ScanNames.like((scan.name for scan in scans), SCAN_SUFFIXES)
    numbers, published = range(1, 9), 0
    for seed in range(300):
        chance = random.Random(seed)
        excluded = chance.sample(numbers, chance.randint(1, 3))
        configure(tmp_path, f"[documents.brief]\nexclude = {excluded}")
        settings = editorial.load(tmp_path / "editorial.toml")
        document = editorial.resolve(settings, {"brief": scans})["brief"]
        text = ""
        for number in numbers:
            forms = SLIPS if chance.random() < 0.3 else ["[page {}]", "[000{}.bmp]"]
            word = "secret" if number in excluded else "open"
            text += chance.choice(forms).format(number) + chance.choice(" \n") + f"{word}[^1]"
            text += chance.choice([" ", "\n", "\f", f"\n\n[^1]: {word}\n\n"])
        (tmp_path / "transcript.md").write_text(text)
        transcript = read_transcript(tmp_path / "transcript.md", names=names)
        wanted = set(numbers) - set(excluded)
        texts = place(transcript, document, numbers, wanted).texts
        shown = "".join(texts.get(number, "") for number in wanted)
        assert "secret" not in shown, (seed, excluded, text)
        published += len(texts.keys() & wanted)
    assert published > 300 * 3  # Of six pages on average. Holding all back would be no answer.
