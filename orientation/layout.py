"""Heatmaps of where a page's ink lies, and the SVM that scores them.

After Copienator's upside-down detector. Its fixed grey thresholds fail on pencil and on film, so
the masks are cut from the ink map instead.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from orientation.reading import TURNS
from orientation.turning import turned_view
from orientation.views import Floats, Grey, halved, to_shape

_GRID = 48
"""Divides into 8, 12, 16 and 24, so one square grid serves both heatmaps in every turn."""


def writing_box(mask: Grey, margin: int) -> tuple[slice, slice]:
    """Rows and columns from the 0.5th to the 99.5th percentile of the ink, and a margin."""
    spans = []
    for axis in (1, 0):
        total = np.cumsum(cv2.reduce(mask, axis, cv2.REDUCE_SUM, dtype=cv2.CV_32S))
        first, last = np.searchsorted(total, [0.005 * total[-1], 0.995 * total[-1]])
        spans.append(slice(max(first - margin, 0), last + margin + 1) if total[-1] else slice(None))
    return spans[0], spans[1]


def heatmaps(ink: Grey) -> Floats:
    """(4, 1440): for each candidate turn, three masks on two grids."""
    small = halved(halved(ink))
    peak = max(int(np.percentile(small[::3, ::3], 99)), 8)
    strong, faint = ((small > peak * share).view(np.uint8) * np.uint8(255) for share in (0.4, 0.15))
    masks = (strong, strong[writing_box(strong, 3)], faint)
    squares = np.stack([to_shape(mask, _GRID, _GRID) for mask in masks], axis=2).astype(np.float32)
    candidates = np.stack([turned_view(squares, turn) for turn in TURNS]).transpose(0, 3, 1, 2)
    fine = sum(candidates[:, :, row::2, column::3] for row in range(2) for column in range(3))
    fine = np.asarray(fine)
    coarse = sum(fine[:, :, row::2, column::2] for row in range(2) for column in range(2))
    grids = [np.reshape(grid, (4, 3, -1)) for grid in (coarse, fine)]
    unit = [np.sqrt(grid / np.maximum(grid.sum(axis=2, keepdims=True), 1)) for grid in grids]
    return np.concatenate(unit, axis=2).reshape(4, -1)


@dataclass(frozen=True, slots=True)
class LayoutSvm:
    """An RBF SVM, made small by standardised principal components and Nyström's landmarks."""

    mean: Floats
    components: Floats
    """(k, 1440), scaled so that the kernel is exp(-distance²)."""
    landmarks: Floats
    weights: Floats

    def __call__(self, maps: Floats) -> Floats:
        """(..., 4, 1440) heatmaps to (..., 4) scores that sum to 0; higher is more upright."""
        if not maps.size:
            return np.zeros(maps.shape[:-1])
        # einsum, because a matrix product may start threads.
        points = np.einsum("...f,kf->...k", maps - self.mean, self.components)
        kernel = np.exp(-np.square(points[..., None, :] - self.landmarks).sum(axis=-1))
        scores = (kernel * self.weights).sum(axis=-1)
        return np.asarray(scores - scores.mean(axis=-1, keepdims=True))
