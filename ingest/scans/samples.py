"""Turns samples of any depth and colour model into 8-bit grey or RGB on white."""

from dataclasses import dataclass
from typing import Any, Literal, cast

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ingest.scans import colour
from ingest.scans.resampling import Pixels

Model = Literal["L", "RGB", "CMYK", "LAB"]
Alpha = Literal["straight", "premultiplied"]

_CHANNELS: dict[Model, int] = {"L": 1, "RGB": 3, "CMYK": 4, "LAB": 3}


@dataclass(frozen=True, slots=True)
class Samples:
    values: NDArray[Any]
    """(height, width, channels). Alpha follows the colours; further channels are ignored."""
    model: Model
    alpha: Alpha | None = None
    declared_white: int | None = None
    """The largest value that the file says it can hold, if it says."""
    white_is_zero: bool = False

    @classmethod
    def by_channels(cls, values: NDArray[Any], declared_white: int | None = None) -> "Samples":
        """Grey or RGB, with alpha if there is a channel to spare."""
        values = np.atleast_3d(values)
        channels = values.shape[2]
        alpha: Alpha | None = "straight" if channels in (2, 4) else None
        return cls(values, "L" if channels < 3 else "RGB", alpha, declared_white)


def flattened(samples: Samples, profile: bytes | None = None) -> Pixels:
    """Only a CMYK profile is applied here; others are cheaper to apply to the reduced picture."""
    count = _CHANNELS[samples.model]
    values = samples.values[..., 0] if count == 1 else samples.values[..., :count]
    white = _white(values, samples.declared_white)
    if samples.model == "LAB":  # Its a and b are signed, so keep their bits as they are.
        pixels: Pixels = (values >> 8 * (values.itemsize - 1)).astype(np.uint8)
    else:
        pixels = _scaled(values, white)
    if samples.white_is_zero:
        pixels = 255 - pixels
    if samples.model in ("CMYK", "LAB"):
        image = Image.frombytes(samples.model, pixels.shape[1::-1], pixels.tobytes())
        pixels = np.asarray(colour.in_rgb(image, profile))
    if samples.alpha is None:
        return pixels
    opacity = samples.values[..., count]
    cover = _scaled(opacity, white if opacity.max() <= white else _white(opacity, None))
    if pixels.ndim == 3:
        cover = cast(Pixels, cv2.merge([cover] * 3))
    if samples.alpha == "straight":
        pixels = cast(Pixels, cv2.multiply(pixels, cover, scale=1 / 255))
    return cast(Pixels, cv2.add(pixels, 255 - cover))


def _scaled(values: NDArray[Any], white: float) -> Pixels:
    if values.dtype == np.bool_:
        values = values.view(np.uint8)
    if values.dtype == np.uint8 and white == 255:
        return np.ascontiguousarray(values)
    if values.dtype not in (np.uint8, np.uint16):
        values = np.nan_to_num(values.astype(np.float32)).clip(0)
    return cast(Pixels, cv2.convertScaleAbs(np.ascontiguousarray(values), alpha=255 / white))


def _white(values: NDArray[Any], declared: int | None) -> float:
    """Scanners put 8 to 14 bits in 16 without saying so. Paper near the top of a range shows it."""
    if declared and declared < 65535:
        return declared
    if values.itemsize == 1:
        return 255
    lightest = float(np.nanmax(values))
    if values.dtype.kind == "f" and lightest <= 2:
        return 1
    if lightest > 65535:
        return lightest if values.dtype.kind == "f" else np.iinfo(values.dtype).max
    if lightest <= 255:
        return 255
    if 1024 <= lightest < 4096:  # Twelve bits are so common that even dim film is taken for them.
        return 4095
    for white in (1023, 16383):
        if 0.75 * white <= lightest <= white and values.min() < lightest:
            return white
    return 65535
