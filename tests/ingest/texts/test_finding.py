"""Texts are found where Transkribus, eScriptorium and OCR-D put them."""

import pytest

import ingest
from editorial import EditorialError
from tests.ingest.archives import blank, catalogued, configure, dates, page, rewritten, save
from tests.ingest.texts.recognising import alto, build, page_xml, text_files, write


def scans(project, folder, *names):
    for number, name in enumerate(names):
        save(project, f"{folder}/{name}", page(number).resize((60, 80)))


def test_a_transkribus_export_gives_each_page_its_richest_text(tmp_path):
    scans(tmp_path, "1234/Brief", "a.jpg", "b.jpg", "c.jpg", "d.jpg")
    scans(tmp_path, "1234/Brief/thumbs", "a.jpg")
    for path, text in {
        "page/a.xml": page_xml("one"),
        "alto/a.xml": alto((60, 80), [[("stale", (1, 1, 9, 9))]]),
        "txt/a.txt": "plain",
        "page/b.xml": page_xml(""),
        "txt/B.txt": "two",
        "page/0003_c.xml": page_xml("three", "c.jpg"),
        "page/d.xml": page_xml("whose", "a.jpg"),
    }.items():
        write(tmp_path, f"raw/1234/Brief/{path}", text)
    texts, notes = build(tmp_path)
    assert list(texts.values()) == ["one", "two", "three"]
    assert len(catalogued(tmp_path)) == 4
    assert sorted(notes) == [
        "1234/Brief/page/d.xml: it is named after d.jpg, but says that it is of a.jpg, "
        "so it is not published. Correct the one that is wrong.",
        "1234/Brief/thumbs/a.jpg: not used: it is a recogniser's working copy of a scan",
    ]
    (line,) = text_files(tmp_path)[0][1]["lines"]
    assert line["quad"] == [0.1, 0.1, 0.9, 0.1, 0.9, 0.2, 0.1, 0.2]


def test_an_ocr_d_workspace_gives_its_last_step_and_none_of_its_working_copies(tmp_path):
    scans(tmp_path, "ws/OCR-D-IMG", "INPUT_17.tif", "INPUT_20.tif", "INPUT_21.tif")
    scans(tmp_path, "ws/OCR-D-BIN", "OCR-D-BIN_0003.IMG-BIN.png")
    for path, text, image in [
        ("OCR-D-SEG/OCR-D-SEG_0001.xml", "", 17),
        ("OCR-D-OCR-TESS/OCR-D-OCR-TESS_0001.xml", "read", 17),
        ("OCR-D-GT-PAGE/PAGE_0017_PAGE.xml", "corrected", 17),
        ("OCR-D-OCR-TESS/OCR-D-OCR-TESS_0002.xml", "second", 20),
        ("OCR-D-OCR-TESS/OCR-D-OCR-TESS_0003.xml", "secret", 21),
    ]:
        write(tmp_path, f"raw/ws/{path}", page_xml(text, f"OCR-D-IMG/INPUT_{image}.tif"))
    table = '[documents."ws/OCR-D-IMG"]\nexclude = ["INPUT_21.tif"]\n'
    configure(tmp_path, table)
    texts, notes = build(tmp_path)
    assert list(texts.values()) == ["corrected", "second"]
    assert len(catalogued(tmp_path)) == 2
    assert any("TESS_0001.xml: not used: its scan has text from another" in n for n in notes)

    configure(tmp_path, table + 'transcript = "../OCR-D-OCR-TESS"\n[documents."ws/OCR-D-BIN"]')
    assert list(build(tmp_path)[0].values()) == ["read", "second"]
    assert len(catalogued(tmp_path)) == 3
    configure(tmp_path, table)
    with pytest.raises(ingest.IngestError, match="working copies"):
        build(tmp_path)


def test_a_folder_beside_several_documents_serves_them_only_while_their_names_differ(tmp_path):
    scans(tmp_path, "box/one", "a.jpg")
    scans(tmp_path, "box/two", "b.jpg")
    write(tmp_path, "raw/box/txt/a.txt", "first")
    write(tmp_path, "raw/box/txt/b.txt", "second")
    assert build(tmp_path)[0] == {"box/one/a.jpg": "first", "box/two/b.jpg": "second"}
    scans(tmp_path, "box/two", "b.jpg", "a.jpg")
    texts, notes = build(tmp_path)
    assert not texts
    assert sum("several documents" in note for note in notes) == 2


def test_a_folder_beside_scans_is_not_for_the_documents_below_them(tmp_path):
    scans(tmp_path, "box", "a.jpg")
    scans(tmp_path, "box/inner", "b.jpg")
    write(tmp_path, "raw/box/txt/b.txt", "of a scan that was deleted")
    texts, (note,) = build(tmp_path)
    assert not texts
    assert note.startswith("box/txt/b.txt: not used")


def test_an_editors_transcript_comes_before_a_tools_folder_and_false_refuses_both(tmp_path):
    scans(tmp_path, "box/brief", "a.jpg", "b.jpg")
    write(tmp_path, "raw/box/brief/transcript.txt", "[a.jpg] typed")
    for stem in "ab":
        write(tmp_path, f"raw/box/brief/page/{stem}.xml", page_xml("read"))
    assert list(build(tmp_path)[0].values()) == ["typed", "read"]
    configure(tmp_path, "[documents.box]\ntranscript = false")
    assert not build(tmp_path)[0]


@pytest.mark.parametrize(
    ("path", "setting"),
    [
        ("raw/brief/alto/a.xml", ""),
        ("raw/alto/a.xml", ""),
        ("raw/brief/a.alto.xml", ""),
        ("texts/page/a.xml", '[documents.brief]\ntranscript = "texts"'),
        ("ocr/brief/a.xml", '[build]\ntexts = "ocr"'),
    ],
)
def test_a_new_or_changed_text_is_noticed_and_encodes_no_image(tmp_path, path, setting):
    scans(tmp_path, "brief", "a.jpg")
    (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
    configure(tmp_path, setting)
    assert not build(tmp_path)[0]
    before = dates(tmp_path / "site/images")
    for word in ("first", "again"):
        write(tmp_path, path, page_xml(word))
        summary = ingest.build(tmp_path, jobs=1).summary
        assert (summary.pages_read, summary.pages_encoded) == (0, 0)
        assert text_files(tmp_path)[0][1]["lines"][0]["text"] == word
    assert not rewritten(tmp_path / "site/images", before)
    assert ingest.build(tmp_path, jobs=1).summary.files_written == 0


@pytest.mark.parametrize("name", ["b.xml", "OCR_0002.xml"])
def test_renumbered_scans_stop_the_build_before_a_text_lands_on_another(tmp_path, name):
    scans(tmp_path, "brief", "a.jpg", "b.jpg")
    write(tmp_path, f"raw/brief/page/{name}", page_xml("two", "b.jpg"))
    build(tmp_path)
    (tmp_path / "raw/brief/b.jpg").rename(tmp_path / "raw/brief/c.jpg")
    save(tmp_path, "brief/b.jpg", blank((60, 80)))
    with pytest.raises(EditorialError, match="accept-order"):
        build(tmp_path)


def test_an_export_folder_that_is_missing_stops_the_build(tmp_path):
    scans(tmp_path, "brief", "a.jpg")
    configure(tmp_path, '[build]\ntexts = "ocr"')
    with pytest.raises(ingest.IngestError, match="ingest export --to ocr"):
        build(tmp_path)
