"""Finds what a treatment leaves to a worker: the paper, the gutter and the tilt. Runs on one."""

from dataclasses import replace
from typing import cast

import cv2
import numpy as np

from ingest.affine import Affine, Box
from ingest.derivatives.shaping import WHOLE, cut_out, levelling, outline_of, shaped
from ingest.derivatives.treatment import Measured, Treatment
from orientation.geometry.blank import is_blank
from orientation.geometry.crop import find_crop
from orientation.geometry.gutter import Gutter, cut_at, find_gutter
from orientation.geometry.lines import Lines
from orientation.geometry.skew import MIN_TILT, measure_skew
from orientation.geometry.strokes import Plane
from orientation.reading import Writing
from orientation.resampling import Pixels, Size, size_of


def measured(
    page: Pixels, grey: Pixels, asked: Treatment, writing: Writing, find_blanks: bool
) -> Measured:
    """`page` is upright, and `grey` is the same at the size for reading, which suffices for lines.

    The gutter, the tilt and blankness are measured within the crop.
    """
    found = find_crop(page) if asked.crop == "find" else None
    outline = found.outline if found and not found.doubt else None
    if asked.crop == "find":
        asked = replace(asked, crop=None if outline is None else _around(outline.clip(0, 1)))
    box = asked.crop if isinstance(asked.crop, tuple) else WHOLE
    paper, to_page = cut_out(grey, box)
    whole = Lines(paper)
    gutter = cut_at(asked.cut) if isinstance(asked.cut, float) else None
    if asked.cut == "find" and (gutter := find_gutter(whole)) and box != WHOLE:
        gutter = _in_frame(gutter, to_page)
    parts = []
    for part in _halves(asked, gutter, box):
        is_dropped = find_blanks and is_blank(_unstraightened(page, part))
        if part.skew == "find":
            tilt = measure_skew(Lines(_unstraightened(grey, part)) if part.half else whole, writing)
            part = replace(part, skew=tilt if abs(tilt) >= MIN_TILT else 0)
        if outline is not None:
            part = replace(part, crop=_crop(outline, part, size_of(page)))
        parts.append((part, is_dropped))
    middle = round((gutter.left_end + gutter.right_start) / 2, 3) if gutter else None
    return Measured(parts, gutter.doubt if gutter else "", found.doubt if found else "", middle)


def _unstraightened(pixels: Pixels, part: Treatment) -> Pixels:
    return shaped(pixels, replace(part, skew=0), None)[0]


def _in_frame(gutter: Gutter, to_page: Affine) -> Gutter:
    """A slanting gutter reaches further to each side at the frame's head and foot."""
    slant = gutter.slant * to_page.a / to_page.e
    above, below = to_page.f, 1 - to_page.f - to_page.e
    right, left = (below, above) if slant > 0 else (above, below)
    left_end = to_page.point(gutter.left_end, 0)[0] + abs(slant) * right
    right_start = to_page.point(gutter.right_start, 0)[0] - abs(slant) * left
    return Gutter(round(left_end, 4), round(right_start, 4), gutter.doubt, round(slant, 4))


def _halves(asked: Treatment, gutter: Gutter | None, box: Box) -> list[Treatment]:
    """A crop that keeps only one page of a spread leaves nothing to cut."""
    if not gutter or gutter.doubt:
        return [replace(asked, cut=None)]
    if box != WHOLE and not box[0] < gutter.right_start < gutter.left_end < box[2]:
        return [replace(asked, cut=None)]
    return [
        replace(asked, half="left", cut=(0, gutter.left_end), slant=gutter.slant),
        replace(asked, half="right", cut=(gutter.right_start, 1), slant=gutter.slant),
    ]


def _crop(outline: Plane, part: Treatment, size: Size) -> Box | None:
    """The level box round the part's share of the outline; None if that trims nothing."""
    own = np.array(outline_of(part), np.float32)
    # OpenCV's tolerances are meant for pixels.
    _, shared = cv2.intersectConvexConvex(outline * 1000, own * 1000)
    if shared is None or len(shared) < 3:
        return None
    matrix = np.reshape(levelling(size, float(part.skew)), (2, 3))
    kept, whole = (
        _around(corners.reshape(-1, 2) @ matrix[:, :2].T + matrix[:, 2])
        for corners in (shared / 1000, own)
    )
    return None if np.allclose(kept, whole, atol=0.002) else kept


def _around(points: Plane) -> Box:
    ends = np.concatenate([points.min(axis=0), points.max(axis=0)])
    return cast(Box, tuple(round(float(end), 4) + 0.0 for end in ends))
