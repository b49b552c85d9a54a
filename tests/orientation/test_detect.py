import subprocess
import sys

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageFilter

from orientation import TURNS, detect, evidence
from orientation.detector import legibility
from tests.orientation.pages import PAPER, grainy, needing, on_a_bed, printed

PAGE = printed()


def tilted(degrees):
    image = Image.fromarray(PAGE).rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor=PAPER)
    return np.asarray(image)


def ruled(page):
    page = page.copy()
    page[50::33], page[:, 40::150] = 90, 90
    return page


def show_through():
    back = Image.fromarray(printed(1)[:, ::-1]).filter(ImageFilter.GaussianBlur(1.5))
    return 1 - 0.2 * (1 - np.asarray(back) / PAPER)


MATERIAL = {
    "print": lambda: PAGE,
    "negative film": lambda: grainy(255 - on_a_bed(PAGE)),
    "dark film": lambda: grainy(20 + on_a_bed(PAGE) * 0.18, 2),
    "faint pencil": lambda: grainy(205 + PAGE * 0.12, 2),
    "bitonal": lambda: (grainy(PAGE, 15) > 150).astype(np.uint8) * 255,
    "show-through": lambda: grainy(PAGE * show_through()),
    "ruled table": lambda: ruled(PAGE),
    "five-line label": lambda: printed(2, (400, 650), 26, 5),
    "newspaper": lambda: printed(3, (2000, 1400), 13),
    "very large hand": lambda: printed(4, (1200, 1000), 110),
    "strip": lambda: printed(5, (250, 1550), 44),
    "tilted left": lambda: tilted(15),
    "tilted right": lambda: tilted(-15),
}

NO_WRITING = {
    "white": lambda: np.full((900, 700), 255, np.uint8),
    "black": lambda: np.zeros((900, 700), np.uint8),
    "leaf on a bed": lambda: grainy(on_a_bed(np.full((900, 700), PAPER))),
    "ruled leaf": lambda: grainy(ruled(np.full((900, 700), PAPER))),
    "back of a written leaf": lambda: grainy(PAPER * show_through()),
    "noise": lambda: grainy(np.full((900, 700), 128), 40),
    "colour chart": lambda: on_a_bed(
        np.kron(
            np.arange(24, dtype=np.uint8).reshape(4, 6) * 10, np.pad(np.ones((99, 99), "u1"), 9)
        )
    ),
}


@pytest.mark.parametrize("name", MATERIAL)
def test_an_upside_down_page_is_righted_whatever_its_material(name):
    reading = detect(needing(180, MATERIAL[name]()))
    assert (reading.turn, reading.state) == (180, "sure")


@pytest.mark.parametrize("name", NO_WRITING)
def test_a_scan_without_writing_casts_no_vote(name):
    reading = detect(NO_WRITING[name]())
    assert (reading.turn, reading.state, reading.patches) == (0, "no writing", ())


