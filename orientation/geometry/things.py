"""What lies beside the paper and must not be cropped off: a seal, a slip, or any writing.

Lengths are shares of the frame's long side, and were set as those of `crop`.
"""

from collections.abc import Iterator

import cv2
import numpy as np
from cv2.typing import Rect
from numpy.typing import NDArray

from orientation.geometry.backdrop import Scene
from orientation.geometry.strokes import Grey, Plane, morphed

SPECK = 0.015
"""A thing that is thinner than this is dust or a scratch. A small seal is twice as wide."""
STROKE, OVER_GRAIN = 2.0, 3.0
"""The strength from which a stroke is writing, and how far it must exceed the backdrop's weave."""
FIGURE, WORD = 6, 55
"""Pixels of strokes that make a mark: on a light ground, and on a dark one, where dust shows."""
HOLES = 5
"""This many things of one size in a row along the rim are a film's perforation."""
BAND = 0.3, 0.1
"""A dark thing that is longer than the first and thinner than the second is a binding or cradle."""

Points = NDArray[np.int32]
"""(n, 2): columns and rows."""


def things_beside(scene: Scene, leaf: Points, strokes: Plane) -> Iterator[Points]:
    """The outline of each. `leaf` is the paper's hull, and `strokes` has the scene's shape."""
    outside = np.ones_like(scene.paper)
    cv2.fillConvexPoly(outside, leaf, 0)
    outside = morphed(outside, cv2.MORPH_ERODE, 5)
    solid = morphed(scene.other & outside, cv2.MORPH_OPEN, 3)
    for left, top, width, height in _perforation(solid):
        cv2.rectangle(outside, (left - 4, top - 4), (left + width + 4, top + height + 4), 0, -1)
    writing = np.zeros_like(outside)
    for left, top, width, height in _words(scene, strokes, outside, solid):
        writing[top : top + height, left : left + width] = 1
        yield corners(left, top, width, height)
    things = morphed(solid & outside & ~_bands(scene, solid), cv2.MORPH_OPEN, 5)
    for piece in _pieces(things):
        left, top, width, height = box = cv2.boundingRect(piece)
        is_large = min(width, height) > SPECK * max(solid.shape)
        is_written = writing[top : top + height, left : left + width].any()
        if is_written or (is_large and not _reaches_in(piece, box, solid)):
            yield piece


def corners(left: int, top: int, width: int, height: int) -> Points:
    return np.array([(x, y) for x in (left, left + width) for y in (top, top + height)], np.int32)


def _perforation(solid: Grey) -> Iterator[Rect]:
    boxes = np.array([cv2.boundingRect(piece) for piece in _pieces(solid)]).reshape(-1, 4)
    boxes = boxes[boxes[:, 2:].min(axis=1) > 3]
    for axis in 0, 1:
        start, extent = boxes[:, axis], solid.shape[1 - axis]
        at_rim = boxes[np.minimum(start + boxes[:, 2 + axis], extent - start) < 0.15 * extent]
        for box in at_rim:
            alike = (np.abs(at_rim - box) <= (4, 4, 2, 2))[:, [axis, 2, 3]].all(axis=1)
            spans_the_frame = np.ptp(at_rim[alike, 1 - axis]) > 0.6 * solid.shape[axis]
            if alike.sum() >= HOLES and spans_the_frame:
                yield box.tolist()


def _words(scene: Scene, strokes: Plane, outside: Grey, solid: Grey) -> Iterator[Rect]:
    if not (ground := strokes[::2, ::2][outside[::2, ::2] > 0]).size:
        return
    inked = (strokes > max(STROKE, OVER_GRAIN * float(np.percentile(ground, 35)))).astype(np.uint8)
    # The outline of a clip or of a torn edge bends as a stroke does.
    closed = morphed(solid, cv2.MORPH_CLOSE, 5)
    inked &= morphed(outside, cv2.MORPH_ERODE, 3) & ~morphed(closed, cv2.MORPH_GRADIENT, 5)
    for piece in _pieces(morphed(inked, cv2.MORPH_CLOSE, 3)):
        left, top, width, height = box = cv2.boundingRect(piece)
        around = np.s_[max(top - 4, 0) : top + height + 4, max(left - 4, 0) : left + width + 4]
        # What is as light as paper may be a mount or a margin, where a lone figure matters.
        is_light = scene.colours[around][..., 0].min() > 0.6 * scene.paper_colour[0]
        if min(width, height) >= 3 and inked[around].sum() >= (FIGURE if is_light else WORD):
            yield box


def _bands(scene: Scene, solid: Grey) -> Grey:
    """A mask of the long, dark things that run beside the paper."""
    dark = solid & (scene.colours[..., 0] < 0.6 * scene.paper_colour[0])
    long, thick = (int(share * max(dark.shape)) | 1 for share in BAND)
    shapes = (1, long), (long, 1), (thick, thick)
    # Padded, or OpenCV would take what meets the rim to run on beyond it.
    across, down, block = (
        morphed(np.pad(dark, 1), cv2.MORPH_OPEN, *shape)[1:-1, 1:-1] for shape in shapes
    )
    return morphed(across | down, cv2.MORPH_DILATE, 3) & ~block


def _reaches_in(piece: Points, box: Rect, frame: Grey) -> bool:
    """Whether it comes broadly in from the rim, as a clip, a cradle or a film's edge does."""
    for axis in 0, 1:
        for end in 0, frame.shape[1 - axis] - 1:
            along = piece[np.abs(piece[:, axis] - end) <= 1, 1 - axis]
            if along.size and np.ptp(along) > 0.6 * box[3 - axis]:
                return True
    return False


def _pieces(mask: Grey) -> list[Points]:
    pieces, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return [np.asarray(piece[:, 0], np.int32) for piece in pieces if len(piece) > 2]
