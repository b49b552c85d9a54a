"""Cutting, straightening and dropping, as a build does them."""

import random
import shutil

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

import ingest
from tests.ingest.archives import (
    blank,
    catalogued,
    configure,
    difference,
    needing,
    page,
    published,
    save,
)
from tests.ingest.pdfs import flate_object, jpeg_object, sheet, write_pdf
from tests.ingest.test_decoding_fuzz import SEEDS
from tests.ingest.test_decoding_images import STORED_AS


def spread(left, right):
    pixels = np.hstack([left, right]).astype(float)
    pixels *= (1 - 0.5 * np.exp(-abs(np.arange(pixels.shape[1]) - left.width) / 8))[:, None]
    return Image.fromarray(pixels.astype(np.uint8))


def tilted(image, degrees):
    return image.rotate(-degrees, Image.Resampling.BICUBIC, fillcolor=image.getpixel((0, 0)))


@pytest.mark.parametrize("reading", ["ltr", "rtl"])
def test_spreads_in_any_turn_come_out_in_reading_order(tmp_path, reading):
    for turn in (0, 90, 180, 270):
        save(tmp_path, f"book/{turn:03}.png", needing(turn, spread(page(), blank())))
    save(tmp_path, "book/cover.png", page())
    configure(tmp_path, f'[documents.book]\nsplit = true\nreading = "{reading}"')
    *halves, cover = ingest.build(tmp_path).pages
    order = ["left", "right"] if reading == "ltr" else ["right", "left"]
    assert [(half.number, half.half) for half in halves] == [
        (n, h) for n in (1, 2, 3, 4) for h in order
    ]
    assert cover.half is None
    for half in halves:
        has_ink = published(tmp_path, half).convert("L").getextrema()[0] < 70
        assert has_ink == (half.half == "left")


def test_each_half_reaches_the_large_size_and_a_pin_keeps_a_spread_whole(tmp_path):
    for name in ("a", "b"):
        save(tmp_path, f"book/{name}.jpg", spread(page(1), page(2)).resize((3900, 2600)))
    configure(tmp_path, '[documents.book]\nsplit = true\ncuts = {"b.jpg" = false}')
    ingest.build(tmp_path)
    heights = [(page["half"], page["images"]["large"]["height"]) for page in catalogued(tmp_path)]
    assert heights == [("left", 2400), ("right", 2400), (None, 1600)]


def test_halves_are_straightened_apart_and_a_level_page_is_not_resampled(tmp_path):
    save(tmp_path, "book/1.png", spread(tilted(page(1), 2), tilted(page(2), -3)))
    save(tmp_path, "loose/1.png", page(3))
    level = published(tmp_path, ingest.build(tmp_path).pages[1]).tobytes()
    configure(tmp_path, "build.deskew = true\ndocuments.book.split = true")
    report = ingest.build(tmp_path)
    assert [page.skew for page in report.pages] == pytest.approx([2, -3, 0], abs=0.15)
    assert b" half=left cut=0-0.5" in published(tmp_path, report.pages[0]).info["comment"]
    assert b" skew=-" in published(tmp_path, report.pages[1]).info["comment"]
    assert published(tmp_path, report.pages[2]).tobytes() == level
    assert report.summary.pages_encoded == 1
    shutil.rmtree(tmp_path / ".ingest")
    assert ingest.build(tmp_path).summary.pages_encoded == 0


def test_straightening_levels_the_lines_and_crops_nothing(tmp_path):
    save(tmp_path, "a.png", tilted(page(), 4))
    configure(tmp_path, "build.deskew = true")
    image = published(tmp_path, ingest.build(tmp_path).pages[0])
    assert image.size == pytest.approx((655, 840), abs=3)
    left, top = (image.width - 600) // 2, (image.height - 800) // 2
    assert difference(image.crop((left, top, left + 600, top + 800)), page()) < 4


def test_straightening_fills_the_corners_with_the_colour_of_the_film(tmp_path):
    save(tmp_path, "a.png", ImageOps.expand(tilted(page(), 4), 40, (12, 12, 12)))
    configure(tmp_path, "build.deskew = true")
    image = published(tmp_path, ingest.build(tmp_path).pages[0])
    assert image.width > 720 and max(image.getpixel((2, 2))) < 20


@pytest.mark.parametrize("settings", ["", "deskew = true\ncrop = true"])
@pytest.mark.parametrize("tilt", [-7, 4])
def test_a_crooked_spread_is_cut_along_its_gutter(tmp_path, settings, tilt):
    red = ImageOps.colorize(page(2).convert("L"), (150, 0, 0), (238, 232, 216), whitepoint=230)
    frame = ImageOps.expand(spread(page(), red), 120, "gray")
    save(tmp_path, "a.png", tilted(frame, tilt))
    configure(tmp_path, f"[build]\nsplit = true\n{settings}")

    def red_ink(image):
        return np.count_nonzero(np.asarray(image) @ [1, -1, 0] > 60)

    left, right = (red_ink(published(tmp_path, half)) for half in ingest.build(tmp_path).pages)
    assert left == 0 and right == pytest.approx(red_ink(red), rel=0.25)


def test_blank_pages_and_halves_are_dropped_shown_and_can_be_kept(tmp_path):
    save(tmp_path, "book/1.png", spread(blank(), page()))
    save(tmp_path, "book/2.png", blank())
    save(tmp_path, "book/3.png", blank((600, 810)))
    configure(tmp_path, '[documents.book]\nsplit = true\ndrop_blank = true\nkeep = ["3.png"]')
    report = ingest.build(tmp_path)
    assert [(page.number, page.half) for page in report.pages] == [(1, "right"), (3, None)]
    assert [(page.number, page.half) for page in report.dropped] == [(1, "left"), (2, None)]
    assert all((tmp_path / "report" / page.preview).is_file() for page in report.dropped)
    assert len(list((tmp_path / "site").rglob("*.jpg"))) == 6


