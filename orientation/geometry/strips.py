"""Tells a written strip from a ruler. To the region network, both are long, thin and marked."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from orientation.detector import load
from orientation.geometry.regions import Regions
from orientation.geometry.strokes import Grey, morphed
from orientation.network import WRITING
from orientation.patches import SIDE
from orientation.resampling import Pixels, grey_of, resized, size_of

FRAME = 1400
"""Pixels. The detector's network sees the frame with this long side."""
THING = -1.0
"""The region network's log odds from which a thing is looked at, as apparatus or as a slip."""
THINNEST = 2.5
"""Pixels of the mask, from a thing's middle to its edge. A line of writing needs that much room."""
SHORTEST = 0.1
"""The share of the frame. The region network knows a shorter slip for what it is."""
RULER = 0.3
"""The share of the frame that a ruler spans at least."""
LOOKS, WRITTEN, CLEARLY = 8, 2, 0.85
"""How many places on a thing are looked at, how many views must show writing, and how surely.
On the tuning frames, a ruler does so only where it bears its library's name."""
CONTRAST = 30
"""Grey levels. The network would stretch the grain of leather or wood until it read as strokes."""


def rulers(regions: Regions) -> Grey:
    """A mask of long things that may be apparatus. Their ticks would pass for the figure 1."""
    things = morphed(_things(regions), cv2.MORPH_CLOSE, 9)
    shape = 1, int(RULER * len(things)) | 1
    return morphed(things, cv2.MORPH_OPEN, *shape) | morphed(things, cv2.MORPH_OPEN, *shape[::-1])


def written_strips(frame: Pixels, regions: Regions, outside: Grey) -> Iterator[NDArray[np.int32]]:
    """The outline of each thing that bears words, in the mask of what is off the document."""
    things = outside & _things(regions)
    depth = cv2.distanceTransform(things, cv2.DIST_L2, 3)
    is_middle = (depth >= THINNEST) & (depth + 0.5 >= cv2.dilate(depth, np.ones((3, 3), np.uint8)))
    _, labels = cv2.connectedComponents(things)
    for label in np.unique(labels[is_middle]):
        middles = np.argwhere(is_middle & (labels == label))[:, ::-1]
        if (spans := np.ptp(middles, axis=0)).max() < SHORTEST * len(things):
            continue
        middles = middles[np.argsort(middles[:, spans.argmax()], kind="stable")]
        places = (middles[:: -(-len(middles) // LOOKS)] + 0.5) / size_of(things)
        if _show_writing([_patch(frame, outside, place) for place in places]):
            points = np.argwhere(labels == label)[:, ::-1].astype(np.int32)
            yield np.asarray(cv2.convexHull(points)[:, 0], np.int32)


def _things(regions: Regions) -> Grey:
    return (np.maximum(regions.apparatus, regions.belonging) > THING).view(np.uint8)


def _show_writing(patches: list[Grey]) -> bool:
    """On a dark backdrop a strip's edges outshine its letters, so its ink is also shown alone."""
    views = np.array([*patches, *(~morphed(patch, cv2.MORPH_BLACKHAT, 13) for patch in patches)])
    answers = load().network(views[np.ptp(views, axis=(1, 2)) > CONTRAST])
    return bool(np.count_nonzero(answers[:, WRITING] > CLEARLY) >= WRITTEN)


def _patch(frame: Pixels, outside: Grey, place: NDArray[np.float64]) -> Grey:
    """With the document painted out. `place` is in widths and heights."""
    reach = SIDE / FRAME * max(frame.shape) / np.array(size_of(frame))

    def square(pixels: Pixels) -> Pixels:
        size = np.rint(reach * size_of(pixels)).astype(int).clip(1)
        left, top = np.rint(place * size_of(pixels) - size / 2).astype(int)
        part = grey_of(pixels[max(top, 0) : top + size[1], max(left, 0) : left + size[0]])
        above, before = max(-top, 0), max(-left, 0)
        below, after = np.subtract(size[::-1], part.shape) - (above, before)
        return resized(np.pad(part, ((above, below), (before, after)), "edge"), (SIDE, SIDE))

    grey = square(frame)
    return np.where(square(outside), grey, np.uint8(np.median(grey)))
