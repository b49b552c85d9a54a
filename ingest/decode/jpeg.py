"""Decodes JPEG data straight into an array, in draft mode."""

import re
from typing import cast

import simplejpeg

from ingest.errors import CUT_SHORT, ScanError
from orientation.resampling import Pixels, Size, resized, spare_halvings

_START_OF_SCAN, _END_OF_IMAGE = 0xDA, b"\xff\xd9"
_SEGMENT = re.compile(rb"\xff([^\0\xff])(..)", re.DOTALL)
_SPACES = {"Gray": "GRAY", "CMYK": "CMYK", "YCCK": "CMYK"}
_MOST_HALVINGS = 3
_LOST_PIXELS = ("premature end", "bad huffman code", "bad arithmetic code", "instead of rst")


def check_whole(data: bytes) -> None:
    """Raise `ScanError` if part of the picture is missing."""
    decode_jpeg(data, (1, 1))


def decode_jpeg(data: bytes, size: Size) -> Pixels | None:
    """The pixels as stored, at `size`; None for CMYK and oddities that Pillow handles better."""
    try:
        height, width, space, _ = simplejpeg.decode_jpeg_header(data)
        divisor = 2 ** min(_MOST_HALVINGS, spare_halvings((width, height), size))
        pixels = simplejpeg.decode_jpeg(
            # Some software leaves off the end marker. If pixels are missing too, that still shows.
            data if data.endswith(_END_OF_IMAGE) else data + _END_OF_IMAGE,
            _SPACES.get(space, "RGB"),
            min_width=-(-width // divisor),
            min_height=-(-height // divisor),
            # Derivatives halve the chroma again, so smoothing it first gains nothing.
            fastupsample=True,
        )
    except (ValueError, KeyError) as warning:
        # libjpeg only warns where it has filled in grey, and Pillow would pass that over.
        if not _has_an_end(data):
            raise ScanError(CUT_SHORT) from None
        if any(sign in str(warning).lower() for sign in _LOST_PIXELS):
            raise ScanError("the file is damaged: part of the picture is missing") from None
        return None
    if pixels.shape[2] == 4:  # Decoded only to see that it is whole.
        return None
    # A tiny image can measure the same at several scales, and then fills its pixels.
    drafted = min(pixels.shape[:2]) > 8
    extent = (width / divisor, height / divisor) if drafted else None
    return resized(cast(Pixels, pixels[..., 0] if space == "Gray" else pixels), size, extent)


def _has_an_end(data: bytes) -> bool:
    """Of its own: a thumbnail before the pixels has one too."""
    at = 2
    while segment := _SEGMENT.search(data, at):
        if segment[1][0] == _START_OF_SCAN:
            return data.find(_END_OF_IMAGE, segment.end()) >= 0
        at = segment.start(2) + int.from_bytes(segment[2])
    return False
