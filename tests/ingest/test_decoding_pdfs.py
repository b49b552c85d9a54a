import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

from ingest.decode.decoding import decode
from ingest.decode.header import ScanPage
from ingest.decode.inspecting import read_header
from ingest.errors import ScanError
from tests.ingest.archives import difference, needing, page
from tests.ingest.jpegs import from_a_feeder, jpeg_of
from tests.ingest.pdfs import flate_object, image_object, jpeg_object, sheet, stream, write_pdf

both_encodings = pytest.mark.parametrize("encode", [jpeg_object, flate_object])
TYPE = "BT /Type 40 Tf 50 300 Td (Harbour dues) Tj ET"


@pytest.fixture
def picture(tmp_path):
    def decoded(*sheets, index=0, extras=()):
        path = write_pdf(tmp_path / "a.pdf", sheets, extras=extras)
        return decode(ScanPage(path, read_header(path), index))

    return decoded


def image_of(picture):
    return Image.fromarray(picture.pixels)


@both_encodings
@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_a_page_starts_as_it_is_displayed(picture, encode, rotate):
    stored = needing(rotate, page())
    found = picture(sheet(encode(stored), stored.size, entries=f"/Rotate {rotate}"))
    assert image_of(found).size == (600, 800)
    assert difference(image_of(found), page()) < 2
    assert found.tag == (f"/Rotate {rotate}" if rotate else "")


@both_encodings
def test_the_content_matrix_applies(picture, encode):
    turned = sheet(encode(needing(90, page())), content="0 -600 450 0 0 600 cm /Scan Do")
    found = picture(turned)
    assert difference(image_of(found), page()) < 2
    assert found.to_scan.point(0, 0) == pytest.approx((0, 600))


@both_encodings
def test_the_crop_box_is_the_page(picture, encode):
    content = "450 0 0 600 5000 5000 cm /Scan Do"
    found = picture(
        sheet(encode(page()), (14000, 14000), content, "/CropBox [5000 5000 5450 5600]")
    )
    assert image_of(found).size == (600, 800)
    assert difference(image_of(found), page()) < 2


def test_what_the_crop_box_hides_stays_hidden(picture):
    found = picture(sheet(jpeg_object(page()), entries="/CropBox [0 300 450 600]"))
    assert difference(image_of(found), page().crop((0, 0, 600, 400))) < 2


@pytest.mark.parametrize("points", [(2550, 3400), (60, 80), (720, 960)])
def test_a_scan_is_sized_by_its_pixels_and_not_its_paper(picture, points):
    found = picture(sheet(jpeg_object(Image.new("L", (2550, 3400), 200)), points))
    assert (found.full_size, found.pixels.shape) == ((2550, 3400), (2400, 1800))


@both_encodings
def test_a_decode_array_applies(picture, encode):
    negative = ImageOps.invert(page().convert("L"))
    found = picture(sheet(encode(negative, "/Decode [1 0]")))
    assert difference(image_of(found), page().convert("L")) < 2


def test_a_bitonal_scan_is_grey(picture):
    bitonal = page().convert("1", dither=Image.Dither.NONE)
    assert np.array_equal(picture(sheet(flate_object(bitonal))).pixels, bitonal.convert("L"))