@settings(max_examples=20)
@given(st.integers(1, 1501), st.integers(1, 1201), st.sampled_from(TURNS[1:]))
def test_turning_the_pixels_turns_the_reading_and_nothing_else(rows, columns, turn):
    page = printed(6, (1700, 1400), 30)[100:, 100:][:rows, :columns]
    before, after = detect(page), detect(needing(turn, page))
    assert (after.state, after.score, after.doubt) == (before.state, before.score, before.doubt)
    assert after.beliefs == tuple(np.roll(before.beliefs, turn // 90))
    assert after.turn == (0 if before.state == "no writing" else (before.turn + turn) % 360)


@pytest.mark.parametrize("turn", TURNS)
def test_an_odd_sized_frame_reads_the_same_in_every_turn(turn):
    page = printed(6, (1700, 1400), 30)[:1601, :1303]
    reading = detect(needing(turn, page))
    assert (reading.turn, reading.score) == (turn, detect(page).score)


@pytest.mark.parametrize("turn", TURNS)
def test_patches_lie_on_the_writing_as_the_page_is_shown(turn):
    page = needing(
        turn, np.pad(printed(7, (300, 400)), [(0, 700), (0, 350)], constant_values=PAPER)
    )
    patches = detect(page).patches
    assert patches
    for patch in patches:
        top, bottom = np.array([patch.top, patch.top + patch.height]) * page.shape[0] // 1000
        left, right = np.array([patch.left, patch.left + patch.width]) * page.shape[1] // 1000
        assert page[top:bottom, left:right].min() < 100
        assert patch.turn == turn


@pytest.mark.parametrize(
    "other",
    [
        needing(90, printed(1, (750, 1000))),
        needing(180, printed(1)),
        needing(270, printed(1, (130, 1000))),
    ],
    ids=["sideways leaf", "inverted leaf", "docket"],
)
def test_writing_that_runs_two_ways_is_conflicting(other):
    reading = detect(np.hstack([PAGE, other]))
    assert (reading.state, reading.doubt) == ("conflicting", "its writing runs two ways")
    assert {0, detect(other).turn} <= {patch.turn for patch in reading.patches}


def test_a_title_is_found_among_clutter_that_has_more_texture():
    rng, sheet = np.random.default_rng(0), np.full((1200, 1200), PAPER, np.uint8)
    for _ in range(900):
        road = rng.normal(0, 9, (25, 2)).cumsum(axis=0) + rng.uniform(0, 1200, 2)
        cv2.polylines(sheet, [road.astype(np.int32)], False, 0, 1, cv2.LINE_AA)
    sheet[800:1010, 150:400] = 130 + printed(8, (210, 250), 20) * (102 / PAPER)
    reading = detect(needing(270, sheet))
    assert reading.turn == 270
    assert reading.score > 0.8


def test_film_scanned_from_the_back_is_neither_sure_nor_blank():
    reading = detect(PAGE[:, ::-1])
    assert reading.state == "weak"
    assert "mirrored" in reading.doubt


def test_balanced_lists_more_pages_than_conservative():
    scraps = [
        PAGE[50 : 50 + rows, 50:][:, :width] for rows in (36, 70) for width in range(40, 400, 20)
    ]
    sure = {
        p: {n for n, scrap in enumerate(scraps) if detect(scrap, profile=p).sure}
        for p in ("conservative", "balanced")
    }
    assert sure["balanced"] < sure["conservative"]


def test_the_vertical_hint_does_not_overrule_clear_writing():
    assert detect(PAGE, writing="vertical").turn == 0


@pytest.mark.parametrize("mode", ["1", "P", "LA", "RGB", "RGBA", "CMYK", "YCbCr", "I", "I;16", "F"])
def test_any_pillow_mode_is_read(mode):
    reading = detect(Image.fromarray(needing(90, PAGE)).convert(mode, dither=Image.Dither.NONE))
    assert (reading.turn, reading.state) == (90, "sure")


@pytest.mark.parametrize(
    "array",
    [PAGE / 255, PAGE * np.uint16(257), np.dstack([PAGE] * 3), PAGE[..., None], PAGE.T.copy().T],
    ids=["float", "16-bit", "RGB", "one channel", "column-major"],
)
def test_any_array_of_the_same_page_reads_the_same(array):
    assert detect(array) == detect(PAGE)


def test_ink_on_transparency_is_read_against_white():
    assert detect(np.dstack([np.zeros((*PAGE.shape, 3), np.uint8), PAPER - PAGE])).sure


def test_an_orientation_tag_counts_as_already_applied(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(needing(90, PAGE)).save(tmp_path / "tagged.jpg", exif=exif)
    with Image.open(tmp_path / "tagged.jpg") as image:
        assert detect(image).turn == 0


@pytest.mark.parametrize("shape", [(1, 1), (10, 10), (88, 590), (1, 9000), (20000, 3)])
def test_a_tiny_or_thin_image_gets_a_reading(shape):
    assert not detect(grainy(np.full(shape, 128), 40)).sure


@pytest.mark.parametrize("shape", [(0, 5), (5,), (5, 5, 2), (2, 5, 5, 3)])
def test_an_array_that_is_no_image_is_refused(shape):
    with pytest.raises(ValueError, match="expected a grey, RGB or RGBA image"):
        detect(np.zeros(shape, np.uint8))


def test_a_misspelt_profile_is_refused():
    with pytest.raises(ValueError, match="profile must be one of"):
        detect(PAGE, profile="decisive")


def test_level_upright_writing_is_the_most_legible():
    assert legibility(PAGE) > 0.9 > legibility(tilted(45))
    assert legibility(needing(180, PAGE)) < 0.1


def test_naming_a_model_needs_no_image_library_and_reading_no_trainer():
    script = """if True:
        import sys, orientation, orientation.settling
        orientation.model_id()
        assert not {"numpy", "PIL", "cv2", "onnxruntime"} & set(sys.modules)
        orientation.detect([[0, 255]])
        assert not {"sklearn", "torch"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_slower_voters_are_heard_only_while_the_network_is_not_decisive(monkeypatch):
    heard, heatmaps = [], evidence.heatmaps
    monkeypatch.setattr(evidence, "heatmaps", lambda ink: heard.append(1) or heatmaps(ink))
    assert detect(PAGE).decisive
    assert not heard
    assert not detect(np.hstack([PAGE[:750], needing(90, PAGE)])).sure
    assert heard
