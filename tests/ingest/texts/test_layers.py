"""A PDF's own text is published, but for what a reader could not see."""

import shutil
import subprocess

import pytest
from PIL import Image, ImageDraw, ImageFont

from ingest.decode.header import ScanPage
from ingest.decode.inspecting import read_header
from ingest.decode.pdf_text.order import in_reading_order
from ingest.decode.pdf_text.reading import read_layers
from ingest.decode.pdf_text.words import Letter, Word
from ingest.files import signature
from tests.ingest.archives import configure, page, save
from tests.ingest.pdfs import form, jpeg_object, sheet, write_pdf
from tests.ingest.texts.recognising import build, text_files, words_in, write

SCAN = "q 450 0 0 600 0 0 cm /Scan Do Q "
OPEN = "BT /Type 30 Tf 50 500 Td (Harbour dues) Tj ET "
SECRET = "BT /Type 30 Tf 50 300 Td (Secret) Tj ET "
BOX = "45 290 100 40 re f "
LAYERS = "/OCProperties << /OCGs [4 0 R 5 0 R] /D << /OFF [4 0 R] >> >>"


def scan(blot=None):
    image = Image.new("L", (900, 1200), 235)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(54)
    pen.text((100, 200), "Harbour dues", 20, font, anchor="ls")
    pen.text((100, 600), "Secret", 20, font, anchor="ls")
    if blot is not None:
        pen.rectangle((90, 550, 270, 610), blot)
    return jpeg_object(image)


def annotation(kind, entries=""):
    return f"/Annots [<< /Type /Annot /Subtype /{kind} /Rect [45 290 145 330] {entries} >>]"


@pytest.fixture
def read(tmp_path):
    """Objects 4 and 5 are a layer that is off and one that is on, so `extras` count from 6."""

    def read(content, *extras, entries="", image=None):
        layers = [b"<< /Type /OCG /Name (off) >>", b"<< /Type /OCG /Name (on) >>"]
        sheets = [sheet(image or scan(), content=content, entries=entries)]
        path = write_pdf(tmp_path / "a.pdf", sheets, "", LAYERS, [*layers, *extras])
        (layer,) = read_layers(([ScanPage(path, read_header(path), 0)], signature(path)))
        return words_in(layer.html)

    return read


KINDS = {"type": "{}", "over a scan": SCAN + "3 Tr {} 0 Tr ", "under a scan": "{}" + SCAN}
QUADS = "/QuadPoints [45 330 145 330 45 290 145 290]"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("secret", "after", "entries"),
    [
        (SECRET, "", ""),
        (f"/OC /R5 BDC {SECRET} EMC ", "", ""),
        (SECRET, "", annotation("Highlight", f"/C [1 1 0] {QUADS}")),
        (SECRET, "30 280 200 250 re S 45 297 100 1 re f", ""),
        (SECRET, f"/OC /R4 BDC {BOX} EMC", ""),
        (SECRET, "", "/Rotate 90"),
    ],
)
def test_text_that_shows_is_read(read, kind, secret, after, entries):
    assert read(KINDS[kind].format(OPEN + secret) + after, entries=entries) == "Harbour dues Secret"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("secret", "after", "entries"),
    [
        (SECRET, BOX, ""),
        (SECRET, "1 g " + BOX, ""),
        (SECRET, "85 290 60 40 re f", ""),
        (SECRET, "30 w 45 310 m 145 310 l S", ""),
        (SECRET, "q 100 0 0 40 45 290 cm BI /W 2 /H 1 /BPC 8 /CS /G ID AB EI Q", ""),
        (SECRET, "", annotation("Redact")),
        (SECRET, "", annotation("Square", "/IC [0 0 0]")),
        (SECRET, "", annotation("Highlight", f"/C [0 0 0] {QUADS}")),
        (SECRET, "", "/CropBox [0 400 450 600]"),
        (SECRET.replace("50 300", "500 300"), "", ""),
        (f"/OC /R4 BDC {SECRET} EMC ", "", ""),
        (f"q 0 0 9 9 re W n {SECRET} Q ", "", ""),
        (SECRET, BOX, "/Rotate 270"),
    ],
)
def test_text_that_is_covered_or_hidden_stays_out(read, kind, secret, after, entries):
    assert read(KINDS[kind].format(OPEN + secret) + after, entries=entries) == "Harbour dues"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("box", "label"), [(0, 1), (1, 0)])
