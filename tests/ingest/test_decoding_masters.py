"""The kinds of TIFF and JPEG 2000 that scanners and preservation tools write."""

import re
import struct

import imagecodecs
import numpy as np
import pytest
import tifffile

from ingest.decode.inspecting import read_header
from ingest.errors import ScanError
from tests.ingest import profiles
from tests.ingest.archives import difference, page, save
from tests.ingest.test_decoding_images import STORED_AS, centre, shown


def deep(bits, mode="RGB"):
    return np.round(np.asarray(page().convert(mode)) / 255 * (2**bits - 1)).astype(np.uint16)


@pytest.mark.parametrize("compression", [None, "lzw", "zlib"])
@pytest.mark.parametrize("bits", [8, 12, 16])
@pytest.mark.parametrize(
    "layout",
    [{"planarconfig": "separate"}, {"tile": (128, 128)}, {"bigtiff": True, "byteorder": ">"}],
    ids=str,
)
def test_any_layout_of_a_colour_master_gives_the_page(tmp_path, layout, bits, compression):
    values = deep(bits).astype(np.uint8 if bits == 8 else np.uint16)
    if "planarconfig" in layout:
        values = np.moveaxis(values, -1, 0)
    tifffile.imwrite(
        tmp_path / "a.tif", values, photometric="rgb", compression=compression, **layout
    )
    assert difference(shown(tmp_path / "a.tif"), page()) < 1


@pytest.mark.parametrize(
    ("kind", "stored", "seen"),
    [("unassalpha", 100, 177), ("assocalpha", 50, 177), ("unspecified", 100, 100)],
)
@pytest.mark.parametrize("scale", [np.uint8(1), np.uint16(257)], ids=["8", "16"])
def test_an_extra_channel_is_alpha_only_if_it_says_so(tmp_path, scale, kind, stored, seen):
    values = np.full((20, 20, 2), (stored, 128), scale.dtype) * scale
    tifffile.imwrite(tmp_path / "a.tif", values, photometric="minisblack", extrasamples=[kind])
    assert centre(shown(tmp_path / "a.tif")) == pytest.approx(seen, abs=1)


@pytest.mark.parametrize("orientation", STORED_AS)
@pytest.mark.parametrize("mode", ["YCbCr", "P", "CMYK"])
def test_every_colour_model_obeys_the_orientation_tag(tmp_path, mode, orientation):
    stored = page().transpose(STORED_AS[orientation]).convert(mode)
    assert difference(shown(save(tmp_path, "a.tif", stored, orientation)), page()) < 3


@pytest.mark.parametrize("name", ["a.tif", "a.jpg"])
def test_a_stale_orientation_in_xmp_is_ignored(tmp_path, name):
    xmp = b'<x tiff:Orientation="6"/>'
    assert difference(shown(save(tmp_path, name, page(), xmp=xmp, tiffinfo={700: xmp})), page()) < 2


def test_the_levels_of_a_pyramid_are_not_pages(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as file:
        for factor in (1, 2, 4, 1):
            file.write(np.asarray(page().reduce(factor)), tile=(64, 64))
    assert read_header(tmp_path / "a.tif").directories == (0, 3)


def test_a_fax_that_breaks_off_is_a_failure(tmp_path):
    path = save(tmp_path, "a.tif", page().convert("1", dither=0), compression="group4")
    data = bytearray(path.read_bytes())
    data[3000:4000] = bytes(1000)
    path.write_bytes(data)
    with pytest.raises(ScanError, match="damaged"):
        shown(path)


@pytest.mark.parametrize(("bits", "stated"), [(12, 12), (12, 16), (16, 16)])
@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA"])
def test_deep_jpeg_2000_keeps_its_whites(tmp_path, mode, bits, stated):
    values, expected = deep(bits, mode), page().convert(mode)
    values[:40] = 2**bits - 1
    expected.paste("white", (0, 0, 600, 40))
    (tmp_path / "a.jp2").write_bytes(imagecodecs.jpeg2k_encode(values, bitspersample=stated))
    assert difference(shown(tmp_path / "a.jp2"), expected) < 1


@pytest.mark.parametrize("one", [np.uint8(1), np.uint16(257)], ids=["8 bits", "16 bits"])
def test_a_jpeg_2000_profile_applies(tmp_path, one):
    data = imagecodecs.jpeg2k_encode(np.full((40, 40, 3), (160, 70, 50), np.uint8) * one)
    path, profile = tmp_path / "a.jp2", profiles.adobe_rgb()
    header, box = data.index(b"jp2h") - 4, data.index(b"colr") - 4
    grown = struct.pack(">I", int.from_bytes(data[header : header + 4]) + len(profile) - 4)
    colour = struct.pack(">I", 11 + len(profile)) + b"colr\2\0\0" + profile
    path.write_bytes(data[:header] + grown + data[header + 4 : box] + colour + data[box + 15 :])
    assert centre(shown(path)) == pytest.approx((184, 69, 45), abs=2)


def miscounted(data):
    """As Photoshop writes it: each tile declares one part fewer than it has."""
    at, firsts, seconds = data.index(b"\xff\x90"), [], []
    start = data[:at]
    while data[at : at + 2] == b"\xff\x90":
        tile, length, _, table = struct.unpack_from(">HIIH", data, at + 4)
        packet = 0  # The table of packets' lengths has seven bits in each byte.
        for byte in re.match(rb"[\x80-\xff]*.", data[at + 17 :], re.DOTALL)[0]:
            packet = packet << 7 | byte & 0x7F
        body = data[at + 16 + table : at + length]
        for number, (parts, piece) in enumerate(
            [(firsts, body[:packet]), (seconds, body[packet:])]
        ):
            header = struct.pack(">HHHIBBH", 0xFF90, 10, tile, 14 + len(piece), number, 1, 0xFF93)
            parts.append(header + piece)
        at += length
    return b"".join([start, *firsts, *seconds, data[at:]])


def test_jpeg_2000_that_counts_one_part_too_few_is_read(tmp_path):
    path = save(tmp_path, "a.j2k", page(), tile_size=(512, 512), plt=True)
    path.write_bytes(miscounted(path.read_bytes()))
    assert difference(shown(path), page()) < 1
