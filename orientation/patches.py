"""Where on a page to look for writing, and cutting patches there."""

import cv2
import numpy as np
from numpy.typing import NDArray

from orientation.views import Floats, Grey, halved, padded

SIDE = 96
"""Of a patch, in pixels."""
CELL = 16
"""Pixels to one value of the texture map."""

Points = NDArray[np.intp]
"""(n, 2): rows and columns."""


def texture(image: Grey) -> Floats:
    """How much each cell's surroundings look like strokes, of either polarity; 0 is flat.

    Edges and rulings change in one direction only and writing in both. The root lets pencil compete
    with ornaments.
    """
    small = padded(halved(image), CELL // 2)
    wide = cv2.copyMakeBorder(small, 0, 1, 0, 1, cv2.BORDER_REPLICATE)
    # The gain keeps faint strokes through integer means, and caps what harsh ones can score.
    down, across = (
        halved(halved(cv2.convertScaleAbs(cv2.absdiff(small, moved), alpha=4)))
        for moved in (wide[1:, :-1], wide[:-1, 1:])
    )
    strokes = halved(np.minimum(down, across)).astype(np.float32)
    grain = np.partition(strokes.ravel(), strokes.size // 5)[strokes.size // 5]
    strokes = np.sqrt(np.maximum(strokes - 0.9 * grain, 0))
    return np.asarray(cv2.GaussianBlur(strokes, (5, 5), 1.3), np.float32)


class Places:
    """The best point in each square of `side` pixels of an image, each handed out once."""

    def __init__(self, cells: Floats, side: int = SIDE, apart: int = SIDE // 4) -> None:
        """`cells` has a merit for every `CELL` pixels, such as `texture` gives."""
        span = side // CELL
        self._reach = max(SIDE, 0.5 * CELL * float(np.sqrt(cells.size)))
        self._apart = apart
        cells = padded(cells, span, cv2.BORDER_CONSTANT)
        rows, columns = cells.shape[0] // span, cells.shape[1] // span
        squares = cells.reshape(rows, span, columns, span).swapaxes(1, 2).reshape(-1, span * span)
        corners = np.array(np.divmod(np.arange(len(squares)), columns)) * span
        best = corners + np.divmod(squares.argmax(axis=1), span)
        self.points: Points = best.T * CELL + CELL // 2
        self._left = squares.max(axis=1)
        self._room = np.ones(len(squares))

    def spread(self, count: int) -> Points:
        """Good places that lie apart from those already taken."""
        taken = [self._take(self._left * self._room) for _ in range(count)]
        return self.points[[index for index in taken if index is not None]]

    def favouring(self, weights: Floats, count: int) -> Points:
        """Good places where `weights`, one for each of `points`, are high."""
        taken = [self._take(self._left * weights) for _ in range(count)]
        return self.points[[index for index in taken if index is not None]]

    def _take(self, merit: Floats) -> int | None:
        index = int(merit.argmax())
        if merit[index] <= 0:
            return None
        distance = np.hypot(*(self.points - self.points[index]).T)
        self._left[distance < self._apart] = 0
        self._room = np.minimum(self._room, np.sqrt(distance / self._reach))
        return index


def cut(image: Grey, centres: Points, side: int = SIDE) -> Grey:
    """(n, side, side) squares, moved to lie within the image, or padded with its tone."""
    if min(image.shape) < side:
        lacking = [max(side - length, 0) for length in image.shape]
        margins = [(lack // 2, lack - lack // 2) for lack in lacking]
        image = np.pad(image, margins, constant_values=int(np.median(image)))
    corners = np.minimum(np.maximum(centres - side // 2, 0), np.subtract(image.shape, side))
    squares = [image[top : top + side, left : left + side] for top, left in corners.tolist()]
    return np.array(squares, np.uint8).reshape(-1, side, side)
