"""What a PDF hides or covers stays hidden, and only such pages count as revised."""

import base64
import io
import zlib

import numpy as np
import pytest
from PIL import Image

from ingest.decode.decoding import decode
from ingest.decode.header import ScanPage
from ingest.decode.inspecting import read_header
from ingest.decode.jpeg import decode_jpeg
from ingest.errors import ScanError
from tests.ingest.archives import difference, page
from tests.ingest.pdfs import form, jpeg_object, sheet, stream, write_pdf

TONE = 100
GREY = Image.new("L", (1200, 1600), TONE)
SCAN = "q 450 0 0 600 0 0 cm /Scan Do Q "
BOX = "0 g 0 0 450 600 re f"
OCR = "BT 3 Tr /Type 40 Tf 50 300 Td (Harbour dues) Tj ET "
LAYERS = "/OCProperties << /OCGs [4 0 R 5 0 R] /D << /OFF [4 0 R] >> >>"
OFF, ON = "4 0 R", "5 0 R"
WHITEN = "<< /FunctionType 2 /Domain [0 1] /C0 [1] /C1 [1] /N 1 >>"


def decoded(path, index=0):
    return decode(ScanPage(path, read_header(path), index))


@pytest.fixture
def picture(tmp_path):
    """Of a file's second page. Objects 4 and 5 are layers, so `extras` count from 6."""

    def made(content=SCAN, *extras, scan=GREY, image="", entries="", annotations=None):
        if annotations:
            entries += f" /Annots [{annotations}]"
        layers = [b"<< /Type /OCG /Name (off) >>", b"<< /Type /OCG /Name (on) >>"]
        extras = [each.encode() if isinstance(each, str) else each for each in extras]
        last = sheet(scan and jpeg_object(scan, image), content=content, entries=entries)
        sheets = [sheet(content=" "), last]
        return decoded(write_pdf(tmp_path / "a.pdf", sheets, "", LAYERS, layers + extras), 1)

    return made


def tones(picture):
    return set(np.unique(picture.pixels))


def nested(depth, content=BOX, entries=""):
    return [*(form(f"/R{7 + level} Do", entries) for level in range(depth - 1)), form(content)]


def annotation(kind, entries="", rect="0 0 450 600"):
    return f"<< /Type /Annot /Subtype /{kind} /Rect [{rect}] {entries} >>"


def jpeg_of(image):
    data = io.BytesIO()
    image.save(data, "JPEG", quality=92)
    return data.getvalue()


def black_exactly(picture, *boxes):
    """Whether these fractions of the picture are black, and the rest is not, to within a pixel."""
    black = np.atleast_3d(picture.pixels).max(axis=2) == 0
    inner, outer = np.zeros_like(black), np.zeros_like(black)
    for box in boxes:
        left, top, right, bottom = np.round(np.multiply(box, black.shape[::-1] * 2)).astype(int)
        inner[top:bottom, left:right] = True
        outer[max(top - 1, 0) : bottom + 1, max(left - 1, 0) : right + 1] = True
    return black[inner].all() and not black[~outer].any()


@pytest.mark.parametrize(
    "content",
    [SCAN, SCAN + OCR, SCAN + "/R6 Do", f"{SCAN} /OC /R5 BDC {OCR} EMC", f"/OCR BMC {SCAN} EMC"],
)
def test_a_plain_scan_is_taken_as_stored_and_is_not_revised(picture, content):
    found = picture(content, form(OCR), scan=page(size=(2400, 3200)))
    assert np.array_equal(found.pixels, decode_jpeg(jpeg_of(page(size=(2400, 3200))), (1800, 2400)))
    assert found.revision == 1


@pytest.mark.parametrize(
    ("content", "tone"),
    [
        (f"/OC /R4 BDC {SCAN} EMC", 255),
        (f"/OC /R4 BDC /P BMC {SCAN} EMC EMC", 255),
        (f"/OC /R5 BDC {SCAN} EMC", TONE),
    ],
)
def test_a_scan_in_a_layer_shows_only_if_that_is_on(picture, content, tone):
    found = picture(content)
    assert (tones(found), found.revision) == ({tone}, 2)


