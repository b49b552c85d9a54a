"""The direction in which strokes line up, by the sharpness of their projection profile.

The sum of a profile's squares equals the sum of the autocorrelation along the direction of
projection. So one pair of Fourier transforms scores every angle, across the page and down it.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from orientation.geometry.strokes import Grey, Plane, find_strokes, ink_strength, shrink
from orientation.reading import Writing

ANGLES = np.linspace(-42, 42, 421, dtype=np.float32)
"""Degrees. Past the widest tilt that is corrected, so that a peak there keeps both flanks."""

REACH = 200
"""Stroke pixels, about 40% of the page. Strokes further apart are not compared, so columns and
facing pages whose lines do not meet cannot pull the angle."""

# These were set on the corpus's tuning collections.
LINE_SCALE = 5
"""Stroke pixels. Anything broader is the shape of the text block, not a line."""
MIN_PROMINENCE = 9
"""Peak sharpness over its median deviation. Maps and photographs score less, and writing more."""
MIN_SHARPNESS = 0.006
"""A correlation. A lone number scores under 0.005, and a page of writing over 0.01."""
MIN_INK = 300
"""Stroke pixels, about three short words. Any two specks lie on a line."""
CROSSWISE = 3
"""Lines at right angles to the expected ones are followed when this many times sharper."""


@dataclass(frozen=True)
class Lines:
    """A page's lines of writing. Finding its gutter and its tilt share this work."""

    grey: Grey

    @cached_property
    def page(self) -> Grey:
        return shrink(self.grey)

    @cached_property
    def strokes(self) -> Plane:
        return find_strokes(self.page)

    def tilt(self, writing: Writing, limit: float) -> float | None:
        """Degrees clockwise of the sharpest lines within `limit`; None when none stand out."""
        return self._sharpness and _peak(*self._sharpness, writing, limit)

    @cached_property
    def _sharpness(self) -> tuple[Plane, Plane] | None:
        strength = ink_strength(self.strokes)
        if np.count_nonzero(self.strokes > 0.3 * strength) < MIN_INK:
            return None
        # Capped, so that a seal or a black initial counts for no more than the writing.
        return _sharpness(np.minimum(self.strokes, 0.7 * strength))


def _peak(across: Plane, down: Plane, writing: Writing, limit: float) -> float | None:
    expected, crosswise = (across, down) if writing == "horizontal" else (down, across)
    allowed = np.abs(ANGLES) <= limit
    follow_crosswise = crosswise[allowed].max() > CROSSWISE * expected[allowed].max()
    sharpness = crosswise if follow_crosswise else expected
    best = np.where(allowed, sharpness, -np.inf).argmax()
    near = np.abs(ANGLES - ANGLES[best]) < 5
    deviation = np.median(np.abs(sharpness - np.median(sharpness)))
    if sharpness[best] < max(MIN_PROMINENCE * deviation, MIN_SHARPNESS):
        return None
    if sharpness[best] < sharpness[near].max():  # the flank of a peak beyond the limit
        return None
    # A hand's lines fan out. The middle of the peak is steady where its summit is not.
    peak = np.maximum(sharpness - sharpness[best] / 2, 0) * near
    return float(np.average(ANGLES, weights=peak))


def _sharpness(strokes: Plane) -> tuple[Plane, Plane]:
    """For each of `ANGLES`, the mean correlation along lines across the page, and down it."""
    height, width = strokes.shape
    padded = np.zeros([cv2.getOptimalDFTSize(side + REACH) for side in strokes.shape], np.float32)
    padded[:height, :width] = strokes - cv2.GaussianBlur(strokes, (0, 0), LINE_SCALE)
    spectrum = cv2.dft(padded)
    power = cv2.mulSpectrums(spectrum, spectrum, 0, conjB=True)
    correlation = cv2.idft(power, flags=cv2.DFT_REAL_OUTPUT)

    distances = np.arange(8, REACH, 2, dtype=np.float32)
    # Near neighbours tell of the slant of letters more than of the line.
    weights = distances * (REACH - distances)
    weights /= weights.sum() * max(correlation[0, 0], 1)
    radians = np.radians(ANGLES)[:, None]
    x, y = np.cos(radians) * distances, np.sin(radians) * distances
    across, down = (
        cv2.remap(correlation, *rays, cv2.INTER_CUBIC, borderMode=cv2.BORDER_WRAP) * weights
        for rays in ((x, y), (-y, x))
    )
    return across.sum(axis=1, dtype=np.float32), down.sum(axis=1, dtype=np.float32)
