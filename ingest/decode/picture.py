"""A decoded page, as an image viewer shows it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, cast

import cv2

from ingest.affine import MIRROR, UNDO_TURN, Affine
from orientation.reading import Turn
from orientation.resampling import Pixels, Size, fitted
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
    revision: int = 1
    """The revision of decoding that last changed how this kind of page comes out."""
    pdf_dpi: float | None = None
    """Of `full_size`, for a page of a PDF."""


class Decoded(NamedTuple):
    """An image file's pixels as they are stored."""

    pixels: Pixels
    revised: bool = False
    """Revision 1 made other pixels of the same file."""


def picture_of(
    stored: Size,
    resolution: tuple[float, float] | None,
    orientation: int,
    long_side: int | None,
    decode: Callable[[Size], Decoded],
) -> Picture:
    """`decode` gives the pixels at the size that it is told."""
    full = with_square_pixels(stored, resolution)
    pixels, revised = decode(fitted(*full, long_side))
    return Picture(
        oriented(pixels, orientation),
        oriented_size(full, orientation),
        undo_orientation(orientation).then(Affine.scaling(*stored)),
        tag="" if orientation == 1 else f"orientation {orientation}",
        revision=2 if revised else 1,
    )


def with_square_pixels(size: Size, resolution: tuple[float, float] | None) -> Size:
    """Stretch the coarser axis of a scan such as a fax, made at 204 by 98 dpi."""
    across, down = map(float, resolution or (0, 0))
    finer, coarser = max(across, down), min(across, down)
    if not 1.01 * coarser < finer <= 4.1 * coarser:
        return size
    return round(size[0] * finer / across), round(size[1] * finer / down)


def valid_orientation(tag: object) -> int:
    return next((orientation for orientation in ORIENTATIONS if orientation == tag), 1)


def oriented(pixels: Pixels, orientation: int) -> Pixels:
    mirror, turn = ORIENTATIONS[orientation]
    return turned(cast(Pixels, cv2.flip(pixels, 1)) if mirror else pixels, turn)


def oriented_size(size: Size, orientation: int) -> Size:
    return (size[1], size[0]) if orientation >= 5 else size


def undo_orientation(orientation: int) -> Affine:
    """From the unit square as shown to the unit square as stored."""
    mirror, turn = ORIENTATIONS[orientation]
    return UNDO_TURN[turn].then(MIRROR) if mirror else UNDO_TURN[turn]
