"""What each column of a frame holds: writing, or a line down the page."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from orientation.geometry.strokes import Grey, Plane, ink_strength

BANDS = 20
LEANS = np.tan(np.radians(sorted(np.arange(-5, 5.1, 0.25), key=abs)))
"""Columns a row. A gutter may be this far from plumb. The plumb line is first."""


@dataclass(frozen=True, slots=True)
class Columns:
    """Arrays of shape (len(LEANS), width): a value for each line through the middle row."""

    writing: Plane
    """The share of the line that lies on writing."""
    crossed: Plane
    """The share of the line that has unbroken writing to both sides."""
    seam: Plane
    """Grey levels by which a dark line or a change of tone stands out along most of the line."""
    through: Plane
    """The same, in the head and foot margins, where a table's rules have stopped."""
    shadow: Plane
    """The part of `seam` that is too broad to be a rule."""


def survey(page: Grey, strokes: Plane) -> Columns:
    """Measure a positive page that is cropped to its paper, with its strokes at the same size."""
    height, width = page.shape
    words = _words(strokes)
    unbroken = cv2.erode(words, _row(width * 0.035))

    rows = height // BANDS
    bands = page[(height - rows * BANDS) // 2 :][: rows * BANDS].reshape(BANDS, rows, width)
    # A band's lighter rows show the paper between the lines of writing.
    tone = np.sort(np.ascontiguousarray(bands.swapaxes(1, 2), np.float32))[
        ..., rows * 2 // 3
    ].copy()
    valley = cv2.morphologyEx(tone, cv2.MORPH_BLACKHAT, _row(width * 0.12))
    broad = cv2.morphologyEx(tone, cv2.MORPH_CLOSE, _row(width * 0.009))
    shadow = cv2.morphologyEx(broad, cv2.MORPH_BLACKHAT, _row(width * 0.12))
    step = cv2.morphologyEx(tone, cv2.MORPH_GRADIENT, _row(3))
    seam = _along(cv2.dilate(np.maximum(valley, step), _row(3)), height)
    return Columns(
        writing=_along(_banded(words), height).mean(axis=0),
        crossed=_along(_banded(unbroken), height).mean(axis=0),
        seam=_lower_quartile(seam),
        through=np.minimum(seam[:2].max(axis=0), seam[-2:].max(axis=0)),
        shadow=_lower_quartile(_along(shadow, height)),
    )


def _words(strokes: Plane) -> Grey:
    """A mask of the writing, with the gaps between letters filled."""
    height, width = strokes.shape
    inner = strokes[height // 12 : height - height // 12, width // 12 : width - width // 12]
    grain = float(np.percentile(inner[::3, ::3], 10))
    inked = strokes > max(0.25 * ink_strength(inner), 2.5 * grain, 0.5)
    words = cv2.morphologyEx(inked.astype(np.uint8), cv2.MORPH_CLOSE, _row(width * 0.008))
    # The paper's ragged head and foot run across the gutter too.
    words[: height // 25] = words[height - height // 25 :] = 0
    return np.asarray(words, np.uint8)


def _lower_quartile(bands: Plane) -> Plane:
    """Over the first axis. Keeping the least few is several times quicker than sorting them all."""
    least = np.full((BANDS // 4 + 1, *bands.shape[1:]), 255, np.uint8)
    for band in bands.astype(np.uint8):
        np.minimum(least[1:], np.maximum(least[:-1], band), out=least[1:])
        np.minimum(least[0], band, out=least[0])
    return np.asarray(least[-1], np.float32)


def _row(length: float) -> Grey:
    return np.ones((1, int(length) | 1), np.uint8)


def _banded(mask: MatLike) -> MatLike:
    size = (mask.shape[1], BANDS)
    return cv2.resize(mask.astype(np.float32), size, interpolation=cv2.INTER_AREA)


def _along(bands: MatLike, height: int) -> Plane:
    """(BANDS, width) to (BANDS, len(LEANS), width): what each leaning line meets in each band."""
    rows = ((np.arange(BANDS) + 0.5) / BANDS - 0.5) * height
    shifts = np.rint(rows[:, None] * LEANS).astype(int)
    margin = shifts.max()
    padded = np.pad(bands, ((0, 0), (margin, margin)), mode="edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, bands.shape[1], axis=1)
    return np.asarray(windows[np.arange(BANDS)[:, None], shifts + margin], np.float32)
