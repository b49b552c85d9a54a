import io
import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps

from ingest.decode.colour import to_srgb
from ingest.decode.decoding import decode
from ingest.decode.header import ScanPage
from ingest.decode.inspecting import read_header
from ingest.errors import ScanError
from tests.ingest import profiles
from tests.ingest.archives import difference, page, save

STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def decoded(path, index=0, long_side=2400):
    return decode(ScanPage(path, read_header(path), index), long_side)


def shown(path, index=0, long_side=2400):
    return Image.fromarray(decoded(path, index, long_side).pixels)


def centre(image):
    return image.getpixel((image.width // 2, image.height // 2))


@pytest.mark.parametrize("long_side", [2400, 350, 180])
@pytest.mark.parametrize("suffix", ["jpg", "tif", "png", "jp2", "webp", "avif", "gif", "bmp"])
def test_every_format_gives_the_page(tmp_path, suffix, long_side):
    original = page(1, (601, 803))
    image = shown(save(tmp_path, f"a.{suffix}", original), long_side=long_side)
    assert image.height == min(803, long_side)
    assert difference(image, original.resize(image.size, Image.Resampling.LANCZOS)) < 5


@pytest.mark.parametrize("orientation", STORED_AS)
@pytest.mark.parametrize("kind", ["jpg", "png", "webp", "tif", "lzw.tif"])
def test_an_orientation_tag_applies_once(tmp_path, kind, orientation):
    options = {"compression": "tiff_lzw"} if kind == "lzw.tif" else {}
    stored = page().transpose(STORED_AS[orientation])
    assert (
        difference(shown(save(tmp_path, f"a.{kind}", stored, orientation, **options)), page()) < 2
    )


@pytest.mark.parametrize("orientation", [0, 9])
def test_an_invalid_orientation_means_none(tmp_path, orientation):
    assert difference(shown(save(tmp_path, "a.jpg", page(), orientation)), page()) < 2


@pytest.mark.parametrize(
    ("name", "order"), [("a.tif", "<"), ("a.tif", ">"), ("a.png", "<"), ("a.jp2", "<")]
)
def test_sixteen_bit_grey_is_scaled_not_clipped(tmp_path, name, order):
    image = Image.fromarray(np.full((40, 40), 30000, f"{order}u2"))
    assert centre(shown(save(tmp_path, name, image))) == 117


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize("suffix", ["tif", "png"])
def test_fewer_bits_in_a_sixteen_bit_file_give_a_legible_page(tmp_path, suffix, mode, bits):
    original = page().convert(mode)
    samples = np.round(np.asarray(original) / 255 * (2**bits - 1)).astype(np.uint16)
    cv2.imwrite(tmp_path / f"a.{suffix}", samples[..., ::-1] if mode == "RGB" else samples)
    assert difference(shown(tmp_path / f"a.{suffix}"), original) < 2


def test_floating_point_samples_run_from_zero_to_one(tmp_path):
    image = Image.fromarray(np.full((20, 20), 0.4, np.float32))
    assert centre(shown(save(tmp_path, "a.tif", image))) == 102


@pytest.mark.parametrize(
    ("mode", "stored", "seen"), [("1", 0, 255), ("L", 55, 200), ("I;16", 14135, 200)]
)
def test_white_is_zero_is_not_a_negative(tmp_path, mode, stored, seen):
    path = save(tmp_path, "a.tif", Image.new(mode, (32, 32), stored))
    black_is_zero, white_is_zero = (struct.pack("<HHIH", 262, 3, 1, value) for value in (1, 0))
    path.write_bytes(path.read_bytes().replace(black_is_zero, white_is_zero))
    assert centre(shown(path)) == seen


def test_a_bitonal_scan_is_reduced_to_greys(tmp_path):
    stripes = Image.fromarray(np.indices((800, 800))[0] % 2 == 0)
    path = save(tmp_path, "a.tif", stripes, compression="group4")
    assert centre(shown(path, long_side=200)) == pytest.approx(128, abs=2)


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_transparency_lies_on_white(tmp_path, mode):
    options = {"transparency": 0} if mode == "P" else {}
    image = shown(save(tmp_path, "a.png", Image.new(mode, (20, 20)), **options))
    assert centre(image.convert("RGB")) == (255, 255, 255)


def test_adobe_rgb_becomes_srgb(tmp_path):
    master = Image.new("RGB", (40, 40), (160, 70, 50))
    image = shown(save(tmp_path, "a.tif", master, icc_profile=profiles.adobe_rgb()))
    assert centre(image) == pytest.approx((184, 69, 45), abs=2)


def test_the_quick_colour_conversion_agrees_with_little_cms():
    colours = np.random.default_rng(0).integers(0, 256, (200, 200, 3), np.uint8)
    source = ImageCms.ImageCmsProfile(io.BytesIO(profiles.adobe_rgb()))
    exact = ImageCms.profileToProfile(
        Image.fromarray(colours), source, ImageCms.createProfile("sRGB")
    )
    errors = cv2.absdiff(to_srgb(colours, profiles.adobe_rgb()), np.asarray(exact))
    assert errors.mean() < 0.5
    assert np.percentile(errors, 99) <= 4


@pytest.mark.parametrize(
    ("profile", "seen"),
    [(profiles.adobe_rgb(), 100), (b"damaged", 100), (profiles.linear_grey(), 168)],
    ids=["rgb", "damaged", "grey"],
)
def test_a_grey_scan_obeys_only_a_grey_profile(tmp_path, profile, seen):
    path = save(tmp_path, "a.tif", Image.new("L", (20, 20), 100), icc_profile=profile)
    assert centre(shown(path)) == pytest.approx(seen, abs=1)


def test_cmyk_has_the_right_colours_with_and_without_a_profile(tmp_path):
    cyan = Image.new("CMYK", (40, 40), (255, 0, 0, 0))
    assert centre(shown(save(tmp_path, "a.jpg", cyan))) == pytest.approx((0, 255, 255), abs=3)
    path = save(tmp_path, "b.jpg", cyan, icc_profile=profiles.press_with_red_cyan())
    assert centre(shown(path)) == pytest.approx((255, 0, 0), abs=12)


def test_a_lab_master_has_the_right_colours(tmp_path):
    red = Image.new("RGB", (20, 20), (200, 40, 40)).convert("LAB")
    assert centre(shown(save(tmp_path, "a.tif", red))) == pytest.approx((200, 40, 40), abs=4)


@pytest.mark.parametrize("suffix", ["tif", "jpg", "png"])
@pytest.mark.parametrize("orientation", [1, 6])
def test_unequal_resolutions_give_square_pixels(tmp_path, suffix, orientation):
    fax, dpi = page().resize((600, 400)), (200, 100)
    if orientation == 6:
        fax, dpi = fax.transpose(STORED_AS[6]), (100, 200)
    image = shown(save(tmp_path, f"a.{suffix}", fax, orientation, dpi=dpi))
    assert image.size == (600, 800)
    assert difference(image, page()) < 3


@pytest.mark.parametrize("marked", [True, False])
def test_a_thumbnail_in_a_tiff_is_not_a_page(tmp_path, marked):
    path = tmp_path / "a.tif"
    parts = [(page(1), 0), (page(1).resize((90, 120)), int(marked))] + [(page(2), 0)] * marked
    with tifffile.TiffWriter(path) as file:
        for image, kind in parts:
            file.write(np.asarray(image), subfiletype=kind)
    assert read_header(path).pages == 1 + marked
    assert difference(shown(path, int(marked)), page(1 + marked)) < 1


def test_a_camera_preview_is_not_a_page(tmp_path):
    path = save(tmp_path, "a.jpg", [page(1), page(2).resize((150, 200))], format="MPO")
    assert read_header(path).pages == 1
    assert difference(shown(path), page(1)) < 2


@pytest.mark.parametrize("long_side", [500, 250, 60])
def test_jpeg_2000_of_an_awkward_size_or_few_levels_is_reduced(tmp_path, long_side):
    for name, levels in (("a.jp2", 6), ("b.jp2", 1)):
        original = page(1, (1001, 803))
        image = shown(save(tmp_path, name, original, num_resolutions=levels), long_side=long_side)
        assert difference(image, original.resize(image.size, Image.Resampling.LANCZOS)) < 6


@settings(max_examples=60)
@given(
    st.integers(1, 700),
    st.integers(1, 700),
    st.integers(1, 800),
    st.sampled_from(["jpg", "tif", "png"]),
)
def test_any_size_fits_and_is_never_enlarged(tmp_path_factory, width, height, long_side, suffix):
    path = save(
        tmp_path_factory.mktemp("size"), f"a.{suffix}", Image.new("RGB", (width, height), "gray")
    )
    image, scale = shown(path, long_side=long_side), min(1, long_side / max(width, height))
    assert image.size == pytest.approx((width * scale, height * scale), abs=1)
    assert ImageOps.grayscale(image).getextrema() == (128, 128)


@pytest.mark.parametrize("share", [0.02, 0.5, 0.95])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((f"a.{suffix}", {}) for suffix in ("jpg", "tif", "png", "jp2", "webp", "avif", "bmp")),
        ("a.jpg", {"progressive": True}),
        ("a.tif", {"compression": "tiff_lzw"}),
    ],
)
def test_a_truncated_file_is_a_failure_never_a_half_grey_page(tmp_path, name, options, share):
    path = save(tmp_path, name, page(), **options)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(ScanError, match="cut short"):
        shown(path)


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
@pytest.mark.parametrize("share", [0.34, 0.5, 0.67, 0.9])
def test_a_truncated_tiff_does_not_pass_for_a_shorter_one(tmp_path, compression, share):
    path = save(tmp_path, "a.tif", [page(1), page(2), page(3)], compression=compression)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(ScanError, match="cut short"):
        read_header(path)


