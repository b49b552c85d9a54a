import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from orientation.geometry.gutter import cut_at, find_gutter
from tests.orientation.leaves import PAPER, leaf, marked, noisy, shaded, tilted, written


def spread(left=None, right=None):
    return np.hstack([written() if page is None else page for page in (left, right)])


def is_cut(frame):
    gutter = find_gutter(frame)
    return gutter is not None and not gutter.doubt


def assert_cut_at(frame, column):
    gutter = find_gutter(frame)
    assert gutter and not gutter.doubt
    assert gutter.right_start < column / frame.shape[1] < gutter.left_end
    assert gutter.left_end - gutter.right_start < 0.06


@settings(max_examples=12)
@given(st.integers(0, 300), st.integers(0, 300), st.sampled_from([10, PAPER]), st.booleans())
def test_a_spread_is_cut_at_its_fold_wherever_it_lies_in_the_frame(left, right, backdrop, negative):
    frame = np.pad(shaded(spread(), 1000), ((50, 50), (left, right)), constant_values=backdrop)
    assert_cut_at(noisy(255 - frame if negative else frame), left + 1000)


def test_a_spread_without_a_shadow_is_cut_between_its_pages():
    assert_cut_at(spread(), 1000)


@pytest.mark.parametrize("depth", [0, 0.5])
def test_a_spread_with_a_blank_half_is_cut(depth):
    assert_cut_at(shaded(spread(left=leaf()), 1000, depth=depth), 1000)


def test_a_spread_of_two_column_pages_is_cut_at_the_fold():
    page = np.pad(np.hstack([written(440, margin=20)] * 2), ((0, 0), (60, 60)), mode="edge")
    assert_cut_at(shaded(spread(page, page), 1000), 1000)


@settings(max_examples=8)
@given(st.floats(-12, 12))
def test_a_slanted_gutter_loses_no_writing(tilt):
    frame = tilted(shaded(spread(), 1000), tilt, 10)
    gutter = find_gutter(frame)
    left, right = (
        np.nonzero(tilted(alone, tilt) < 120)[1] / frame.shape[1]
        for alone in (spread(right=leaf()), spread(left=leaf()))
    )
    assert not gutter.doubt
    assert left.max() < gutter.left_end and gutter.right_start < right.min()


def test_single_leaves_stay_whole_and_unlisted():
    two_columns = np.hstack([written(560, margin=40)] * 2)
    on_film = np.pad(two_columns, ((40, 40), (500, 500)), constant_values=10)
    cover = marked(leaf(2000), "Minutes of the Harbour Court", (500, 500), 80)
    for frame in written(), two_columns, on_film, cover, leaf(2000):
        assert find_gutter(frame) is None


@pytest.mark.parametrize("crease", [0, 0.4])
def test_a_fold_out_with_writing_across_the_middle_stays_whole(crease):
    assert find_gutter(shaded(written(2000), 1000, 5, crease)) is None


@pytest.mark.parametrize("ruled", [False, True])
def test_a_landscape_table_stays_whole(ruled):
    sheet = leaf(2000)
    for left in range(100, 1900, 300):
        sheet = marked(sheet, "1742 . 18 . 6\n\n" * 19, (left + 50, 150))
        if ruled:
            cv2.rectangle(sheet, (left, 130), (left + 300, 1270), 50, 2)
    assert not is_cut(sheet)


def test_a_heading_over_two_columns_is_listed_and_not_cut():
    sheet = marked(spread(), "PROCEEDINGS AT THE WINTER SESSIONS", (640, 62), 36)
    assert "runs across" in find_gutter(sheet).doubt


@pytest.mark.parametrize("margin", [40, 200])
def test_a_postcard_is_not_cut_at_its_printed_rule(margin):
    card = np.hstack(
        [written(700, 900), marked(leaf(700, 900), "Miss Harker\nWhitby", (150, 450), 50)]
    )
    assert is_cut(card)
    assert find_gutter(cv2.line(card, (700, margin), (700, 900 - margin), 60, 2)) is None


def test_a_house_is_not_cut_at_the_edge_of_its_wall():
    house = np.full((1000, 1500), 200, np.uint8)
    house[60:940, 250:740], house[60:940, 740:1250], house[900:] = 170, 120, 140
    for left in 330, 560, 830, 1060:
        house[200:380, left : left + 110] = house[560:780, left : left + 110] = 50
    assert find_gutter(noisy(house)) is None


def test_a_pinned_cut_overlaps_and_stays_inside_the_frame():
    assert cut_at(0.4).right_start < 0.4 < cut_at(0.4).left_end
    assert (cut_at(0.001).right_start, cut_at(0.999).left_end) == (0, 1)


@pytest.mark.parametrize("shape", [(1, 1), (10, 10), (90, 130), (100, 9000), (3000, 2)])
def test_a_scrap_of_noise_is_not_cut(shape):
    assert not is_cut(noisy(np.full(shape, 128, np.uint8), 40))


@pytest.mark.parametrize(("name", "cut"), [("register-spread-1", True), ("notebook-1", False)])
def test_real_frames(shared, name, cut):
    with Image.open(shared / "frames" / f"{name}.jpg") as image:
        image.thumbnail((2400, 2400))
        assert is_cut(np.asarray(image.convert("L"))) == cut
