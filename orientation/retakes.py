"""Whether two frames show the same leaf, shot again with another exposure, shift or turn."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from orientation.resampling import size_of
from orientation.views import Floats, Grey

_POINTS, _FEWEST_MATCHES = 300, 10
_SMALLEST, _RIM = 48, 10
"""Pixels: the shortest side of a frame, and the rim in which its edge passes for ink."""
_OVERLAP = 0.7
"""Of the smaller frame. The sections in which a large map is shot share less."""
_WINDOW, _CURL = 7, 49
"""Pixels: the side of a spot that is compared, and of an area that moves as one on a bent leaf."""

# Set on `fit` pages that were shot again or filled in, in simulation, and on their real neighbours.
_INKED, _GRAIN = 0.15, 1.6
"""The least contrast of ink: as a share of the frame's boldest, and in grey levels. A pen is much
fainter than the print around it."""
_DIFFERS, _AGREES = 0.4, 0.8
"""The correlation of a spot that holds other ink in each frame, and of one that holds the same."""
_SPECK, _MOST_DIFFERING, _LEAST_AGREEING = 140, 240, 2000
"""Areas in pixels. Dust differs over a speck, and a name on a form over several hundred."""


@dataclass(frozen=True, slots=True)
class Features:
    grey: Grey
    points: Floats
    descriptors: NDArray[np.uint8]


def features_of(grey: Grey) -> Features:
    """`grey` is about 500 px long."""
    if min(grey.shape) < _SMALLEST:
        return Features(grey, np.zeros((0, 2)), np.zeros((0, 32), np.uint8))
    ink = _ink(grey, 4)
    spread = ink.std()
    even = cv2.convertScaleAbs(ink.clip(-3 * spread, 3 * spread), None, 40 / (spread + 0.5), 128)
    finder = cv2.ORB.create(_POINTS, nlevels=3, edgeThreshold=19, fastThreshold=15)
    points, descriptors = finder.detectAndCompute(even, None)
    return Features(
        grey, np.array([point.pt for point in points], np.float32), np.asarray(descriptors)
    )


def is_retake(one: Features, other: Features) -> bool:
    """Laid one on the other, they must agree wherever either of them has ink."""
    if (move := _alignment(one, other)) is None:
        return False
    size = size_of(one.grey)
    shared = cv2.warpAffine(np.ones_like(other.grey), move, size, flags=cv2.INTER_NEAREST)
    inside = cv2.erode(shared, np.ones((2 * _RIM + 1,) * 2, np.uint8), borderValue=0) > 0
    smaller = min(one.grey.size, other.grey.size * np.linalg.det(move[:, :2]))
    if shared.sum() < _OVERLAP * smaller or not inside.any():
        return False
    moved = cv2.warpAffine(other.grey, move, size, borderMode=cv2.BORDER_REPLICATE)
    first = _ink(one.grey, 3) * inside
    second = _uncurled(_ink(np.asarray(moved, np.uint8), 3) * inside, first)

    contrasts = [np.sqrt(_around(each**2, _WINDOW).clip(0)) for each in (first, second)]
    agreement = _around(first * second, _WINDOW) / (contrasts[0] * contrasts[1] + 1e-3)
    bars = (max(_GRAIN, _INKED * np.percentile(each[inside][::7], 90)) for each in contrasts)
    is_inked = inside & np.any([c > bar for c, bar in zip(contrasts, bars, strict=True)], axis=0)
    differing = (is_inked & (agreement < _DIFFERS)).astype(np.uint8)
    areas = cv2.connectedComponentsWithStats(differing)[2][1:, cv2.CC_STAT_AREA]
    return bool(
        areas[areas > _SPECK].sum() <= _MOST_DIFFERING
        and np.count_nonzero(is_inked & (agreement > _AGREES)) >= _LEAST_AGREEING
    )


def _uncurled(ink: Floats, like: Floats) -> Floats:
    """Bent by a pixel or two to fit, by Lucas and Kanade's method.

    A finer optical flow would also bend one form's entries into another's.
    """
    slopes = [cv2.Sobel(like, -1, x, 1 - x, scale=1 / 8) for x in (1, 0)]
    steepness = [_around(slope**2, _CURL) for slope in slopes]
    damped = [steepness[axis] + 0.1 * steepness[1 - axis] + 0.05 for axis in (0, 1)]
    gain = np.sqrt((_around(like**2, _CURL) + 0.1) / (_around(ink**2, _CURL) + 0.1))
    places, bent = np.indices(like.shape, np.float32)[::-1], ink
    for _ in range(2):
        error = like - gain * bent
        for place, slope, weight in zip(places, slopes, damped, strict=True):
            place += (_around(error * slope, _CURL) / weight).clip(-1.5, 1.5)
        bent = np.asarray(cv2.remap(ink, places[0], places[1], cv2.INTER_LINEAR))
    return bent


def _around(plane: NDArray[Any], side: int) -> Floats:
    return np.asarray(cv2.blur(plane, (side, side)))


def _ink(grey: Grey, reach: int) -> Floats:
    tones = grey.astype(np.float32)
    fine, broad = (cv2.GaussianBlur(tones, (6 * blur + 1,) * 2, blur) for blur in (1, reach))
    return np.asarray(fine - broad)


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
