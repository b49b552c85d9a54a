"""Whether a page is a negative: light strokes on a dark ground."""

from collections.abc import Sequence

import cv2
import numpy as np

from orientation.reading import Patch
from orientation.views import Floats, Grey

PLACES = 5
DARK_GROUND = 150
"""A grey level. Chalk and white heightening lie on lighter paper than this."""


def is_negative(departures: Floats) -> bool:
    """`departures` says how much lighter each pixel is than its surroundings.

    Strokes are rarer than paper, so they make the long tail, and skew these to their own side.
    """
    return bool((departures * departures * departures).sum() > 0)


def is_written_light(page: Grey, patches: Sequence[Patch]) -> bool:
    """Whether most of these places show light writing on a dark ground."""
    height, width = page.shape
    light = 0
    for patch in (places := patches[:PLACES]):
        rows = slice(patch.top * height // 1000, (patch.top + patch.height) * height // 1000 + 1)
        columns = slice(patch.left * width // 1000, (patch.left + patch.width) * width // 1000 + 1)
        step = -(-(rows.stop - rows.start) // 64)
        tones = page[rows, columns][::step, ::step].astype(np.float32)
        departures = tones - cv2.blur(tones, (13, 13))
        light += is_negative(departures) and bool(tones.mean() < DARK_GROUND)
    return 2 * light > len(places)
