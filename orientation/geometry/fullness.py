"""How much there is on a page, for choosing a cover."""

import cv2
import numpy as np

from orientation.resampling import Pixels

SAMPLES = 240
"""Along the long side. A stroke of ordinary writing is then one sample wide, or less."""
CONTRAST = 20
"""Grey levels that grain and foxing seldom reach."""


def fullness(page: Pixels) -> float:
    """The share of the page that is fine detail. Edges and a target's big letters add little."""
    step = max(1, round(max(page.shape) / SAMPLES))
    samples = np.ascontiguousarray(np.atleast_3d(page)[::step, ::step, page.ndim - 2])
    top, left = (side // 12 for side in samples.shape)  # The leaf's own edges lie out there.
    detail = cv2.absdiff(samples, cv2.medianBlur(samples, 3))[
        top : -top or None, left : -left or None
    ]
    return round(float(np.mean(detail > CONTRAST)), 4)
