"""Tells the nicks, stitches and corners round a leaf's edge from what is written in its margin.

Lengths are shares of the page's long side. They were set on the real margins of the corpus's
tuning pages, with and without folio numbers.
"""

from functools import cache

import cv2
import numpy as np

from orientation.geometry.relief import Relief
from orientation.geometry.strokes import Grey, reduce

Box = tuple[slice, slice]

RIM, SEWING, MARGIN = 0.006, 0.035, 0.12
"""How far in from the paper's outline reach its own edge, the binding, and the leaves beneath."""
SPRAWL = 0.25
"""An unbroken outline of this length is longer than any word."""


class Edges:
    """The edges of one page. `paper` is a mask at any scale, and `side` the long side in pixels."""

    def __init__(self, relief: Relief, paper: Grey, side: float) -> None:
        self._relief, self._side = relief, side
        height, width = relief.rise.shape
        self._scale = np.divide(paper.shape, (height, width))
        inset = cv2.distanceTransform(np.pad(paper, 1), cv2.DIST_C, 3)[1:-1, 1:-1]
        self._inset = inset / self._scale[0] / side
        middle = np.s_[height // 4 : -height // 4 : 3, width // 4 : -width // 4 : 3]
        # Outlines weaker than the grain or the ruling would join everything to the edge.
        self._floor = max(3, 1.3 * np.percentile(relief.rise[middle], 98))
        self._outlines = cache(self._find_outlines)

    def own(self, outline: np.ndarray, box: Box, rise: float) -> bool:
        """Whether the stroke with these (x, y) points and this rise is part of an edge."""
        x, y = outline.T
        inward = self._inset[(y * self._scale[0]).astype(int), (x * self._scale[1]).astype(int)]
        if inward.max() > MARGIN:
            return False
        if inward.min() < RIM and inward.max() < 6 * RIM:
            return True
        rows, columns = box
        plumb = self._relief.plumb
        # The sewing lies down a side. The corners are spared, since folio numbers go there.
        if inward.max() < SEWING and 0.08 < rows.start / len(plumb) < 0.9:
            beside = plumb[rows, max(columns.start - 12, 0) : columns.stop + 12]
            if beside.max() > max(0.12 * rise, 3):
                return True
        # Writing is an island. Damage runs on into an edge that is a fair part as steep.
        level = max(self._floor, 2 ** np.floor(np.log2(max(rise, 1) / 3)))
        return bool(self._outlines(level)[y // 2, x // 2].mean() > 0.5)

    def _find_outlines(self, level: float) -> np.ndarray:
        """At half size, the pixels steeper than `level` that sprawl or reach the frame."""
        steep = np.pad(reduce(self._relief.rise, 2) > level, (0, 1), mode="edge")
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(steep.astype(np.uint8))
        edge = boxes[:, 2:4].max(axis=1) > SPRAWL * self._side / 2
        edge[np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = True
        edge[0] = False
        return np.take(edge, labels.astype(np.intp))
