"""The pixels of a drawn page that lie under a letter or a word."""

import math

from ingest.affine import Box, Point
from orientation.resampling import Pixels

FAINTEST = 20
"""Grey levels. A JPEG's noise within a plain box stays below it, and pale pencil does not."""


def band_of(box: Box, is_level: bool) -> Box:
    """The middle of a line, since a box that is drawn over it may leave its edges."""
    left, top, right, bottom = shrunk(box, 0.25)
    return (box[0], top, box[2], bottom) if is_level else (left, box[1], right, box[3])


def shrunk(box: Box, share: float) -> Box:
    across, down = share * (box[2] - box[0]), share * (box[3] - box[1])
    return box[0] + across, box[1] + down, box[2] - across, box[3] - down


def patch(pixels: Pixels, box: Box) -> Pixels:
    """At least one pixel."""
    height, width = pixels.shape
    left, top = min(max(0, int(box[0])), width - 1), min(max(0, int(box[1])), height - 1)
    return pixels[top : max(top + 1, math.ceil(box[3])), left : max(left + 1, math.ceil(box[2]))]


def holds(box: Box, point: Point) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]
