"""What to keep of a frame that shows film, cradle or desk round its paper.

Lengths are shares of the frame's long side. The bars were set on the tuning collections' real
frames, and on their pages laid on drawn film, cloth and wood.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from orientation.geometry.backdrop import APART, Scene, distance, scene_of
from orientation.geometry.strokes import Grey, Plane, find_strokes, morphed, reduce
from orientation.geometry.things import Points, corners, things_beside
from orientation.resampling import Pixels, fitted, grey_of, size_of

VIEW = 640
"""Pixels. Writing is looked for at this size, and colours are told apart at half of it."""
MARGIN = 0.008
"""What is kept beyond the paper, so that the leaf's edge shows."""
WORTHWHILE, WORTH_ASKING = 0.008, 0.04
"""How much a side must have to trim: at all, and for an unclear edge to list the frame."""
CLEAR = 0.45
"""The share of a side along which the paper must end in a sharp and fairly straight edge."""
LIMB = 0.08
"""The width of the widest guard on which a leaf is bound."""
OBLONG = 0.8, 0.9
"""The share of the smallest rectangle round it that a leaf fills, and that a photograph does."""
PLAIN = 0.6
"""The share of a page that has its paper's colour, once the ink is taken off."""
MOST_OF_IT = 0.5, 0.85
"""The paper's least share of all that is kept: with backdrop on four sides, and on fewer."""


@dataclass(frozen=True, slots=True)
class Crop:
    outline: Plane
    """(n, 2): the corners of a convex shape round all that is kept, in widths and heights."""
    leaf: Plane
    """The same round the paper alone, without a margin."""
    doubt: str = ""
    """Why the frame should stay whole and be listed, as a clause; empty when the crop is sure."""


def find_crop(frame: Pixels) -> Crop | None:
    """None for a frame, grey or RGB, that shows nothing but its page."""
    if min(frame.shape[:2]) < max(64, max(frame.shape) / 12):
        return None
    view = _view(frame)
    small = reduce(view, 2)
    scene = scene_of(small if small.ndim == 3 else np.dstack([small] * 3))
    if not scene or (paper := _paper(scene)) is None:
        return None
    leaf, is_unclear = _with_unclear_sides(scene, paper)
    size = np.array(size_of(paper), np.float32)
    open_sides = np.count_nonzero(_room(leaf, size) > MARGIN + WORTHWHILE)
    # A picture that is trimmed to its edge has sky or shadow where a frame has its backdrop.
    is_plain = _plainness(scene, leaf) >= PLAIN
    if not (open_sides or is_unclear) or (open_sides < 3 and not is_plain):
        return None
    kept = np.concatenate([leaf, *things_beside(scene, leaf, find_strokes(grey_of(view)))])
    doubt = "the paper's edge does not stand out from what lies round it" * is_unclear
    if not (doubt or _is_leaf(leaf, kept, is_plain, bool(open_sides == 4))):
        if _room(kept, size).max() < WORTH_ASKING:
            return None
        doubt = "it is not clear which part of the frame is the paper"
    reach = MARGIN * size.max() * (corners(0, 0, 2, 2) - 1)
    outline = cv2.convexHull((kept[:, None] + 0.5 + reach).reshape(-1, 2).astype(np.float32))
    return Crop(outline[:, 0] / size, (leaf.astype(np.float32) + 0.5) / size, doubt)


def _view(frame: Pixels) -> Pixels:
    """Sampled at twice the size and then averaged, so that a large frame is never read in full."""
    width, height = fitted(*size_of(frame), VIEW)
    size = width // 2 * 4, height // 2 * 4
    return reduce(np.asarray(cv2.resize(frame, size, interpolation=cv2.INTER_NEAREST_EXACT)), 2)


