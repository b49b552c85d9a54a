"""Lays words out on a sheet, in rows or in columns. Ink is 255 and paper 0."""

import cv2
import numpy as np

from orientation.training.hand import Word, sized
from orientation.training.scripts import SQUARE
from orientation.turning import turned
from orientation.views import Grey


def sheet(
    rng: np.random.Generator,
    words: list[Word],
    script: str,
    shape: tuple[int, int],
    size: float,
    *,
    columns: bool = False,
    ragged: float = 0,
) -> Grey:
    """`size` is a typical word's height in pixels. `ragged` is the share of words left out."""
    if script == "Mongolian":  # Its fonts lie on their side.
        return turned(sheet(rng, words, "", shape[::-1], size, ragged=ragged), 90)
    if not words:
        return np.zeros(shape, np.uint8)
    scaled = sized(words, size, np.exp(rng.normal(0, 0.1 if script in SQUARE else 0.15)))
    tightest = 1.05 if script in SQUARE else 0.85
    pitch = size * rng.choice([rng.uniform(tightest, 1.6), rng.uniform(1.3, 2.8)])
    gap = size * (rng.uniform(0.02, 0.25) if script in SQUARE else max(rng.uniform(-0.1, 0.7), 0))
    wobble = size * rng.choice([0, 0.05])

    ink = np.zeros(shape, np.uint8)
    depth, length = shape[::-1] if columns else shape
    for line in np.arange(min(1.2 * size, 0.7 * depth), depth - 0.3 * size, pitch):
        along = size * (rng.uniform(0, 2) if rng.random() < 0.2 else 0)
        end = length * (rng.random() if line > pitch * 2 and rng.random() < 0.15 else 1)
        while along < end:
            word = scaled[rng.integers(len(scaled))]
            height, width = word.ink.shape
            off = line + wobble * rng.standard_normal()
            if rng.random() >= ragged:
                corner = (
                    (along, off - (size + width) / 2) if columns else (off - word.baseline, along)
                )
                stamp(ink, word.ink, *map(round, corner))
            step = height if columns else width
            along += gap + (max(step, 0.9 * size) if script in SQUARE else step)
    return ink


def stamp(ink: Grey, mark: Grey, top: int, left: int) -> None:
    """Add a mark to a sheet, losing what falls off it."""
    mark = mark[max(-top, 0) :, max(-left, 0) :]
    place = ink[max(top, 0) :, max(left, 0) :][: mark.shape[0], : mark.shape[1]]
    np.maximum(place, mark[: place.shape[0], : place.shape[1]], out=place)


def tilted(image: Grey, degrees: float, fill: int) -> Grey:
    centre = (image.shape[1] / 2, image.shape[0] / 2)
    matrix = cv2.getRotationMatrix2D(centre, degrees, 1)
    return np.asarray(cv2.warpAffine(image, matrix, image.shape[::-1], borderValue=fill), np.uint8)
