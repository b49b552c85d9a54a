"""Whether the boxes that a recogniser gave its words or lines lie on a page's writing.

`quads` are (boxes, 4, 2): the x and y of each one's corners, in order, in pixels of the `ink`.
"""

import cv2
import numpy as np

from orientation.views import Floats, Grey

_HEIGHT = 8
"""Pixels to a line. Word spaces still show."""
_ZOOMS = ((0.96, 0.96), (1.04, 1.04), (1, 0.96), (1, 1.04), (-1, -1))
"""Across and down. A greater misfit leaves no place that stands out. The last is a half turn."""
_NOISE = 1.1
"""On real pages, words that lay three heights along their lines were beaten by 1.19 or more."""


def height_of(quads: Floats, ink: Grey) -> float:
    """Of a typical line."""
    sides = np.linalg.norm(quads[:, [1, 3]] - quads[:, :1], axis=2)
    return float(np.clip(np.median(sides.min(axis=1)), 2, max(2, max(ink.shape) / 10)))


def are_level(quads: Floats) -> bool:
    width, height = np.ptp(quads, axis=1).sum(axis=0)
    return bool(width >= height)


def fit(quads: Floats, ink: Grey) -> float:
    """The correlation of the boxes with the ink in and around them, from -1 to 1."""
    height, mask = height_of(quads, ink), _mask(quads, ink)
    reach = 2 * round(height) + 1
    near = cv2.dilate(mask, np.ones((reach, reach), np.uint8)) > 0
    blur = (1 + 2 * round(height / 5),) * 2
    one, other = (cv2.blur(each, blur)[near].astype(np.float32) for each in (mask, ink))
    if not (one.size and one.std() and other.std()):
        return 0
    return float(np.corrcoef(one, other)[0, 1])


def are_in_place(quads: Floats, ink: Grey) -> bool:
    """They fit best within half a line's height of where they are, and no better when zoomed."""
    height = height_of(quads, ink)
    scale = min(1, max(_HEIGHT / height, 2 / min(ink.shape)))
    ink = np.asarray(cv2.resize(ink, None, None, scale, scale, cv2.INTER_AREA), np.uint8)
    quads, height = quads * scale, height * scale
    shape = [cv2.getOptimalDFTSize(side) for side in ink.shape]

    def spectrum(pixels: Grey) -> Floats:
        """Of the detail that is about as large as a word's height."""
        roots = np.sqrt(pixels.astype(np.float32))  # Or a dark picture would draw the boxes.
        fine, coarse = (cv2.GaussianBlur(roots, (0, 0), height / part) for part in (6, 1.5))
        detail = (fine - coarse) / (np.linalg.norm(fine - coarse) or 1)
        return np.asarray(np.fft.rfft2(detail, shape))

    writing = spectrum(ink)

    def fits(boxes: Floats) -> Floats:
        """For every shift, with none in the middle."""
        return np.fft.fftshift(np.fft.irfft2(writing * spectrum(_mask(boxes, ink)).conj(), shape))

    own, reach = fits(quads) if are_level(quads) else fits(quads).T, round(height / 2)
    across, along = (slice(max(0, n // 2 - reach), n // 2 + reach + 1) for n in own.shape)
    # Words that were spread evenly along their lines fit much the same anywhere along those.
    if own[across].max() < own.max() or _NOISE * own[across, along].max() <= own.max():
        return False
    middle = quads.mean(axis=(0, 1))
    zoomed = ((quads - middle) * zoom + middle for zoom in _ZOOMS)
    return all(fits(boxes).max() < _NOISE * own.max() for boxes in zoomed)


def _mask(quads: Floats, ink: Grey) -> Grey:
    # A line's outline takes in the space around it, so only its middle counts.
    inset = 0.2 * (quads[:, ::-1] - quads)
    mask = np.zeros_like(ink)
    for quad in np.rint(quads + inset).clip(-1e5, 1e5).astype(np.int32):
        cv2.fillConvexPoly(mask, quad, 255)
    return mask
