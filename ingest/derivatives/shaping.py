"""Carries out a treatment: gives its pixels, and the map from them back to the scan."""

import math
from typing import Literal, cast

import cv2
import numpy as np

from ingest.affine import MIRROR, UNDO_TURN, Affine, Box, Point
from ingest.decode.picture import Picture
from ingest.derivatives.treatment import Treatment
from orientation.resampling import (
    Pixels,
    Size,
    fitted,
    grey_of,
    resized,
    roughly,
    sharpened,
    size_of,
)
from orientation.turning import scaled_view, turned_view

WHOLE: Box = 0, 0, 1, 1

_Care = Literal["full", "web", "rough"]

_SHARPENING, _SHARP_WHEN_REDUCED = 0.4, 1.4
"""The unsharp mask that comes closest to bicubic on real frames, and the ratio that needs none."""


def upright(picture: Picture, treatment: Treatment) -> tuple[Pixels, Affine]:
    """What the halves of a page share, and the map from its unit square to the scan."""
    to_shown = UNDO_TURN[treatment.turn]
    if treatment.mirror:
        to_shown = to_shown.then(MIRROR)
    return facing(picture.pixels, treatment), to_shown.then(picture.to_scan)


def facing(pixels: Pixels, treatment: Treatment) -> Pixels:
    """Mirrored, inverted and turned. It is a view, since turning costs more than reducing."""
    pixels = ~pixels if treatment.invert else pixels
    return turned_view(pixels[:, ::-1] if treatment.mirror else pixels, treatment.turn)


def shaped(page: Pixels, treatment: Treatment, long_side: int | None) -> tuple[Pixels, Affine]:
    """The pixels of a measured treatment, and their map to the unit square of the upright page."""
    canvas = canvas_of(size_of(page), treatment)
    full = extent(size_of(page), canvas) if treatment.skew else size_of(cut_out(page, canvas)[0])
    return _shaped(page, treatment, fitted(*full, long_side), "web" if long_side else "full")


def colours(page: Pixels, treatment: Treatment, size: Size) -> Pixels:
    """The same pixels at a given size, with only the care that a JPEG's colour needs."""
    return _shaped(page, treatment, size, "rough")[0]


def _shaped(page: Pixels, treatment: Treatment, size: Size, care: _Care) -> tuple[Pixels, Affine]:
    canvas = canvas_of(size_of(page), treatment)
    if treatment.skew:
        pixels, to_page = _straightened(page, treatment, canvas, size, care)
    else:
        part, from_part = cut_out(page, canvas)
        pixels = scaled_view(part, size, roughly if care == "rough" else resized)
        to_page = Affine.scaling(1 / size[0], 1 / size[1]).then(from_part)
    if treatment.slant:
        pixels = _without_other_half(pixels, treatment, to_page, _edge_colour(page))
    return pixels, to_page


def outline_of(treatment: Treatment) -> list[Point]:
    """The corners of the page or half, clockwise from the top left, in the unit square."""
    start, end = treatment.cut if isinstance(treatment.cut, tuple) else (0, 1)
    falls, rises = max(treatment.slant, 0), max(-treatment.slant, 0)
    if treatment.half == "left":
        return [(start, 0), (end - falls, 0), (end - rises, 1), (start, 1)]
    return [(start + rises, 0), (end, 0), (end, 1), (start + falls, 1)]


def levelling(size: Size, skew: float) -> Affine:
    """Takes the tilt out of the unit square of a page of this size, about its middle."""
    centred = Affine.shift(-0.5, -0.5).then(Affine.scaling(*size))
    return centred.then(Affine.rotation(-skew)).then(centred.inverse())


def canvas_of(size: Size, treatment: Treatment) -> Box:
    """What is kept of the levelled unit square. Without a crop, that is every corner."""
    corners = outline_of(treatment)
    if treatment.skew:
        corners = [levelling(size, float(treatment.skew)).point(*each) for each in corners]
    xs, ys = zip(*corners, strict=True)
    whole = min(xs), min(ys), max(xs), max(ys)
    return _shared(whole, treatment.crop) if isinstance(treatment.crop, tuple) else whole


