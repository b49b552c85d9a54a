"""How far an upright page is tilted."""

import cv2
import numpy as np

from orientation.detector import legibility
from orientation.geometry.lines import Lines
from orientation.geometry.strokes import Grey, Plane
from orientation.reading import Writing

MIN_TILT = 0.3
"""Degrees. Under this, resampling would blur a page more than it would straighten it."""

SCANNER, CAMERA = 18, 39
"""Degrees searched: 15 and 35 for the leaf, and a few more for a hand that climbs."""

LEGIBLE, NO_WORSE = 0.15, 0.95
"""The network's least score for a page that was levelled, and the least share of its score before.
On the tuning pages these pass 99% of true tilts, and refuse most false ones."""


def measure_skew(page: Grey | Lines, writing: Writing = "horizontal") -> float:
    """Degrees, to 0.01, positive when the lines fall to the right; 0.0 without clear lines.

    `writing` is the direction to expect. Lines that clearly run the other way are followed too.
    """
    lines = page if isinstance(page, Lines) else Lines(page)
    tilt = lines.tilt(writing, CAMERA)
    # Hatching or a diagonal stamp lines up too, so a tilt this large needs a second opinion.
    if tilt and abs(tilt) > SCANNER and not _reads_when_level(lines.page, lines.strokes, tilt):
        tilt = lines.tilt(writing, SCANNER)
    return round(tilt or 0, 2) + 0.0  # never -0.0


def _reads_when_level(page: Grey, strokes: Plane, tilt: float) -> bool:
    """Whether the network finds the heart of the writing legible once `tilt` is taken out."""
    mass = cv2.moments(strokes * strokes)
    centre = 2 * np.array([mass["m10"], mass["m01"]]) / mass["m00"]
    # A window, since the corners that turning brings in would draw the network's attention.
    side = max(min(page.shape) * 6 // 10, 1)
    scores = []
    for degrees in 0, tilt:
        matrix = cv2.getRotationMatrix2D(centre.tolist(), degrees, 1)
        matrix[:, 2] += side / 2 - centre
        window = cv2.warpAffine(
            page, matrix, (side, side), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
        )
        scores.append(legibility(np.asarray(window, np.uint8)))
    return scores[1] >= max(LEGIBLE, NO_WORSE * scores[0])
