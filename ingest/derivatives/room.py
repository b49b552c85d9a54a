"""How large to decode a frame that is to be cropped, before its paper has been found."""

import cv2
import numpy as np

from ingest.decode.header import ScanPage
from ingest.decode.opening import explained, opened
from orientation.resampling import Pixels, fitted, shrunk, size_of

PAPER = 0.85
"""The share of its frame's long side that a leaf is expected to fill. If it turns out to be too
small for the large size, the scan is decoded again in full."""


def side_with_room(page: ScanPage, wanted: int) -> int | None:
    """A long side that the decoder reaches without resampling; None is the scan's own."""
    if page.header.format not in ("JPEG", "JPEG2000"):
        return None  # Only those two are quicker to decode at a half or a quarter.
    with explained(), opened(page.path, page.header.format) as image:
        side = max(image.size)
    while side // 2 * PAPER >= wanted:
        side //= 2
    return side


def thinned(grey: Pixels, side: int) -> Pixels:
    """Such a frame reduced for reading, with less care than a web image needs."""
    if not side < max(grey.shape) < 2 * side:
        return shrunk(grey, side)
    return np.asarray(cv2.resize(grey, fitted(*size_of(grey), side)), np.uint8)
