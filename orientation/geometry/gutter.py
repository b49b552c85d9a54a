"""Whether a frame is a spread, and where to cut it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from orientation.geometry.columns import BANDS, survey
from orientation.geometry.folds import find_fold
from orientation.geometry.lines import Lines
from orientation.geometry.paper import as_positive, find_paper
from orientation.geometry.pictures import is_card, is_picture
from orientation.geometry.strokes import Grey, reduce

OVERLAP = 0.01
"""The share of the width that each half keeps beyond the gutter."""

NARROWEST, WIDEST = 0.75, 3.2
"""A spread's width over its height. Beyond these lie single leaves, and strips such as pechas."""

CROOKED = 2.5
"""Degrees of tilt from which a thin fold smears, so that the frame is searched again, level."""


@dataclass(frozen=True, slots=True)
class Gutter:
    """The left half is columns [0, left_end) and the right [right_start, 1), in widths."""

    left_end: float
    right_start: float
    doubt: str = ""
    """Why the frame should stay whole and be listed, as a clause; empty when the cut is sure."""
    slant: float = 0
    """How much further right it lies at the foot than at the head, in widths. Each half's edge
    then runs at this slant, and reaches the column given above at one end only."""


def cut_at(fraction: float) -> Gutter:
    """A plumb cut at this fraction of the upright width, with the usual overlap."""
    return _between(fraction, fraction)


def find_gutter(frame: Grey | Lines) -> Gutter | None:
    """Where to cut an upright spread; None for a single leaf, a fold-out, a picture or a card."""
    lines = frame if isinstance(frame, Lines) else Lines(frame)
    height, width = lines.grey.shape
    if height < 4 * BANDS or width < NARROWEST * height:
        return None
    page = as_positive(reduce(lines.page, 2))
    gutter = _search(lines, page, 0)
    is_sure = gutter and not gutter.doubt
    if gutter and is_sure and abs(gutter.slant) * width < np.tan(np.radians(CROOKED)) * height:
        return gutter
    tilt = lines.tilt("horizontal", 20)
    if tilt and abs(tilt) > CROOKED:
        level = _search(lines, page, tilt)
        return level if level and not (is_sure and level.doubt) else gutter
    return gutter


def _search(lines: Lines, page: Grey, tilt: float) -> Gutter | None:
    """Level the frame by `tilt` degrees, find the fold of its paper, and carry that back."""
    (frame_height, frame_width), strokes = page.shape, lines.strokes
    level = cv2.getRotationMatrix2D((frame_width / 2, frame_height / 2), tilt, 1)
    if tilt:
        size = frame_width, frame_height
        page = cv2.warpAffine(page, level, size, borderMode=cv2.BORDER_REPLICATE).astype(np.uint8)
        strokes = cv2.warpAffine(strokes, level, size).astype(np.float32)
    left, top, width, height = cv2.boundingRect(find_paper(page))
    if height < 2 * BANDS or not NARROWEST <= width / height <= WIDEST:
        return None
    paper = np.s_[top : top + height, left : left + width]
    fold = find_fold(survey(page[paper], strokes[paper]), width / height)
    if fold is None or (not fold.shaded and is_card(page[paper], fold)):
        return None
    if is_picture(page[paper], fold, lines.grey):
        if fold.doubt or not fold.shaded:
            return None
        fold = replace(fold, doubt="it may be one picture, and not two pages of pictures")
    ends = [
        (left + column + fold.lean * (row - height / 2), top + row, 1)
        for column in (fold.start, fold.end)
        for row in (0, height)
    ]
    across, down = cv2.invertAffineTransform(level) @ np.transpose(ends)
    across, down = across / frame_width, down / frame_height
    slant = round(float((across[1] - across[0]) / (down[1] - down[0])), 4)
    if abs(slant) <= OVERLAP:
        return _between(across.min(), across.max(), fold.doubt)
    at_middle = across - slant * (down - 0.5)
    first, last = at_middle.min() - abs(slant) / 2, at_middle.max() + abs(slant) / 2
    return replace(_between(first, last, fold.doubt), slant=slant)


def _between(first: float, last: float, doubt: str = "") -> Gutter:
    """Halves that both hold all of a gutter that slants from `first` to `last`."""
    left_end, right_start = min(last + OVERLAP, 1), max(first - OVERLAP, 0)
    return Gutter(round(float(left_end), 4), round(float(right_start), 4), doubt)
