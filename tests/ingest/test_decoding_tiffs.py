"""Damaged TIFFs fail whichever release of the decoders is installed, and odd ones are read."""

import struct

import numpy as np
import pytest
import tifffile
from PIL import Image

from ingest.errors import ScanError, WouldMislead
from tests.ingest import profiles
from tests.ingest.archives import difference, page, save
from tests.ingest.jpegs import jpeg_of
from tests.ingest.test_decoding_images import centre, decoded, shown

ONE_STRIP = {"strip_size": 10**8}


def first_strip(path):
    """Its start and length, and where that length is recorded."""
    with tifffile.TiffFile(path) as file:
        first = file.pages[0]
        lengths = first.tags["TileByteCounts" if first.is_tiled else "StripByteCounts"]
        return first.dataoffsets[0], first.databytecounts[0], lengths.valueoffset


def overwrite(path, at, data):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(data)


def one_strip(path, strip, tags):
    """A grey page with the strip at byte 8. All its tags hold one number."""
    tags = {256: 600, 257: 800, 258: 8, 273: 8, 277: 1, 278: 800, 279: len(strip)} | tags
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, tags[tag]) for tag in sorted(tags))
    directory = struct.pack("<H", len(tags)) + entries + bytes(4)
    path.write_bytes(b"II*\0" + struct.pack("<I", 8 + len(strip)) + strip + directory)
    return path


@pytest.mark.parametrize("damage", ["hole", "zeroed end", "short strip"])
@pytest.mark.parametrize(
    ("compression", "mode"),
    [
        *((fax, "1") for fax in ("group4", "group3", "tiff_ccitt")),
        *(("packbits", mode) for mode in ("1", "RGB")),
        *(("tiff_lzw", mode) for mode in ("1", "L", "I;16", "CMYK", "YCbCr")),
        *(("jpeg", mode) for mode in ("L", "YCbCr")),
        ("tiff_adobe_deflate", "L"),
    ],
)
def test_a_strip_that_has_lost_data_fails(tmp_path, compression, mode, damage):
    image = (page().convert("L") if mode == "I;16" else page()).convert(mode, dither=0)
    path = save(tmp_path, "a.tif", image, compression=compression, **ONE_STRIP)
    assert difference(shown(path), image) < 2
    start, length, recorded_at = first_strip(path)
    if damage == "short strip":
        overwrite(path, recorded_at, struct.pack("<I", length // 2))
    else:
        overwrite(path, start + length // 2, bytes(length // (8 if damage == "hole" else 2)))
    with pytest.raises(ScanError, match=r"damaged|cut short"):
        shown(path)


def test_one_bad_tile_of_a_jpeg_tiff_fails(tmp_path):
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, np.asarray(page()), compression="jpeg", tile=(256, 256))
    assert difference(shown(path), page()) < 2
    start, length, _ = first_strip(path)
    overwrite(path, start + length // 2, b"\xff\xd9")
    with pytest.raises(WouldMislead):
        shown(path)


def test_a_received_fax_may_have_a_bad_line(tmp_path):
    image = page().convert("1", dither=0)
    path = save(tmp_path, "a.tif", image, compression="group3", **ONE_STRIP)
    start, length, _ = first_strip(path)
    overwrite(path, start + length // 2, b"\x55\x55")
    assert not np.array_equal(shown(path), image.convert("L"))
    assert difference(shown(path), image) < 3


def test_cmyk_with_lzw_has_its_own_inks(tmp_path):
    cyan, press = Image.new("CMYK", (40, 40), (255, 0, 0, 0)), profiles.press_with_red_cyan()
    path = save(tmp_path, "a.tif", cyan, compression="tiff_lzw", icc_profile=press)
    assert centre(shown(path)) == pytest.approx((255, 0, 0), abs=12)


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw", "tiff_adobe_deflate"])
@pytest.mark.parametrize("mode", ["L", "RGB", "P"])
def test_a_page_with_no_photometric_tag_is_not_a_negative(tmp_path, mode, compression):
    path = save(tmp_path, "a.tif", page().convert(mode), compression=compression)
    assert decoded(path).revision == 1
    with tifffile.TiffFile(path) as file:
        tag = file.pages[0].tags[262].offset
    overwrite(path, tag, struct.pack("<H", 263))
    assert difference(shown(path), page().convert(mode)) < 1
    assert decoded(path).revision == 2


@pytest.mark.parametrize("late", [0, 6])
def test_old_style_jpeg_is_read_though_its_pointer_is_late(tmp_path, late):
    jpeg = jpeg_of(page().convert("L"))
    path = one_strip(
        tmp_path / "a.tif", jpeg, {259: 6, 262: 1, 513: 8 + late, 514: len(jpeg) - late}
    )
    assert difference(shown(path), page().convert("L")) < 2
    overwrite(path, len(jpeg) // 2, b"\xff\xd9")
    with pytest.raises(ScanError):
        shown(path)


def test_uncompressed_pixels_count_and_not_their_stated_length(tmp_path):
    grey = page().convert("L")
    path = one_strip(tmp_path / "a.tif", grey.tobytes(), {259: 1, 262: 1, 279: 500_000})
    assert np.array_equal(shown(path), grey)
