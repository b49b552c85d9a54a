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

_TILE = 40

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
    crispest: float
    """The sharpness of the best few spots of the whole frame, such as a leaf's edge or a speck."""
    blackest: float
    """The darkest tone of the whole frame."""


def quality_of(grey: Grey) -> Quality:
    """`grey` is at most `SIDE` long."""
    import cv2
    import numpy as np

    from orientation.views import padded

    def levels(plane: Floats, *percents: float) -> list[float]:
        ordered = np.sort(plane[::3, ::3], axis=None)  # Several times quicker than `percentile`.
        return [float(ordered[round(p / 100 * (len(ordered) - 1))]) for p in percents]

    def middle(plane: Floats) -> Floats:
        height, width = plane.shape
        return plane[height // 10 : height - height // 10, width // 10 : width - width // 10]

    def peaks(plane: Floats) -> Floats:
        rows = padded(plane, _TILE)
        columns = rows.reshape(-1, _TILE, rows.shape[1]).max(axis=1)
        return np.asarray(columns.reshape(-1, _TILE).max(axis=1))

    fine = np.asarray(cv2.GaussianBlur(grey.astype(np.float32), (5, 5), 0.8), np.float32)
    soft = np.asarray(cv2.GaussianBlur(fine, (15, 15), 2.5), np.float32)
    steep, gentle = (
        np.asarray(
            cv2.magnitude(cv2.Sobel(plane, -1, 1, 0), cv2.Sobel(plane, -1, 0, 1)), np.float32
        )
        for plane in (fine, soft)
    )
    darkest, paper, lightest = levels(middle(fine), 0.3, 50, 99.7)
    [steepest], [blurred] = (levels(middle(each), 99.8) for each in (steep, gentle))
    [detail] = levels(np.abs(middle(soft) - cv2.blur(middle(soft), (25, 25))), 90)
    # The 8 keeps grain, which is all that a blurred frame has of sharp things, from counting.
    crispest = float(np.sort(peaks(steep) / (peaks(gentle) + 8))[-4:][0])
    [blackest] = levels(fine, 0.3)
    found = darkest, paper, lightest, steepest / (blurred + 0.01), detail, crispest, blackest
    return Quality(*(round(each, 3) for each in found))


def fault_of(own: Quality, score: float, neighbours: Sequence[Quality]) -> Fault | None:
    """The bars lie between the `fit` collections' sound pages and the same pages spoilt.

    `score` is that of the frame's reading.
    """
    if not neighbours:
        return None

    def usual(name: str) -> float:
        return float(median(getattr(each, name) for each in neighbours))

    is_legible = score > 0.45
    # On negative film a blank leaf is dark all over, but no darker than its neighbours' paper.
    is_darker = own.paper < 0.6 * usual("paper")
    if own.lightest < min(90, 0.35 * usual("lightest")) and (is_legible or is_darker):
        return "too dark"
    # A blank leaf is as faint, but it cannot be read, and it leaves the backdrop dark.
    is_faint = 255 - own.darkest < min(60, 0.28 * (255 - usual("darkest")))
    is_paler = 255 - own.paper < 0.3 * (255 - usual("paper")) - 3 and own.blackest > 128
    if is_faint and own.detail > 0.3 and (is_legible or is_paler):
        return "washed out"
    # Stains and show-through are as soft as blurred writing. But they are fainter than most, and
    # the leaf's edge or its specks show that the camera was in focus.
    is_soft = own.sharpness < min(1.72, 0.7 * usual("sharpness"))
    is_written = own.detail > (6 if own.crispest > 1.7 else max(1.5, 0.12 * usual("detail")))
    return "blurred" if is_soft and is_written else None