@pytest.mark.parametrize(
    "rule",
    [
        f"/OCGs {OFF}",
        f"/OCGs [{ON} {OFF}] /P /AllOn",
        f"/OCGs [{ON}] /P /AllOff",
        f"/VE [/Not {ON}]",
    ],
)
def test_a_scan_hidden_by_a_rule_over_layers_is_not_shown(picture, rule):
    assert tones(picture(f"/OC /R6 BDC {SCAN} EMC", f"<< /Type /OCMD {rule} >>")) == {255}


@pytest.mark.parametrize("rule", [f"/OCGs {ON} /P /AllOff", f"/P/AnyOff/OCGs {ON}"])
def test_a_rule_that_the_renderer_gets_backwards_fails(picture, rule):
    with pytest.raises(ScanError, match="while another is off"):
        picture(f"/OC /R6 BDC {SCAN} EMC", f"<< /Type /OCMD {rule} >>")


@pytest.mark.parametrize(("key", "revision"), [("/OC", 1), ("/O#43", 2)])
def test_an_image_that_names_a_hidden_layer_is_not_shown(picture, key, revision):
    found = picture(image=f"{key} {OFF}")
    assert (tones(found), found.revision) == ({255}, revision)


@pytest.mark.parametrize(
    ("content", "extras", "revision"),
    [
        ("/R6 Do", [form(SCAN, f"/OC {OFF}")], 1),
        ("/OC /R4 BDC /R6 Do EMC", [form(SCAN)], 1),
        (f"0 0 0 0 re W n {SCAN}", [], 1),
        (f"/R6 gs {SCAN}", ["<< /ca 0 >>"], 1),
        ("/R6 gs /R7 Do", ["<< /ca 0 >>", form(SCAN, "/Group << /S /Transparency >>")], 1),
        (f"1 g 0 0 450 600 re f /R6 gs {SCAN}", ["<< /BM /Lighten >>"], 1),
        (f"/R6 gs {SCAN}", ["<< /SMask << /S /Luminosity /G 7 0 R >> >>", form(BOX)], 1),
        (f"/R6 gs {SCAN}", [f"<< /TR {WHITEN} >>"], 2),
    ],
    ids=["form's layer", "layer's form", "clip", "alpha", "group", "blend", "mask", "transfer"],
)
def test_a_scan_that_is_drawn_invisibly_is_not_shown(picture, content, extras, revision):
    found = picture(content, *extras)
    assert (tones(found), found.revision) == ({255}, revision)


@pytest.mark.parametrize(
    ("name", "encode", "other_scan"),
    [
        ("FlateDecode", zlib.compress, GREY),
        ("ASCII85Decode", lambda data: base64.a85encode(data) + b"~>", None),
    ],
)
def test_an_inline_image_is_remapped(picture, name, encode, other_scan):
    start = b"450 0 0 600 0 0 cm BI /W 1200 /H 1600 /BPC 8 /CS /G /D [1 0] /F /DCT ID "
    content = stream(f"/Filter /{name}", encode(start + jpeg_of(GREY) + b" EI"))
    found = picture(content, scan=other_scan)
    assert (tones(found), found.revision) == ({255 - TONE}, 2)


@pytest.mark.parametrize("entries", ["", "/Group << /S /Transparency /I true >>"])
@pytest.mark.parametrize(("depth", "revision"), [(14, 1), (15, 2), (17, 2), (40, 2)])
def test_a_box_inside_nested_forms_covers_the_scan(picture, depth, revision, entries):
    found = picture(SCAN + "/R6 Do", *nested(depth, entries=entries))
    assert (tones(found), found.revision) == ({0}, revision)


@pytest.mark.parametrize("depth", [41, 90])
def test_forms_too_deep_for_the_renderer_fail(picture, depth):
    with pytest.raises(ScanError, match="more than 40 deep"):
        picture(SCAN + "/R6 Do", *nested(depth))


