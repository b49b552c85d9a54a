"""Whether a page has nothing on it. A doubtful page is never blank, since dropping it loses it."""

from collections.abc import Iterator

import cv2
import numpy as np

from orientation import detect
from orientation.geometry.crop import Crop, find_crop
from orientation.geometry.marks import mark_scores
from orientation.geometry.paper import paper_tone
from orientation.geometry.strokes import Grey, Plane, reduce
from orientation.resampling import Pixels, grey_of

SMALLEST = 64
"""Pixels. On a page with a shorter side, a mark cannot be told from an edge."""

BOLD = 30
"""Grey levels from the paper's tone that foxing and show-through seldom reach over any length."""

SEAL = 0.025
"""The share of the long side from which a solid shape is no spot or punched hole: 7 mm on A4."""

MARKED = 3.0
"""The mark network's log odds from which a leaf is kept. The tuning volumes' marked leaves, which
it never saw, score 6 or more. Fibres, specks and grain score 2.9 or less."""

LEGIBLE = 3
"""Places where the detector reads unmirrored writing. No blank tuning leaf has more than one."""


def is_blank(page: Pixels) -> bool:
    """True for bare paper, whatever its grain, foxing, ruling, surroundings and show-through."""
    grey = grey_of(page)
    if min(grey.shape) < SMALLEST:
        return bool(np.ptp(page, axis=(0, 1)).max() < 8)
    found = find_crop(page)
    if any(strongest_mark(view, found) >= MARKED for view in _views(page, grey)):
        return False
    # A whole page of writing as blurred as show-through still reads, and show-through does not.
    return len(detect(grey).patches) < LEGIBLE


def _views(page: Pixels, grey: Grey) -> Iterator[Grey]:
    """Coloured ink can be as light as its paper. Blue is left out, since foxing is dark in it."""
    yield grey
    if page.ndim == 3:
        yield from (np.ascontiguousarray(page[..., channel]) for channel in (0, 1))


def strongest_mark(grey: Grey, found: Crop | None) -> float:
    """In log odds; infinite for a picture, a seal or plain writing."""
    paper = reduce(grey, round(max(grey.shape) / 500))
    if found and found.has_belongings:
        return np.inf
    if found and not found.doubt:
        left, top, width, height = cv2.boundingRect(_mask(found.leaf, paper))
        paper = paper[top : top + height, left : left + width]
    if _has_bold_shapes(paper):
        return np.inf
    scores = mark_scores(grey, paper_tone(paper))
    if found and not found.doubt:
        scores = scores[_mask(found.outline, scores) > 0]
    return float(scores.max())


def _mask(outline: Plane, like: Grey | Plane) -> Grey:
    """Of the rectangle round an outline, which takes in a torn or shaded corner."""
    corners = cv2.boxPoints(cv2.minAreaRect((outline * like.shape[::-1]).astype(np.float32)))
    mask = cv2.fillConvexPoly(np.zeros(like.shape, np.uint8), np.rint(corners).astype(np.int32), 1)
    return np.asarray(mask, np.uint8)


def _has_bold_shapes(paper: Grey) -> bool:
    """Whether the paper holds a picture, a seal or plain writing. Most pages stop here."""
    (height, width), departure = paper.shape, paper.astype(np.float32)
    # Shadows, creases and ruling run from side to side, so row and column medians remove them.
    departure -= np.median(departure[::4], axis=0)
    departure -= np.median(departure[:, ::4], axis=1, keepdims=True)
    bold = (np.abs(departure) > BOLD).astype(np.uint8)
    if bold[height // 8 : height - height // 8, width // 7 : width - width // 7].mean() > 0.02:
        return True
    x, y, wide, high, area = cv2.connectedComponentsWithStats(bold)[2][1:].T
    # Clips, thumbs and torn corners reach in from the edge.
    inset = np.min([x, y, width - x - wide, height - y - high], axis=0)
    inside = inset > np.where(area > 0.6 * wide * high, width / 50, width / 12)
    return bool(np.any(inside & (np.minimum(wide, high) > SEAL * max(paper.shape))))
