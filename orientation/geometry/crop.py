"""What to keep of a frame that shows film, cradle or desk round its paper.

A network says where the document lies. It sees too coarsely for a pencilled number on a mount, so
whatever it would cut off is searched for strokes as well. The bars were set on the tuning
collections' real frames, and on their pages laid on drawn film, cloth and wood.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from orientation.geometry.belongings import belongings
from orientation.geometry.captions import captions
from orientation.geometry.regions import SIDE, Regions, regions_of
from orientation.geometry.strips import rulers, written_strips
from orientation.geometry.strokes import Grey, Plane, morphed, reduce
from orientation.resampling import Pixels, Size, grey_of, size_of
from orientation.turning import scaled_view

VIEW = 3 * SIDE
"""Pixels. The frame is squeezed into a square of this side, and every mask has half of it."""
MARGIN, WORTHWHILE = 0.006, 0.008
"""Shares of the long side: kept so that the leaf's edge shows, and the least that is trimmed."""
POSSIBLE, LIKELY, CERTAIN = -0.3, 0.7, 1.5
"""The network's log odds. All that may be the document is kept."""
BLUR = 5
"""Pixels of a mask over which the network's doubt spreads."""
UNCLEAR = 0.08
"""The share of the frame between the possible leaf's side and the certain one's that lists it."""
SAME = 4
"""Levels within which two colours are those of one paper."""
LINE = 0.2
"""The share of the frame from which writing is a line of the text, and no number or note."""

Points = NDArray[np.int32]
"""(n, 2): columns and rows of a mask."""


@dataclass(frozen=True, slots=True)
class Crop:
    outline: Plane
    """(n, 2): the corners of a convex shape round all that is kept, in widths and heights."""
    leaf: Plane
    """The same round the paper alone, without a margin."""
    has_belongings: bool
    """A seal, a slip or a caption lies beside the paper."""
    doubt: str
    """Why the frame should stay whole and be listed, as a clause; empty when the crop is sure."""


