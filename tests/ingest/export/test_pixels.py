"""An exported page has the pixels, the depth, the colours and the dpi of its scan."""

import io
import shutil
import time

import imagecodecs
import numpy as np
import pypdfium2 as pdfium
import pytest
import tifffile
from PIL import ExifTags, Image, ImageOps

import ingest
from ingest.affine import Affine
from tests.ingest import profiles
from tests.ingest.archives import catalogued, configure, difference, needing, page, save
from tests.ingest.export.exports import exported, files, frames, opened
from tests.ingest.pdfs import flate_object, sheet, write_pdf
from tests.ingest.test_shaping import spread, tilted

NOISE = np.random.default_rng(1).integers(0, 65536, (40, 300, 4), np.uint16)
EIGHT = (NOISE >> 8).astype(np.uint8)


def pin_all(project, turn, more=""):
    count = len(list((project / "raw/a").iterdir()))
    configure(project, f'[documents.a]\n{more}\n[documents.a.pins]\n"1-{count}" = {turn}')


def values(project, path):
    data = (project / "ocr" / path).read_bytes()
    return imagecodecs.png_decode(data) if ".png" in path else tifffile.imread(io.BytesIO(data))


def bitonal(image):
    return image.convert("L").point(lambda tone: 255 * (tone > 128)).convert("1")


@pytest.mark.parametrize(("kind", "suffix"), [("tiff", ".tif"), ("png", ".png")])
def test_no_sample_and_no_profile_is_lost(tmp_path, kind, suffix):
    folder, deep, grey = tmp_path / "raw/a", NOISE[..., :3].copy(), NOISE[..., 0].copy()
    profile, colour = profiles.adobe_rgb(), Image.fromarray(EIGHT[..., :3])
    jpeg = save(tmp_path, "a/jpeg.jpg", colour, icc_profile=profile)
    save(tmp_path, "a/png.png", colour, icc_profile=profile)
    save(tmp_path, "a/palette.gif", colour.quantize(16))
    save(tmp_path, "a/tagged.tif", colour, orientation=7)
    tifffile.imwrite(folder / "deep.tif", deep, iccprofile=profile, byteorder=">")
    tifffile.imwrite(folder / "inverted.tif", ~grey, photometric="miniswhite")
    (folder / "deep-png.png").write_bytes(imagecodecs.png_encode(deep))
    (folder / "jp2.jp2").write_bytes(imagecodecs.jpeg2k_encode(deep, 0))
    (folder / "jxl.jxl").write_bytes(imagecodecs.jpegxl_encode(grey, lossless=True))
    expected = {
        "jpeg": imagecodecs.jpeg_decode(jpeg.read_bytes()),
        "png": colour,
        "palette": colour.quantize(16).convert("RGB"),
        "tagged": colour.transpose(Image.Transpose.TRANSVERSE),
        **dict.fromkeys(["deep", "deep-png", "jp2"], deep),
        **dict.fromkeys(["inverted", "jxl"], grey),
    }
    pin_all(tmp_path, 90)
    assert not exported(tmp_path, kind).failures
    for name, stored in expected.items():
        assert np.array_equal(values(tmp_path, f"a/{name}{suffix}"), np.rot90(stored, -1)), name
        kept = opened(tmp_path, f"a/{name}{suffix}").info.get("icc_profile")
        assert (kept == profile) == (name in ("jpeg", "png", "deep")), name
        assert not kept or kept[24:26] != time.gmtime().tm_year.to_bytes(2), "a date would vary"


def test_inks_stay_in_a_tiff_and_what_is_transparent_stays_out(tmp_path):
    save(tmp_path, "a/inks.tif", Image.frombytes("CMYK", (300, 40), EIGHT.tobytes()))
    erased = NOISE.copy()
    erased[:20, :, 3], erased[20:, :, 3] = 0, 65535
    (tmp_path / "raw/a/erased.png").write_bytes(imagecodecs.png_encode(erased))
    pin_all(tmp_path, 0)
    exported(tmp_path)
    assert np.array_equal(values(tmp_path, "a/inks.tif"), EIGHT)
    assert (values(tmp_path, "a/erased.tif")[:20] == 65535).all()
    assert np.array_equal(values(tmp_path, "a/erased.tif")[20:], NOISE[20:, :, :3])


