"""Carries out a treatment: gives its pixels, and the map from them back to the scan."""

import math
from dataclasses import replace
from typing import cast

import cv2
import numpy as np

from ingest.affine import MIRROR, UNDO_TURN, Affine
from ingest.decode.picture import Picture
from ingest.derivatives.treatment import Treatment
from orientation.reading import Writing
from orientation.resampling import Pixels, fitted, grey_of, resized, size_of
from orientation.turning import mirrored, turned


def upright(picture: Picture, treatment: Treatment) -> tuple[Pixels, Affine]:
    """What the halves of a page share, and the map from its unit square to the scan."""
    pixels, to_shown = picture.pixels, UNDO_TURN[treatment.turn]
    if treatment.mirror:
        pixels, to_shown = mirrored(pixels), to_shown.then(MIRROR)
    if treatment.invert:
        pixels = ~pixels
    return turned(pixels, treatment.turn), to_shown.then(picture.to_scan)


def measured(
    page: Pixels, asked: Treatment, writing: Writing, find_blanks: bool
) -> tuple[list[tuple[Treatment, bool]], str]:
    """The treatment of the upright page, or of each half from the left, and whether that is blank.

    With them comes the reason why a page that may be a spread stays whole.
    """
    if not (asked.cut or asked.skew == "find" or find_blanks):
        return [(asked, False)], ""
    from orientation.geometry.blank import is_blank
    from orientation.geometry.gutter import cut_at, find_gutter
    from orientation.geometry.skew import MIN_TILT, measure_skew

    grey, parts, gutter = grey_of(page), [replace(asked, cut=None)], None
    if asked.cut:
        gutter = cut_at(asked.cut) if isinstance(asked.cut, float) else find_gutter(grey)
    if gutter and not gutter.doubt:
        parts = [
            replace(asked, half="left", cut=(0, round(gutter.left_end, 4))),
            replace(asked, half="right", cut=(round(gutter.right_start, 4), 1)),
        ]
    found = []
    for part in parts:
        pixels = np.ascontiguousarray(grey[:, _columns(grey, part)])
        if part.skew == "find":
            tilt = measure_skew(pixels, writing)
            part = replace(part, skew=tilt if abs(tilt) >= MIN_TILT else 0)
        found.append((part, find_blanks and is_blank(pixels)))
    return found, gutter.doubt if gutter else ""


def shaped(page: Pixels, treatment: Treatment, long_side: int | None) -> tuple[Pixels, Affine]:
    """The pixels of a measured treatment, and their map to the unit square of the upright page."""
    columns = _columns(page, treatment)
    part = page[:, columns]
    pixels = resized(part, fitted(*size_of(part), long_side))
    (width, height), across = size_of(pixels), page.shape[1]
    to_page = Affine(part.shape[1] / width / across, 0, columns.start / across, 0, 1 / height, 0)
    if not treatment.skew:
        return pixels, to_page
    pixels, levelling = _straightened(pixels, float(treatment.skew), long_side)
    return pixels, levelling.inverse().then(to_page)


def _columns(pixels: Pixels, treatment: Treatment) -> slice:
    width, span = pixels.shape[1], treatment.cut if isinstance(treatment.cut, tuple) else (0, 1)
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
