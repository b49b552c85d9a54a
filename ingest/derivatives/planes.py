"""A picture as a JPEG holds it: its lightness, and its colour at half the size.

That is half as many samples as RGB, so a picture is turned, reduced and tiled in this form.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import cv2
import simplejpeg

from orientation.resampling import Pixels, Size, grey_of, refined, roughly, size_of
from orientation.turning import turned, turned_view
from orientation.views import padded


@dataclass(frozen=True, slots=True)
class Planes:
    luma: Pixels
    chroma: tuple[Pixels, ...]
    """Cb and Cr, with each side halved and rounded up. A grey picture has neither."""

    @classmethod
    def of(cls, pixels: Pixels, turn: int = 0, grey: Pixels | None = None) -> "Planes":
        """Turned clockwise. `grey` spares working out the lightness of `pixels` again."""
        luma = turned(grey_of(pixels) if grey is None else grey, turn)
        if pixels.ndim == 2:
            return cls(luma, ())
        width, height = size_of(luma)
        # An odd row or column must come off the edge that will be the foot or the right.
        even = turned_view(pixels, turn)[: height // 2 * 2 or 1, : width // 2 * 2 or 1]
        half = _means(turned_view(even, -turn))
        size = _halved((width, height))
        return cls(luma, tuple(_extended(turned(each, turn), size) for each in _chroma(half)))

    def coloured(self, colours: Callable[[Size], Pixels]) -> "Planes":
        """`colours` gives the same picture in RGB, at the size that it is asked for."""
        return Planes(self.luma, _chroma(colours(_halved(self.size))))

    @property
    def size(self) -> Size:
        return size_of(self.luma)

    def reduced(self, size: Size) -> "Planes":
        if size == self.size:
            return self
        chroma = (roughly(each, _halved(size)) for each in self.chroma)
        return Planes(refined(self.luma, size), tuple(chroma))

    def halved(self) -> "Planes":
        """The means of squares of four pixels, as a pyramid of tiles needs them."""
        luma, *chroma = (_means(each) for each in (self.luma, *self.chroma))
        return Planes(luma, tuple(chroma))

    def part(self, left: int, top: int, size: Size) -> "Planes":
        """`left` and `top` are even."""
        width, height = _halved(size)
        chroma = (each[top // 2 :, left // 2 :][:height, :width] for each in self.chroma)
        return Planes(self.luma[top:, left:][: size[1], : size[0]], tuple(chroma))

    def jpeg(self, quality: int) -> bytes:
        (width, height), (blue, red) = self.size, self.chroma or (None, None)
        # TurboJPEG reads the luma of a colour picture as if its sides were even.
        luma = padded(self.luma, 2)[:height, :width] if self.chroma else self.luma
        return cast(bytes, simplejpeg.encode_jpeg_yuv_planes(luma, blue, red, quality))


def _chroma(pixels: Pixels) -> tuple[Pixels, Pixels]:
    _, red, blue = cv2.split(cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb))
    return cast(Pixels, blue), cast(Pixels, red)


def _halved(size: Size) -> Size:
    return -(-size[0] // 2), -(-size[1] // 2)


def _means(plane: Pixels) -> Pixels:
    size = _halved(size_of(plane))
    return cast(Pixels, cv2.resize(padded(plane, 2), size, interpolation=cv2.INTER_AREA))


def _extended(plane: Pixels, size: Size) -> Pixels:
    if size_of(plane) == size:
        return plane
    below, beside = size[1] - plane.shape[0], size[0] - plane.shape[1]
    return cast(Pixels, cv2.copyMakeBorder(plane, 0, below, 0, beside, cv2.BORDER_REPLICATE))
