"""Finds writing in a frame's surroundings, such as a number that was pencilled on a mount."""

from collections.abc import Iterator

import cv2
import numpy as np
from cv2.typing import Rect

from orientation.geometry import marks
from orientation.geometry.strokes import Grey, find_strokes, morphed
from orientation.resampling import Pixels, grey_of, size_of

STROKE, OVER_GRAIN = 1.2, 3.0
"""The strength from which a stroke is looked at, and how far it must exceed a cloth's weave."""
WRITTEN = 3.0
"""The mark network's log odds from which a place holds writing."""
WINDOW = 96
"""Pixels round a place that the mark network sees, on its own scale."""
WORD = 60
"""Pixels of the mask. More strokes than this are looked at in several places."""
MOST = 24
"""How many groups of strokes it looks at. Any further ones are taken for writing unseen."""
_LIFT = np.interp(range(256), (0, 15, 255), (0, 60, 255)).astype(np.uint8)


def captions(frame: Pixels, view: Grey, surroundings: Grey) -> Iterator[Rect]:
    """Boxes in the mask `surroundings`. `view` is the frame at twice the mask's size."""
    strokes = find_strokes(_lifted(view))
    grain = float(np.percentile(strokes[surroundings > 0][::3], 50))
    inked = surroundings & (strokes > max(STROKE, OVER_GRAIN * grain))
    pieces, _ = cv2.findContours(
        morphed(inked, cv2.MORPH_CLOSE, 3), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    boxes = [box for box in map(cv2.boundingRect, pieces) if min(box[2:]) >= 3]
    for count, (left, top, width, height) in enumerate(boxes):
        part = np.s_[top : top + height, left : left + width]
        _, _, _, strongest = cv2.minMaxLoc(strokes[part], inked[part])
        # The strongest stroke of a whole paragraph may be a corner of its paper.
        points = np.argwhere(inked[part])[:, ::-1]
        others = points[len(points) // 4 :: len(points) // 3] if len(points) > WORD else points[:0]
        places = (np.array([strongest, *others]) + np.add((left, top), 0.5)) / size_of(inked)
        if count >= MOST or any(_odds(frame, *place) > WRITTEN for place in places):
            yield left, top, width, height


def _lifted(grey: Grey) -> Grey:
    """So that writing shows where the paper runs into a deep shadow."""
    return np.asarray(cv2.LUT(grey, _LIFT), np.uint8)


def _odds(frame: Pixels, across: float, down: float) -> float:
    width, height = size_of(frame)
    side = min(max(8, WINDOW * max(width, height) // marks.SIDE), width, height)
    left = min(max(0, int(across * width) - side // 2), width - side)
    top = min(max(0, int(down * height) - side // 2), height - side)
    window = _lifted(grey_of(frame[top : top + side, left : left + side]))
    tone = float(np.median(window[::4, ::4]))
    # On wood or a grey cradle, a caption may be dark or light.
    views = (window, tone), (~window, 255 - tone)
    return max(float(marks.mark_scores(*view, WINDOW)[2:-2, 2:-2].max()) for view in views)
