"""Where a page has writing, as opposed to edges, rules and shading."""

from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
Plane = NDArray[np.float32]
Pixel = TypeVar("Pixel", np.uint8, np.float32)

WORKING_SIDE = 1100
"""Pixels. Scans of 1,650 to 2,750 px are halved, which still resolves newspaper type."""

EDGE_LEAK = 0.02
"""The share of its energy that a straight but jagged edge leaks into the direction along it."""


def reduce(plane: NDArray[Pixel], factor: int) -> NDArray[Pixel]:
    """The means of squares of `factor` pixels: several times faster than a fractional resize."""
    factor = min(factor, *plane.shape[:2])
    if factor <= 1:
        return np.ascontiguousarray(plane)
    height, width = (side // factor for side in plane.shape[:2])
    whole = plane[: height * factor, : width * factor]
    return np.asarray(cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA), plane.dtype)


def shrink(grey: Grey) -> Grey:
    """The page at about `WORKING_SIDE`, or as it is if smaller."""
    return reduce(grey, round(max(grey.shape) / WORKING_SIDE))


def find_strokes(page: Grey) -> Plane:
    """How steeply the tone changes in its *flattest* direction, at half the size of `page`.

    In grey levels a pixel. Letters bend, so they score in every direction; a page edge, a rule or
    a shadow is flat along its length and scores nothing. Negatives score as their positives do.
    """
    across = cv2.Sobel(page, cv2.CV_32F, 1, 0, scale=1 / 8).astype(np.float32, copy=False)
    down = cv2.Sobel(page, cv2.CV_32F, 0, 1, scale=1 / 8).astype(np.float32, copy=False)
    xx, yy, xy = (
        cv2.GaussianBlur(reduce(product, 2), (5, 5), 0.8)
        for product in (across * across, down * down, across * down)
    )
    # The lesser eigenvalue of the structure tensor.
    least = (xx + yy) * (0.5 - EDGE_LEAK) - cv2.magnitude(xx - yy, 2 * xy) / 2
    return np.sqrt(np.maximum(least, 0), dtype=np.float32)


def ink_strength(strokes: Plane) -> float:
    """What the page's writing typically scores, however little of the page it covers."""
    energy = np.square(strokes[::2, ::2], dtype=np.float64)
    return float(np.sqrt(np.square(energy).sum() / max(energy.sum(), 1e-9)))


def morphed(image: Grey, operation: int, rows: int, columns: int | None = None) -> Grey:
    """One of OpenCV's `MORPH_` operations, with a square or an oblong of ones."""
    kernel = np.ones((rows, columns or rows), np.uint8)
    return np.asarray(cv2.morphologyEx(image, operation, kernel), np.uint8)
