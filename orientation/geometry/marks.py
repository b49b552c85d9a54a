"""Tells the marks that someone made from those that paper gathers by itself, with a small network.

`python -m benchmarks.geometry.marks` trains it.
"""

from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from orientation.geometry.strokes import Grey, Plane
from orientation.network import session
from orientation.resampling import resized

WEIGHTS = Path(__file__).with_name("marks.onnx")
SIDE, PAPER = 1600, 200
"""The network sees a page with this long side in pixels, and its paper at this grey level."""
DIMMEST = 90
"""Darker paper is lifted and not stretched further, or its grain would pass for strokes."""
CELL = 8
"""Pixels to one of its answers."""

_session = cache(session)


def mark_scores(page: Grey, tone: float, side: float = SIDE) -> Plane:
    """For each cell, the log odds that a pen, a pencil or a stamp marked it.

    Paper of a middling `tone` may be a dim positive or a thin negative, and is tried as both.
    """
    network: Any = _session(WEIGHTS)
    views = [(page, tone)] * (tone > 40) + [(~page, 255 - tone)] * (tone < 125)
    inputs = ({"patches": planes_of(standard(*view, side))[None]} for view in views)
    return np.asarray(np.max([network.run(None, x)[0][0, 0] for x in inputs], axis=0), np.float32)


def standard(page: Grey, tone: float, side: float = SIDE) -> Grey:
    """At the network's size and exposure. A strip's letters go by its height, not its length."""
    scale = side / min(max(page.shape), max(1.7 * min(page.shape), max(page.shape) / 4))
    height, width = (max(1, round(length * scale / CELL)) * CELL for length in page.shape)
    gain = PAPER / max(tone, DIMMEST)
    shift = max(PAPER - gain * tone, 0)
    scaled = cv2.convertScaleAbs(resized(page, (width, height)), alpha=gain, beta=shift)
    return np.asarray(scaled, np.uint8)


def planes_of(page: Grey) -> Plane:
    """(2, height, width): the tone, and the relief, compressed so that pencil vies with ink."""
    tone = page.astype(np.float32) / PAPER
    ground = cv2.blur(tone, (21, 21))
    relief = (tone - ground) / (ground + 0.2)
    return np.stack([tone - 1, 3 * relief / (np.abs(relief) + 0.12)], dtype=np.float32)
