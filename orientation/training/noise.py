"""Smooth noise, for everything rendered that must not look ruled."""

import cv2
import numpy as np

from orientation.views import Floats


def field(rng: np.random.Generator, shape: tuple[int, ...], wavelength: float) -> Floats:
    """Its deviation is near 1."""
    coarse = rng.standard_normal([int(side / wavelength) + 3 for side in shape], np.float32)
    return np.asarray(cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC), np.float32)
