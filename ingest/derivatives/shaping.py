"""Cuts an upright page into leaves and straightens them."""

import math
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from ingest.affine import Affine
from ingest.derivatives.rendition import Shaping
from ingest.scans.resampling import Pixels, fitted, grey_of, resized, size_of
from site_build.catalogue import Half

Span = tuple[float, float]
"""From where to where across the upright page, in widths."""


@dataclass(frozen=True, slots=True)
class Cutout:
    """Which part of the upright page makes a leaf, and the tilt to take out of it."""

    half: Half | None
    span: Span
    skew: float
    blank: bool

    def __str__(self) -> str:
        """What it adds to a derivative's tag."""
        cut = f" half={self.half} cut={self.span[0]:g}-{self.span[1]:g}" if self.half else ""
        return cut + (f" skew={self.skew:g}" if self.skew else "")


def cutouts(upright: Pixels, shaping: Shaping) -> tuple[list[Cutout], str]:
    """The leaves from left to right, and why a page that may be a spread stays whole."""
    if shaping.cut is None and shaping.skew is None and not shaping.drop_blank:
        return [Cutout(None, (0, 1), 0, False)], ""
    from orientation.geometry.blank import is_blank
    from orientation.geometry.gutter import cut_at, find_gutter
    from orientation.geometry.skew import MIN_TILT, measure_skew

    grey = grey_of(upright)
    spans: dict[Half | None, Span] = {None: (0, 1)}
    gutter = None
    if shaping.cut is not None:
        gutter = find_gutter(grey) if shaping.cut == "find" else cut_at(shaping.cut)
    if gutter and not gutter.doubt:
        spans = {"left": (0, round(gutter.left_end, 4)), "right": (round(gutter.right_start, 4), 1)}
    found = []
    for half, span in spans.items():
        part = np.ascontiguousarray(grey[:, _columns(grey, span)])
        skew = shaping.skew or 0
        if skew == "find":
            measured = measure_skew(part, shaping.writing)
            skew = measured if abs(measured) >= MIN_TILT else 0
        found.append(Cutout(half, span, skew, shaping.drop_blank and is_blank(part)))
    return found, gutter.doubt if gutter else ""


def shaped(upright: Pixels, cutout: Cutout, long_side: int | None) -> tuple[Pixels, Affine]:
    """The leaf's pixels, and the map from them to the unit square of the upright page."""
    columns = _columns(upright, cutout.span)
    part = upright[:, columns]
    pixels = resized(part, fitted(*size_of(part), long_side))
    (width, height), across = size_of(pixels), upright.shape[1]
    to_page = Affine(part.shape[1] / width / across, 0, columns.start / across, 0, 1 / height, 0)
    if not cutout.skew:
        return pixels, to_page
    pixels, levelling = _straightened(pixels, cutout.skew, long_side)
    return pixels, levelling.inverse().then(to_page)


def _columns(pixels: Pixels, span: Span) -> slice:
    width = pixels.shape[1]
    start = min(max(0, round(span[0] * width)), width - 1)
    return slice(start, min(max(start + 1, round(span[1] * width)), width))


def _straightened(pixels: Pixels, skew: float, long_side: int | None) -> tuple[Pixels, Affine]:
    """Onto a canvas that holds every corner, filled with the commonest tone."""
    rotation = Affine.rotation(-skew)
    left, top, right, bottom = rotation.box(0, 0, *size_of(pixels))
    canvas = math.ceil(right - left), math.ceil(bottom - top)
    size = fitted(*canvas, long_side)
    levelling = rotation.then(Affine.shift(-left, -top)).then(
        Affine.scaling(size[0] / canvas[0], size[1] / canvas[1])
    )
    # OpenCV measures from pixel centres.
    matrix = Affine.shift(0.5, 0.5).then(levelling).then(Affine.shift(-0.5, -0.5))
    level = cv2.warpAffine(
        pixels,
        np.reshape(matrix, (2, 3)),
        size,
        flags=cv2.INTER_CUBIC,
        borderValue=_commonest_tone(pixels),
    )
    return cast(Pixels, level), levelling


def _commonest_tone(pixels: Pixels) -> list[float]:
    sample = np.ascontiguousarray(pixels[::8, ::8])
    bands = grey_of(sample) // 8
    commonest = sample[bands == np.bincount(bands.ravel()).argmax()]
    return [float(channel) for channel in np.atleast_1d(np.median(commonest, axis=0))]
