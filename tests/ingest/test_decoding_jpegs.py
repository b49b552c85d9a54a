"""A JPEG is judged by its pixels, whatever is wrong around them."""

import imagecodecs
import numpy as np
import pytest
from PIL import Image

from ingest.errors import ScanError, WouldMislead
from tests.ingest import profiles
from tests.ingest.archives import difference, page
from tests.ingest.jpegs import HARMLESS, from_a_feeder, jpeg_of, segment, with_segment
from tests.ingest.test_decoding_images import STORED_AS, centre, shown

THUMBNAIL = b"Exif\0\0MM\0*\0\0\0\x08\0\0" + jpeg_of(page(2).reduce(8))
LOSSES = {
    "cut": lambda data: data[: len(data) // 2] + data[-2:],
    "zeroed": lambda data: data[:30000] + bytes(4096) + data[34096:],
    "gap": lambda data: data[:30000] + data[40000:],
}


@pytest.fixture
def read(tmp_path):
    def decoded(data):
        (tmp_path / "a.jpg").write_bytes(data)
        return shown(tmp_path / "a.jpg")

    return decoded


@pytest.mark.parametrize("fault", HARMLESS)
def test_a_harmless_warning_costs_nothing(read, fault):
    assert difference(read(HARMLESS[fault](jpeg_of(restart_marker_rows=1))), page()) < 2


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("fault", HARMLESS)
def test_a_harmless_warning_hides_no_loss(read, fault, loss):
    with pytest.raises(WouldMislead, match="part of the picture is missing"):
        read(LOSSES[loss](HARMLESS[fault](jpeg_of(restart_marker_rows=1))))


def test_a_harmless_warning_hides_no_loss_in_a_progressive_file(read):
    data = jpeg_of(progressive=True).replace(b"JFIF\0\1", b"JFIF\0\2")
    assert difference(read(data), page()) < 2
    with pytest.raises(WouldMislead):
        read(LOSSES["cut"](data))


def test_zeros_that_fill_the_picture_early_are_a_hole(read):
    grain = np.random.default_rng(0).integers(100, 200, (400, 400), np.uint8)
    with pytest.raises(WouldMislead):
        read(LOSSES["zeroed"](jpeg_of(Image.fromarray(grain), quality=95)))


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"optimize": True}], ids=str)
@pytest.mark.parametrize(
    "trailer",
    [b"\0\0\1\nImage_UTC_Data" + bytes(600) + b"SEFT", bytes(5000), THUMBNAIL, b"ftyp\xff\x81mp4"],
    ids=["phone", "padding", "thumbnail", "video"],
)
def test_a_trailer_may_stand_in_place_of_the_end_marker(read, trailer, options):
    half_empty = page().crop((0, 0, 600, 1600))
    assert difference(read(jpeg_of(half_empty, **options)[:-2] + trailer), half_empty) < 2
    with pytest.raises(ScanError):
        read(jpeg_of(**options)[:30000] + trailer)


@pytest.mark.parametrize("placeholder", [0, 0xFFFF, 3507])
def test_a_sheet_feeder_gives_the_height_last(read, placeholder):
    image = read(from_a_feeder(jpeg_of(), placeholder))
    assert image.size == (600, 800)
    assert difference(image, page()) < 2


@pytest.mark.parametrize(
    "broken",
    [
        segment(0xE1, b"Exif\0\0MM\0*\0\0\0"),
        segment(0xE0, b"JFIF\0"),
        segment(0xE2, b"ICC_PROFILE\0"),
        segment(0xED, b"Photoshop 3.0\x008BIM\3\xed"),
        segment(0xEE, b"Adobe"),
        segment(0xE1, THUMBNAIL, length=10),
        segment(0xE1, THUMBNAIL, length=100),
        segment(0xE1, THUMBNAIL, length=len(THUMBNAIL) + 30),
    ],
    ids=[
        "EXIF",
        "JFIF",
        "ICC",
        "Photoshop",
        "Adobe",
        "too short",
        "ends in its thumbnail",
        "too long",
    ],
)
def test_broken_metadata_does_not_spoil_sound_pixels(read, broken):
    image = read(with_segment(jpeg_of(), broken))
    assert image.size == (600, 800)
    assert difference(image, page()) < 2


def test_sound_metadata_applies_beside_broken(read):
    exif, master = Image.Exif(), Image.new("RGB", (40, 60), (160, 70, 50))
    exif[0x0112] = 6
    data = jpeg_of(master.transpose(STORED_AS[6]), exif=exif, icc_profile=profiles.adobe_rgb())
    image = read(with_segment(data, segment(0xE0, b"JFIF\0")))
    assert (image.size, centre(image)) == ((40, 60), pytest.approx((184, 69, 45), abs=3))


@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_twelve_bits_are_read_and_checked(read, mode):
    original = page().convert(mode)
    values = np.round(np.asarray(original) / 255 * 4095).astype(np.uint16)
    data = imagecodecs.jpeg_encode(values, 90, bitspersample=12)
    assert difference(read(data), original) < 2
    with pytest.raises(WouldMislead):
        read(LOSSES["cut"](data))
