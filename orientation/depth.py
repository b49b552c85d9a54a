"""Brings samples of any bit depth to 8 bits."""

from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray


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
    lightest = float(np.nanmax(values))
    if values.dtype.kind == "f" and lightest <= 2:
        return 1
    if lightest > 65535:
        return lightest if values.dtype.kind == "f" else np.iinfo(values.dtype).max
    if lightest <= 255:
        return 255
    if 1024 <= lightest < 4096:  # Twelve bits are so common that even dim film is taken for them.
        return 4095
    for white in (1023, 16383):
        if 0.75 * white <= lightest <= white and values.min() < lightest:
            return white
    return 65535
