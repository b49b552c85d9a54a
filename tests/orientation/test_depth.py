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
