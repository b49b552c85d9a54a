"""Reducing pixels. Arrays are uint8, (height, width) grey or (height, width, 3) RGB."""

from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Size = tuple[int, int]
"""Width, then height."""

cv2.setNumThreads(1)

# Against a Lanczos reference, bilinear reduction is visibly soft below this ratio; above it, it is
# as faithful as bicubic and makes smaller files.
_BICUBIC_BELOW = 1.5


def size_of(pixels: Pixels) -> Size:
    return pixels.shape[1], pixels.shape[0]


def fitted(width: float, height: float, long_side: int | None) -> Size:
    """The size at which a picture's long side is at most `long_side`. It is never enlarged."""
    scale = min(1, long_side / max(width, height)) if long_side else 1
    return max(1, round(width * scale)), max(1, round(height * scale))


def spare_halvings(full: Size, wanted: Size) -> int:
    """How often `full` can be halved and still hold `wanted`."""
    return max(0, min(full[0] // wanted[0], full[1] // wanted[1]).bit_length() - 1)


def resized(pixels: Pixels, size: Size, extent: tuple[float, float] | None = None) -> Pixels:
    """Resample to `size`, by halving while that is possible and interpolating the rest.

    `extent` is how many of `pixels` the picture covers. A decoder that halves 4467 columns returns
    2234, of which the last is half padding, and stretching all 2234 would shift every stroke.
    """
    width, height = extent or size_of(pixels)
    while width > 2.02 * size[0] and height > 2.02 * size[1]:
        pixels = cast(
            Pixels, cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        )
        width, height = width / 2, height / 2
    if size_of(pixels) == size:
        return pixels
    ratio = max(width / size[0], height / size[1])
    method = cv2.INTER_CUBIC if ratio < _BICUBIC_BELOW else cv2.INTER_LINEAR
    if ratio > 2.1:  # One axis only: the scan's resolutions differ.
        method = cv2.INTER_AREA
    scaled = cv2.resize(pixels, None, fx=size[0] / width, fy=size[1] / height, interpolation=method)
    scaled = scaled[: size[1], : size[0]]
    short_x, short_y = size[0] - scaled.shape[1], size[1] - scaled.shape[0]
    if short_x or short_y:
        scaled = cv2.copyMakeBorder(scaled, 0, short_y, 0, short_x, cv2.BORDER_REPLICATE)
    return np.ascontiguousarray(scaled, np.uint8)


def shrunk(pixels: Pixels, long_side: int) -> Pixels:
    return resized(pixels, fitted(*size_of(pixels), long_side))


def grey_of(pixels: Pixels) -> Pixels:
    return pixels if pixels.ndim == 2 else cast(Pixels, cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
