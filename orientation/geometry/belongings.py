"""Outlines the seals and slips that lie beside a leaf. The bars were set as those of `crop`.

The network's answer is blurred, and weak for a seal of nearly its backdrop's colour. So the colours
give the outline, and the network says which of the things that stand out belong to the leaf.
"""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from orientation.geometry.regions import Regions
from orientation.geometry.strokes import Grey, Plane, morphed, reduce
from orientation.resampling import Pixels, size_of

SURE, LIKELY, FAINT = 3.0, 0.8, -2.5
"""The network's log odds: for a thing whatever its colour, for a seal that shows no outline, and
for one that does."""
AT_THE_RIM = 2.0
"""What takes the place of `LIKELY` for a thing that reaches in from the rim, as a clip does."""
EITHER = -0.5
"""Log odds. A place that has them both as the leaf and as a slip is one or the other."""
DIFFERENCE, OVER_GRAIN = 7, 3.0
"""Levels by which a thing must differ from its backdrop, and how many times the backdrop does."""
SEAL, ROUND = 25, 0.5
"""The least area of a seal: in pixels, and as a share of the square round it. A binding or a
shadow along the leaf is less round."""
NEAR = 18
"""Pixels. The network misses a faint seal so near the leaf, so there any round thing is kept."""


def belongings(regions: Regions, view: Pixels) -> Grey:
    """A mask. `view` is the frame at the size of the regions."""
    odds, beside = regions.belonging, regions.leaf < 0
    free = beside & (regions.apparatus < np.maximum(odds, -1))
    is_ground = free & (odds < FAINT) & (regions.leaf < -1)
    outlined = morphed((free & _stands_out(view, is_ground)).view(np.uint8), cv2.MORPH_OPEN, 5)
    found = (np.minimum(odds, regions.leaf) > EITHER).view(np.uint8)
    for box, piece in _things(odds > 0):
        found[box] |= piece & (odds[box][piece].max() > SURE)
    rim = np.pad(np.zeros_like(found[1:-1, 1:-1]), 1, constant_values=1)
    near = morphed((~beside).view(np.uint8), cv2.MORPH_DILATE, 2 * NEAR + 1)
    # The network may see only a part of a clip.
    clips = rim | morphed((~free & beside & (near == 0)).view(np.uint8), cv2.MORPH_DILATE, 5)
    for box, piece in _things(outlined > 0):
        is_round = piece.sum() > max(3 * SEAL, ROUND * max(piece.shape) ** 2)
        if is_round and near[box][piece].any() and not clips[box][piece].any():
            found[box] |= piece
    for box, piece in _things(free & (odds > FAINT)):
        peak, shown = odds[box][piece].max(), outlined[box] & piece
        is_compact = shown.sum() > 0.6 * ROUND * max(cv2.boundingRect(shown)[2:]) ** 2
        if peak > SURE or (peak > FAINT + 1 and is_compact and not (clips[box] & shown).any()):
            found[box] |= shown
        if peak > (AT_THE_RIM if (rim[box] & piece).any() else LIKELY):
            is_unseen = peak < SURE + 1 and shown.sum() < 2 * SEAL
            found[box] |= (
                (piece & (odds[box] > peak - 2.5)) if is_unseen else shown & (odds[box] > 0)
            )
    return morphed(found, cv2.MORPH_DILATE, 3)


def _things(mask: NDArray[np.bool_]) -> Iterator[tuple[tuple[slice, slice], NDArray[np.bool_]]]:
    """The box round each piece that is large enough, and the piece within it."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    for label, (left, top, width, height, area) in enumerate(boxes[1:], start=1):
        if area >= SEAL:
            box = slice(top, top + height), slice(left, left + width)
            yield box, labels[box] == label


def _stands_out(view: Pixels, is_ground: NDArray[np.bool_]) -> NDArray[np.bool_]:
    if not is_ground.any():
        return ~is_ground
    colours = np.atleast_3d(cv2.blur(view, (3, 3))).astype(np.float32)
    weights = is_ground[..., None].astype(np.float32) + 1e-4
    sums, counts = (_spread(each) for each in (colours * weights, weights))
    ground = np.atleast_3d(cv2.resize(sums / counts, size_of(view)))
    difference = np.maximum.reduce(list(np.abs(colours - ground).transpose(2, 0, 1)))
    grain = float(np.median(difference[is_ground][::5]))
    return np.asarray(difference > max(DIFFERENCE, OVER_GRAIN * grain))


def _spread(plane: Plane) -> Plane:
    return np.atleast_3d(np.asarray(cv2.blur(reduce(plane, 4), (13, 13)), np.float32))