def test_deep_samples_and_inks_survive_cutting_and_straightening(tmp_path):
    both = spread(tilted(page(1), 2), tilted(page(2), -3))
    save(tmp_path, "a/inks.tif", both.convert("CMYK"))
    tifffile.imwrite(tmp_path / "raw/a/deep.tif", np.asarray(both).astype(np.uint16) * 257)
    save(tmp_path, "a/plain.png", both)
    configure(tmp_path, "documents.a = {split = true, deskew = true}")
    exported(tmp_path)
    plain, deep, inks = (values(tmp_path, f"a/{n}-right.tif") for n in ("plain", "deep", "inks"))
    assert deep.dtype == np.uint16
    assert np.abs(deep / 257 - plain).mean() < 1
    assert np.abs(255.0 - inks[..., :3] - plain).mean() < 1


def test_deep_samples_survive_being_stretched_to_square_pixels(tmp_path):
    grey = np.asarray(tilted(page(1), 2).convert("L"))[::2]
    save(tmp_path, "a/plain.tif", Image.fromarray(grey), dpi=(200, 100))
    tifffile.imwrite(tmp_path / "raw/a/deep.tif", grey * np.uint16(257), resolution=(200, 100))
    configure(tmp_path, "build.deskew = true")
    exported(tmp_path)
    plain, deep = (values(tmp_path, f"a/{name}.tif") for name in ("plain", "deep"))
    assert deep.dtype == np.uint16
    assert np.abs(deep / 257 - plain).mean() < 1


def test_a_bitonal_scan_stays_bitonal_even_when_straightened(tmp_path):
    level = bitonal(page(1))
    save(tmp_path, "a/1.tif", needing(90, level), compression="group4", dpi=(400, 400))
    save(tmp_path, "a/2.png", needing(90, bitonal(tilted(page(1), 3))))
    write_pdf(tmp_path / "raw/b.pdf", [sheet(flate_object(level.convert("L")))])
    configure(tmp_path, "build.deskew = true")
    for kind, suffix in (("tiff", "tif"), ("png", "png")):
        exported(tmp_path, kind)
        first, second, third = (opened(tmp_path, f"{n}.{suffix}") for n in ("a/1", "a/2", "b/0001"))
        assert (first.mode, second.mode, third.mode) == ("1", "1", "1")
        assert first.tobytes() == third.tobytes() == level.tobytes()
        assert first.info["dpi"] == pytest.approx((400, 400), abs=0.02)
        assert third.info["dpi"] == pytest.approx((96, 96), abs=0.02)
        assert "dpi" not in second.info or second.info["dpi"] == (1, 1)
        assert difference(ImageOps.crop(second, (20, 15)), level) < 6
    exported(tmp_path, "pdf")
    with pdfium.PdfDocument(tmp_path / "ocr/a.pdf") as document:
        assert document[0].get_size() == (108, 144)
        [image] = document[0].get_objects()
        assert image.get_bitmap().to_pil().convert("1").tobytes() == level.tobytes()


@pytest.mark.parametrize(("kind", "suffix"), [("tiff", "tif"), ("png", "png"), ("jpeg", "jpg")])
def test_dpi_turns_with_the_page(tmp_path, kind, suffix):
    save(tmp_path, "a/1.jpg", page().resize((600, 400)), dpi=(200, 100))
    save(tmp_path, "a/2.jpg", page(), dpi=(300, 300))
    save(tmp_path, "a/3.tif", page(), resolution=118.11, resolution_unit=3)
    pin_all(tmp_path, 90)
    exported(tmp_path, kind)
    pages = [opened(tmp_path, f"a/{number}.{suffix}") for number in (1, 2, 3)]
    assert [each.size for each in pages] == [(400, 600), (800, 600), (800, 600)]
    found = [tuple(map(round, each.info["dpi"])) for each in pages]
    assert found == [(100, 200), (300, 300), (300, 300)]


