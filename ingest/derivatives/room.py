"""How large to decode a frame that is to be cropped or cut, before its parts have been found."""

import cv2
import numpy as np

from ingest.decode.header import READING_SIDE, ScanPage
from ingest.decode.inspecting import stored_size
from ingest.decode.opening import explained
from orientation.resampling import Pixels, fitted, shrunk, size_of

PAPER = 0.85
"""The share of its frame's long side that a leaf is expected to fill. If it turns out to be too
small for the large size, the scan is decoded again in full."""


def side_with_room(page: ScanPage, wanted: float, *, crop: bool, split: bool) -> int | None:
    """A long side that the decoder reaches without resampling; None is the scan's own.

    With `split`, `wanted` is for two halves side by side.
    """
    if page.header.format not in ("JPEG", "JPEG2000"):
        # Only those two are quicker to decode at a half or a quarter.
        return None if crop else round(wanted)
    with explained():
        short, side = sorted(stored_size(page.path, page.header.format))
    if split:  # Whichever way the frame lies, a half is as high as its short side or more.
        wanted = max(READING_SIDE, wanted * min(1, side / short / 2))
    while side // 2 * (PAPER if crop else 1) >= wanted:
        side //= 2
    return side


def thinned(grey: Pixels, side: int) -> Pixels:
    """Such a frame reduced for reading, with less care than a web image needs."""
    if not side < max(grey.shape) < 2 * side:
        return shrunk(grey, side)
    return np.asarray(cv2.resize(grey, fitted(*size_of(grey), side)), np.uint8)
