"""A page as the detector sees it: grey, at a working size, and in a standard turn."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps

from orientation.depth import scaled, white_of
from orientation.reading import TURNS, Turn
from orientation.resampling import grey_of
from orientation.turning import turned, turned_view

Grey = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]

WORKING_AREA = 1250**2
"""Pixels. Halving down to this leaves an ordinary page's lines 15 to 50 px apart."""
_STRIP = 32


@dataclass(frozen=True, slots=True)
class Views:
    turn: Turn
    """What was done to the page as shown to get these."""
    working: Grey
    double: Grey | None
    """Twice the working size, if the page has that many pixels."""


def as_grey(image: Image.Image | NDArray[Any]) -> Grey:
    """Any image as (rows, columns) of uint8, with white behind what is transparent."""
    pixels = _pixels(image) if isinstance(image, Image.Image) else np.asarray(image)
    if pixels.size == 0 or pixels.ndim < 2 or pixels.shape[2:] not in ((), (1,), (3,), (4,)):
        raise ValueError(f"expected a grey, RGB or RGBA image, not the shape {pixels.shape}")
    if pixels.dtype != np.uint8:
        values = np.nan_to_num(pixels, posinf=0)
        pixels = scaled(values, white_of(values))
    if pixels.shape[2:] == (4,):
        return _pixels(Image.fromarray(pixels))
    if pixels.shape[2:] == (3,):
        return grey_of(pixels)
    return pixels.reshape(pixels.shape[:2])


def _pixels(image: Image.Image) -> NDArray[Any]:
    image.load()  # A TIFF's own tag is applied then.
    if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        return np.asarray(image)
    # Strips stay in the processor's cache, where copies of a whole frame would not.
    grey = np.empty(image.size[::-1], np.uint8)
    for top in range(0, image.height if image.width else 0, _STRIP):
        rows = grey[top : top + _STRIP]
        rows[:] = _grey(image.crop((0, top, image.width, top + len(rows))))
    return grey


def _grey(image: Image.Image) -> NDArray[Any]:
    if image.mode in ("LAB", "La"):
        return np.asarray(image.getchannel(0))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if image.mode not in ("RGB", "RGBA"):
        return np.asarray(image.convert("L"))
    stored = np.frombuffer(image.tobytes("raw", image.mode.ljust(4, "X")), np.uint8)
    return cv2.cvtColor(stored.reshape(image.height, image.width, 4), cv2.COLOR_RGBA2GRAY)


def views_of(page: Grey) -> Views:
    """The same views for all four turns of a page, so that its reading turns exactly with it."""
    turn = _standard_turn(page)
    double = None
    while page.size > WORKING_AREA and min(page.shape) > 1:
        # An odd row or column comes off the same edge of the leaf, however it is shown.
        double = _even(turned_view(page, turn))
        page = halved(turned_view(double, -turn))
    return Views(turn, turned(page, turn), double)


def halved(image: NDArray[Any]) -> Grey:
    """The mean of each 2×2 block."""
    if min(image.shape) < 2:
        return image
    return to_shape(_even(image), image.shape[0] // 2, image.shape[1] // 2)


def padded(image: NDArray[Any], unit: int, border: int = cv2.BORDER_REPLICATE) -> NDArray[Any]:
    """Extended at the foot and the right until each side is a multiple of `unit`."""
    below, beside = (-side % unit for side in image.shape[:2])
    return cv2.copyMakeBorder(image, 0, below, 0, beside, border) if below or beside else image


def to_shape(image: NDArray[Any], rows: int, columns: int) -> NDArray[Any]:
    """The image stretched or shrunk to that many rows and columns, whatever its proportions."""
    method = (
        cv2.INTER_AREA if rows * columns <= image.shape[0] * image.shape[1] else cv2.INTER_LINEAR
    )
    return cv2.resize(image, (max(columns, 1), max(rows, 1)), interpolation=method)


def _even(image: Grey) -> Grey:
    return image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2]


def _standard_turn(page: Grey) -> Turn:
    """The turn whose pixels sort first. A sample of them nearly always decides."""
    tied = list(TURNS)
    for step in (97, 11, 1):
        keys = {turn: turned_view(page, turn)[::step, ::step].tobytes() for turn in tied}
        ranks = {turn: (page.shape[turn // 90 % 2], keys[turn]) for turn in tied}
        tied = [turn for turn in tied if ranks[turn] == min(ranks.values())]
        if len(tied) == 1:
            break
    return tied[0]
