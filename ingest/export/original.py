"""Brings a page's own samples into a form that the export's format can hold. Runs on a worker."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ingest.decode.decoding import decode
from ingest.decode.header import ScanPage
from ingest.decode.opening import explained
from ingest.decode.picture import Decoded, Picture, picture_of
from ingest.decode.samples import Samples, flattened
from ingest.derivatives.rendition import Shown
from ingest.derivatives.treatment import Treatment
from ingest.export.master import Dpi, Stated, master_of
from ingest.export.order import Format
from orientation.resampling import Size, resized, size_of

_SPACES = {1: b"GRAY", 3: b"RGB ", 4: b"CMYK"}
"""By the number of channels, as a colour profile names them."""


@dataclass(frozen=True, slots=True)
class Original:
    picture: Picture
    """Unlike a build's, its pixels may be of 16 bits, in CMYK, or not square."""
    shown: Shown
    profile: bytes | None
    dpi: Dpi | None
    """As a viewer shows it."""
    is_bitonal: bool


def original_of(page: ScanPage, kind: Format, parts: list[Treatment]) -> Original:
    with explained(page.header.megapixels):
        samples, stated = master_of(page)
        if samples is None:
            picture = decode(page, None)
            dpi = round(picture.pdf_dpi or max(stated.dpi or [0]), 1)
            is_bitonal = stated.has_few_tones and _is_bitonal(picture.pixels)
            shown = Shown(picture.full_size, picture.to_scan)
            return Original(picture, shown, None, (dpi, dpi) if dpi else None, is_bitonal)
        keeps_inks = kind == "tiff" and not (parts[0].invert or samples.alpha)
        if samples.model == "LAB" or (samples.model == "CMYK" and not keeps_inks):
            values, stated = flattened(samples, stated.profile), replace(stated, profile=None)
        else:
            values = _on_white(samples) if kind in ("tiff", "png") else flattened(samples)
    # A fax keeps its oblong pixels, unless they are to be tilted or nothing can state their shape.
    is_oblong = stated.dpi and kind != "pdf" and not any(part.skew for part in parts)
    return _oriented(values, stated, None if is_oblong else stated.density)


def _oriented(values: NDArray[Any], stated: Stated, density: Dpi | None) -> Original:
    is_bitonal = stated.has_few_tones and _is_bitonal(values)
    if is_bitonal and values.ndim == 3:
        values = np.ascontiguousarray(values[..., 0])

    def pixels(size: Size) -> Decoded:
        return Decoded(values if size == size_of(values) else resized(values, size).copy())

    picture = picture_of(size_of(values), density, stated.orientation, None, pixels)
    dpi = stated.dpi
    if dpi and picture.pixels.size != values.size:
        dpi = max(dpi), max(dpi)
    if dpi and stated.orientation >= 5:
        dpi = dpi[1], dpi[0]
    profile = None if is_bitonal else suited(stated.profile, np.atleast_3d(values).shape[2])
    return Original(picture, stated.shown(size_of(values)), profile, dpi, is_bitonal)


def suited(profile: bytes | None, channels: int) -> bytes | None:
    return profile if profile and profile[16:20] == _SPACES.get(channels) else None


def _is_bitonal(values: NDArray[Any]) -> bool:
    """A few rows settle it for nearly every page that is not."""
    for rows in (values[::64], values):
        if (rows + np.uint8(1) > 1).any() or (rows.ndim == 3 and (rows != rows[..., :1]).any()):
            return False
    return True


def _on_white(samples: Samples) -> NDArray[Any]:
    """In 8 or 16 bits. What is transparent stays out, since nobody who looked at it saw that."""
    values = samples.colours
    if values.itemsize == 1:
        return np.ascontiguousarray(values) if samples.model == "CMYK" else flattened(samples)
    is_plain = values.dtype == np.uint16 and (samples.declared_white or 65535) == 65535
    if not is_plain:
        values = _in_16_bits(values, samples.white)
    if samples.white_is_zero:
        values = ~values
    if samples.alpha:
        opacity = samples.values[..., 1] if values.ndim == 2 else samples.values[..., 3:4]
        opaque = 65535 if is_plain else samples.white
        cover = (opacity / np.float32(opaque)).clip(0, 1)
        mixed = values * cover if samples.alpha == "straight" else values
        values = _in_16_bits(mixed + 65535 * (1 - cover), 65535)
    return np.ascontiguousarray(values)


def _in_16_bits(values: NDArray[Any], white: float) -> NDArray[np.uint16]:
    scaled = np.nan_to_num(values.astype(np.float32) * np.float32(65535 / white))
    return np.asarray(np.rint(scaled.clip(0, 65535)), np.uint16)
