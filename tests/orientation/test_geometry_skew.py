import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from orientation.geometry import skew
from orientation.geometry.skew import measure_skew
from tests.orientation.leaves import PAPER, leaf, noisy, tilted, written


@settings(max_examples=15)
@given(st.floats(-15, 15), st.sampled_from([0, PAPER, 255]))
def test_a_scanners_tilt_is_recovered_within_a_tenth_of_a_degree(tilt, fill):
    assert measure_skew(tilted(written(), tilt, fill)) == pytest.approx(tilt, abs=0.1)


def test_lines_that_fall_to_the_right_are_positive():
    page = written()
    sheared = np.stack([np.roll(column, x // 20) for x, column in enumerate(page.T)], axis=1)
    assert measure_skew(sheared) == pytest.approx(np.degrees(np.arctan(1 / 20)), abs=0.1)


@pytest.mark.parametrize("tilt", [-34, 22])
def test_a_cameras_tilt_is_recovered(tilt):
    assert measure_skew(tilted(written(), tilt)) == pytest.approx(tilt, abs=0.3)


def test_a_large_tilt_that_would_not_make_the_page_legible_is_refused(monkeypatch):
    monkeypatch.setattr(skew, "legibility", lambda page: 0.05)
    assert measure_skew(tilted(written(), 28)) == 0


def test_a_negative_measures_as_its_positive():
    page = tilted(written(), 4.2)
    assert measure_skew(255 - page) == measure_skew(page)


@pytest.mark.parametrize("writing", ["horizontal", "vertical"])
def test_vertical_lines_are_straightened_with_or_without_the_hint(writing):
    assert measure_skew(tilted(np.rot90(written()), -6), writing) == pytest.approx(-6, abs=0.1)


def test_the_writing_is_followed_and_not_the_film_border():
    frame = np.pad(tilted(written(), 3), 60, constant_values=10)
    cv2.rectangle(frame, (90, 90), (frame.shape[1] - 90, frame.shape[0] - 90), 0, 3)
    assert measure_skew(frame) == pytest.approx(3, abs=0.1)


def test_pages_without_lines_have_no_tilt():
    specks = leaf()
    for centre in (300, 400), (420, 425):
        cv2.circle(specks, centre, 5, 30, -1)
    assert [measure_skew(page) for page in (leaf(), noisy(leaf(), 6), specks)] == [0, 0, 0]


@pytest.mark.parametrize("shape", [(1, 1), (10, 10), (1, 3000), (3000, 2), (3, 5)])
def test_a_scrap_of_an_image_has_no_tilt(shape):
    assert measure_skew(np.full(shape, PAPER, np.uint8)) == 0


def test_a_tilt_added_to_real_handwriting_is_recovered(shared):
    with Image.open(shared / "frames" / "letter-1.jpg") as image:
        image.thumbnail((2000, 2000))
        page = np.asarray(image.convert("L"))
    assert measure_skew(tilted(page, -9)) - measure_skew(page) == pytest.approx(-9, abs=0.2)
