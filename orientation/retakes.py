"""Whether two frames show the same leaf, shot again with another exposure, shift or turn."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from orientation.resampling import size_of
from orientation.views import Floats, Grey

_POINTS, _FEWEST_MATCHES = 300, 10
_BLOCK, _GIVE = 24, 2
"""Pixels: the side of a block, and how far it may lie from its place, as on a curled leaf."""

# Set on `fit` pages that were shot again in simulation, and on their real neighbours.
_AGREES, _MOST_DIFFERING, _FEWEST_BLOCKS = 0.8, 2, 8
"""The correlation of a block that is the same in both, and how many inked blocks may fall short.
A name on a printed form fills three or more."""
_INKED = 0.35
"""Of the contrast of a frame's boldest blocks. A pen is fainter than the print around it."""
_GRAIN = 1.5
"""In grey levels. A block with less contrast holds nothing to compare."""


@dataclass(frozen=True, slots=True)
class Features:
    grey: Grey
    points: Floats
    descriptors: NDArray[np.uint8]


def features_of(grey: Grey) -> Features:
    """`grey` is about 500 px long."""
    if min(grey.shape) < 2 * _BLOCK:
        return Features(grey, np.zeros((0, 2)), np.zeros((0, 32), np.uint8))
    ink = _ink(grey, 4)
    even = cv2.convertScaleAbs(
        ink.clip(-3 * ink.std(), 3 * ink.std()), None, 40 / (ink.std() + 0.5), 128
    )
    finder = cv2.ORB.create(_POINTS, nlevels=3, edgeThreshold=19, fastThreshold=15)
    points, descriptors = finder.detectAndCompute(even, None)
    return Features(
        grey, np.array([point.pt for point in points], np.float32), np.asarray(descriptors)
    )


def is_retake(one: Features, other: Features) -> bool:
    """Laid one on the other, they must agree wherever either of them has ink."""
    if (move := _alignment(one, other)) is None:
        return False
    agreement, *contrasts = _blocks(one, other, move)
    if not agreement.size:
        return False
    is_inked = np.any([each > _INKED * np.percentile(each, 90) for each in contrasts], axis=0)
    inked = agreement[is_inked & (np.maximum(*contrasts) > _GRAIN)]
    differing = np.count_nonzero(inked < _AGREES)
    return bool(
        len(inked) >= _FEWEST_BLOCKS and differing <= min(_MOST_DIFFERING, len(inked) // 10)
    )


def _blocks(one: Features, other: Features, move: Floats) -> tuple[Floats, Floats, Floats]:
    """For each block that both frames show: its correlation, and its contrast in each."""
    size = size_of(one.grey)
    moved = cv2.warpAffine(other.grey, move, size, borderMode=cv2.BORDER_REPLICATE)
    inside = cv2.warpAffine(np.ones_like(other.grey), move, size, flags=cv2.INTER_NEAREST)
    first, second = _ink(one.grey, 3), _ink(np.asarray(moved, np.uint8), 3)
    rows, columns = ((side - 2 * _GIVE) // _BLOCK for side in first.shape)

    def blocks(plane: Floats, down: int = _GIVE, across: int = _GIVE) -> Floats:
        return plane[down : down + rows * _BLOCK, across : across + columns * _BLOCK]

    def means(plane: Floats) -> Floats:
        return np.asarray(cv2.resize(plane, (columns, rows), interpolation=cv2.INTER_AREA))

    own, squares = means(blocks(first) ** 2), second**2
    fits = [
        means(blocks(first) * blocks(second, y, x))
        / np.sqrt(own * means(blocks(squares, y, x)) + 1e-3)
        for y in range(2 * _GIVE + 1)
        for x in range(2 * _GIVE + 1)
    ]
    shared = means(blocks(inside.astype(np.float32))) > 0.99
    theirs = means(blocks(squares))
    return np.max(fits, axis=0)[shared], np.sqrt(own[shared]), np.sqrt(theirs[shared])


def _ink(grey: Grey, reach: float) -> Floats:
    tones = grey.astype(np.float32)
    return np.asarray(cv2.GaussianBlur(tones, (0, 0), 1) - cv2.GaussianBlur(tones, (0, 0), reach))


def _alignment(one: Features, other: Features) -> Floats | None:
    """The turn, scale and shift that lay `other` on `one`."""
    if min(len(one.points), len(other.points)) < _FEWEST_MATCHES:
        return None
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(other.descriptors, one.descriptors, 2)
    clear = [best for best, rival in pairs if best.distance < 0.8 * rival.distance]
    if len(clear) < _FEWEST_MATCHES:
        return None
    theirs = other.points[[match.queryIdx for match in clear]]
    ours = one.points[[match.trainIdx for match in clear]]
    move, agree = cv2.estimateAffinePartial2D(theirs, ours, ransacReprojThreshold=2.5, maxIters=300)
    if move is None or agree.sum() < _FEWEST_MATCHES or not 0.6 < np.hypot(*move[:, 0]) < 1.7:
        return None
    return np.asarray(move)
