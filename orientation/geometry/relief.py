"""How each pixel of a nearly empty page stands out from the paper round it."""

from dataclasses import dataclass

import cv2
import numpy as np

from orientation.geometry.strokes import Grey, reduce

CELL = 4
"""Pixels. The paper's tone and its straight lines are found on cells of this size."""

STRAIGHT = 0.045
"""The share of the long side from which a level or plumb run is a rule or an edge, not a letter."""


@dataclass(frozen=True, slots=True)
class Relief:
    """Arrays of the page's shape, in grey levels."""

    depth: Grey
    """How much darker than the paper."""
    rise: Grey
    """The change of tone over two pixels."""
    rules: Grey
    """The depth of the ruled lines that pass through."""
    edges: Grey
    """The rise of the straight edges that pass close by."""
    grain: float
    """The standard deviation of bare paper."""


def measure_relief(page: Grey) -> Relief:
    """The relief of a positive page."""
    height, width = page.shape
    smooth = cv2.GaussianBlur(page, (5, 5), 0.8)
    ground = cv2.resize(cv2.medianBlur(reduce(page, CELL), 11), (width, height))
    depth = np.asarray(cv2.subtract(ground, smooth), np.uint8)
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    rise = np.asarray(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, cross), np.uint8)
    middle = np.s_[height // 5 : -height // 5 : 5, width // 5 : -width // 5 : 5]
    grain = 1.5 * float(np.median(cv2.absdiff(ground[middle], smooth[middle])))
    return Relief(depth, rise, _straight(depth, 1), _straight(rise, 5), grain)


def _straight(plane: Grey, spread: int) -> Grey:
    """The part of `plane` that runs unbroken across or down, widened to `spread` cells."""
    height, width = plane.shape
    pool = np.ones((CELL + 2, CELL + 2), np.uint8)
    cells = np.ascontiguousarray(cv2.dilate(plane, pool, anchor=(1, 1))[::CELL, ::CELL])
    run = np.ones((1, int(max(cells.shape) * STRAIGHT) | 1), np.uint8)
    lines = np.zeros_like(cells)
    for direction in (run, run.T):
        opened = cv2.morphologyEx(cells, cv2.MORPH_OPEN, direction)
        # Grain alone gives every cell a little.
        level = np.full_like(cells, np.percentile(opened[::3, ::3], 30))
        cv2.add(lines, cv2.subtract(opened, level), lines)
    wide = cv2.dilate(lines, np.ones((spread, spread), np.uint8))
    whole = cv2.resize(wide, None, fx=CELL, fy=CELL, interpolation=cv2.INTER_NEAREST)
    return np.asarray(whole[:height, :width], np.uint8)
