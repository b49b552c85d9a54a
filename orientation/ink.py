"""The ink rules: which way the lines run, and whether more ink rises from them than hangs.

After Tetrak, "Which way up is the page?".
"""

import cv2
import numpy as np

from orientation.polarity import is_negative
from orientation.views import Floats, Grey, halved, to_shape

BLOCKS = 12
STRIPS = 8
MIN_LINES = 5


def ink_of(page: Grey) -> Grey:
    """How much darker each pixel is than its surroundings; lighter, on a negative."""
    small = halved(halved(page))
    around = np.asarray(cv2.blur(small, (7, 7)), np.uint8)
    if is_negative(small[::2, ::2].astype(np.float32) - around[::2, ::2]):
        page, around = ~page, ~around
    # Film borders and gutters hold no ink.
    tones = around[::4, ::4].ravel()
    paper = np.partition(tones, at := 3 * len(tones) // 4)[at]
    around = around * (around > paper // 2)
    ink = cv2.subtract(to_shape(around, *page.shape), page)
    return np.asarray(cv2.threshold(ink, 6, 0, cv2.THRESH_TOZERO)[1], np.uint8)


def block_votes(ink: Grey) -> Floats:
    """(12, 12): log(variance of row means ÷ variance of column means); NaN for no vote."""
    if min(ink.shape) < 4 * BLOCKS:
        return np.full((BLOCKS, BLOCKS), np.nan)
    height, width = ink.shape[0] // BLOCKS, ink.shape[1] // BLOCKS
    ink = ink[: height * BLOCKS, : width * BLOCKS]
    rows = _strip_means(ink, BLOCKS, 1).reshape(BLOCKS, BLOCKS, height).swapaxes(0, 1)
    columns = _strip_means(ink, BLOCKS, 0).reshape(BLOCKS, BLOCKS, width)
    mean = rows.mean(axis=2)
    peak = np.maximum(rows.max(axis=2), columns.max(axis=2))
    votes = np.log((rows.var(axis=2) + 1e-9) / (columns.var(axis=2) + 1e-9))
    return np.where((mean > 0.005) & (mean < 0.5) & (peak <= 8 * mean), votes, np.nan)


def direction(votes: Floats) -> float:
    """Above 1 the lines run across, below -1 down; between them the rule cannot tell."""
    cast = votes[~np.isnan(votes)]
    return float(np.median(cast)) if cast.size else 0.0


def up_share(ink: Grey, *, across: bool = True) -> float:
    """Of the ink outside the lines' bodies, the share above them (left, for lines that run down).

    About 2/3 for upright Latin writing; 1/2 when there are too few lines to tell.
    """
    if min(ink.shape) < STRIPS:
        return 0.5
    profiles = np.rint(_strip_means(ink, STRIPS, int(across)) * 2**16)
    # Whole numbers keep the sums exact, and so the mirror. Zeros part one strip from the next.
    sharp = np.pad(profiles, [(0, 0), (6, 6)]).ravel()
    profile = np.convolve(sharp, [1, 2, 3, 2, 1], "same")
    slope = np.sign(np.diff(profile))
    moves = np.flatnonzero(slope)
    troughs = (slope[moves[:-1]] < 0) & (slope[moves[1:]] > 0)
    # In half rows, so that a valley lies in the exact middle of a flat stretch.
    valleys = moves[:-1][troughs] + moves[1:][troughs] + 2
    halves = np.repeat(profile, 2)
    # A shallow valley is a ripple within a line.
    humps = np.maximum.reduceat(halves, np.append(0, valleys))
    starts = np.append(0, valleys[halves[valleys] < np.maximum(humps[1:], humps[:-1]) / 2])
    line = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(halves)))
    peaks = np.maximum.reduceat(halves, starts)
    body = halves > peaks[line] / 2
    passed = np.cumsum(body, dtype=np.intp)
    rising = np.equal(passed, (passed - body)[starts][line])
    # Smoothing finds the lines, but would spill their bodies into what is measured.
    outside = np.bincount(line, np.repeat(sharp, 2) * ~body)
    above = np.bincount(line, np.repeat(sharp, 2) * rising)
    lines = (peaks > 0.25 * np.percentile(peaks, 90)) & (outside > 0)  # Not specks.
    if np.count_nonzero(lines) < MIN_LINES:
        return 0.5
    return float(np.median(above[lines] / outside[lines]))


def _strip_means(ink: Grey, count: int, axis: int) -> Floats:
    """(count, length), from 0 to 1: the means along `axis` of equal strips, centred on the page."""
    length = ink.shape[axis]
    edges = [length * index // count for index in range(count // 2)]
    # Measured from both ends, with any odd pixel left out, a half turn gives the same strips.
    spans = list(zip(edges, [*edges[1:], length // 2], strict=True))
    spans += [(length - end, length - start) for start, end in reversed(spans)]
    strips = [ink[:, start:end] if axis else ink[start:end] for start, end in spans]
    sums = [cv2.reduce(strip, axis, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel() for strip in strips]
    return np.asarray(np.array(sums) / [[255 * (end - start)] for start, end in spans])
