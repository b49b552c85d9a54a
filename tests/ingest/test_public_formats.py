"""Other projects' test files give the readings that their makers describe."""

import json

import numpy as np
import pytest

import ingest
from tests.ingest.archives import difference, published


@pytest.fixture(scope="module")
def built(shared, tmp_path_factory):
    project = tmp_path_factory.mktemp("formats")
    report = ingest.build(project, raw=shared / "formats")
    assert not report.failures
    return project, {page.source: page for page in report.pages}


@pytest.fixture
def as_shown(built):
    project, pages = built
    return lambda source: published(project, pages[source]).rotate(pages[source].turn, expand=True)


def test_every_file_gives_its_pages(shared, built):
    counts = {"cardinal.pdf": 4, "multipage.pdf": 6, "habibi-rotated.pdf": 4}
    counts |= {"g4-multi.tiff": 3, "multipage.tiff": 3}
    found = [source.partition("#")[0] for source in built[1]]
    for sources in (shared / "formats").glob("*/sources.json"):
        for name in json.loads(sources.read_bytes())["files"]:
            assert found.count(f"{sources.parent.name}/{name}") == counts.get(name, 1), name


def test_turned_pages_are_righted_and_no_other_is_turned(built):
    turned = {source: page.turn for source, page in built[1].items() if page.turn}
    assert {source: turn for source, turn in turned.items() if "habibi" not in source} == {
        "ocrmypdf/cardinal.pdf#2": 270,
        "ocrmypdf/cardinal.pdf#3": 180,
        "ocrmypdf/cardinal.pdf#4": 90,
        "tesseract/phototest-rotated-180.png": 180,
        "tesseract/phototest-rotated-L.png": 90,
        "tesseract/phototest-rotated-R.png": 270,
    }


def test_a_few_words_on_a_rotated_pdf_page_are_righted_or_listed(built):
    for number, turn in enumerate([270, 180, 90, 0], 1):
        page = built[1][f"py-pdf/habibi-rotated.pdf#{number}"]
        assert page.turn == turn or (page.turn == 0 and page.unsure)


@pytest.mark.parametrize(
    ("source", "like"),
    [
        *((f"exif/Landscape_{n}.jpg", "exif/Landscape_1.jpg") for n in range(9)),
        *((f"pillow/g4_orientation_{n}.tif", "pillow/g4_orientation_1.tif") for n in range(2, 9)),
        *((f"ocrmypdf/{name}.pdf#1", "ocrmypdf/linn.png") for name in ("ccitt", "jbig2", "linn")),
        ("ocrmypdf/baiona_alpha.png", "ocrmypdf/baiona_colormapped.png"),
        ("ocrmypdf/baiona_cmyk.jpg", "ocrmypdf/baiona_colormapped.png"),
        ("pillow/tiff_16bit_RGB.tiff", "pillow/tiff_16bit_RGB_target.png"),
        ("pillow/test-card-lossy-tiled.jp2", "pillow/test-card-lossless.jp2"),
    ],
)
def test_the_same_picture_stored_another_way_looks_the_same(as_shown, source, like):
    assert difference(as_shown(source), as_shown(like)) < 8


@pytest.mark.parametrize("name", ["cropped.tif", "MM.cropped.tif", "deflate.tif", "cropped.jp2"])
def test_dark_sixteen_bit_files_are_near_black(as_shown, name):
    assert np.max(as_shown(f"pillow/16bit.{name}")) < 8


def test_a_cmyk_sky_is_blue(as_shown):
    red, _, blue = np.mean(as_shown("py-pdf/cmyk-image.pdf#1"), axis=(0, 1))
    assert blue > red + 10
