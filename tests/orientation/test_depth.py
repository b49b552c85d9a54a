import numpy as np
import pytest

from ingest.decode.samples import Samples, flattened
from orientation.views import as_grey

RAMP = np.tile(np.linspace(0, 1, 256), (4, 1))


@pytest.mark.parametrize(
    ("dtype", "lightest", "seen"),
    [
        *(("u2", 255, 255), ("u2", 1023, 255), ("u2", 2000, 125), ("u2", 16383, 255)),
        *(("u2", 30000, 117), (">u2", 65535, 255), ("i4", 4095, 255), ("f8", 1.2, 255)),
    ],
)
def test_the_detector_and_a_build_see_the_same_tones(dtype, lightest, seen):
    values = (RAMP * lightest).astype(dtype)
    assert as_grey(values).max() == seen
    assert np.array_equal(as_grey(values), flattened(Samples.by_channels(values)))


def test_true_is_white():
    assert np.array_equal(as_grey(RAMP > 0.5), np.where(RAMP > 0.5, 255, 0))


def test_a_sample_that_is_not_finite_does_not_darken_the_rest():
    assert as_grey(np.array([[np.nan, np.inf, 0.2, 1]])).tolist() == [[0, 0, 51, 255]]


def scan(lightest):
    """Paper with a tenth of ink."""
    values = np.full((200, 200), lightest, np.uint16)
    values[::10] = lightest // 8
    return values


def test_scans_that_differ_by_five_percent_come_out_within_ten():
    for lightest in np.geomspace(200, 62000, 400):
        one, other = (as_grey(RAMP * lightest * k).mean() for k in (1, 1.05))
        assert max(one, other) / min(one, other) < 1.1, lightest


@pytest.mark.parametrize("bits", range(10, 15))
@pytest.mark.parametrize("share", [0.8, 0.9, 1])
def test_paper_in_ten_to_fourteen_bits_is_light(bits, share):
    assert as_grey(scan(round(share * (2**bits - 1)))).max() >= (100 if bits == 11 else 200)


@pytest.mark.parametrize("lightest", [26700, 40000, 65535])
def test_true_sixteen_bits_are_only_scaled(lightest):
    assert as_grey(scan(lightest)).max() == round(lightest / 257)


@pytest.mark.parametrize("channels", [1, 3])
def test_hot_pixels_do_not_darken_the_page(channels):
    values = np.dstack([scan(3500)] * channels)
    values[51:54, 51:54] = 65535
    assert np.median(as_grey(values)) == round(3500 / 4095 * 255)


def test_one_light_word_shows_that_a_dark_page_has_sixteen_bits():
    values = np.full((3000, 2000), 3000, np.uint16)
    values[100:140, 100:400:5] = 60000
    assert np.median(as_grey(values)) == 12
