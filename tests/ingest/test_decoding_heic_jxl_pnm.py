"""What phones, converters and scanning programs on Linux write."""

import inspect

import imagecodecs
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from ingest.decode.inspecting import read_header
from ingest.errors import ScanError
from tests.ingest import profiles
from tests.ingest.archives import difference, page
from tests.ingest.jpegs import jpeg_of
from tests.ingest.test_decoding_images import STORED_AS, centre, decoded, shown

SMALL = page(size=(240, 320))
BRICK = Image.new("RGB", (64, 64), (160, 70, 50))
BRICK_IN_P3 = (173, 62, 42)
"""By the matrix from Display P3 to sRGB."""
P3_IN_JXL = 11


def exif_of(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return exif.tobytes()


def heic(path, image, **options):
    pillow_heif.from_pillow(image).save(path, quality=80, **options)
    return path


def written(path, data):
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("orientation", [3, 5, 6])
def test_a_heic_is_turned_once(tmp_path, orientation):
    stored = SMALL.transpose(STORED_AS[orientation])
    path = heic(tmp_path / "a.HEIC", stored, exif=exif_of(orientation))
    assert difference(shown(path), SMALL) < 3
    assert decoded(path).tag == f"orientation {orientation}"


def test_a_heic_has_the_colours_that_its_profile_or_its_codes_give(tmp_path):
    profiled = heic(tmp_path / "a.heic", BRICK, icc_profile=profiles.adobe_rgb())
    assert centre(shown(profiled)) == pytest.approx((184, 69, 45), abs=3)
    coded = heic(tmp_path / "b.heic", BRICK, color_primaries=12, transfer_characteristics=13)
    assert centre(shown(coded)) == pytest.approx(BRICK_IN_P3, abs=3)


@pytest.mark.parametrize("size", [(64, 48), (300, 200), (601, 33), (8, 9000)], ids=str)
@pytest.mark.parametrize("container", [False, True])
def test_the_header_of_a_jpeg_xl_gives_its_size(tmp_path, size, container):
    data = imagecodecs.jpegxl_encode(
        np.zeros(size[::-1], np.uint8), effort=1, usecontainer=container
    )
    assert decoded(written(tmp_path / "a", data)).full_size == size


@pytest.mark.parametrize("bits", [8, 12, 16])
@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA"])
def test_a_jpeg_xl_of_any_depth_gives_the_page(tmp_path, mode, bits):
    tones = np.asarray(SMALL.convert(mode)) / 255
    if bits > 8 and imagecodecs.__version__ < "2027":  # That encoder calls deep samples linear.
        tones = ((tones + 0.055) / 1.055) ** 2.4
    values = np.round(tones * (2**bits - 1)).astype("u1" if bits == 8 else "u2")
    data = imagecodecs.jpegxl_encode(values, effort=1, bitspersample=bits)
    assert difference(shown(written(tmp_path / "a.jxl", data)), SMALL.convert(mode)) < 1


def test_further_planes_of_a_grey_jpeg_xl_are_no_colours(tmp_path):
    grey = SMALL.convert("L")
    planes = np.stack([grey, np.zeros_like(grey), np.zeros_like(grey)])
    data = imagecodecs.jpegxl_encode(planes, effort=1, planar=True, photometric="gray")
    assert difference(shown(written(tmp_path / "a.jxl", data)), grey) < 1


@pytest.mark.skipif(
    "primaries" not in inspect.signature(imagecodecs.jpegxl_encode).parameters,
    reason="this release of imagecodecs writes sRGB only",
)
@pytest.mark.parametrize("lossless", [True, False])
def test_a_jpeg_xl_has_the_colours_that_its_codes_give(tmp_path, lossless):
    data = imagecodecs.jpegxl_encode(np.asarray(BRICK), lossless=lossless, primaries=P3_IN_JXL)
    assert centre(shown(written(tmp_path / "a.jxl", data))) == pytest.approx(BRICK_IN_P3, abs=3)


@pytest.mark.parametrize("repacked", [True, False])
def test_a_jpeg_xl_is_turned_once(tmp_path, repacked):
    jpeg = jpeg_of(SMALL.transpose(STORED_AS[6]), exif=exif_of(6))
    data = imagecodecs.jpegxl_encode_jpeg(jpeg)
    path = written(tmp_path / "a.jxl", data if repacked else data.replace(b"jbrd", b"free"))
    assert difference(shown(path), SMALL) < 3
    assert decoded(path).tag == "orientation 6"


def test_a_jpeg_repacked_as_jpeg_xl_keeps_its_profile(tmp_path):
    data = imagecodecs.jpegxl_encode_jpeg(jpeg_of(BRICK, icc_profile=profiles.adobe_rgb()))
    assert centre(shown(written(tmp_path / "a.jxl", data))) == pytest.approx((184, 69, 45), abs=3)


def pnm(image, white, plain=False):
    values = np.round(np.asarray(image) / 255 * white).astype(">u2" if white > 255 else "u1")
    kind = {"L": 2, "RGB": 3}[image.mode] + 3 * (not plain)
    body = " ".join(map(str, values.ravel())).encode() if plain else values.tobytes()
    return b"P%d\n# SANE data follows\n%d %d\n%d\n%b" % (kind, *image.size, white, body)


@pytest.mark.parametrize(("white", "plain"), [(255, 0), (100, 0), (4095, 0), (65535, 0), (1023, 1)])
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_a_pnm_of_any_depth_gives_the_page(tmp_path, mode, white, plain):
    original = SMALL.convert(mode)
    assert difference(shown(written(tmp_path / "a", pnm(original, white, plain))), original) < 1


def test_a_bitonal_pnm_is_the_right_way_round(tmp_path):
    path = written(tmp_path / "a.pbm", b"P4 8 1\n\xf0")
    assert np.asarray(shown(path)).tolist() == [[0] * 4 + [255] * 4]


@pytest.mark.parametrize("share", [0.02, 0.5, 0.95])
def test_a_truncated_file_fails(tmp_path, share):
    whole = [heic(tmp_path / "a", SMALL).read_bytes(), pnm(SMALL, 255), pnm(SMALL, 65535)]
    whole += [imagecodecs.jpegxl_encode(np.asarray(SMALL), effort=1)]
    for data in whole:
        with pytest.raises(ScanError, match="cut short"):
            shown(written(tmp_path / "a", data[: int(len(data) * share)]))


def test_a_huge_jpeg_xl_is_refused_from_its_header(tmp_path):
    # Not small; a height in 30 bits; square; all else at its default.
    header = 0 | 3 << 1 | 99_999 << 3 | 1 << 33 | 1 << 36
    with pytest.raises(ScanError, match="100,000 by 100,000 pixels"):
        read_header(written(tmp_path / "a.jxl", b"\xff\x0a" + header.to_bytes(8, "little")))
