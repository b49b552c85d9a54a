import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, JpegImagePlugin

from ingest.derivatives.planes import Planes
from orientation import TURNS

SIDES = st.integers(1, 70)
SEEDED = settings(max_examples=150, derandomize=True, deadline=None)


def noise(width, height):
    return np.random.default_rng(width * height).integers(0, 256, (height, width, 3), np.uint8)


def decoded(planes):
    return Image.open(io.BytesIO(planes.jpeg(95)))


@SEEDED
@given(SIDES, SIDES, st.sampled_from(TURNS))
def test_turning_the_planes_gives_the_bytes_of_the_turned_picture(width, height, turn):
    pixels = noise(width, height)
    turned = np.ascontiguousarray(np.rot90(pixels, -turn // 90))
    assert Planes.of(pixels, turn).jpeg(82) == Planes.of(turned).jpeg(82)


@SEEDED
@given(SIDES, SIDES, st.floats(0.05, 1))
def test_a_colour_stays_to_the_last_row_and_column_at_any_size(width, height, scale):
    planes = Planes.of(np.full((height, width, 3), (200, 60, 30), np.uint8))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    for each in planes, planes.reduced(size), planes.halved():
        image = decoded(each)
        assert image.size == each.size
        assert np.abs(np.asarray(image, int) - (200, 60, 30)).max() <= 3


def test_a_part_with_odd_sides_holds_nothing_from_beyond_them():
    """The encoder reads one row and column more than it is told to."""
    planes = Planes.of(noise(64, 64))
    before = planes.part(16, 16, (21, 13)).jpeg(82)
    planes.luma[29:], planes.luma[:, 37:] = 0, 0
    assert planes.part(16, 16, (21, 13)).jpeg(82) == before


@pytest.mark.parametrize("turn", TURNS)
def test_red_ink_keeps_its_place(turn):
    pixels = np.full((401, 303, 3), 235, np.uint8)
    pixels[101:121, 50:81] = 190, 20, 20
    upright = np.rot90(pixels, -turn // 90)
    image = decoded(Planes.of(pixels, turn))
    assert JpegImagePlugin.get_sampling(image) == 2  # 4:2:0

    def centre(picture):
        redness = (np.asarray(picture, float) @ (1, -1, 0)).clip(0)
        return (np.indices(redness.shape) * redness).sum(axis=(1, 2)) / redness.sum()

    assert np.abs(centre(image) - centre(upright)).max() < 0.2


def test_a_grey_picture_stays_grey():
    assert decoded(Planes.of(noise(33, 21)[..., 0].copy(), 90)).mode == "L"
