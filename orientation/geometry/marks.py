"""Tells small or faint marks that someone made from those that paper gathers by itself.

Lengths are shares of the page's long side, and grey levels are for paper of tone 200. The bars
were set on the faintest pencil, the blank halves and the margins of the corpus's tuning pages.
"""

from collections import defaultdict
from collections.abc import Iterator

import cv2
import numpy as np

from orientation.geometry.damage import Box, Edges
from orientation.geometry.relief import Relief, measure_relief
from orientation.geometry.strokes import Grey

FAINTEST, PLAIN, BLACK = 7, 30, 60
"""Depths. The faintest real pencil is about 20 deep, and show-through stays under `PLAIN`."""
SHARP = 6
"""The rise at a faint stroke's outline. Pencil has 9 or more; paper blurs what shows through."""
SOFT = 0.33
"""Rise over depth under which a thing may be a stain, and must be twice as slender to count."""
LOWEST = 0.004
"""The height of the smallest letter: 1.2 mm on A4."""
SLENDER = 5
"""Perimeter squared over four times the area: 3.1 for a disc, 5.3 for a bar of three to one."""
RESOLVED = 14
"""Pixels of height from which a letter shows its shape, and does not clog into a blot."""
WORD = 0.025
"""Strokes this close together count as one mark."""
ENOUGH = 0.33
"""Length times depth beyond `FAINTEST`: a small printed 1, or a 2 in faint pencil."""
FOLIO = 1.6
"""How much more a stroke counts at the head or the foot, where it may be a page number."""


def has_mark(page: Grey, paper: Grey, tone: float) -> bool:
    """Whether a positive page bears a dark mark. `paper` is a mask, at any scale."""
    seen = np.empty((0, 3))
    for stroke in _strokes(measure_relief(page), paper, float(np.clip(tone / 200, 0.6, 1.25))):
        seen = np.vstack([seen, stroke])
        near = np.abs(seen[:, :2] - stroke[:2]).max(axis=1) < WORD
        if seen[near, 2].sum() >= ENOUGH:
            return True
    return False


def _strokes(relief: Relief, paper: Grey, exposure: float) -> Iterator[tuple[float, float, float]]:
    """The place (x, y) and the weight of every pen stroke."""
    ink = _ink(relief, exposure)
    # A strip's letters go by its height.
    side = min(max(ink.shape), 1.7 * min(ink.shape))
    edges = Edges(relief, paper, side)
    for outline, box, perimeter in _pieces(ink, side):
        x, y = outline.T
        depth = relief.depth[box][ink[box] > 0].max() / exposure
        rise = (np.sort(relief.rise[y, x])[len(x) * 2 // 3] - relief.grain / 2) / exposure
        shows_through = depth < PLAIN and rise < SHARP
        # What rises by more than its own depth is the dark side of a step, with no paper beyond.
        is_a_step = rise > 1.3 * depth
        is_a_rule = depth * exposure < 3 * float(np.sort(relief.rules[y, x])[len(x) // 5])
        if shows_through or is_a_step or is_a_rule:
            continue

        height, width = ink[box].shape
        soft = rise < SOFT * depth
        slenderness = perimeter**2 / (4 * ink[box].sum()) / (2 if soft else 1)
        upright = height >= max(1.25 * LOWEST * side, 1.1 * width)
        clogged = upright and height < RESOLVED and depth >= PLAIN and not soft
        if slenderness < SLENDER and not clogged:
            continue

        # No crack is this dark and this winding, so it counts even where it runs off the leaf.
        bold = slenderness > 3 * SLENDER and depth > BLACK and min(width, height) > side / 80
        if bold or not edges.own(outline, box, rise * exposure):
            weight = perimeter / 2 / side * (min(depth, BLACK) - FAINTEST)
            at_an_end = abs(y.mean() / len(ink) - 0.5) > 0.35
            yield x.mean() / side, y.mean() / side, weight * (FOLIO if at_an_end else 1)


def _pieces(ink: Grey, side: float) -> Iterator[tuple[np.ndarray, Box, float]]:
    """Each piece as high as a letter: its outline's (x, y), its box, and its whole perimeter."""
    rings, nesting = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    pieces = defaultdict(list)
    for index, ring in enumerate(rings):
        parent = nesting[0, index, 3]
        pieces[index if parent < 0 else int(parent)].append(ring)
    for index, piece in pieces.items():
        left, top, width, height = cv2.boundingRect(rings[index])
        if height >= LOWEST * side:
            # Simplified, or grain would fray a round spot into a long outline.
            simplified = (cv2.approxPolyDP(ring, min(1.5, side / 1000), True) for ring in piece)
            perimeter = np.pi + sum(cv2.arcLength(ring, True) for ring in simplified)
            yield rings[index][:, 0], np.s_[top : top + height, left : left + width], perimeter


def _ink(relief: Relief, exposure: float) -> Grey:
    """A mask of what is deeper than the grain and the ruling, each thing cut at half its depth."""
    half = cv2.dilate(relief.depth, np.ones((7, 7), np.uint8)) // 2
    floor = cv2.max(half, cv2.convertScaleAbs(relief.rules, alpha=1.5, beta=3))
    least = int(max(FAINTEST * exposure, 3 * relief.grain))
    return ((relief.depth > floor) & (relief.depth > min(least, 255))).astype(np.uint8)