@pytest.mark.parametrize("mode", ["RGB", "CMYK"])
@pytest.mark.parametrize("tail", [b"\xff\xd9", bytes(60000)], ids=["closed", "zeroed"])
def test_a_cut_jpeg_is_a_failure_whatever_follows(tmp_path, mode, tail):
    path = save(tmp_path, "a.jpg", page().convert(mode))
    path.write_bytes(path.read_bytes()[:30000] + tail)
    with pytest.raises(ScanError):
        shown(path)


@pytest.mark.parametrize(
    "ending",
    [b"", b"\xff\xd9" + bytes(500), b"\1\2\3\4\5\6\7\1\2\3\xff\xd9"],
    ids=["unmarked", "padded", "stray"],
)
def test_a_whole_jpeg_with_an_untidy_end_is_read(tmp_path, ending):
    path = save(tmp_path, "a.jpg", page())
    path.write_bytes(path.read_bytes()[:-2] + ending)
    assert difference(shown(path), page()) < 2


def claiming(path, width, height):
    """A PNG whose header claims this size."""
    Image.new("L", (1, 1)).save(path)
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    return path


def test_the_pixel_limit_is_ours_and_not_pillows(tmp_path):
    assert read_header(claiming(tmp_path / "map.png", 25_000, 20_000)).megapixels == 500
    with pytest.raises(ScanError, match="over the limit of 600 megapixels"):
        read_header(claiming(tmp_path / "bomb.png", 100_000, 100_000))