def test_a_redaction_drawn_over_the_scan_is_kept(picture):
    content = "q 450 0 0 600 0 0 cm /Scan Do Q 0 g 0 300 450 300 re f"
    pixels = picture(sheet(jpeg_object(page()), content=content)).pixels
    assert pixels[: len(pixels) // 2 - 2].max() == 0


def test_a_hidden_text_layer_does_not_enlarge_a_scan(picture):
    content = f"q 450 0 0 600 0 0 cm /Scan Do Q 3 Tr {TYPE}"
    assert picture(sheet(jpeg_object(page()), content=content)).full_size == (600, 800)


def test_born_digital_pages_of_any_size_reach_the_large_size(picture):
    sheets = [sheet(content=TYPE), sheet(size=(2400, 400), content=TYPE)]
    for index, shape in enumerate([(2400, 1800), (400, 2400)]):
        pixels = picture(*sheets, index=index).pixels
        assert pixels.shape == shape
        assert (pixels.min(), np.median(pixels)) == (0, 255)


@pytest.mark.parametrize("share", [0.1, 0.6, 0.99])
def test_a_truncated_pdf_is_a_failure(tmp_path, share):
    path = write_pdf(tmp_path / "a.pdf", [sheet(jpeg_object(page(n))) for n in range(3)])
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(ScanError, match="cut short"):
        read_header(path)


@pytest.mark.parametrize("content", [None, f"q 450 0 0 600 0 0 cm /Scan Do Q {TYPE}"])
def test_a_cut_jpeg_inside_a_pdf_is_a_failure(picture, content):
    whole = jpeg_object(page())
    cut = whole[:20000] + bytes(len(whole) - 20010) + whole[-10:]
    with pytest.raises(ScanError, match="cut short"):
        picture(sheet(cut, content=content))


def test_an_encrypted_pdf_says_so(tmp_path):
    keys = f"/O <{'ab' * 32}> /U <{'cd' * 32}>"
    trailer = f"/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 {keys} >>"
    with pytest.raises(ScanError, match="encrypted"):
        read_header(write_pdf(tmp_path / "a.pdf", [sheet(content=TYPE)], trailer))


def test_the_page_limit_holds_from_both_sides(tmp_path):
    assert read_header(write_pdf(tmp_path / "a.pdf", [sheet(content=" ")] * 20_000)).pages == 20_000
    with pytest.raises(ScanError, match="more than 20,000 pages"):
        read_header(write_pdf(tmp_path / "b.pdf", [sheet(content=" ")] * 20_001))


def test_an_image_past_the_pixel_limit_is_refused_unread(picture):
    huge = flate_object(Image.new("L", (11, 12))).replace(
        b"/Width 11 /Height 12", b"/Width 60000 /Height 60000"
    )
    with pytest.raises(ScanError, match="over the limit"):
        picture(sheet(huge))


@pytest.mark.parametrize("kind", ["DCTDecode", "JPXDecode", "FlateDecode"])
def test_a_scan_that_cannot_be_decoded_is_a_failure_not_a_white_page(picture, kind):
    garbage = flate_object(page()).replace(b"stream\nx", b"stream\n?")
    with pytest.raises(ScanError, match=r"damaged|cut short"):
        picture(sheet(garbage.replace(b"FlateDecode", kind.encode())))


def test_a_layered_scan_is_not_sized_by_its_coarse_background(picture):
    coarse = flate_object(page().reduce(4), "/Mask [0 0 0 0 0 0]")
    assert (
        picture(sheet(coarse, content="450 0 0 600 0 0 cm /Scan Do /Scan Do")).pixels.shape[0]
        == 2400
    )


@pytest.mark.parametrize(("strips", "height"), [(1, 3200), (20, 3200), (0, 800)])
def test_a_compact_pdf_has_the_resolution_of_its_text(picture, strips, height):
    text = stream("/Subtype /Image /Width 800 /Height 32 /ImageMask true", b"\x55" * 3200)
    content = "q 450 0 0 600 0 0 cm /Scan Do Q "
    content += "".join(f"q 150 0 0 6 30 {30 + 12 * n} cm /R4 Do Q " for n in range(strips))
    found = picture(sheet(jpeg_object(page()), content=content), extras=[text])
    assert (found.full_size[1], found.revision) == (height, 2 if strips else 1)


def test_text_in_a_mask_over_part_of_the_page_is_not_sized_by_the_paper(picture):
    mask = stream("/Subtype /Image /Width 2400 /Height 800 /ImageMask true", b"\x0f" * 240_000)
    ink = flate_object(Image.new("L", (60, 20)), "/Mask 4 0 R")
    content = "q 450 0 0 600 0 0 cm /Scan Do Q 450 0 0 150 0 0 cm /R5 Do"
    assert (
        picture(sheet(jpeg_object(page()), content=content), extras=[mask, ink]).full_size[1]
        == 2500
    )


def test_a_small_logo_does_not_enlarge_a_scan(picture):
    content = "q 450 0 0 600 0 0 cm /Scan Do Q 30 0 0 30 9 9 cm /R4 Do"
    logo = flate_object(Image.new("RGB", (200, 200), "red"))
    found = picture(sheet(jpeg_object(page()), content=content), extras=[logo])
    assert (found.full_size, found.revision) == ((600, 800), 1)


@both_encodings
@pytest.mark.parametrize("key", ["TR", "TR2"])
def test_a_transfer_function_turns_a_stored_negative_back(picture, encode, key):
    invert = f"<< /{key} << /FunctionType 2 /Domain [0 1] /C0 [1] /C1 [0] /N 1 >> >>".encode()
    negative = sheet(encode(ImageOps.invert(page())), content="/R4 gs 450 0 0 600 0 0 cm /Scan Do")
    assert difference(image_of(picture(negative, extras=[invert])), page()) < 2


@pytest.mark.parametrize("stamp", ["", "0 0 1 1 re f"], ids=["alone", "stamped"])
@pytest.mark.parametrize(("placeholder", "counted"), [(0xFFFF, True), (0, True), (3507, False)])
def test_a_sheet_feeders_jpeg_takes_its_true_height(picture, placeholder, counted, stamp):
    scan = image_object(
        page(), "/Filter /DCTDecode", from_a_feeder(jpeg_of(), placeholder, counted)
    )
    found = picture(sheet(scan, content=f"q 450 0 0 600 0 0 cm /Scan Do Q {stamp}"))
    assert difference(image_of(found).resize((600, 800)), page()) < 2


def unended(image, data):
    deflater = zlib.compressobj()
    data = deflater.compress(data) + deflater.flush(zlib.Z_SYNC_FLUSH)
    return image_object(image, "/Filter /FlateDecode", data)


@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_four_bits_need_no_stream_end_but_all_their_rows(picture, mode):
    original = page().convert(mode)
    tones = np.asarray(original).ravel() // 17
    data, depth = (tones[::2] << 4 | tones[1::2]).tobytes(), (b"Component 8", b"Component 4")
    found = picture(sheet(unended(original, data).replace(*depth)))
    assert difference(image_of(found), original.point(lambda tone: tone // 17 * 17)) < 1
    with pytest.raises(ScanError, match="damaged"):
        picture(sheet(unended(original, data[: len(data) // 2]).replace(*depth)))


def test_half_of_eight_bits_does_not_pass_for_four(picture):
    grey = page().convert("L")
    with pytest.raises(ScanError, match="damaged"):
        picture(sheet(unended(grey, grey.tobytes()[:240_000])))
