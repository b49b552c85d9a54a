"""Whether a page has nothing on it. A doubtful page is never blank, since dropping it loses it."""

import cv2
import numpy as np

from orientation import detect
from orientation.geometry.crop import find_crop
from orientation.geometry.marks import mark_scores
from orientation.geometry.paper import paper_tone
from orientation.geometry.strokes import Grey, Plane, morphed, reduce

SMALLEST = 64
"""Pixels. On a page with a shorter side, a mark cannot be told from an edge."""

BOLD = 30
"""Grey levels from the paper's tone that foxing and show-through seldom reach over any length."""

SEAL = 0.025
"""The share of the long side from which a solid shape is no spot or punched hole: 7 mm on A4."""

MARKED = 2.2
"""The mark network's log odds from which a leaf is kept. The tuning leaves with one real mark,
which it never saw, score 4.1 or more, and most blank ones 2.0 or less."""

OPEN_PAPER = 1.7
"""Added away from the leaf's edges, where no sewing or wear explains a stroke. It was raised until
the three faintest real marks of the benchmark were kept."""

LEGIBLE = 3
"""Places where the detector reads unmirrored writing. No blank tuning leaf has more than one."""


def is_blank(grey: Grey) -> bool:
    """True for bare paper, whatever its grain, foxing, ruling, surroundings and show-through."""
    if min(grey.shape) < SMALLEST:
        return bool(np.ptp(grey) < 8)
    # A whole page of writing as blurred as show-through still reads, and show-through does not.
    return strongest_mark(grey) < MARKED and len(detect(grey).patches) < LEGIBLE


def strongest_mark(grey: Grey) -> float:
    """In log odds; infinite for a picture, a seal or plain writing."""
    paper = small = reduce(grey, round(max(grey.shape) / 500))
    leaf, kept = np.ones_like(small), np.ones_like(small)
    if (found := find_crop(grey)) and not found.doubt:
        leaf, kept = _mask(found.leaf, small), _mask(found.outline, small)
        left, top, width, height = cv2.boundingRect(leaf)
        paper = small[top : top + height, left : left + width]
    if _has_bold_shapes(paper):
        return np.inf
    # Only the rim of the backdrop goes unexamined: a slip or a caption may lie further in.
    rim = min(kept.shape) // 8
    kept[rim:-rim, rim:-rim] = 1
    is_open = morphed(np.pad(leaf, 1), cv2.MORPH_ERODE, max(paper.shape) // 12 | 1)[1:-1, 1:-1]
    bonus = np.where(kept, OPEN_PAPER * is_open, -np.inf)
    # Paper of a middling tone may be a dim positive or a thin negative.
    tone, strongest = paper_tone(paper), -np.inf
    for view, ground in [(grey, tone)] * (tone > 40) + [(~grey, 255 - tone)] * (tone < 125):
        scores = mark_scores(view, ground)
        scores += cv2.resize(bonus, scores.shape[::-1], interpolation=cv2.INTER_NEAREST)
        strongest = max(strongest, float(scores.max()))
    return strongest


def _mask(outline: Plane, like: Grey) -> Grey:
    """Of the rectangle round an outline, which takes in a torn or shaded corner."""
    corners = cv2.boxPoints(cv2.minAreaRect((outline * like.shape[::-1]).astype(np.float32)))
    mask = cv2.fillConvexPoly(np.zeros_like(like), np.rint(corners).astype(np.int32), 1)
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
