"""Tells the document in a frame from what lies round it, with a small network.

`python -m benchmarks.geometry.regions` trains it.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from orientation.geometry.strokes import Plane
from orientation.network import session
from orientation.resampling import Pixels

WEIGHTS = Path(__file__).with_name("regions.onnx")
SIDE = 192
"""The network sees every frame squeezed into a square of this many pixels."""
OPPONENTS = np.array([[0.3, 0.59, 0.11, -128], [1.5, -1.5, 0, 0], [0.75, 0.75, -1.5, 0]])
"""Tone, red against green, and yellow against blue. A shadow changes the first alone."""

_session = cache(session)


@dataclass(frozen=True, slots=True)
class Regions:
    """For each place in the frame, the log odds that it shows each of these."""

    leaf: Plane
    belonging: Plane
    """A seal, a slip or a caption beside the leaf."""
    apparatus: Plane
    """A ruler, a colour bar, a clip, a binding or a film's perforation."""


def regions_of(square: Pixels, side: int) -> Regions:
    """As planes of `side` pixels each way. `square` is grey or RGB, and has `SIDE` each way."""
    network: Any = _session(WEIGHTS)
    planes = planes_of(square if square.ndim == 3 else np.dstack([square] * 3))
    [[odds]] = network.run(None, {"patches": planes.transpose(2, 0, 1)[None]})
    return Regions(*(np.asarray(cv2.resize(each, (side, side)), np.float32) for each in odds))


def planes_of(square: Pixels) -> Plane:
    """(SIDE, SIDE, 6): the colours, and their relief, compressed so that white shows on white."""
    colours = cv2.transform(square.astype(np.float32), OPPONENTS)
    relief = colours - cv2.blur(colours, (17, 17))
    return np.asarray(cv2.merge([colours / 64, 2 * relief / (np.abs(relief) + 12)]), np.float32)