def test_a_label_on_a_box_does_not_vouch_for_the_word_beneath(read, kind, box, label):
    cover = f"{box} g {BOX} {label} g BT /Type 30 Tf 50 300 Td (XXXX) Tj ET"
    assert read(KINDS[kind].format(OPEN + SECRET) + cover) == "Harbour dues XXXX"


@pytest.mark.parametrize("tone", [0, 255])
def test_a_box_that_was_painted_into_the_scan_hides_its_words(read, tone):
    assert read(f"{SCAN} 3 Tr {OPEN}{SECRET}", image=scan(tone)) == "Harbour dues"


@pytest.mark.parametrize("before", ["1 g ", "3 Tr ", BOX])
def test_type_that_nobody_can_see_stays_out(read, before):
    assert read(OPEN + before + SECRET) == "Harbour dues"


@pytest.mark.parametrize(("layer", "more"), [("", " Secret"), ("/OC 4 0 R", "")])
def test_invisible_text_in_a_form_counts_unless_that_may_be_switched_off(read, layer, more):
    held = form(f"3 Tr {SECRET}", f"{layer} /Resources << /Font << /Type 3 0 R >> >>")
    assert read(f"{SCAN} 3 Tr {OPEN} /R6 Do", held) == f"Harbour dues{more}"


@pytest.mark.parametrize("stored", [1, -1])
def test_hebrew_is_read_from_the_right_whichever_way_it_is_stored(stored):
    lying, words = "לודג 1948 םולש", [Word(0, (0, 10))]
    for place, sign in enumerate(lying):
        cell = 10 * place, 0, 10 * place + 10, 10
        words += [Word(0, (0, 10))] * (sign == " ")
        words[-1].letters += [Letter(sign, 0, cell, cell)] * (sign != " ")
    for word in (word for word in words if word.text.isalpha()):
        word.letters = word.letters[::stored]
    assert [word.text for word in in_reading_order(words[::stored])] == ["שלום", "1948", "גדול"]


def test_the_report_names_a_layer_and_a_transcript_or_false_replaces_it(tmp_path):
    sheets = [sheet(scan(), content=f"{SCAN} 3 Tr {text}") for text in (OPEN, SECRET)]
    write_pdf(tmp_path / "raw/dues.pdf", sheets)
    table = "[documents.dues]\nturn = 0\nexclude = [2]\n"
    configure(tmp_path, table)
    texts, (note,) = build(tmp_path)
    assert texts == {"dues.pdf#1": "Harbour dues"}
    assert note.startswith("dues.pdf: its own text layer is published")
    left, top, *_, bottom = text_files(tmp_path)[0][1]["lines"][0]["quad"]
    assert (450 * left, 300 * (top + bottom)) == pytest.approx((50, 92), abs=5)

    configure(tmp_path, table + "transcript = false")
    assert build(tmp_path) == ({}, [])
    configure(tmp_path, table)
    write(tmp_path, "raw/dues.txt", "[page 1] typed\n[page 2]")
    assert build(tmp_path) == ({"dues.pdf#1": "typed"}, [])


def test_a_pdf_without_fonts_is_not_opened_for_its_text(tmp_path):
    save(tmp_path, "plain.pdf", page())
    assert not read_header(tmp_path / "raw/plain.pdf").has_fonts


@pytest.mark.skipif(not shutil.which("qpdf"), reason="qpdf is not installed")
@pytest.mark.parametrize(("allowed", "said"), [("y", "is published"), ("n", "does not allow")])
def test_text_that_a_viewer_may_not_copy_stays_out(tmp_path, allowed, said):
    plain = write_pdf(tmp_path / "plain.pdf", [sheet(content=OPEN)])
    (tmp_path / "raw").mkdir()
    locked = ["qpdf", "--encrypt", "", "owner", "256", f"--extract={allowed}", "--"]
    subprocess.run([*locked, plain, tmp_path / "raw/dues.pdf"], check=True)
    texts, (note,) = build(tmp_path)
    assert (bool(texts), said in note) == (allowed == "y", True)
