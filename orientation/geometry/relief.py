"""How each pixel of a nearly empty page stands out from the paper round it."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from orientation.geometry.strokes import Grey, reduce

CELL = 4
"""Pixels. The paper's tone and its straight lines are found on cells of this size."""

LEVEL, PLUMB = np.array([0, 1]), np.array([1, 0])
"""Directions, as (rows, columns)."""

BROAD = 29
"""Pixels. What is broader than this both ways is no stroke."""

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
    plumb: Grey
    """The rise of the straight edges that run down the page."""
    grain: float
    """The standard deviation of bare paper."""


def measure_relief(page: Grey) -> Relief:
    """The relief of a positive page."""
    height, width = page.shape
    # On a small scan, smoothing the grain away would take fine strokes with it.
    smooth = cv2.GaussianBlur(page, (5, 5), min(0.8, max(height, width) / 1800))
    ground = np.asarray(
        cv2.resize(cv2.medianBlur(reduce(page, CELL), 11), (width, height)), np.uint8
    )
    depth = np.asarray(cv2.subtract(cv2.min(ground, _closed(smooth)), smooth), np.uint8)
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    rise = np.asarray(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, cross), np.uint8)
    middle = np.s_[height // 10 : -height // 10, width // 10 : -width // 10]
    roughness = reduce(cv2.absdiff(ground[middle], smooth[middle]).astype(np.float32), 24)
    # The smoothest tenth, because a full page of faint writing would pass for coarse grain.
    grain = 1.4 * float(np.percentile(roughness, 10))
    rules = np.asarray(cv2.add(_straight(depth, LEVEL), _straight(depth, PLUMB)), np.uint8)
    return Relief(depth, rise, rules, _straight(rise, PLUMB), grain)


def _closed(page: MatLike) -> Grey:
    """The page with its strokes filled in. A median alone would cut the corners of dark areas."""
    return np.asarray(cv2.morphologyEx(page, cv2.MORPH_CLOSE, np.ones((BROAD, BROAD))), np.uint8)


def _straight(plane: Grey, direction: NDArray[np.int_]) -> Grey:
    """The part of `plane` that runs unbroken in this direction."""
    height, width = plane.shape
    along = np.ones(1 + direction * (int(max(height, width) * STRAIGHT / CELL) & ~1), np.uint8)
    # Thickened athwart only: a rule may lean a little, but the gaps between letters must stay.
    athwart = np.ones(1 + direction[::-1] * (CELL + 1), np.uint8)
    cells = reduce(np.asarray(cv2.dilate(plane, athwart), np.uint8), CELL)
    opened = cv2.morphologyEx(cells, cv2.MORPH_OPEN, along)
    # Grain alone gives every cell a little.
    lines = cv2.subtract(opened, np.full_like(opened, np.percentile(opened[::3, ::3], 30)))
    whole = cv2.resize(lines, None, fx=CELL, fy=CELL, interpolation=cv2.INTER_NEAREST)
    return np.pad(np.asarray(whole, np.uint8), ((0, height % CELL), (0, width % CELL)), mode="edge")