def extent(size: Size, box: Box) -> Size:
    return math.ceil((box[2] - box[0]) * size[0]), math.ceil((box[3] - box[1]) * size[1])


def cut_out(page: Pixels, box: Box) -> tuple[Pixels, Affine]:
    """The nearest whole pixels, at least one, and the map from their unit square to the page's."""
    width, height = size_of(page)
    across, down = _between(box[0], box[2], width), _between(box[1], box[3], height)
    part = page[down, across]
    scaling = Affine.scaling(part.shape[1] / width, part.shape[0] / height)
    return part, scaling.then(Affine.shift(across.start / width, down.start / height))


def _between(first: float, last: float, length: int) -> slice:
    start = min(max(0, round(first * length)), length - 1)
    return slice(start, min(max(start + 1, round(last * length)), length))


def _shared(one: Box, other: Box) -> Box:
    left, top = map(max, one[:2], other[:2])
    right, bottom = map(min, one[2:], other[2:])
    return (left, top, right, bottom) if left < right and top < bottom else one


def _straightened(
    page: Pixels, treatment: Treatment, canvas: Box, size: Size, care: _Care
) -> tuple[Pixels, Affine]:
    """Cut, levelled, cropped and reduced in one resampling."""
    (width, height), (left, top, right, bottom) = size_of(page), canvas
    full = extent((width, height), canvas)
    to_page = (
        Affine.scaling((right - left) / size[0], (bottom - top) / size[1])
        .then(Affine.shift(left, top))
        .then(levelling((width, height), float(treatment.skew)).inverse())
    )
    start, end = treatment.cut if isinstance(treatment.cut, tuple) else (0, 1)
    part, from_part = cut_out(page, _shared((start, 0, end, 1), to_page.box(0, 0, *size)))
    # Interpolation would skip pixels if it had to reduce by more than half.
    halvings = max(0, math.ceil(math.log2(max(full) / max(size) / 2.02)))
    part = scaled_view(
        part, fitted(*size_of(part), max(1, max(size_of(part)) >> halvings)), resized
    )
    to_part = to_page.then(from_part.inverse()).then(Affine.scaling(*size_of(part)))
    # OpenCV measures from pixel centres.
    matrix = Affine.shift(0.5, 0.5).then(to_part).then(Affine.shift(-0.5, -0.5))
    # Bicubic takes four times as long. At a web image's size, sharpening makes up the difference.
    method = cv2.INTER_CUBIC if care == "full" else cv2.INTER_LINEAR
    level = cv2.warpAffine(
        part,
        np.reshape(matrix, (2, 3)),
        size,
        flags=method | cv2.WARP_INVERSE_MAP,
        borderValue=_edge_colour(page),
    )
    is_soft = care == "web" and math.hypot(matrix.a, matrix.d) < _SHARP_WHEN_REDUCED
    pixels = cast(Pixels, level)
    return sharpened(pixels, _SHARPENING) if is_soft else pixels, to_page


def _without_other_half(
    pixels: Pixels, treatment: Treatment, to_page: Affine, colour: list[float]
) -> Pixels:
    """Paints over the wedge of the facing page that lies beyond a slanting cut."""
    corners = outline_of(treatment)
    beyond = 1 if treatment.half == "left" else -1
    (top, _), (foot, _) = corners[1:3] if beyond > 0 else corners[::3]
    above, below = 2 * top - foot, 2 * foot - top
    wedge = [(above, -1), (above + beyond, -1), (below + beyond, 2), (below, 2)]
    sixteenths = np.rint([to_page.inverse().point(*each) for each in wedge]) * 16
    painted = cv2.fillPoly(pixels.copy(), [sixteenths.astype(np.int32)], colour, cv2.LINE_AA, 4)
    return cast(Pixels, painted)


def _edge_colour(page: Pixels) -> list[float]:
    """The commonest colour just inside the frame's rim."""
    at = min(size_of(page)) // 200
    sides = page[at], page[-1 - at], page[:, at], page[:, -1 - at]
    rim = np.concatenate([side[::4] for side in sides])[None]
    bands = grey_of(rim) // 16
    commonest = rim[bands == np.bincount(bands.ravel()).argmax()]
    return [float(channel) for channel in np.atleast_1d(np.median(commonest, axis=0))]
