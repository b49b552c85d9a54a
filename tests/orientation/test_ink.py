import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from orientation import TURNS
from orientation.ink import block_votes, direction, ink_of, up_share
from orientation.layout import heatmaps
from orientation.turning import turned
from tests.orientation.pages import needing, on_a_bed, printed

PAGE = printed()
INK = ink_of(PAGE)


@pytest.mark.parametrize(
    "page", [PAGE, on_a_bed(PAGE), 255 - PAGE], ids=["plain", "bed", "negative"]
)
def test_the_rules_right_a_page_of_latin_print(page):
    ink = ink_of(page)
    assert direction(block_votes(ink)) > 1
    assert direction(block_votes(turned(ink, 90))) < -1
    assert up_share(ink) > 0.53


def test_a_dark_border_is_not_ink():
    assert not ink_of(on_a_bed(PAGE))[:20].any()


@given(st.integers(1, 1000), st.integers(1, 750))
def test_up_share_mirrors_under_a_half_turn(rows, columns):
    ink = INK[:rows, :columns]
    assert up_share(ink) + up_share(turned(ink, 180)) == pytest.approx(1, abs=1e-9)


def test_up_share_of_lines_that_run_down_is_the_share_on_their_left():
    assert up_share(needing(90, INK), across=False) == pytest.approx(up_share(INK))


def test_the_rules_cannot_tell_on_an_empty_page():
    empty = np.zeros((600, 400), np.uint8)
    assert (direction(block_votes(empty)), up_share(empty)) == (0, 0.5)


def test_each_candidate_heatmap_is_that_of_the_turned_page():
    ink = INK[:576, :384]
    for candidate, turn in zip(heatmaps(ink), TURNS, strict=True):
        assert candidate == pytest.approx(heatmaps(turned(ink, turn))[0], abs=0.01)


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, bool])
@pytest.mark.parametrize("channels", [(), (1,), (3,)])
def test_turns_are_clockwise(dtype, channels):
    array = np.zeros((2, 3, *channels), dtype)
    array[0, 0] = 1
    result = turned(array, 90)
    assert result.shape == (3, 2, *channels)
    assert result[0, -1].all()
    assert result.flags.c_contiguous
