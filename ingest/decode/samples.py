"""Turns samples of any depth and colour model into 8-bit grey or RGB on white."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, cast

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ingest.decode import colour
from ingest.decode.picture import Decoded
from orientation.depth import scaled, white_of
from orientation.resampling import Extent, Pixels, Size, resized

Model = Literal["L", "RGB", "CMYK", "LAB"]
Alpha = Literal["straight", "premultiplied"]

_CHANNELS: dict[Model, int] = {"L": 1, "RGB": 3, "CMYK": 4, "LAB": 3}


@dataclass(frozen=True)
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

    @property
    def colours(self) -> NDArray[Any]:
        count = _CHANNELS[self.model]
        return self.values[..., 0] if count == 1 else self.values[..., :count]

    @cached_property
    def white(self) -> float:
        return white_of(self.colours, self.declared_white)


def reduced(
    samples: Samples, size: Size, profile: bytes | None, extent: Extent | None = None
) -> Decoded:
    """In sRGB at `size`, and never a view of the file, which may change."""
    pixels = np.require(resized(flattened(samples, profile), size, extent), None, "W")
    return Decoded(colour.to_srgb(pixels, profile), _is_revised(samples))


def _is_revised(samples: Samples) -> bool:
    """Revision 1 guessed the depth in steps, from the one lightest sample."""
    values = samples.colours
    if values.itemsize == 1 or samples.model == "LAB" or (samples.declared_white or 65535) < 65535:
        return False
    lightest = float(np.nanmax(values))
    if lightest > 65535:
        return samples.white <= 65535
    steps = [(-np.inf, 2, 1)] if values.dtype.kind == "f" else []
    steps += [(-np.inf, 255, 255), (1024, 4095, 4095)]
    if lightest <= 16383 and values.min() < lightest:
        steps += [(768, 1023, 1023), (12288, 16383, 16383)]
    return samples.white != next((w for low, high, w in steps if low <= lightest <= high), 65535)


def flattened(samples: Samples, profile: bytes | None = None) -> Pixels:
    """Only a CMYK profile is applied here; others are cheaper to apply to the reduced picture."""
    values, white = samples.colours, samples.white
    if samples.model == "LAB":  # Its a and b are signed, so keep their bits as they are.
        pixels: Pixels = (values >> 8 * (values.itemsize - 1)).astype(np.uint8)
    else:
        pixels = scaled(values, white)
    if samples.white_is_zero:
        pixels = 255 - pixels
    if samples.model in ("CMYK", "LAB"):
        image = Image.frombytes(samples.model, pixels.shape[1::-1], pixels.tobytes())
        pixels = np.asarray(colour.in_rgb(image, profile))
    if samples.alpha is None:
        return pixels
    opacity = samples.values[..., _CHANNELS[samples.model]]
    cover = scaled(opacity, white if opacity.max() <= white else white_of(opacity))
    if pixels.ndim == 3:
        cover = cast(Pixels, cv2.merge([cover] * 3))
    if samples.alpha == "straight":
        pixels = cast(Pixels, cv2.multiply(pixels, cover, scale=1 / 255))
    return cast(Pixels, cv2.add(pixels, 255 - cover))