def test_an_annotation_may_nest_as_deep_as_a_page(picture):
    stamp = annotation("Stamp", "/AP << /N 6 0 R >>")
    assert tones(picture(SCAN, *nested(41), annotations=stamp)) == {0}
    with pytest.raises(ScanError, match="more than 40 deep"):
        picture(SCAN, *nested(42), annotations=stamp)


@pytest.mark.parametrize(
    ("kind", "entries", "cause"),
    [
        ("Stamp", f"/OC {OFF} /AP << /N 6 0 R >>", "in a layer"),
        ("Polygon", "/IC [0] /Vertices [0 0 450 0 450 600]", "no stored appearance"),
    ],
)
def test_an_annotation_that_would_be_drawn_wrongly_fails_unless_hidden(
    picture, kind, entries, cause
):
    with pytest.raises(ScanError, match=cause):
        picture(SCAN, form(BOX), annotations=annotation(kind, entries))
    found = picture(SCAN, form(BOX), annotations=annotation(kind, f"{entries} /F 2"))
    assert (tones(found), found.revision) == ({TONE}, 1)


@pytest.mark.parametrize(
    "entries", ["", "/IC [1 1 1] /CA 0.2", "/F 2", "/F 32", f"/OC {OFF}", "/AP << /N 6 0 R >>"]
)
def test_a_redaction_that_nobody_applied_is_black(picture, entries):
    marks = "null " + annotation("Redact", entries, "225 540 45 300")
    found = picture(SCAN, form("1 0 0 RG 5 w 5 5 440 590 re S"), annotations=marks)
    assert black_exactly(found, (0.1, 0.1, 0.5, 0.5))
    assert found.revision == 2


@pytest.mark.parametrize(
    ("entries", "box"),
    [
        ("/Rotate 90", (0.5, 0.1, 0.9, 0.5)),
        ("/Rotate 180", (0.5, 0.5, 0.9, 0.9)),
        ("/Rotate 270", (0.1, 0.5, 0.5, 0.9)),
        ("/CropBox [90 200 450 600]", (0, 0.15, 0.375, 0.75)),
        ("/CropBox [90 200 450 600] /Rotate 90", (0.25, 0, 0.85, 0.375)),
        ("/CropBox [250 0 450 200]", (0, 0, 0, 0)),
    ],
)
def test_a_redaction_follows_the_page(picture, entries, box):
    marks = annotation("Redact", rect="45 300 225 540")
    assert black_exactly(picture(entries=entries, annotations=marks), box)


@pytest.mark.parametrize(
    ("rect", "more"),
    [("0 0 450 600", []), ("0 0 0 0", []), ("405 540 450 600", [(0.9, 0, 1, 0.1)])],
    ids=["inside its rectangle", "with no rectangle", "outside its rectangle"],
)
def test_a_redaction_covers_each_of_its_quads(picture, rect, more):
    quads = "/QuadPoints [45 540 225 540 45 480 225 480  90 60 360 60 360 120 90 120]"
    link = annotation("Link", "/QuadPoints [0 300 450 300 0 200 450 200]")
    redaction = annotation("Redact", f"{quads} /Popup 7 0 R /P 13 0 R", rect)
    popup = annotation("Popup", "/Parent 6 0 R")
    found = picture(SCAN, redaction, popup, annotations=f"{link} 7 0 R 6 0 R")
    assert black_exactly(found, (0.1, 0.1, 0.5, 0.2), (0.2, 0.8, 0.8, 0.9), *more)


def test_a_redaction_that_marks_no_area_fails(picture):
    with pytest.raises(ScanError, match="marks no area"):
        picture(annotations="<< /Subtype /Redact >>")


@pytest.mark.parametrize("name", ["hidden-layer", "nested-box", "marked-for-redaction"])
def test_the_reported_cases_come_out_right(shared, name):
    found = decoded(shared / "cases" / f"{name}.pdf")
    with Image.open(shared / "cases/right" / f"{name}.webp") as right:
        assert difference(Image.fromarray(found.pixels).resize(right.size), right) < 2
    assert found.revision == 2
