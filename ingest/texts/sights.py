"""What a recogniser saw of a scan, as far as its page's size and the run of its lines tell.

Tools differ in whether they obey an EXIF tag, and people turn or shrink a scan before they send it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ingest.affine import MIRROR, UNDO_TURN, Affine
from ingest.derivatives.rendition import Shown
from ingest.texts.pieces import Piece
from orientation.reading import TURNS, Turn
from site_build.transcripts.recognised.layout import Layout, SeenLine

NO_SIZE = "its file does not give the page's size"
OTHER_SHAPE = "it was recognised on a picture of another shape, such as a cropped one"
ACROSS = "its lines do not run along the page's writing"
OFF_THE_INK = "its lines do not lie on the writing in one way alone"
RESCANNED = "it was recognised on an earlier scan, and its lines do not lie on this one's writing"

_SAME_SHAPE = 0.003
"""Beyond rounding. Over a page of 50 lines, it moves the last by a sixth of a line."""
_MOST_OUTSIDE = 0.1
_ENOUGH_ALONG = 1 / 3
"""Of the letters. A letter may be written over crosswise, or have full margins."""


@dataclass(frozen=True, slots=True)
class Sight:
    """A picture that may have been the recogniser's."""

    to_shown: Affine
    """From its unit square to that of the scan as a viewer shows it."""
    size: tuple[float, float]
    is_file: bool = True
    """It is a file that we know of, and not one that somebody may have made."""


@dataclass(frozen=True, slots=True)
class Guess:
    sights: tuple[Sight, ...] = ()
    is_sure: bool = False
    """Otherwise only the ink can confirm one of them."""
    doubt: str = ""
    """Why there is none."""


@dataclass(frozen=True, slots=True)
class Lie:
    """How a page lies in its scan."""

    shown: Shown
    turn: Turn
    mirror: bool
    is_vertical: bool
    """Its lines run down the upright page."""
    is_rescan: bool
    """The recogniser saw an earlier scan, so an equal size proves nothing."""

    def turned(self, turn: Turn) -> Sight:
        to_shown = UNDO_TURN[turn].then(MIRROR) if self.mirror else UNDO_TURN[turn]
        width, height = self.shown.size
        return Sight(to_shown, (height, width) if turn % 180 else (width, height), False)


def guess(piece: Piece, layout: Layout, lie: Lie) -> Guess:
    shown = Sight(UNDO_TURN[0], lie.shown.size)
    if piece.seen == "shown":
        return Guess((shown,), is_sure=True)
    if min(layout.size) <= 0:
        return Guess(doubt=NO_SIZE)
    lines = [line for line in layout.lines if line.corners]
    if sum(_is_outside(line, layout) for line in lines) > _MOST_OUTSIDE * len(lines):
        return Guess(doubt=OTHER_SHAPE)
    if piece.seen:
        size, to_shown = piece.seen.size, lie.shown.to_scan.inverse()
        ways = (Affine.scaling(*size).then(way).then(to_shown) for way in piece.seen.to_scans)
        exports = tuple(_fitting([Sight(way, size) for way in ways], layout))
        if not exports:
            return Guess(doubt=OTHER_SHAPE)
        return Guess(exports, is_sure=piece.seen.is_sure and size == layout.size)

    likely = _fitting([shown, *_stored(lie.shown), lie.turned(lie.turn)], layout)
    others = _fitting([*likely, *map(lie.turned, TURNS)], layout)[len(likely) :]
    if not likely + others:
        return Guess(doubt=OTHER_SHAPE)
    runs = {sight: _run(lines, layout, sight, lie) for sight in likely + others}
    along = [sight for sight in likely if runs[sight][0]]
    forwards = [sight for sight in along if runs[sight][1] >= 0]
    is_known = len(forwards) == 1 and forwards[0].is_file and forwards[0].size == layout.size
    if is_known and not lie.is_rescan:
        return Guess((forwards[0],), is_sure=True)
    # The scan itself may have been turned since.
    turned = [sight for sight in others if runs[sight][0] and (runs[sight][1] > 0 or not along)]
    return Guess((*along, *turned), doubt="" if along or turned else ACROSS)


def _stored(shown: Shown) -> Iterator[Sight]:
    """The pixels without their tag, or the image that fills a PDF's page."""
    left, top, right, bottom = (round(edge) for edge in shown.to_scan.box(0, 0, 1, 1))
    if left == top == 0 and right and bottom:
        yield Sight(Affine.scaling(right, bottom).then(shown.to_scan.inverse()), (right, bottom))


def _fitting(sights: Sequence[Sight], layout: Layout) -> list[Sight]:
    """Those of the layout's shape, each way once."""
    found: dict[tuple[float, ...], Sight] = {}
    for sight in (sight for sight in sights if _has_shape(sight, layout)):
        way = tuple(round(number, 2) for number in sight.to_shown)
        if way not in found or (sight.is_file and sight.size == layout.size):
            found[way] = sight
    return list(found.values())


def _has_shape(sight: Sight, layout: Layout) -> bool:
    stretch = (layout.size[0] / sight.size[0]) / (layout.size[1] / sight.size[1])
    return abs(stretch - 1) <= _SAME_SHAPE + 1 / min(*layout.size, *sight.size)


def _is_outside(line: SeenLine, layout: Layout) -> bool:
    x, y = sum(line.corners[::2]) / 4, sum(line.corners[1::2]) / 4
    return not (0 <= x <= layout.size[0] and 0 <= y <= layout.size[1])


def _run(lines: Sequence[SeenLine], layout: Layout, sight: Sight, lie: Lie) -> tuple[bool, float]:
    """Whether the lines would run along the writing, and how many more forwards than back."""
    upright = lie.turned(lie.turn)
    carry = Affine.scaling(1 / layout.size[0], 1 / layout.size[1]).then(sight.to_shown)
    carry = carry.then(upright.to_shown.inverse()).then(Affine.scaling(*upright.size))
    letters = along = forwards = 0.0
    for line in (line for line in lines if line.ways < 4):
        (x0, y0), (x1, y1) = carry.point(*line.corners[:2]), carry.point(*line.corners[2:4])
        on, off = (y1 - y0, x1 - x0) if lie.is_vertical else (x1 - x0, y1 - y0)
        letters += len(line.text)
        if abs(on) >= abs(off):
            along += len(line.text)
            forwards += math.copysign(len(line.text), on) if line.ways == 1 else 0
    return along >= _ENOUGH_ALONG * letters, forwards
