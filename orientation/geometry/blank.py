"""Whether a page has nothing on it. A doubtful page is never blank, since dropping it loses it."""

import cv2
import numpy as np

from orientation.geometry.marks import has_mark
from orientation.geometry.paper import find_paper, paper_tone
from orientation.geometry.strokes import Grey, reduce

SMALLEST = 64
"""Pixels. On a page with a shorter side, a mark cannot be told from an edge."""

BOLD = 30
"""Grey levels from the paper's tone that foxing and show-through seldom reach over any length."""

SEAL = 0.025
"""The share of the long side from which a solid shape is no spot or punched hole: 7 mm on A4."""


def is_blank(grey: Grey) -> bool:
    """True for bare paper, whatever its grain, foxing, ruling, edges and faint show-through."""
    if min(grey.shape) < SMALLEST:
        return bool(np.ptp(grey) < 8)
    page = reduce(grey, -(-max(grey.shape) // 2500))
    small = reduce(page, round(max(page.shape) / 500))
    paper = find_paper(small)
    if _has_bold_shapes(small, paper):
        return False
    # Only the rim of the backdrop goes unexamined: a slip or a caption may lie further in.
    height, width = paper.shape
    rim = min(height, width) // 8
    paper[rim : height - rim, rim : width - rim] = 1
    tone = paper_tone(small)
    # Paper of a middling tone may be a dim positive or a thin negative.
    views = [(page, tone)] * (tone > 40) + [(255 - page, 255 - tone)] * (tone < 170)
    return not any(has_mark(view, paper, tone) for view, tone in views)


def _has_bold_shapes(small: Grey, paper: Grey) -> bool:
    """Whether the paper holds a picture, a seal or plain writing. Most pages stop here."""
    left, top, width, height = cv2.boundingRect(paper)
    departure = small[top : top + height, left : left + width].astype(np.float32)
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
    return bool(np.any(inside & (np.minimum(wide, high) > SEAL * max(small.shape))))
