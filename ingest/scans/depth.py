"""Brings samples of more than 8 bits down to 8."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ingest.scans.resampling import Pixels


def to_eight_bits(samples: NDArray[np.generic], declared_white: int | None) -> Pixels:
    """`declared_white` is the largest value that the file says it can hold, if it says."""
    if samples.dtype.kind == "f":
        values = np.nan_to_num(samples).clip(0)
    else:
        values = samples if samples.dtype == np.uint16 else samples.clip(0).astype(np.float32)
    white = _white(float(values.min()), float(values.max()), samples.dtype.kind == "f")
    if declared_white and values.max() <= declared_white < 65535:
        white = declared_white
    return np.asarray(cv2.convertScaleAbs(values, alpha=255 / white), np.uint8)


def _white(darkest: float, lightest: float, is_float: bool) -> float:
    """Scanners put 8 to 14 bits in 16 and do not say so; paper near the top of a range shows it."""
    if is_float and lightest <= 2:
        return 1
    if lightest > 65535:
        return lightest
    if lightest <= 255:
        return 255
    if 1024 <= lightest < 4096:  # Twelve bits are so common that even dim film is taken for them.
        return 4095
    for white in (1023, 16383):
        if 0.75 * white <= lightest <= white and darkest < lightest:
            return white
    return 65535