@pytest.mark.parametrize("kind", ["tiff", "png", "jpeg", "pdf"])
def test_no_location_goes_out_and_an_upright_jpeg_keeps_its_pixels(tmp_path, kind):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "Xanthippe"
    hidden = {"exif": exif, "xmp": b"<x>Xanthippe</x>", "comment": "Xanthippe"}
    profile = profiles.adobe_rgb()
    scans = [
        save(tmp_path, "a/1.jpg", page(1), dpi=(300, 300), icc_profile=profile, **hidden),
        save(tmp_path, "a/2.jpg", page(2).convert("L"), progressive=True, **hidden),
        save(tmp_path, "a/3.jpg", page(3), keep_rgb=True, **hidden),
    ]
    save(tmp_path, "a/4.jpg", needing(90, page(4)), **hidden)
    save(tmp_path, "a/5.jpg", needing(90, page(5)), orientation=6)
    scans[0].write_bytes(scans[0].read_bytes() + scans[1].read_bytes())  # As a phone's second view.
    exported(tmp_path, kind)
    written = [(tmp_path / "ocr" / path).read_bytes() for path in files(tmp_path)]
    assert written
    assert not any(b"Xanthippe" in data or b"Exif\0" in data for data in written)
    if kind == "pdf":
        assert all(scan.read_bytes()[-2000:] in written[0] for scan in scans[1:])
        return
    for number, scan in enumerate(scans):
        with Image.open(scan) as stored:
            assert opened(tmp_path, files(tmp_path)[number]).tobytes() == stored.tobytes()
    assert opened(tmp_path, files(tmp_path)[0]).info["icc_profile"] == profile
    for number in (4, 5):
        assert difference(opened(tmp_path, files(tmp_path)[number - 1]), page(number)) < 1


def assert_like_the_site(project, most):
    """The same picture, and the same place on the scan for each of its corners."""
    shown = {(page["source"], page["half"]): page for page in catalogued(project)}
    paths = {path.rpartition(".")[0]: path for path in files(project)}
    assert len(paths) == len(shown)
    for name, frame in frames(project).items():
        listed = shown[frame.source, frame.half]
        with Image.open(project / "site" / listed["images"]["large"]["path"]) as large:
            own = Image.open(project / "ocr" / paths[name])
            assert own.size == frame.size
            assert difference(own, large) < most, name
            own.close()
            for x, y in ((0, 0), (1, 0), (1, 1)):
                here = frame.transform.point(x * own.width, y * own.height)
                there = Affine(*listed["transform"]).point(x * large.width, y * large.height)
                assert here == pytest.approx(there, abs=max(own.size) / 1000 + 1), name


def test_pages_are_treated_just_as_the_site_has_them(tmp_path):
    both = spread(tilted(page(1), 2), tilted(page(2), -3)).resize((3000, 2000))
    save(tmp_path, "book/1.jpg", needing(270, both))
    save(tmp_path, "film/1.png", ImageOps.invert(ImageOps.mirror(needing(90, page(3)))))
    settings = """
        build.deskew = true
        documents.book.split = true
        documents.film = {mirror = true, invert = true, crops = {"1.png" = [0.1, 0, 0.9, 0.5]}}
    """
    configure(tmp_path, settings)
    exported(tmp_path)
    assert files(tmp_path) == ["book/1-left.tif", "book/1-right.tif", "film/1.tif"]
    assert opened(tmp_path, "film/1.tif").tobytes() == page(3).crop((60, 0, 540, 400)).tobytes()
    assert opened(tmp_path, "book/1-left.tif").height > 2000
    shutil.rmtree(tmp_path / ".ingest")
    ingest.build(tmp_path, jobs=1)
    assert_like_the_site(tmp_path, 2)


def test_every_reported_case_is_exported_as_the_site_shows_it(shared, tmp_path):
    shutil.copytree(shared / "cases", tmp_path / "raw", ignore=lambda *_: ["right", "cases.csv"])
    failing = {failure.source for failure in ingest.build(tmp_path, jobs=1).failures}
    assert {failure.source for failure in exported(tmp_path, "jpeg").failures} == failing
    for name, frame in frames(tmp_path).items():
        [listed] = [page for page in catalogued(tmp_path) if page["source"] == frame.source]
        with Image.open(tmp_path / "site" / listed["images"]["large"]["path"]) as large:
            assert difference(opened(tmp_path, f"{name}.jpg"), large) < 3, name
