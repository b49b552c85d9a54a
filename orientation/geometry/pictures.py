"""Tells a picture and a postcard, which both may have a line down the middle, from a spread.

`page` is positive, cropped to its paper, and about 550 pixels long. The bars were set on the
tuning collections' real spreads and pictures, and on drawn cards.
"""

import cv2
import numpy as np

from orientation import detect
from orientation.geometry.folds import Fold
from orientation.geometry.strokes import Grey, morphed

EVEN = 0.08
"""The share of its tone by which paper changes down a column, once the ink is taken off."""
PAGE, PLAIN_PAGE = 0.7, 0.95
"""Shares of bare paper: that a spread's barer page has, and that no picture has on both sides."""
RULE = 14
"""Grey levels by which a printed rule stands out."""


def is_picture(page: Grey, fold: Fold, frame: Grey) -> bool:
    """`frame` is the whole scan at full size, and is read only if the tones leave doubt."""
    least, most = sorted(map(_bareness, np.hsplit(page, [int(fold.start)])))
    return most < PAGE or (least < PLAIN_PAGE and detect(frame).state == "no writing")


def is_card(page: Grey, fold: Fold) -> bool:
    """Whether a fine line near the fold ends on open paper at both ends, as no fold does."""
    height, width = page.shape
    reach, rows = width // 12, np.arange(height)[:, None]
    middle = (fold.start + fold.end) / 2 + fold.lean * (rows - height / 2)
    strip = page[rows, (middle.astype(int) + np.arange(-reach, reach + 1)).clip(0, width - 1)]
    fine = morphed(morphed(strip, cv2.MORPH_BLACKHAT, 1, 7), cv2.MORPH_DILATE, 1, 5)
    lines = morphed(morphed(fine, cv2.MORPH_CLOSE, 3, 1), cv2.MORPH_OPEN, height // 8 | 1, 1) > RULE
    column = int(lines.sum(axis=0).argmax())
    ruled = np.flatnonzero(lines[:, column])
    if ruled.size < 0.35 * height or ruled[0] < 6 or ruled[-1] >= height - 6:
        return False
    # Where a fold ends, it meets a clip, or the book's own edge runs across.
    tones, beyond = np.percentile(strip, 80, axis=1), height // 20
    darkest = strip[:, max(column - 3, 0) : column + 6].min(axis=1)
    past = darkest[ruled[0] - 6 : ruled[0] - 2], darkest[ruled[-1] + 3 : ruled[-1] + 7]
    if max(end.min() for end in past) < (1 - EVEN) * np.median(tones):
        return False
    ends = (tones[max(end - beyond, 3) : min(end + beyond, height - 3)] for end in ruled[[0, -1]])
    return all(np.ptp(end) < EVEN * np.median(tones) for end in ends)


def _bareness(page: Grey) -> float:
    """The share of it that is as even from head to foot as paper is, and a picture is not."""
    top, left = (side // 12 + 1 for side in page.shape)
    bare = morphed(np.ascontiguousarray(page), cv2.MORPH_CLOSE, 7)[top:-top:3, left:-left:3]
    head, foot = (np.median(third) for third in np.array_split(bare, 3)[::2])
    fall_off = 0.75 * (foot - head) * np.linspace(-1, 1, len(bare))[:, None]
    shares = []
    for lit in bare, bare - fall_off:  # A lamp may light one end more.
        tone = np.median(lit, axis=0)
        shares.append(float(np.mean(np.abs(lit - tone) < EVEN * (tone + 30))))
    return max(shares)
