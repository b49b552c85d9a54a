"""Tries a recogniser's boxes on a scan's ink, in each way that they might lie. Runs on a worker."""

from collections.abc import Sequence

import cv2
import numpy as np

from ingest.affine import Affine
from ingest.workers.page_task import DecodedPage
from orientation.ink import ink_of
from orientation.resampling import Pixels
from site_build.transcripts.recognised.layout import Layout

_ON_THE_INK = 0.3
"""Tesseract's words fit nearly all real pages better, and a copy trimmed by a tenth seldom does."""
_LEAD = 1.15
"""The lines of a printed page fit it nearly as well upside down."""
_CROPS = (0.8, 0.9, 0.96, 1.04, 1.1, 1.25)
"""A picture that was trimmed all round keeps its shape, and passes for a smaller copy."""
_NOISE = 1.03
"""A few boxes in the middle of a page fit it much the same, trimmed or not."""


def best_fit(page: DecodedPage, asked: tuple[bytes, Sequence[Affine]]) -> int:
    """The place of the one map that lays the packed layout on the writing, or -1.

    Each map is from the layout's unit square to that of the scan as a viewer shows it.
    """
    layout, ink = Layout.unpacked(asked[0]), ink_of(page.shown)
    fits = [fit(layout, to_shown, ink) for to_shown in asked[1]]
    best, second = sorted([*fits, 0, 0], reverse=True)[:2]
    if best < max(_ON_THE_INK, _LEAD * second):
        return -1
    place = fits.index(best)
    zooms = (Affine(by, 0, (1 - by) / 2, 0, by, (1 - by) / 2) for by in _CROPS)
    cropped = max(fit(layout, zoom.then(asked[1][place]), ink) for zoom in zooms)
    return place if cropped < _NOISE * best else -1


def fit(layout: Layout, to_shown: Affine, ink: Pixels) -> float:
    """The correlation of the boxes with the ink in and around them, from -1 to 1."""
    carry = Affine.scaling(1 / layout.size[0], 1 / layout.size[1]).then(to_shown)
    matrix = np.reshape(carry.then(Affine.scaling(*ink.shape[::-1])), (2, 3))
    boxes = [
        corners
        for line in layout.lines
        for corners in [word[2] for word in line.words] or [line.corners]
        if corners
    ]
    quads = np.reshape(boxes, (-1, 4, 2)) @ matrix[:, :2].T + matrix[:, 2]
    sides = np.linalg.norm(quads[:, [1, 3]] - quads[:, :1], axis=2)
    height = float(np.clip(np.median(sides.min(axis=1)), 2, max(ink.shape) / 10))
    # A line's outline takes in the space around it, so only its middle counts.
    inset = 0.2 * (quads[:, ::-1] - quads)
    mask = np.zeros_like(ink)
    for quad in np.rint(quads + inset).clip(-1e5, 1e5).astype(np.int32):
        cv2.fillConvexPoly(mask, quad, 255)
    reach = 2 * round(height) + 1
    near = cv2.dilate(mask, np.ones((reach, reach), np.uint8)) > 0
    blur = (1 + 2 * round(height / 5),) * 2
    one, other = (cv2.blur(each, blur)[near].astype(np.float32) for each in (mask, ink))
    if not (one.size and one.std() and other.std()):
        return 0
    return float(np.corrcoef(one, other)[0, 1])