def find_crop(frame: Pixels) -> Crop | None:
    """None for a frame, grey or RGB, that shows nothing but its page."""
    if min(frame.shape[:2]) < max(64, max(frame.shape) / 12):
        return None
    view, side = scaled_view(frame, (VIEW, VIEW), _sampled), VIEW // 2
    regions = regions_of(reduce(view, VIEW // SIDE), side)
    leaf, certain = _hull(_paper(regions)), _hull(regions.leaf > CERTAIN)
    if leaf is None or certain is None:
        return None
    long_side = max(frame.shape) / np.array(size_of(frame), np.float32)
    if (_room(certain) < (MARGIN + WORTHWHILE) * long_side).all():
        return None
    is_unclear = (_room(certain) - _room(leaf)).max() > UNCLEAR
    if not is_unclear and (_room(leaf) < (MARGIN + WORTHWHILE) * long_side).all():
        return None
    if _is_all_paper(regions, small := reduce(view, 2)):
        return None
    beside = _pieces(belongings(regions, small) > 0)
    document = np.concatenate([_with_corners(leaf), *beside])
    strips = list(written_strips(frame, regions, _outside(leaf)))
    document = np.concatenate([document, *strips])
    apparatus = (regions.apparatus > CERTAIN).view(np.uint8)
    if not (strips or beside):  # Or a seeming ruler may be the rest of a line that is kept.
        apparatus |= rulers(regions)
    writing = _writing_beside(document, apparatus, frame, view)
    is_unclear |= any(_runs_on(leaf, each) for each in writing)
    kept = np.concatenate([document, *writing])
    reach = (MARGIN * long_side + 0.5 / side) * _corners(-1, -1, 2, 2)
    outline = cv2.convexHull(((kept[:, None] + 0.5) / side + reach).reshape(-1, 2).astype("f4"))
    return Crop(
        outline=np.asarray(outline[:, 0], np.float32),
        leaf=(leaf.astype(np.float32) + 0.5) / side,
        has_belongings=bool(strips or regions.belonging.max() > CERTAIN),
        doubt="it is not clear where the paper ends" if is_unclear else "",
    )


def _sampled(frame: Pixels, size: Size) -> Pixels:
    """Sampled and then averaged, so that a large frame is never read in full."""
    samples = cv2.resize(frame, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_NEAREST_EXACT)
    return reduce(np.asarray(samples, np.uint8), 2)


def _paper(regions: Regions) -> NDArray[np.bool_]:
    """The network's doubt spreads a little past every edge, so a thin band of it is no paper."""
    possible = morphed((regions.leaf > POSSIBLE).view(np.uint8), cv2.MORPH_ERODE, 2 * BLUR + 1)
    return (regions.leaf > LIKELY) | (possible > 0)


def _is_all_paper(regions: Regions, view: Pixels) -> bool:
    """The network can take a ruled border or a white sheet's last line for the leaf's edge."""
    colours, is_leaf = view[::3, ::3], regions.leaf[::3, ::3] > POSSIBLE
    if is_leaf.all():
        return True
    inside, outside = (np.median(colours[where], axis=0) for where in (is_leaf, ~is_leaf))
    is_alike = np.abs(np.atleast_3d(colours) - outside).max(axis=2) < SAME
    return bool(np.abs(inside - outside).max() < SAME and is_alike[~is_leaf].mean() > 0.8)


def _writing_beside(document: Points, apparatus: Grey, frame: Pixels, view: Pixels) -> list[Points]:
    """The corners of each word or figure that lies neither on the document nor on apparatus."""
    apparatus = morphed(apparatus, cv2.MORPH_DILATE, 7)
    surroundings = morphed(_outside(document) & (1 - apparatus), cv2.MORPH_ERODE, 3)
    if not surroundings.any():
        return []
    return [_corners(*box) for box in captions(frame, grey_of(view), surroundings)]


def _outside(points: Points) -> Grey:
    mask = np.ones((VIEW // 2, VIEW // 2), np.uint8)
    return np.asarray(cv2.fillConvexPoly(mask, cv2.convexHull(points), 0), np.uint8)


def _runs_on(leaf: Points, writing: Points) -> bool:
    """Whether a block of lines touches the leaf, whose paper must then go on unseen."""
    thickness, length = np.sort(np.ptp(writing, axis=0))
    gap = -cv2.pointPolygonTest(leaf, writing.mean(axis=0).tolist(), measureDist=True)
    return bool(length > LINE * VIEW / 2 and 4 < gap < thickness / 2 + 4)


def _hull(mask: NDArray[np.bool_]) -> Points | None:
    """Round its large pieces. None if there is too little of it for a leaf."""
    pieces = _pieces(mask)
    areas = [cv2.contourArea(piece) for piece in pieces]
    if max(areas, default=0) < 0.01 * mask.size:
        return None
    large = [piece for piece, area in zip(pieces, areas, strict=True) if area >= max(areas) / 10]
    return np.asarray(cv2.convexHull(np.concatenate(large))[:, 0], np.int32)


def _with_corners(hull: Points) -> Points:
    """The network rounds them, and a crooked leaf would lose their tips."""
    if len(hull) <= 4:
        return hull
    corners = cv2.approxPolyN(hull, 4).reshape(-1, 2)
    tips = corners.clip(hull.min(axis=0) - 2, hull.max(axis=0) + 2)
    return np.concatenate([hull, tips], dtype=np.int32)


def _pieces(mask: NDArray[np.bool_]) -> list[Points]:
    pieces, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [np.asarray(piece[:, 0], np.int32) for piece in pieces]


def _room(points: Points) -> Plane:
    """(2, 2), in widths and heights: before these points, and after them."""
    side = VIEW // 2
    return np.array([points.min(axis=0) / side, 1 - (points.max(axis=0) + 1) / side], np.float32)


def _corners(left: int, top: int, width: int, height: int) -> Points:
    return np.array([(x, y) for x in (left, left + width) for y in (top, top + height)], np.int32)