def test_a_deep_png_needs_no_end_chunk(tmp_path):
    cv2.imwrite(path := tmp_path / "a.png", np.asarray(page().convert("L")) * np.uint16(257))
    path.write_bytes(path.read_bytes()[:-12])
    assert difference(shown(path), page().convert("L")) < 1


@pytest.mark.parametrize(
    ("paper", "hot", "revision"),
    [
        (60000, 65535, 1),
        (30000, 0, 1),
        (15000, 0, 1),
        (3800, 0, 1),
        (3800, 65535, 2),
        (16500, 0, 2),
    ],
)
def test_only_a_deep_scan_whose_tones_have_changed_is_revised(tmp_path, paper, hot, revision):
    values = (np.asarray(page().convert("L")) * (paper / 232)).astype(np.uint16)
    values[0, 0] = hot
    assert decoded(save(tmp_path, "a.tif", Image.fromarray(values))).revision == revision


SHORT_OF_MEMORY = """
import pathlib, resource, sys, psutil
import ingest.decode.jpeg2000, ingest.decode.tiff
from ingest.decode import decoding, header, inspecting
path = pathlib.Path(sys.argv[1])
page = header.ScanPage(path, inspecting.read_header(path), 0)
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 40_000_000, -1))
decoding.decode(page)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on memory")
@pytest.mark.parametrize(
    ("name", "options"),
    [("a.jpg", {"progressive": True, "subsampling": 0}), ("a.tif", {"compression": "tiff_lzw"})],
)
def test_running_out_of_memory_is_not_damage(tmp_path, name, options):
    path = save(tmp_path, name, Image.new("RGB", (4800, 4800), "tan"), **options)
    ended = subprocess.run([sys.executable, "-c", SHORT_OF_MEMORY, path], capture_output=True)
    assert b"MayPass: there is not enough memory" in ended.stderr
