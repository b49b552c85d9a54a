import json
import shutil
import subprocess
import sys

import pytest
from PIL import Image

import ingest
from tests.ingest.archives import (
    DEMO,
    blank,
    catalogued,
    configure,
    contents,
    difference,
    needing,
    page,
    published,
    reel,
    run,
    save,
)
from tests.ingest.pdfs import jpeg_object, sheet, write_pdf


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    project = tmp_path_factory.mktemp("demo")
    shutil.copytree(DEMO / "raw", project / "raw")
    shutil.copy(DEMO / "editorial.toml", project)
    return project, run("build", project)


def test_the_demo_is_righted_and_lists_its_one_unsure_page(demo):
    project, built = demo
    assert built.returncode == 0, built.stderr
    assert "[documents.wrappers.pins]\n  # wrappers/0002.jpg (page 2)" in built.stdout
    assert '"0002.jpg" = 0' in built.stdout
    assert "\x1b" not in built.stdout + built.stderr
    report = json.loads(run("report", project, "--json").stdout)
    turned = {page["source"]: page["turn"] for page in report["pages"] if page["turn"]}
    assert turned == {f"brief/000{n}.jpg": 90 for n in (4, 5, 6, 7)} | {"ledger.pdf#3": 180}
    assert [page["source"] for page in report["pages"] if page["unsure"]] == ["wrappers/0002.jpg"]
    assert report["documents"][0]["votes"] == {"90": 4}
    assert run("report", project).stdout == built.stdout


def test_strict_fails_while_a_page_awaits_review(demo):
    assert run("build", demo[0], "--strict").returncode == 3


def test_detect_and_build_give_the_same_reading(demo):
    project, _ = demo
    pages = json.loads(run("report", project, "--json").stdout)["pages"]
    files = sorted({page["source"].partition("#")[0] for page in pages})
    lines = run("detect", "--json", *files, cwd=project / "raw").stdout.splitlines()
    fields = ("turn", "state", "score")
    detected = {found["source"]: [found[f] for f in fields] for found in map(json.loads, lines)}
    assert detected == {page["source"]: [page["reading"][f] for f in fields] for page in pages}


