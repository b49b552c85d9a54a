"""Tries a recogniser's boxes on a scan's ink, in each way that they might lie. Runs on a worker."""

from collections.abc import Sequence

import numpy as np

from ingest.affine import Affine
from ingest.workers.page_task import DecodedPage
from orientation.boxes import are_in_place, fit
from orientation.ink import ink_of
from orientation.resampling import Pixels
from orientation.views import Floats
from site_build.transcripts.recognised.layout import Layout

_ON_THE_INK = 0.3
"""Tesseract's words fit nearly all real pages better, and a copy trimmed by a tenth seldom does."""
_LEAD = 1.15
"""The lines of a printed page fit it nearly as well upside down."""
_CROPS = (0.8, 0.9, 0.96, 1.04, 1.1, 1.25)
"""A picture that was trimmed all round keeps its shape, and passes for a smaller copy."""
_NOISE = 1.03
"""A few boxes in the middle of a page fit it much the same, trimmed or not."""


def best_fit(page: DecodedPage, asked: tuple[bytes, Sequence[Affine], bool]) -> int:
    """The place of the one map that lays the packed layout on the writing, or -1.

    Each map is from the layout's unit square to that of the scan as a viewer shows it. The flag
    says that the scan is a new one, on which the leaf may lie anywhere.
    """
    packed, maps, is_rescan = asked
    layout, ink = Layout.unpacked(packed), ink_of(page.shown)
    fits = [fit(_quads(layout, to_shown, ink), ink) for to_shown in maps]
    best, second = sorted([*fits, 0, 0], reverse=True)[:2]
    if best < max(_ON_THE_INK, _LEAD * second):
        return -1
    to_shown = maps[place := fits.index(best)]
    if is_rescan and not are_in_place(_quads(layout, to_shown, ink), ink):
        return -1
    zooms = (Affine(by, 0, (1 - by) / 2, 0, by, (1 - by) / 2) for by in _CROPS)
    cropped = max(fit(_quads(layout, zoom.then(to_shown), ink), ink) for zoom in zooms)
    return place if cropped < _NOISE * best else -1


def _quads(layout: Layout, to_shown: Affine, ink: Pixels) -> Floats:
    """Of its words, or else of its lines."""
    carry = Affine.scaling(1 / layout.size[0], 1 / layout.size[1]).then(to_shown)
    matrix = np.reshape(carry.then(Affine.scaling(*ink.shape[::-1])), (2, 3))
    boxes = [
        corners
        for line in layout.lines
        for corners in [word[2] for word in line.words] or [line.corners]
        if corners
    ]
    return np.asarray(np.reshape(boxes, (-1, 4, 2)) @ matrix[:, :2].T + matrix[:, 2])
