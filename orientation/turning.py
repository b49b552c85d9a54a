"""The one place where clockwise turns meet NumPy and OpenCV."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from orientation.resampling import Pixels, Size

Sample = TypeVar("Sample", bound=np.generic)

_CODES = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}
_FLIPS = {(-1, 1): 0, (1, -1): 1, (-1, -1): -1}


def turned(array: NDArray[Sample], turn: int) -> NDArray[Sample]:
    """A (rows, columns[, channels]) array turned clockwise by a multiple of 90°, contiguous."""
    turn %= 360
    if turn and array.dtype == np.uint8 and array.shape[2:] != (1,):
        return cast(NDArray[Sample], cv2.rotate(cast(Any, array), _CODES[turn]))
    return np.ascontiguousarray(turned_view(array, turn))


def turned_view(array: NDArray[Sample], turn: int) -> NDArray[Sample]:
    """The same without a copy, for when only a small part will be read."""
    match turn % 360:
        case 90:
            return array[::-1].swapaxes(0, 1)
        case 180:
            return array[::-1, ::-1]
        case 270:
            return array[:, ::-1].swapaxes(0, 1)
    return array


def scaled_view(view: Pixels, size: Size, scale: Callable[[Pixels, Size], Pixels]) -> Pixels:
    """Scales a turned or mirrored view as it lies in memory, so that only the result is turned."""
    if abs(view.strides[0]) < abs(view.strides[1]):
        return cast(Pixels, cv2.transpose(scaled_view(view.swapaxes(0, 1), size[::-1], scale)))
    down, across = (-1 if stride < 0 else 1 for stride in view.strides[:2])
    scaled = scale(view[::down, ::across], size)
    flip = _FLIPS.get((down, across))
    return scaled if flip is None else cast(Pixels, cv2.flip(scaled, flip))


def mirrored(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Left and right exchanged."""
    return cast(NDArray[np.uint8], cv2.flip(image, 1))
