import random

import cv2
import numpy as np
import pytest

from orientation.geometry.blank import is_blank
from tests.orientation.leaves import PAPER, leaf, marked, noisy, shaded, tilted, written


def foxed():
    page, rng = leaf(), np.random.default_rng(1)
    for _ in range(30):
        cv2.circle(page, rng.integers(1000, size=2).tolist(), int(rng.integers(3, 12)), 190, -1)
    return cv2.GaussianBlur(page, (0, 0), 3)


def ruled():
    page = leaf()
    page[70::40] = page[:, 120] = 170
    return page


def stitched():
    page = shaded(leaf(), 20, 3)
    for y in 300, 600, 900:
        cv2.line(page, (18, y), (26, y + 30), 40, 3)
    return page


BARE = {
    "grain": lambda: noisy(leaf(), 7),
    "foxing": foxed,
    "ruling": ruled,
    "sewing": stitched,
    "gutter shadow": lambda: shaded(leaf(), 0, 40, 0.7),
    "film border": lambda: tilted(np.pad(leaf(), 60, constant_values=10), 2, 10),
    "show-through": lambda: cv2.GaussianBlur(written(tone=PAPER - 22)[:, ::-1], (0, 0), 2),
}


def as_filmed(page, negative):
    return noisy(255 - page if negative else page)


@pytest.mark.parametrize("negative", [False, True])
@pytest.mark.parametrize("paper", BARE)
def test_bare_paper_is_blank(paper, negative):
    assert is_blank(as_filmed(BARE[paper](), negative))


@pytest.mark.parametrize("seed", range(40))
def test_a_lone_folio_number_keeps_its_page(seed):
    chance = random.Random(seed)
    paper = chance.choice(["grain", "foxing", "ruling", "sewing", "show-through"])
    number, negative = chance.randint(1, chance.choice([9, 400])), chance.random() < 0.5
    x, y = chance.choice([60, 490, 920]), chance.choice([30, 50, 1340])
    assert not is_blank(as_filmed(marked(BARE[paper](), str(number), (x, y), 20), negative))


@pytest.mark.parametrize("negative", [False, True])
def test_faint_pencil_keeps_its_page(negative):
    note = marked(leaf(), "see the other side", (300, 700), 30, PAPER - 28)
    number_on_a_rule = marked(ruled(), "27", (900, 44), 28, PAPER - 60)
    for page in note, number_on_a_rule, written(tone=PAPER - 28):
        assert not is_blank(as_filmed(page, negative))


@pytest.mark.parametrize("tone", [40, PAPER - 60])
@pytest.mark.parametrize("size", [16, 20, 28])
@pytest.mark.parametrize("figure", "17I")
def test_a_figure_of_one_stroke_keeps_its_page(figure, size, tone):
    assert not is_blank(noisy(marked(leaf(), figure, (900, 50), size, tone)))


@pytest.mark.parametrize("negative", [False, True])
def test_stamps_seals_and_pictures_keep_their_pages(negative):
    stamp = cv2.circle(leaf(), (700, 1100), 60, PAPER - 45, 3)
    seal = cv2.circle(leaf(), (900, 1300), 40, 90, -1)
    frame = cv2.rectangle(leaf(), (300, 400), (700, 800), 60, 2)
    clouds = np.random.default_rng(2).integers(60, 220, (7, 5), np.uint8)
    photograph = cv2.resize(clouds, (1000, 1400), interpolation=cv2.INTER_CUBIC)
    for page in stamp, seal, frame, photograph:
        assert not is_blank(as_filmed(page, negative))


def test_a_small_written_slip_on_black_film_is_kept():
    slip = marked(leaf(300, 200), "No. 14", (80, 80))
    assert not is_blank(np.pad(slip, ((100, 1100), (100, 600)), constant_values=8))


@pytest.mark.parametrize("shape", [(1, 2), (10, 10), (64, 64), (70, 9000), (3000, 2)])
def test_a_scrap_is_blank_only_when_it_is_even(shape):
    page = np.full(shape, PAPER, np.uint8)
    assert is_blank(page)
    page[shape[0] // 3 : shape[0] // 2 + 1, shape[1] // 3 : shape[1] // 2] = 0
    assert not is_blank(page)


def test_a_bare_leaf_is_kept_for_the_seal_that_hangs_from_it():
    frame = np.pad(leaf(), ((100, 400), (150, 150)), constant_values=15)
    assert is_blank(noisy(frame))
    cv2.line(frame, (600, 1490), (600, 1700), 140, 6)
    assert not is_blank(noisy(cv2.circle(frame, (600, 1700), 70, 70, -1)))


@pytest.mark.parametrize(
    ("paper", "ink"), [((240, 170, 180), (110, 235, 185)), ((150, 200, 220), (255, 160, 150))]
)
def test_ink_as_light_as_its_paper_is_a_mark(paper, ink):
    page = np.full((1400, 1000, 3), paper, np.uint8)
    assert is_blank(noisy(page))
    page[marked(leaf(), "No. 27", (600, 200), 40) < 128] = ink
    assert np.ptp(cv2.cvtColor(page, cv2.COLOR_RGB2GRAY)) < 6
    assert not is_blank(noisy(page))
