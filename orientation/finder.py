"""A small network that looks over a whole page for the places worth showing the patch network."""

from typing import Any

import cv2
import numpy as np

from orientation.patches import CELL
from orientation.views import Floats, Grey, padded

_DEPARTURES = np.arange(256) - 128
_SOFTENED = np.rint(128 + 11 * np.sign(_DEPARTURES) * np.sqrt(np.abs(_DEPARTURES))).astype(np.uint8)


def relief(half: Grey) -> Grey:
    """A halved image's pixels against their surroundings, about 128. A root lifts faint strokes."""
    departure = cv2.addWeighted(half, 1, cv2.blur(half, (9, 9)), -1, 128)
    return np.asarray(cv2.LUT(departure, _SOFTENED), np.uint8)


class Finder:
    """Texture draws the eye to hachures and ornaments. This finds the names and lyrics in them."""

    def __init__(self, session: Any) -> None:
        self._session = session

    def __call__(self, half: Grey) -> Floats:
        """(2, rows, columns), from 0 to about 1, for cells of `CELL` pixels before halving.

        They foretell a patch's vote for the right turn: at the image's scale, and twice as close.
        """
        view = relief(padded(half, CELL // 2))
        [promise] = self._session.run(None, {"patches": view[None, None]})
        return np.asarray(promise[0])
