"""Tells small or faint marks that someone made from those that paper gathers by itself.

Lengths are shares of the page's long side, and grey levels are for paper of tone 200. The bars
were set on the faintest pencil, the blank halves and the margins of the corpus's tuning pages.
"""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from orientation.geometry.relief import Relief, measure_relief
from orientation.geometry.strokes import Grey

FAINTEST, PLAIN, BLACK = 7, 30, 80
"""Depths. The faintest real pencil is about 20 deep; show-through stays under `PLAIN`."""
SHARP = 7
"""The rise at a faint stroke's outline. Pencil has 9 or more; the paper blurs what shows through."""
LOWEST = 0.004
"""The height of the smallest letter: 1.2 mm on A4."""
SLENDER = 5
"""Perimeter squared over four times the area: 3.1 for a disc, 5.3 for a bar of three to one."""
RIM, MARGIN = 0.008, 0.09
"""How far in from the paper's outline its own edge reaches, and the edges of leaves beneath."""
WORD = 0.025
"""Strokes this close together count as one mark."""
ENOUGH = 0.36
"""Length times depth, the depth capped at 60: a small printed 1, or a 2 in faint pencil."""


def has_mark(page: Grey, paper: Grey, tone: float) -> bool:
    """Whether a positive page bears a dark mark. `paper` is a mask, at any scale."""
    inset = cv2.distanceTransform(np.pad(paper, 1), cv2.DIST_C, 3)[1:-1, 1:-1] / max(paper.shape)
    exposure = float(np.clip(tone / 200, 0.6, 1))
    seen = np.empty((0, 3))
    for stroke in _strokes(measure_relief(page), inset, exposure):
        seen = np.vstack([seen, stroke])
        near = np.abs(seen[:, :2] - stroke[:2]).max(axis=1) < WORD
        if seen[near, 2].sum() >= ENOUGH:
            return True
    return False


def _strokes(
    relief: Relief, inset: NDArray[np.floating], exposure: float
) -> Iterator[tuple[float, float, float]]:
    """The place (x, y) and the length times depth of everything shaped like a pen stroke."""
    side = max(relief.depth.shape)
    to_inset = np.divide(inset.shape, relief.depth.shape)
    ink = _ink(relief, exposure)
    outlines, nesting = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    for index, outline in enumerate(outlines):
        left, top, width, height = cv2.boundingRect(outline)
        *_, first_hole, parent = nesting[0, index]
        if height < LOWEST * side or parent >= 0:
            continue
        box = np.s_[top : top + height, left : left + width]
        x, y = outline[:, 0].T
        depth = relief.depth[box][ink[box] > 0].max() / exposure
        rise = np.sort(relief.rise[y, x])[len(x) * 3 // 4] / exposure
        if depth < PLAIN and rise < SHARP:
            continue

        perimeter = cv2.arcLength(outline, True) + np.pi
        slender = perimeter**2 / (4 * ink[box].sum()) >= SLENDER or first_hole >= 0
        # Heavy type clogs into a blot, but one that is taller than a speck and than it is wide.
        clogged = depth >= BLACK and height >= max(1.5 * LOWEST * side, 1.25 * width)
        on_a_rule = depth * exposure < 3 * float(np.sort(relief.rules[y, x])[len(x) // 5])
        if on_a_rule or not (slender or clogged):
            continue

        inward = inset[(y * to_inset[0]).astype(int), (x * to_inset[1]).astype(int)]
        on_the_rim = inward.min() < RIM and inward.max() < 5 * RIM
        by_an_edge = inward.max() < MARGIN and relief.edges[box].max() > 0.6 * rise * exposure
        if not (on_the_rim or by_an_edge):
            yield x.mean() / side, y.mean() / side, perimeter / 2 / side * min(depth, 60)


def _ink(relief: Relief, exposure: float) -> Grey:
    """A mask of what is deeper than the grain and the ruling, each thing cut at half its depth."""
    half = cv2.dilate(relief.depth, np.ones((7, 7), np.uint8)) // 2
    floor = cv2.max(half, cv2.convertScaleAbs(relief.rules, alpha=1.5, beta=3))
    least = int(max(FAINTEST * exposure, 3 * relief.grain))
    return ((relief.depth > floor) & (relief.depth > min(least, 255))).astype(np.uint8)