def _paper(scene: Scene) -> Grey | None:
    """A mask of the large pieces of paper. Opening parts them from a ruler that they touch."""
    solid = morphed(scene.paper, cv2.MORPH_OPEN, 3)
    pieces, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    areas = [cv2.contourArea(piece) for piece in pieces]
    if max(areas, default=0) < 0.02 * solid.size:
        return None
    leaves = [piece for piece, area in zip(pieces, areas, strict=True) if area >= max(areas) / 5]
    paper = np.asarray(cv2.drawContours(np.zeros_like(solid), leaves, -1, 1, cv2.FILLED), np.uint8)
    return _without_guards(paper)


def _without_guards(paper: Grey) -> Grey:
    """A narrow limb that runs out to the rim is kept only if it turns out to bear writing."""
    body = morphed(np.pad(paper, 1), cv2.MORPH_OPEN, int(LIMB * max(paper.shape)) | 1)[1:-1, 1:-1]
    if cv2.countNonZero(body) < 0.7 * cv2.countNonZero(paper):
        return paper
    count, limbs = cv2.connectedComponents(paper & ~morphed(body, cv2.MORPH_DILATE, 5))
    stays = np.ones(count, np.uint8)
    stays[np.concatenate([limbs[0], limbs[-1], limbs[:, 0], limbs[:, -1]])] = 0
    stays[0] = 1
    return np.asarray(paper & np.take(stays, limbs.astype(np.intp)), np.uint8)


def _room(points: Points, size: Plane) -> Plane:
    """Between these points and each side of the frame."""
    gaps = np.concatenate([points.min(axis=0), size - 1 - points.max(axis=0)])
    return np.asarray(gaps / size.max(), np.float32)


def _plainness(scene: Scene, leaf: Points) -> float:
    left, top, width, height = cv2.boundingRect(leaf)
    colours = scene.colours[top : top + height : 4, left : left + width : 4]
    return float(np.mean(distance(colours, scene.paper_colour) < 1.5 * APART))


def _is_leaf(leaf: Points, kept: Points, is_plain: bool, is_surrounded: bool) -> bool:
    _, (width, height), _ = cv2.minAreaRect(leaf)
    area = cv2.contourArea(leaf)
    share = area / cv2.contourArea(cv2.convexHull(kept))
    is_oblong = area >= OBLONG[not is_plain] * width * height
    return is_oblong and (
        share >= MOST_OF_IT[0] if is_surrounded else is_plain and share >= MOST_OF_IT[1]
    )


def _with_unclear_sides(scene: Scene, paper: Grey) -> tuple[Points, bool]:
    """The paper's hull, carried out to the rim on each side where no edge shows.

    With it comes whether one of those sides may have a backdrop that is worth trimming.
    """
    whole, side, is_unclear = paper.copy(), max(paper.shape), False
    hull = cv2.fillConvexPoly(np.zeros_like(paper), _hull(paper), 1)
    for quarters in range(4):
        mask, outline, colours, grown = (
            np.rot90(each, quarters) for each in (paper, hull, scene.colours, whole)
        )
        rows = np.flatnonzero(mask[::2].any(axis=1)) * 2
        edge = mask[rows].argmax(axis=1)
        across = (edge[:, None] + np.arange(-6, 7)).clip(0, mask.shape[1] - 1)
        profile = colours[rows[:, None], across]
        step = distance(profile[:, 3:], profile[:, :-3]).max(axis=1)
        contrast = distance(profile[:, 0], scene.paper_colour)
        is_sharp = step > np.maximum(0.3 * contrast, 0.6 * APART)
        # The hull follows a crooked leaf, and the median one from which a slip sticks out.
        on_hull = edge - outline[rows].argmax(axis=1) < 0.03 * side
        on_median = np.abs(edge - np.median(edge)) < 0.012 * side
        if max(np.mean(is_sharp & on_hull), np.mean(is_sharp & on_median)) < CLEAR:
            grown[rows, 0] = 1
            is_unclear |= bool(edge.min() > WORTH_ASKING * side and np.median(contrast) > 2 * APART)
    return _hull(whole), is_unclear


def _hull(mask: Grey) -> Points:
    pieces, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return np.asarray(cv2.convexHull(np.concatenate(pieces))[:, 0], np.int32)
