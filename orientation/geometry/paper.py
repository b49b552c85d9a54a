"""Where the paper lies in a frame that also shows film, cloth or a table."""

import cv2
import numpy as np

from orientation.geometry.strokes import Grey
from orientation.polarity import is_negative

BACKDROP = 0.45
"""How far a backdrop's tone is from the paper's, as a share of the way to black (or, on a
negative, to white). Wide enough for a browned leaf beside a fresh one, as in the tuning pages."""


def paper_tone(page: Grey) -> float:
    """The median grey of the middle of the frame."""
    height, width = page.shape
    middle = page[height // 5 : height - height // 5 : 3, width // 5 : width - width // 5 : 3]
    return float(np.median(middle))


def find_paper(page: Grey) -> Grey:
    """A mask of the paper's convex outline, so that a dark plate or a tear lies inside it."""
    tone = paper_tone(page)
    smooth = cv2.medianBlur(page, 5)
    darkest = tone * (1 - BACKDROP) if tone > 70 else 0
    lightest = 255 - (255 - tone) * (1 - BACKDROP) if tone < 100 else 255
    like = ((smooth >= darkest) & (smooth <= lightest)).astype(np.uint8)
    # Opening parts the paper from a ruler or a film's light rim that touches it.
    parted = cv2.morphologyEx(like, cv2.MORPH_OPEN, np.ones((7, 7), np.uint8))
    pieces, _ = cv2.findContours(parted, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not pieces:
        return np.ones_like(page)
    areas = [cv2.contourArea(piece) for piece in pieces]
    leaves = [piece for piece, area in zip(pieces, areas, strict=True) if area >= max(areas) / 5]
    paper = np.zeros_like(page)
    cv2.fillConvexPoly(paper, cv2.convexHull(np.concatenate(leaves)), 1)
    return paper


def as_positive(page: Grey) -> Grey:
    """The page with its ink darker than its paper, whichever it was."""
    height, width = page.shape
    # Every third pixel, since a median is many times quicker up to five of them.
    middle = page[height // 8 : -height // 8 : 3, width // 8 : -width // 8 : 3].copy()
    departures = cv2.subtract(middle, cv2.medianBlur(middle, 5), dtype=cv2.CV_32F)
    return 255 - page if is_negative(np.asarray(departures, np.float32)) else page
