"""A frame that is being composed, together with the truth about each of its pixels."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from orientation.geometry.regions import SIDE

Truth = tuple[int, int, int, int]
"""Out of 255: leaf, belonging and apparatus, and how much an error here counts."""
USUAL = 24
BACKDROP, LEAF, APPARATUS = (0, 0, 0, USUAL), (255, 0, 0, USUAL), (0, 0, 255, USUAL)
BELONGING = 0, 255, 0, 255
"""A seal or a slip is small, and losing it is the worst error."""
IN_THE_BOX = 255, 0, 0, 0
"""Just inside a labelled box. The paper reaches it somewhere along each side."""

SQUARE = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)])


@dataclass(frozen=True, slots=True)
class Canvas:
    pixels: np.ndarray
    truth: np.ndarray
    corners: np.ndarray
    """The leaf's, in pixels. Shapes are given in its unit square, so 1.1 is beyond its foot."""

    def turned(self, quarters: int) -> "Canvas":
        """The same frame, with another side of the leaf as the foot."""
        return Canvas(self.pixels, self.truth, np.roll(self.corners, quarters, axis=0))

    def placed(self, shape: np.ndarray) -> np.ndarray:
        matrix = cv2.getPerspectiveTransform(SQUARE, self.corners)
        return cv2.perspectiveTransform(np.float32(shape)[None], matrix)[0].clip(-999, 999)

    def room(self) -> float:
        """From the leaf's foot to the frame's rim, in heights of the leaf."""
        middle, foot = self.placed([(0.5, 0.5), (0.5, 1)])
        axis = np.abs(foot - middle).argmax()
        gap = SIDE - foot[axis] if foot[axis] > middle[axis] else foot[axis]
        return float(gap / abs(foot - middle)[axis] / 2)

    def paint(
        self, shape: np.ndarray, fill: np.ndarray, truth: Truth | None = None, shadow: float = 0
    ) -> None:
        """`fill` is a colour, or an image that is stretched over the shape."""
        points = np.rint((self.placed(shape) - 0.5) * 16).astype(np.int32)
        if shadow or np.ndim(fill) == 3:
            cover = cv2.fillPoly(np.zeros((SIDE, SIDE), np.uint8), [points], 255, cv2.LINE_AA, 4)
        if shadow:
            self.darken(cv2.blur(cover, (4, 3), anchor=(1, 0)), shadow)
        if np.ndim(fill) == 3:
            self._stretch(fill, oblong(*np.min(shape, axis=0), *np.max(shape, axis=0)), cover)
        else:
            cv2.fillPoly(self.pixels, [points], np.clip(fill, 0, 255).tolist(), cv2.LINE_AA, 4)
        if truth:
            self.label(shape, truth)

    def darken(self, shade: np.ndarray, depth: float) -> None:
        light = cv2.merge([cv2.convertScaleAbs(shade, alpha=-depth, beta=255)] * 3)
        cv2.multiply(self.pixels, light, self.pixels, 1 / 255)

    def label(self, shape: np.ndarray, truth: Truth) -> None:
        points = np.rint((self.placed(shape) - 0.5) * 16).astype(np.int32)
        cv2.fillPoly(self.truth, [points], truth, cv2.LINE_8, 4)

    def _stretch(self, image: np.ndarray, box: np.ndarray, cover: np.ndarray) -> None:
        left, top, width, height = cv2.boundingRect(cover)
        if not width:
            return
        corners = self.placed(box) - np.float32([left, top])
        size = np.linalg.norm(corners[[1, 3]] - corners[0], axis=1).clip(2, SIDE).astype(int)
        while min(np.divide(image.shape[1::-1], size)) > 1.7:
            image = cv2.pyrDown(image)
        matrix = cv2.getPerspectiveTransform(SQUARE * np.float32(image.shape[1::-1]), corners)
        laid = cv2.warpPerspective(image, matrix, (width, height), borderMode=cv2.BORDER_REFLECT)
        part = np.s_[top : top + height, left : left + width]
        share = cover[part] / np.float32(255)
        self.pixels[part] = cv2.blendLinear(laid, self.pixels[part], share, 1 - share)


def oblong(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return np.float32([(left, top), (right, top), (right, bottom), (left, bottom)])


def blob(x: float, y: float, radius: float, rng: Generator) -> np.ndarray:
    """A disc, as the squeezed frame shows one, with an uneven rim."""
    angles = np.linspace(0, 2 * np.pi, 14, endpoint=False)
    radii = radius * (1 + rng.normal(0, rng.uniform(0, 0.12), (14, 1)))
    stretch = np.exp(rng.uniform(-0.25, 0.25) * np.array([1, -1]))
    return np.column_stack([np.cos(angles), np.sin(angles)]) * radii * stretch + (x, y)


def textured(colour: np.ndarray, strength: float, rng: Generator) -> np.ndarray:
    """A frame's worth of cloth, wood, leather or grain."""
    grain = _grains()[rng.integers(len(_grains()))]
    gains = np.column_stack([colour * strength / 32, colour * (1 - 4 * strength)])
    return cv2.transform(grain, gains)


@cache
def _grains() -> np.ndarray:
    """About 128, with a deviation of 32."""
    rng, grains = np.random.default_rng(0), []
    for _ in range(400):
        cells = np.exp(rng.uniform(1, np.log(SIDE), (3, 2))).astype(int)
        layers = (cv2.resize(rng.standard_normal(each), (SIDE, SIDE)) for each in cells)
        grain = sum(layer * rng.random() for layer in layers)
        grains.append((128 + 32 * grain / grain.std()).clip(0, 255))
    return np.array(grains, np.uint8)
