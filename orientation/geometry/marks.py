"""Tells small or faint marks that someone made from those that paper gathers by itself.

Lengths are shares of the page's long side, and grey levels are for paper of tone 200. The bars
were set on the faintest pencil, the blank halves and the margins of the corpus's tuning pages.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from orientation.geometry.relief import Relief, measure_relief
from orientation.geometry.strokes import Grey, Plane

FAINTEST, PLAIN = 7, 30
"""Depths. The faintest real pencil is about 20 deep; show-through stays under `PLAIN`."""
SHARP = 6
"""The rise at a faint stroke's outline. Pencil has 9 or more; the paper blurs what shows through."""
SOFT = 0.33
"""Rise over depth under which a thing may be a stain, and must be twice as slender to count."""
LOWEST = 0.004
"""The height of the smallest letter: 1.2 mm on A4."""
SLENDER = 5
"""Perimeter squared over four times the area: 3.1 for a disc, 5.3 for a bar of three to one."""
RIM, SEWING, MARGIN = 0.006, 0.035, 0.09
"""How far in from the paper's outline reach its own edge, the binding, and leaves beneath."""
WORD = 0.025
"""Strokes this close together count as one mark."""
ENOUGH = 0.36
"""Length times depth, the depth capped at 60: a small printed 1, or a 2 in faint pencil."""
FOLIO = 1.6
"""How much more a stroke counts at the head or the foot, where it may be a page number."""


def has_mark(page: Grey, paper: Grey, tone: float) -> bool:
    """Whether a positive page bears a dark mark. `paper` is a mask, at any scale."""
    inset = cv2.distanceTransform(np.pad(paper, 1), cv2.DIST_C, 3)[1:-1, 1:-1] / _side(paper)
    exposure = float(np.clip(tone / 200, 0.6, 1.25))
    seen = np.empty((0, 3))
    for stroke in _strokes(measure_relief(page), inset.astype(np.float32), exposure):
        seen = np.vstack([seen, stroke])
        near = np.abs(seen[:, :2] - stroke[:2]).max(axis=1) < WORD
        if seen[near, 2].sum() >= ENOUGH:
            return True
    return False


def _strokes(relief: Relief, inset: Plane, exposure: float) -> Iterator[tuple[float, float, float]]:
    """The place (x, y) and the length times depth of everything shaped like a pen stroke."""
    side = _side(relief.depth)
    to_inset = np.divide(inset.shape, relief.depth.shape)
    ink = _ink(relief, exposure)
    outlines, nesting = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    for index, outline in enumerate(outlines):
        left, top, width, height = cv2.boundingRect(outline)
        is_hole = nesting[0, index, 3] >= 0
        if height < LOWEST * side or is_hole:
            continue
        box = np.s_[top : top + height, left : left + width]
        x, y = outline[:, 0].T
        depth = relief.depth[box][ink[box] > 0].max() / exposure
        rise = (np.sort(relief.rise[y, x])[len(x) * 2 // 3] - relief.grain / 2) / exposure
        # What rises by more than its own depth is the dark side of a step, with no paper beyond.
        if (depth < PLAIN and rise < SHARP) or rise > 1.3 * depth:
            continue

        # Simplified, or grain would fray a round spot into a long outline.
        perimeter = (
            cv2.arcLength(cv2.approxPolyDP(outline, min(1.5, side / 1000), True), True) + np.pi
        )
        soft = rise < SOFT * depth
        slenderness = perimeter**2 / (4 * ink[box].sum())
        slender = slenderness >= SLENDER * (2 if soft else 1)
        # Small type clogs into a blot, but one that is taller than a speck and than it is wide.
        clogged = depth >= PLAIN and not soft and height >= max(1.25 * LOWEST * side, 1.1 * width)
        on_a_rule = depth * exposure < 3 * float(np.sort(relief.rules[y, x])[len(x) // 5])
        if on_a_rule or not (slender or clogged):
            continue

        inward = inset[(y * to_inset[0]).astype(int), (x * to_inset[1]).astype(int)]
        if not _belongs_to_an_edge(relief, box, inward, rise * exposure, slenderness):
            weight = FOLIO if abs(top / len(ink) - 0.5) > 0.35 else 1
            yield x.mean() / side, y.mean() / side, weight * perimeter / 2 / side * min(depth, 60)


def _belongs_to_an_edge(
    relief: Relief, box: tuple[slice, slice], inward: Plane, rise: float, slenderness: float
) -> bool:
    """Whether a stroke is a nick, a stitch or a crack. `inward` is from the paper's outline."""
    if inward.max() > MARGIN:
        return False
    if inward.min() < RIM and inward.max() < 6 * RIM:
        return True
    if np.ptp(relief.ground[box]) > max(relief.depth[box].max(), PLAIN):
        return True  # the corner of a clip or a tear
    rows, columns = box
    plumb = relief.edges[1]
    # The sewing lies down a side. The corners are spared, since folio numbers go there.
    if inward.max() < SEWING and 0.08 < rows.start / len(plumb) < 0.9:
        beside = plumb[rows, max(columns.start - 12, 0) : columns.stop + 12]
        return bool(beside.max() > max(0.12 * rise, 3))
    # Damage lies along its edge, whereas a number stands across its ruled line. The more a thing is
    # like a letter, the stronger the edge must be.
    edge = relief.edges[rows.stop - rows.start > columns.stop - columns.start][box].max()
    return bool(edge > rise * np.interp(slenderness, (SLENDER, 2 * SLENDER), (0.2, 0.7)))


def _side(page: Grey) -> float:
    """The long side, or less on a strip, whose letters go by its height."""
    return min(max(page.shape), 1.7 * min(page.shape))


def _ink(relief: Relief, exposure: float) -> Grey:
    """A mask of what is deeper than the grain and the ruling, each thing cut at half its depth."""
    half = cv2.dilate(relief.depth, np.ones((7, 7), np.uint8)) // 2
    floor = cv2.max(half, cv2.convertScaleAbs(relief.rules, alpha=1.5, beta=3))
    least = int(max(FAINTEST * exposure, 3 * relief.grain))
    return ((relief.depth > floor) & (relief.depth > min(least, 255))).astype(np.uint8)
