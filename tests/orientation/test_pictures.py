import cv2
import numpy as np
import pytest
from PIL import Image

from orientation import TURNS, detect
from orientation.settling import Ballot, settle
from tests.orientation.pages import PAPER, grainy, needing, printed


def scene(seed=0, blur=1.0):
    """Overlapping discs of every size and tone, as a photograph has."""
    rng, picture = np.random.default_rng(seed), np.full((700, 1000), 128, np.uint8)
    for radius in np.sort(5 / rng.uniform(0.02, 1, 1500))[::-1]:
        centre = int(rng.integers(1000)), int(rng.integers(700))
        cv2.circle(picture, centre, int(radius), int(rng.integers(256)), -1, cv2.LINE_AA)
    return cv2.GaussianBlur(picture, (0, 0), blur)


def postcard(picture, *, caption=False, imprint=False):
    card = np.pad(picture, 80, constant_values=PAPER)
    if caption:
        card[-70:-10, 300:800] = printed(1, (60, 500), 26, 1)
    if imprint:
        card[50:810, 10:70] = needing(90, printed(2, (60, 760), 24, 1))
    return grainy(card)


def alone(page):
    [decision] = settle([Ballot(detect(page))]).decisions
    return decision.turn, decision.unsure


@pytest.mark.parametrize("seed", range(3))
def test_a_picture_without_lettering_stays_as_it_is_and_is_not_listed(seed):
    assert alone(postcard(scene(seed))) == (0, False)


@pytest.mark.parametrize("blur", [1, 6], ids=["sharp", "softer than its lettering"])
def test_a_printers_line_along_the_edge_lists_a_postcard_but_never_turns_it(blur):
    assert alone(postcard(scene(blur=blur), imprint=True)) == (0, True)


def test_an_upright_caption_excuses_the_printers_line():
    assert alone(postcard(scene(), caption=True, imprint=True)) == (0, False)


@pytest.mark.parametrize("turn", TURNS)
def test_rows_of_arches_do_not_turn_a_picture(turn):
    picture = scene(4, 2)
    for top in (150, 420):
        for left in range(200, 700, 16):
            cv2.ellipse(picture, (left, top), (6, 16), 0, 180, 360, 15, 2, cv2.LINE_AA)
    assert alone(needing(turn, picture))[0] == 0


def test_the_arches_case_is_neither_turned_nor_listed(shared):
    with Image.open(shared / "cases/arches.png") as image:
        assert alone(image) == (0, False)


def test_a_page_of_text_under_a_picture_is_still_righted():
    page = np.vstack([scene(), printed(3, (700, 1000), 24)])
    assert alone(needing(90, page)) == (90, False)


def test_a_narrow_strip_of_writing_is_no_picture():
    assert alone(needing(90, grainy(printed(5, (130, 1200), 30)))) == (90, False)


def test_a_line_or_two_on_bare_paper_is_no_picture():
    page = np.pad(printed(3, (110, 700), 28, 2), [(300, 500), (50, 50)], constant_values=PAPER)
    assert alone(needing(90, grainy(page))) == (90, False)
