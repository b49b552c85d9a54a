"""Brings samples of any bit depth to 8 bits."""

import math
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

_WHITES = (255, 1023, 4095, 8191, 16383, 65535)
"""Eleven bits are left out: twelve are so common that even dim film is taken for them."""
_FADING = 1.85
"""Past one range a page darkens by this power of its lightest sample, until it fits the next.

It is about the steepest that keeps scans which differ by 5% within 10% of each other.
"""
_DIMMEST_PAPER = 768
"""In ten bits. Anything darker that shows no ink is a black frame of a 16-bit scanner."""
_SAMPLED, _MOST_FAULTY = 250_000, 25
"""One pixel in 10,000: far fewer than one light word on a dark page has."""


def scaled(values: NDArray[Any], white: float) -> NDArray[np.uint8]:
    """From 0 to `white`, onto 0 to 255. Anything beyond either end is clipped."""
    if values.dtype == np.bool_:
        values = values.view(np.uint8)
    if values.dtype == np.uint8 and white == 255:
        return np.ascontiguousarray(values)
    if values.dtype not in (np.uint8, np.uint16):
        values = np.nan_to_num(values.astype(np.float32)).clip(0)
    eight_bits = cv2.convertScaleAbs(np.ascontiguousarray(values), alpha=255 / white)
    return cast(NDArray[np.uint8], eight_bits)


def white_of(values: NDArray[Any], declared: int | None = None) -> float:
    """Scanners put 8 to 14 bits in 16 without saying so. Paper near the top of a range shows it."""
    if declared and declared < 65535:
        return declared
    if values.itemsize == 1:
        return 1 if values.dtype == np.bool_ else 255
    darkest, lightest = _extremes(values)
    if values.dtype.kind == "f" and lightest <= 2:
        return 1
    if lightest > 65535:
        return float(np.nanmax(values)) if values.dtype.kind == "f" else np.iinfo(values.dtype).max
    if lightest <= 255:
        return 255
    is_unexposed = lightest < _DIMMEST_PAPER and 3 * darkest > lightest
    if is_unexposed or (darkest == lightest and values.min() == values.max()):
        return 65535
    below = max(white for white in _WHITES[:-1] if white < lightest)
    above = min(white for white in _WHITES if white >= lightest)
    return float(min(above, lightest * (lightest / below) ** _FADING))


def _extremes(values: NDArray[Any]) -> tuple[float, float]:
    """The darkest and the lightest sample, leaving out a few dead and hot pixels."""
    step = max(1, math.isqrt(values.shape[0] * values.shape[1] // _SAMPLED))
    sample = np.atleast_3d(values[::step, ::step])
    channels, pixels = sample.shape[2], sample.shape[0] * sample.shape[1]
    faulty = channels * min(_MOST_FAULTY, pixels // 500)
    ordered = np.sort(np.nan_to_num(sample, posinf=0), axis=None)
    return float(ordered[faulty]), float(ordered[-1 - faulty])
