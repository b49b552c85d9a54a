"""Trimming a frame to its paper, as a build does it."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

import ingest
from ingest.report.html.leaves import Leaves
from ingest.report.terminal import as_text
from tests.ingest.archives import catalogued, configure, difference, needing, page, published, save
from tests.ingest.test_shaping import spread


def on_film(leaf, at=(200, 120), size=(1100, 1100)):
    frame = Image.new("RGB", size, (15, 15, 15))
    frame.paste(leaf, at)
    return frame


def fading_into_film(seed=0):
    fading = np.clip(np.linspace(3, -0.5, 800), 0.05, 1)[:, None, None]
    return on_film(Image.fromarray(np.uint8(page(seed) * fading)))


def test_a_frame_is_trimmed_to_its_paper_and_a_pin_remakes_only_its_page(tmp_path):
    for number in 1, 2, 3:
        save(tmp_path, f"reel/{number}.png", needing(90, on_film(page(number))))
    save(tmp_path, "reel/4.png", page(4))
    ingest.build(tmp_path)
    configure(tmp_path, "build.crop = true")
    report = ingest.build(tmp_path)
    assert report.summary.pages_encoded == 3
    assert published(tmp_path, report.pages[0]).size == pytest.approx((618, 818), abs=10)

    pins = '"2.png" = false\n"3.png" = [0.2, 0.1, 0.7, 0.5]'
    configure(tmp_path, f"build.crop = true\n[documents.reel.crops]\n{pins}")
    report = ingest.build(tmp_path)
    assert report.summary.pages_encoded == 2
    assert published(tmp_path, report.pages[1]).size == (1100, 1100)
    expected = on_film(page(3)).crop((220, 110, 770, 550))
    assert difference(published(tmp_path, report.pages[2]), expected) < 2


@pytest.mark.parametrize(
    ("turn", "treatment"),
    [(0, ""), (90, "mirror = true"), (180, "invert = true"), (270, "skews.1 = 7")],
)
def test_the_colours_of_a_crop_lie_where_they_did_in_the_scan(tmp_path, turn, treatment):
    patches = np.random.default_rng(turn).integers(40, 216, (9, 12, 3), np.uint8)
    scan = Image.fromarray(patches).resize((1201, 903), Image.Resampling.BICUBIC)
    save(tmp_path, "d/1.png", scan)
    settings = f"turn = {turn}\ncrops.1 = [0.2, 0.15, 0.85, 0.7]\n{treatment}"
    configure(tmp_path, f"build.sizes = {{ large = 601 }}\n[documents.d]\n{settings}")
    image = published(tmp_path, ingest.build(tmp_path, jobs=1).pages[0])
    scan = ImageOps.invert(scan) if "invert" in treatment else scan
    expected = scan.transform(image.size, Image.AFFINE, catalogued(tmp_path)[0]["transform"])
    assert np.abs(np.subtract(image, expected, dtype=int)).mean() < 2


def test_a_crooked_spread_is_cut_levelled_and_trimmed(tmp_path):
    frame = on_film(spread(page(1), page(2)), (200, 200), (1600, 1200))
    save(tmp_path, "a.png", frame.rotate(-4, Image.Resampling.BICUBIC, fillcolor=(15, 15, 15)))
    configure(tmp_path, "[build]\ncrop = true\nsplit = true\ndeskew = true")
    report = ingest.build(tmp_path)
    for half in report.pages:
        assert published(tmp_path, half).size == pytest.approx((635, 830), abs=20)
    assert Leaves(report)["."][0].shown == pytest.approx((0.12, 0.16, 0.88, 0.84), abs=0.02)


@pytest.mark.parametrize("name", ["a.jpg", "a.png"])
def test_a_small_leaf_in_a_large_frame_keeps_its_resolution(tmp_path, name):
    save(tmp_path, name, on_film(page(1, (1500, 2000)), (900, 500), (6000, 3000)).convert("L"))
    configure(tmp_path, "build.crop = true")
    assert 2000 < published(tmp_path, ingest.build(tmp_path).pages[0]).height < 2150


def test_a_frame_in_doubt_stays_whole_and_is_listed_until_it_is_pinned(tmp_path):
    save(tmp_path, "a.png", fading_into_film())
    configure(tmp_path, "build.crop = true")
    report = ingest.build(tmp_path)
    assert published(tmp_path, report.pages[0]).size == (1100, 1100)
    assert report.awaits_review and "Left uncropped" in as_text(report)
    assert "Frames left uncropped" in (tmp_path / "report/index.html").read_text()
    configure(tmp_path, 'build.crop = true\ndocuments.".".crops."a.png" = false')
    assert not ingest.build(tmp_path).awaits_review


def test_a_pinned_crop_lapses_when_the_leaf_has_moved_in_a_rescan(tmp_path):
    save(tmp_path, "reel/a.png", on_film(page()))
    configure(tmp_path, 'documents.reel.crops."a.png" = [0.17, 0.1, 0.74, 0.85]')
    ingest.build(tmp_path)
    dusty = on_film(page())
    ImageDraw.Draw(dusty).point((9, 9), "white")
    save(tmp_path, "reel/a.png", dusty)
    assert ingest.build(tmp_path).pages[0].crop
    save(tmp_path, "reel/a.png", on_film(page(), (450, 250)))
    report = ingest.build(tmp_path)
    assert not report.pages[0].crop
    assert '"a.png" = [0.17, 0.1, 0.74, 0.85]  # checked' in as_text(report)