BACKDROP = "#d0d0d0"


def plant(project, number, chance, is_central):
    """Write a scan with one mark. Returns its centre in stored pixels."""
    size = chance.randint(300, 3200), chance.randint(300, 3200)
    radius = max(size) // 80 + 2
    # A pinned crop is to leave the mark in.
    reach = [min(size) // 8 if is_central else side // 2 - 4 * radius // 3 for side in size]
    x, y = (side // 2 + chance.randint(-far, far) for side, far in zip(size, reach, strict=True))
    image = Image.new(chance.choice(["L", "RGB"]), size, "white")
    if is_central:
        ImageDraw.Draw(image).rectangle((0, 0, *size), None, BACKDROP, min(size) // 8)
    ImageDraw.Draw(image).rectangle(
        (x - radius, y - radius, x + radius - 1, y + radius - 1), "black"
    )
    kind = chance.choice(["jpg", "tif", "png", "pdf"])
    if kind == "pdf":
        encode, rotate = (
            chance.choice([jpeg_object, flate_object]),
            chance.choice([0, 90, 180, 270]),
        )
        scan = sheet(encode(image), (size[0] / 4, size[1] / 4), entries=f"/Rotate {rotate}")
        write_pdf(project / f"raw/d{number}.pdf", [scan])
    else:
        dpi = chance.choice([(200, 200), (200, 200), (200, 100)])
        save(project, f"d{number}/a.{kind}", image, chance.choice([1, *STORED_AS]), dpi=dpi)
    return x, y


def mark_in(path, inverted):
    """How much ink the image has and where its centre lies; None if it has none."""
    with Image.open(path) as image:
        grey = np.asarray(image.convert("L"), float)
    ink = (170 - (255 - grey if inverted else grey)).clip(0)
    if not ink.any():
        return None
    rows, columns = np.indices(ink.shape) + 0.5
    return ink.sum(), np.average(columns, weights=ink), np.average(rows, weights=ink)


@pytest.mark.parametrize("seed", range(2))
def test_a_mark_maps_back_through_any_mix_of_treatments(tmp_path, seed):
    chance = random.Random(seed)
    marks = {f"d{number}": plant(tmp_path, number, chance, number % 3) for number in range(15)}
    inverted = chance.sample(sorted(marks), 7)
    tables = [f"build.sizes = {{ large = {(2400, 1300)[seed]} }}"]
    for number, document in enumerate(marks):
        box = [round(chance.uniform(*ends), 3) for ends in [(0, 0.15)] * 2 + [(0.85, 1)] * 2]
        tables += [
            f"[documents.{document}]\nturn = {chance.choice([0, 90, 180, 270])}",
            f"mirror = {chance.choice(['true', 'false'])}",
            f"invert = {str(document in inverted).lower()}",
            ("", "crop = true", f"crops.1 = {box}")[number % 3],
            f"cuts.1 = {chance.choice(['false', round(chance.uniform(0.3, 0.7), 3)])}",
            f"skews.1 = {chance.choice([0, round(chance.uniform(-30, 30), 2)])}",
        ]
    configure(tmp_path, "\n".join(tables))
    report = ingest.build(tmp_path)
    assert not report.failures and len({page.document for page in report.pages if page.crop}) > 5
    for document, planted in marks.items():
        leaves = [
            p for p in catalogued(tmp_path) if p["source"].split("/")[0].split(".")[0] == document
        ]
        found = [
            (
                mark_in(tmp_path / "site" / p["images"]["large"]["path"], document in inverted),
                p["transform"],
            )
            for p in leaves
        ]
        (_, *seen), transform = max(pair for pair in found if pair[0])
        to_image = ingest.Affine(*transform).inverse()
        assert np.hypot(*np.subtract(to_image.point(*planted), seen)) < 1, document


def test_a_box_is_carried_as_the_level_box_around_its_corners():
    quarter_turn = ingest.Affine(0, 1, 0, -1, 0, 100)
    assert quarter_turn.box(10, 20, 30, 60) == (20, 70, 60, 90)
    assert quarter_turn.inverse().box(20, 70, 60, 90) == (10, 20, 30, 60)


@pytest.mark.parametrize("size", [(6601, 4803), (5600, 4100), (4803, 6601), (9700, 2000)])
def test_each_half_of_a_large_jpeg_reaches_the_large_size(tmp_path, size):
    save(tmp_path, "book/1.jpg", Image.new("L", size, 200))
    turn = 90 * (size[0] < size[1])
    configure(tmp_path, f"[documents.book]\nturn = {turn}\ncuts.1 = 0.5")
    ingest.build(tmp_path, jobs=1)
    larges = [each["images"]["large"] for each in catalogued(tmp_path)]
    assert [max(each["width"], each["height"]) for each in larges] == [2400, 2400]


def test_every_kind_of_scan_that_builds_can_also_be_treated(tmp_path):
    (raw := tmp_path / "raw").mkdir()
    for kind, seed in SEEDS.items():
        (raw / f"{kind}.{'pdf' if kind == 'pdf' else 'jpg'}").write_bytes(seed(tmp_path))
    configure(tmp_path, "build = {split = true, deskew = true, crop = true, drop_blank = true}")
    report = ingest.build(tmp_path, jobs=1)
    assert not report.failures and len(report.pages) >= len(SEEDS)
