"""Which text a build puts on which page, and which it keeps to itself."""

import gzip
import re

import pytest

import ingest
from editorial import EditorialError
from tests.ingest.archives import blank, configure, contents, save


@pytest.fixture
def project(tmp_path):
    for number, name in enumerate("bcd"):
        save(tmp_path, f"brief/{name}.jpg", blank((60, 80 + number)))
    return tmp_path


def write(project, path, text):
    (project / path).parent.mkdir(parents=True, exist_ok=True)
    (project / path).write_text(text, "utf-8")


def build(project, **options):
    """Each reading page's transcript by its address, and the report's notes."""
    report = ingest.build(project, jobs=1, **options)
    texts = {
        path.removesuffix(".html"): re.sub("<[^>]*>", "", match[1]).strip()
        for path, html in contents(project / "site/documents").items()
        if (match := re.search(r'class="transcript".*?>(.*?)</div>', html.decode(), re.DOTALL))
    }
    return texts, [f"{note.source}: {note.note}" for note in report.notes]


def test_each_kind_of_transcript_is_found_and_no_other_text(project):
    save(project, "ledger.pdf", [blank((60, 80))] * 2)
    save(project, "roll/a.tif", [blank((60, 80))] * 2)
    save(project, "slip/a.jpg", blank((60, 80)))
    write(project, "raw/brief/Transcript.TXT", "[page 1] one [c.jpg] two [page 3]")
    write(project, "raw/brief/notes.txt", "private")
    write(project, "raw/ledger.md", "dues\fmore dues")
    write(project, "raw/roll/a.txt", "[a.tif#1]\n[a.tif#2] roll")
    write(project, "texts/Re\u0301sume\u0301.txt", "slip")
    configure(project, '[documents.slip]\ntranscript = "texts/résumé.txt"')
    texts, (note,) = build(project)
    assert texts == {
        "brief/b": "one",
        "brief/c": "two",
        "ledger/1": "dues",
        "ledger/2": "more dues",
        "roll/a.tif.2": "roll",
        "slip/a": "slip",
    }
    assert note.startswith("brief/notes.txt: not used")


def test_a_scans_own_file_beats_the_documents_and_a_scanners_xml_is_no_failure(project):
    write(project, "raw/brief/transcript.txt", "[page 1] one\n[page 2] two")
    write(project, "raw/brief/b.xml", "<mix/>")
    write(project, "raw/brief/c.txt", "see [p. 9]")
    write(project, "raw/brief/d.txt", "three")
    texts, (scanner, overlap) = build(project)
    assert texts == {"brief/b": "one", "brief/c": "see [p. 9]", "brief/d": "three"}
    assert "neither ALTO nor PAGE" in scanner
    assert "page 2 is not published" in overlap


def test_a_page_count_that_differs_is_reported_and_shifts_nothing(project):
    write(project, "raw/brief/transcript.txt", "one\fthree\f")
    texts, (note,) = build(project)
    assert texts == {}
    assert note.startswith("brief/transcript.txt: its page breaks make 2 pages")


def test_withheld_text_leaves_the_pages_the_index_and_the_manifests(project):
    save(project, "sealed/a.jpg", blank((60, 80)))
    write(project, "raw/sealed/a.txt", "secretone")
    write(project, "raw/brief/transcript.txt", "open\fsecrettwo\f\f")
    write(project, "raw/brief/d.txt", "secretthree")

    def secrets():
        build(project)
        files = contents(project / "site").values()
        plain = (gzip.decompress(each) if each[:2] == b"\x1f\x8b" else each for each in files)
        return {word for each in plain for word in re.findall(rb"secret(one|two|three)", each)}

    site = '[site]\nbase_url = "https://example.org/"\n'
    configure(project, site)
    assert len(secrets()) == 3
    rules = '[documents.sealed]\npublish = false\n[documents.brief]\nexclude = ["c.jpg", "d.jpg"]'
    configure(project, site + rules)
    assert secrets() == set()


def test_a_file_that_two_scans_could_own_is_not_published(project):
    save(project, "brief/b.png", blank((60, 80)))
    write(project, "raw/brief/b.txt", "whose?")
    texts, (note,) = build(project)
    assert texts == {}
    assert "several scans have its name" in note


def test_after_an_insertion_names_stay_with_their_scans_and_numbers_stop_the_build(project):
    write(project, "raw/brief/transcript.txt", "[c.jpg] two\n[page 3] three")
    build(project)
    save(project, "brief/a.jpg", blank((60, 70)))
    with pytest.raises(EditorialError, match="accept-order"):
        build(project)
    write(project, "raw/brief/transcript.txt", "[c.jpg] two\n[page 4] three")
    assert build(project, accept_order=True)[0] == {"brief/c": "two", "brief/d": "three"}


def test_an_unreadable_transcript_is_a_failure_and_its_numbers_stay_locked(project):
    write(project, "raw/brief/transcript.txt", "[page 3] three")
    build(project)
    (project / "raw/brief/transcript.txt").write_bytes(b"[page 3] caf\xe9")
    (failure,) = ingest.build(project, jobs=1).failures
    assert (failure.source, failure.error[:19]) == ("brief/transcript.txt", "line 1 is not UTF-8")
    save(project, "brief/a.jpg", blank((60, 70)))
    write(project, "raw/brief/transcript.txt", "[page 3] three")
    with pytest.raises(EditorialError, match="accept-order"):
        build(project)


def test_a_named_transcript_that_is_missing_stops_the_build(project):
    configure(project, '[documents.brief]\ntranscript = "texts/brief.docx"')
    with pytest.raises(ingest.IngestError, match=r"texts/brief\.docx.* is not there"):
        build(project)
    assert not (project / "site").exists()


@pytest.mark.parametrize("slip", ["\f", "\nPage 2\n", "\n(p. 2)\n", "\n[2]\n", "\nc.jpg\n"])
def test_text_whose_marker_was_forgotten_is_not_published_on_the_page_before(project, slip):
    configure(project, '[documents.brief]\nexclude = ["c.jpg"]')
    write(project, "raw/brief/transcript.txt", f"[page 1] one{slip}private\n[page 3] three\fmore")
    texts, notes = build(project)
    assert texts == {"brief/b": "one", "brief/d": "threemore"}
    assert "page 2 has no marker" in notes[0]


def test_a_tiffs_transcript_that_counts_from_its_own_first_page_is_not_shifted(project):
    save(project, "brief/bb.tif", [blank((60, 80))] * 2)
    write(project, "raw/brief/bb.txt", "[page 1] first [page 2] second")
    texts, (note,) = build(project)
    assert not texts
    assert "holds pages 2 to 3" in note
