"""Carries a recogniser's lines onto a published page, or shares them between its two halves."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import cast

from ingest.affine import Affine, Point
from site_build.page_text import Line, Quad, Word
from site_build.transcripts.recognised.layout import Block, Corners, Layout, SeenLine
from site_build.transcripts.recognised.outlines import part_of

_A_FAIR_PART = 0.25
"""Of a line that crosses the gutter, or of an exported picture, for a page to show its text."""


@dataclass(frozen=True, slots=True)
class Canvas:
    """A published page, or one half."""

    carry: Affine
    """From the recogniser's units to its pixels."""
    size: tuple[int, int]
    is_vertical: bool = False

    def points(self, corners: Sequence[float]) -> list[Point]:
        return list(map(self.carry.point, corners[::2], corners[1::2]))

    def quad(self, points: Sequence[Point]) -> Quad | None:
        """Of the part that is on the page."""
        xs = [min(max(x / self.size[0], 0), 1) for x, _ in points]
        ys = [min(max(y / self.size[1], 0), 1) for _, y in points]
        if min(xs) == max(xs) or min(ys) == max(ys):
            return None
        return cast(
            Quad, tuple(round(n, 5) + 0.0 for pair in zip(xs, ys, strict=True) for n in pair)
        )


def overlaps(size: tuple[int, int], canvas: Canvas) -> bool:
    """Whether a picture of this size and the page share a fair part of the smaller, each way."""
    left, top, right, bottom = canvas.carry.box(0, 0, *size)
    return all(
        min(end, side) - max(start, 0) >= _A_FAIR_PART * min(end - start, side)
        for start, end, side in zip((left, top), (right, bottom), canvas.size, strict=True)
    )


def _holders(corners: Sequence[float], canvases: Sequence[Canvas]) -> list[int]:
    """The places of the halves that hold a fair part of it, or else that of the nearest."""
    shares = [_share(corners, canvas) for canvas in canvases]
    nearest = max(range(len(shares)), key=shares.__getitem__)
    if shares[nearest][0] > 1 - _A_FAIR_PART:  # Halves overlap at a slanting cut.
        return [nearest]
    return [at for at, (share, _) in enumerate(shares) if share >= _A_FAIR_PART or at == nearest]


def _share(corners: Sequence[float], canvas: Canvas) -> tuple[float, float]:
    """How much of its width lies between the page's sides, and how far its middle is inside."""
    xs, width = [x for x, _ in canvas.points(corners)], canvas.size[0]
    inside = max(0, min(max(xs), width) - max(min(xs), 0)) / max(max(xs) - min(xs), 1e-9)
    return round(inside, 6), width / 2 - abs(sum(xs) / 4 - width / 2)


def shared_out(layout: Layout, canvases: Sequence[Canvas]) -> list[list[Block]]:
    """Each one's blocks. A line that has no place stays with the one before."""
    if len(canvases) == 1:
        return [layout.blocks]
    blocks: list[list[Block]] = [[] for _ in canvases]
    last = 0
    for block in layout.blocks:
        lines: dict[int, list[SeenLine]] = {}
        for line in block.lines:
            for last, part in _parts(line, canvases) if line.corners else [(last, line)]:  # noqa: B020
                lines.setdefault(last, []).append(part)
        for place, own in (lines or {last: []}).items():
            blocks[place].append(Block(own, block.cell))
    return blocks


def _parts(line: SeenLine, canvases: Sequence[Canvas]) -> Iterator[tuple[int, SeenLine]]:
    """A recogniser may read straight across the gutter."""
    places = [
        max(range(len(canvases)), key=lambda at: _share(own, canvases[at]))
        for *_, own in line.words
    ]
    if len(set(places)) < 2:
        yield from ((place, line) for place in places[:1] or _holders(line.corners, canvases))
        return
    first = 0
    for place, run in groupby(places):
        count = len(list(run))
        yield place, part_of(line, first, first + count)
        first += count


def within(blocks: Sequence[Block], canvas: Canvas) -> list[Block]:
    """Without the words that lie off the page. They may be why it was cropped."""

    def shows(corners: Corners) -> bool:
        axes = zip(zip(*canvas.points(corners), strict=True), canvas.size, strict=False)
        return all(max(along) > 0 and min(along) < side for along, side in axes)

    def kept(line: SeenLine) -> Iterator[SeenLine]:
        places = [place for place, word in enumerate(line.words) if shows(word[2])]
        if len(places) == len(line.words):
            yield from [line] * shows(line.corners)
        elif places:
            yield part_of(line, places[0], places[-1] + 1)

    return [Block([part for line in b.lines for part in kept(line)], b.cell) for b in blocks]


def carried(blocks: Sequence[Block], canvas: Canvas) -> tuple[list[Block], list[Line]]:
    """The blocks, in which only the lines on the page still have corners, and those lines."""
    kept, lines = [], []
    for block in blocks:
        own = [(seen, _line(seen, canvas) if seen.corners else None) for seen in block.lines]
        lines += [line for _, line in own if line]
        kept.append(Block([s if line else replace(s, corners=()) for s, line in own], block.cell))
    return kept, lines


def _line(line: SeenLine, canvas: Canvas) -> Line | None:
    order = _corner_order(line, canvas)

    def quad(corners: Corners) -> Quad | None:
        points = canvas.points(corners)
        return canvas.quad([points[place] for place in order])

    if not (own := quad(line.corners)):
        return None
    words = ((line.text[start:end], quad(corners)) for start, end, corners in line.words)
    return Line(line.text, own, tuple(Word(text, place) for text, place in words if place))


def _corner_order(line: SeenLine, canvas: Canvas) -> list[int]:
    """Clockwise even on mirrored film, and along the page's writing if the file lets it."""
    carry, points = canvas.carry, canvas.points(line.corners)
    order = [0, 1, 2, 3] if carry.a * carry.e > carry.b * carry.d else [3, 2, 1, 0]

    def heading(first: int) -> float:
        start, end = points[order[first]], points[order[(first + 1) % 4]]
        return (end[canvas.is_vertical] - start[canvas.is_vertical]) / (math.dist(start, end) or 1)

    first = max(range(0, 4, 4 // line.ways), key=heading)
    return order[first:] + order[:first]
