import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from orientation import TURNS
from orientation.resampling import resized
from orientation.turning import scaled_view, turned_view

SIDES = st.integers(1, 20)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(SIDES, SIDES, st.sampled_from(TURNS), st.booleans(), st.sampled_from([(), (3,)]))
def test_a_view_is_halved_as_its_copy_is(width, height, turn, mirror, channels):
    shape = 2 * height + 2, 2 * width + 2, *channels
    pixels = np.random.default_rng(width).integers(256, size=shape, dtype=np.uint8)
    view = turned_view(pixels[:, ::-1] if mirror else pixels, turn)[2:, :-2]
    size = view.shape[1] // 2, view.shape[0] // 2
    assert np.array_equal(scaled_view(view, size, resized), resized(view.copy(), size))
