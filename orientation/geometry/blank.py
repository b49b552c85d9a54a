"""Whether a page has nothing on it. A doubtful page is never blank, since dropping it loses it."""

import cv2
import numpy as np

from orientation.geometry.marks import find_marks
from orientation.geometry.paper import find_paper
from orientation.geometry.strokes import Grey, find_strokes, reduce, shrink

SMALLEST = 64
"""Pixels. On a page with a shorter side, a mark cannot be told from an edge."""


def is_blank(grey: Grey) -> bool:
    """True for bare paper, whatever its grain, foxing, ruling, edges and faint show-through."""
    if min(grey.shape) < SMALLEST:
        return bool(np.ptp(grey) < 8)
    page = shrink(grey)
    return not find_marks(page)
