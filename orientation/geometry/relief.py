"""How each pixel of a nearly empty page stands out from the paper round it."""

from dataclasses import dataclass

import cv2
import numpy as np

from orientation.geometry.strokes import Grey, reduce

CELL = 4
"""Pixels. The paper's tone and its straight lines are found on cells of this size."""

BROAD = 29
"""Pixels. What is broader than this both ways is no stroke."""

STRAIGHT = 0.045
"""The share of the long side from which a level or plumb run is a rule or an edge, not a letter."""


@dataclass(frozen=True, slots=True)
class Relief:
    """Arrays of the page's shape, in grey levels."""

    ground: Grey
    """The tone of the paper."""
    depth: Grey
    """How much darker than the paper."""
    rise: Grey
    """The change of tone over two pixels."""
    rules: Grey
    """The depth of the ruled lines that pass through."""
    edges: tuple[Grey, Grey]
    """The rise of the straight edges that pass close by: level ones, and plumb ones."""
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
    rules = np.asarray(cv2.add(*_straight(depth, 1)), np.uint8)
    return Relief(ground, depth, rise, rules, _straight(rise, 3), grain)


def _closed(page: Grey) -> Grey:
    """The page with its strokes filled in. A median alone would cut the corners of dark areas."""
    return np.asarray(cv2.morphologyEx(page, cv2.MORPH_CLOSE, np.ones((BROAD, BROAD))), np.uint8)


def _straight(plane: Grey, spread: int) -> tuple[Grey, Grey]:
    """The parts of `plane` that run unbroken across and down, widened to `spread` cells."""
    height, width = plane.shape
    run = np.ones((1, int(max(height, width) / CELL * STRAIGHT) | 1), np.uint8)
    lines = []
    for along, athwart in (run, (CELL + 2, 1)), (run.T, (1, CELL + 2)):
        # Thickened athwart only: a rule may lean a little, but the gaps between letters must stay.
        cells = reduce(np.asarray(cv2.dilate(plane, np.ones(athwart, np.uint8)), np.uint8), CELL)
        opened = cv2.morphologyEx(cells, cv2.MORPH_OPEN, along)
        # Grain alone gives every cell a little.
        level = np.full_like(opened, np.percentile(opened[::3, ::3], 30))
        wide = cv2.dilate(cv2.subtract(opened, level), np.ones((spread, spread), np.uint8))
        whole = cv2.resize(wide, None, fx=CELL, fy=CELL, interpolation=cv2.INTER_NEAREST)
        rest = (0, height % CELL), (0, width % CELL)
        lines.append(np.pad(np.asarray(whole, np.uint8), rest, mode="edge"))
    return lines[0], lines[1]
