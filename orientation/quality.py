"""How sharp and how well lit a frame is, beside its neighbours. Judging needs no image library."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from orientation.views import Floats, Grey

SIDE = 1000
"""The long side at which frames are measured, so that their sizes do not matter."""

Fault = Literal["blurred", "too dark", "washed out"]


@dataclass(frozen=True, slots=True)
class Quality:
    """Of the middle of the frame, without film border or cradle. Tones run from 0 to 255."""

    darkest: float
    paper: float
    lightest: float
    sharpness: float
    """How much steeper its strongest edges are than after a blur: 1 for none, 3 for clear ink."""
    detail: float
    """The contrast of shapes as large as words, which a blurred page has and a blank one lacks."""


def quality_of(grey: Grey) -> Quality:
    """`grey` is at most `SIDE` long."""
    import cv2
    import numpy as np

    def level(plane: Floats, percent: float) -> float:
        return round(float(np.percentile(plane[::3, ::3], percent)), 3)

    def steepness(plane: Floats) -> float:
        return level(np.hypot(cv2.Sobel(plane, -1, 1, 0), cv2.Sobel(plane, -1, 0, 1)), 99.8)

    height, width = grey.shape
    middle = grey[height // 10 : height - height // 10, width // 10 : width - width // 10]
    fine = np.asarray(cv2.GaussianBlur(middle.astype(np.float32), (0, 0), 0.8), np.float32)
    soft = np.asarray(cv2.GaussianBlur(fine, (0, 0), 2.5), np.float32)
    shapes = np.abs(soft - cv2.blur(soft, (25, 25)))
    sharpness = round(steepness(fine) / (steepness(soft) + 0.01), 3)
    return Quality(
        level(fine, 0.3), level(fine, 50), level(fine, 99.7), sharpness, level(shapes, 90)
    )


def fault_of(own: Quality, has_writing: bool, neighbours: Sequence[Quality]) -> Fault | None:
    """The bars lie between the `fit` collections' sound pages and the same pages spoilt."""
    if not neighbours:
        return None

    def usual(name: str) -> float:
        return float(median(getattr(each, name) for each in neighbours))

    if own.lightest < min(90, 0.35 * usual("lightest")):
        return "too dark"
    # A blank leaf is as pale, but it has no writing, and its paper is like its neighbours'.
    is_paler = 255 - own.paper < 0.3 * (255 - usual("paper")) - 3
    is_faint = 255 - own.darkest < min(60, 0.28 * (255 - usual("darkest")))
    if is_faint and own.detail > 0.3 and (has_writing or is_paler):
        return "washed out"
    is_soft = own.sharpness < min(1.72, 0.7 * usual("sharpness"))
    return "blurred" if is_soft and own.detail > max(1, 0.12 * usual("detail")) else None
