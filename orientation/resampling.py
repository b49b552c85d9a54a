"""Reducing pixels. Arrays are uint8, (height, width) grey or (height, width, 3) RGB."""

from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Size = tuple[int, int]
"""Width, then height."""
Extent = tuple[float, float]

cv2.setNumThreads(1)

# Against a Lanczos reference, bilinear reduction is visibly soft below this ratio; above it, it is
# as faithful as bicubic and makes smaller files.
_BICUBIC_BELOW = 1.5

# With these, a bilinear reduction comes closest to Lanczos at the same file size.
_BLUR_PER_RATIO, _SHARPENING = 0.43, 0.4
_BLUR_AT_A_HALF = 0.42


def size_of(pixels: Pixels) -> Size:
    return pixels.shape[1], pixels.shape[0]


def fitted(width: float, height: float, long_side: int | None) -> Size:
    """The size at which a picture's long side is at most `long_side`. It is never enlarged."""
    scale = min(1, long_side / max(width, height)) if long_side else 1
    return max(1, round(width * scale)), max(1, round(height * scale))


def spare_halvings(full: Size, wanted: Size) -> int:
    """How often `full` can be halved and still hold `wanted`."""
    return max(0, min(full[0] // wanted[0], full[1] // wanted[1]).bit_length() - 1)


def resized(pixels: Pixels, size: Size, extent: Extent | None = None) -> Pixels:
    """Resample to `size`, by halving while that is possible and interpolating the rest.

    `extent` is how many of `pixels` the picture covers. A decoder that halves 4467 columns returns
    2234, of which the last is half padding, and stretching all 2234 would shift every stroke.
    """
    pixels, extent = _halved(pixels, size, extent or size_of(pixels))
    within = pixels[: size[1], : size[0]]
    if min(size) > 1000 and size_of(within) == size and np.subtract(extent, size).max() < 1:
        return within  # Less than a pixel in a thousand is left over, which nobody can see.
    ratio = max(extent[0] / size[0], extent[1] / size[1])
    if ratio > 2.1:  # One axis only: the scan's resolutions differ.
        return _interpolated(pixels, size, extent, cv2.INTER_AREA)
    method = cv2.INTER_CUBIC if ratio < _BICUBIC_BELOW else cv2.INTER_LINEAR
    return _interpolated(pixels, size, extent, method)


def refined(pixels: Pixels, size: Size) -> Pixels:
    """As `resized`, with more care against aliasing.

    In the smaller sizes, lines of writing are a few pixels apart and the care costs little.
    """
    ratio = max(pixels.shape) / max(size)
    if ratio < 1.55:
        return resized(pixels, size)
    if 1.9 <= ratio < 2.1:
        # Just off a half, interpolation drifts in and out of step with the pixels.
        is_in_step = size_of(pixels) == (2 * size[0], 2 * size[1])
        even = pixels if is_in_step else _blurred(pixels, _BLUR_AT_A_HALF)
        return _interpolated(even, size, size_of(pixels), cv2.INTER_LINEAR)
    pixels, extent = _halved(pixels, (2 * size[0], 2 * size[1]), size_of(pixels))
    softened = _blurred(pixels, _BLUR_PER_RATIO * max(extent) / max(size))
    return sharpened(_interpolated(softened, size, extent, cv2.INTER_LINEAR), _SHARPENING)


def roughly(pixels: Pixels, size: Size) -> Pixels:
    """As `resized`, for what has no fine detail, such as a picture's colour."""
    pixels, extent = _halved(pixels, size, size_of(pixels))
    return _interpolated(pixels, size, extent, cv2.INTER_LINEAR)


def sharpened(pixels: Pixels, amount: float) -> Pixels:
    """An unsharp mask one pixel wide."""
    soft = cv2.GaussianBlur(pixels, (3, 3), 0)
    return cast(Pixels, cv2.addWeighted(pixels, 1 + amount, soft, -amount, 0, dst=soft))


def _blurred(pixels: Pixels, sigma: float) -> Pixels:
    side = 2 * round(1.8 * sigma) + 1
    return cast(Pixels, cv2.GaussianBlur(pixels, (side, side), sigma))


def _halved(pixels: Pixels, size: Size, extent: Extent) -> tuple[Pixels, Extent]:
    while extent[0] > 2.02 * size[0] and extent[1] > 2.02 * size[1]:
        half = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        pixels, extent = cast(Pixels, half), (extent[0] / 2, extent[1] / 2)
    return pixels, extent


def _interpolated(pixels: Pixels, size: Size, extent: Extent, method: int) -> Pixels:
    if size_of(pixels) == size:
        return pixels
    across, down = size[0] / extent[0], size[1] / extent[1]
    scaled = cv2.resize(pixels, None, fx=across, fy=down, interpolation=method)
    scaled = scaled[: size[1], : size[0]]
    short_x, short_y = size[0] - scaled.shape[1], size[1] - scaled.shape[0]
    if short_x or short_y:
        scaled = cv2.copyMakeBorder(scaled, 0, short_y, 0, short_x, cv2.BORDER_REPLICATE)
    return cast(Pixels, np.ascontiguousarray(scaled))


def shrunk(pixels: Pixels, long_side: int) -> Pixels:
    return resized(pixels, fitted(*size_of(pixels), long_side))


def grey_of(pixels: Pixels) -> Pixels:
    return pixels if pixels.ndim == 2 else cast(Pixels, cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
