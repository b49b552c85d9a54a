"""A decoded page, as an image viewer shows it."""

from dataclasses import dataclass
from typing import cast

import cv2

from ingest.affine import MIRROR, UNDO_TURN, Affine
from ingest.scans.resampling import Pixels, Size
from orientation.reading import Turn
from orientation.turning import turned

ORIENTATIONS: dict[int, tuple[bool, Turn]] = {
    1: (False, 0),
    2: (True, 0),
    3: (False, 180),
    4: (True, 180),
    5: (True, 270),
    6: (False, 90),
    7: (True, 90),
    8: (False, 270),
}
"""For each EXIF or TIFF orientation: whether to mirror left and right, and how to turn after."""


@dataclass(frozen=True, slots=True)
class Picture:
    pixels: Pixels
    """sRGB or grey, with square pixels, no larger than was asked for."""
    full_size: Size
    """What `pixels` would measure at the scan's own resolution."""
    to_scan: Affine
    """From the picture's unit square to the scan's stored pixels."""
    tag: str = ""
    """How someone already righted the page; empty if nobody did."""
    first_look: int | None = None
    """A long side at which to judge the page first."""


def oriented(pixels: Pixels, orientation: int) -> Pixels:
    mirror, turn = ORIENTATIONS[orientation]
    return turned(cast(Pixels, cv2.flip(pixels, 1)) if mirror else pixels, turn)


def oriented_size(size: Size, orientation: int) -> Size:
    return (size[1], size[0]) if orientation >= 5 else size


def undo_orientation(orientation: int) -> Affine:
    """From the unit square as shown to the unit square as stored."""
    mirror, turn = ORIENTATIONS[orientation]
    return UNDO_TURN[turn].then(MIRROR) if mirror else UNDO_TURN[turn]