def test_a_sideways_reel_comes_out_upright_in_three_tagged_sizes(tmp_path):
    for number in (1, 2, 3):
        save(tmp_path, f"reel/{number}.jpg", needing(270, page(number, (1950, 2600))))
    save(tmp_path, "reel/4.jpg", needing(270, blank()))
    *written, leaf = ingest.build(tmp_path).pages
    assert (leaf.turn, leaf.basis, leaf.reason, leaf.unsure) == (
        270,
        "majority",
        "no writing",
        False,
    )
    for size, side in {"large": 2400, "medium": 1200, "thumb": 300}.items():
        image = published(tmp_path, written[0], size)
        assert image.size == (side * 3 // 4, side)
        assert difference(image, page(1, (1950, 2600))) < 4
        assert b" turn=270 " in image.info["comment"]


def test_pages_that_alternate_are_each_righted(tmp_path):
    reel(tmp_path, turns=[90, 270] * 3)
    report = ingest.build(tmp_path)
    assert [page.turn for page in report.pages] == [90, 270] * 3
    assert report.documents[0].turn is None
    assert not report.awaits_review


def test_an_inverted_document_heads_the_report_until_its_turn_is_set(tmp_path):
    reel(tmp_path, turns=[180] * 10 + [0])
    built = run("build", tmp_path, "--strict")
    assert built.returncode == 3
    assert built.stdout.startswith("Turned upside down as a whole")
    assert 'turn = 180\n    [documents.reel.pins]\n    "0011.jpg" = 0' in built.stdout
    configure(tmp_path, "[documents.reel]\nturn = 180")
    assert run("build", tmp_path, "--strict").returncode == 0


def test_a_small_original_is_not_enlarged_and_every_listed_file_exists(tmp_path):
    save(tmp_path, "stamp.png", page().resize((200, 129)))
    ingest.build(tmp_path)
    for listed in catalogued(tmp_path)[0]["images"].values():
        with Image.open(tmp_path / "site" / listed["path"]) as image:
            assert image.size == (listed["width"], listed["height"]) == (200, 129)


def test_nothing_private_reaches_the_site(tmp_path):
    exif = Image.Exif()
    exif.get_ifd(0x8825)[27] = "whereabouts"
    save(tmp_path, "reel/1.jpg", page(), exif=exif, comment="whereabouts", xmp=b"whereabouts")
    assert b"whereabouts" in (tmp_path / "raw/reel/1.jpg").read_bytes()
    report = ingest.build(tmp_path)
    assert not published(tmp_path, report.pages[0]).getexif()
    for path, data in contents(tmp_path / "site").items():
        assert b"whereabouts" not in data, path
        assert tmp_path.name.encode() not in data, path
        assert report.pages[0].reason.encode() not in data, path


def test_folders_pdfs_and_loose_images_become_documents_in_natural_order(tmp_path):
    for source in ("box/a/page10.jpg", "box/a/Page2.JPG", "box/a/page2a.png", "loose.webp"):
        save(tmp_path, source, page())
    save(tmp_path, "box/a/page1.tif", [page(1), page(2)])
    for source in ("box/a.pdf", "box/a/ledger.PDF"):
        write_pdf(tmp_path / "raw" / source, [sheet(jpeg_object(page()))])
    assert [(p.document, p.number, p.source) for p in ingest.build(tmp_path).pages] == [
        (".", 1, "loose.webp"),
        ("box/a", 1, "box/a/page1.tif#1"),
        ("box/a", 2, "box/a/page1.tif#2"),
        ("box/a", 3, "box/a/Page2.JPG"),
        ("box/a", 4, "box/a/page2a.png"),
        ("box/a", 5, "box/a/page10.jpg"),
        ("box/a.pdf", 1, "box/a.pdf#1"),
        ("box/a/ledger", 1, "box/a/ledger.PDF#1"),
    ]


def test_a_file_is_what_its_bytes_say_whatever_its_extension(tmp_path):
    save(tmp_path, "reel/1.jpg", page(1), format="PNG")
    save(tmp_path, "reel/2", page(2), format="JPEG")
    save(tmp_path, "reel/3.pdf", page(3), format="TIFF")
    write_pdf(tmp_path / "raw/book.jpg", [sheet(jpeg_object(page()))])
    sources = [page.source for page in ingest.build(tmp_path).pages]
    assert sources == ["book.jpg#1", "reel/1.jpg", "reel/2", "reel/3.pdf"]


def test_clutter_is_passed_over_and_other_files_are_named_once(tmp_path):
    save(tmp_path, "reel/1.tif", page(1))
    save(tmp_path, "reel/1.jpg", page(2))
    save(tmp_path, "reel/1.dng", page(3), format="TIFF")
    for name in ("Thumbs.db", ".DS_Store", "._1.jpg", "~$transcript.docx", "list.xlsx", "a.txt"):
        (tmp_path / "raw/reel" / name).write_text("x")
    report = ingest.build(tmp_path)
    assert [page.source for page in report.pages] == ["reel/1.tif"]
    notes = [note.source for note in report.notes]
    assert notes == ["reel/1.dng", "reel/1.jpg", "reel/a.txt", "reel/list.xlsx"]
    assert "reel/1.tif" in report.notes[1].note
    assert not report.failures


def test_an_order_places_a_rescan_and_numbers_count_excluded_pages(tmp_path):
    reel(tmp_path)
    save(tmp_path, "reel/rescan.jpg", page(9))
    order = 'order = ["0002.jpg", "rescan.jpg", "0003.jpg"]'
    configure(tmp_path, f'[documents.reel]\n{order}\nexclude = ["0001.jpg"]\npins = {{3 = 90}}')
    assert [(p.number, p.source, p.turn) for p in ingest.build(tmp_path).pages] == [
        (2, "reel/0002.jpg", 0),
        (3, "reel/rescan.jpg", 90),
        (4, "reel/0003.jpg", 0),
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids these names")
def test_a_name_cannot_drive_the_terminal(tmp_path):
    save(tmp_path, "reel/1.jpg", page())
    (tmp_path / "raw/reel/\x1b]0;x\x07\n.jpg").write_bytes(b"")
    assert "reel/\\u001b]0;x\\u0007\\u000a.jpg: the file is empty" in run("build", tmp_path).stdout


def test_without_html_only_images_and_the_catalogue_are_left(tmp_path):
    reel(tmp_path)
    ingest.build(tmp_path)
    configure(tmp_path, "[site]\nhtml = false")
    ingest.build(tmp_path)
    left = {path.name for path in (tmp_path / "site").iterdir()}
    assert left == {"images", "catalogue.json", "ingest-files.txt"}


def test_init_lists_the_documents_and_never_overwrites(tmp_path):
    reel(tmp_path, "box 1/Brief")
    assert run("init", tmp_path).returncode == 0
    written = (tmp_path / "editorial.toml").read_text(encoding="utf-8")
    assert '[documents."box 1/Brief"]' in written
    assert run("build", tmp_path).returncode == 0
    configure(tmp_path, "# mine")
    assert run("init", tmp_path).returncode == 2
    assert (tmp_path / "editorial.toml").read_text() == "# mine"


def test_a_script_needs_no_main_guard_and_an_idle_build_no_image_library(tmp_path):
    reel(tmp_path)
    script = tmp_path / "script.py"
    script.write_text("import sys, ingest\nprint(len(ingest.build().pages), *sys.modules)")
    for _ in range(2):
        count, *modules = subprocess.check_output([sys.executable, script], cwd=tmp_path).split()
        assert count == b"3"
        assert not {b"PIL", b"numpy", b"cv2", b"onnxruntime", b"pypdfium2"} & set(modules)
    assert b"jinja2" not in modules
