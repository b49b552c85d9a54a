"""Decodes JPEG 2000, skipping the resolution levels that are not wanted."""

import io
import struct
from collections import Counter

import imagecodecs
import numpy as np
from PIL import Image, Jpeg2KImagePlugin

from ingest.decode import colour
from ingest.decode.picture import Decoded
from ingest.decode.samples import Samples, reduced
from ingest.errors import CUT_SHORT, ScanError
from orientation.resampling import Size, spare_halvings

_CODESTREAM = b"\xff\x4f\xff\x51"
_FIRST_DEPTH = 42
"""How far into the codestream the first component's depth stands."""
_PLAIN_MODES = ("L", "LA", "RGB", "RGBA", "I;16")
_PROFILE_METHODS = (2, 3)
_TILE_PART, _PART = b"\xff\x90", struct.Struct(">4xHIxB")
"""Its marker, and its header: the tile, the part's length, and how many parts the tile has."""


def decode_jpeg2000(stored: bytes, size: Size) -> Decoded:
    start = _codestream(stored)
    data = _with_parts_counted(stored, start)
    pixels, revised = _decoded(data, start, size)
    return Decoded(pixels, revised or data is not stored)


def jpeg2000_samples(stored: bytes) -> tuple[Samples, bytes | None] | None:
    """In full, with their colour profile. None for a palette or inks."""
    start = _codestream(stored)
    data, profile = _with_parts_counted(stored, start), _profile(stored[:start])
    if Image.open(io.BytesIO(data)).mode not in _PLAIN_MODES:
        return None
    return _samples(data, start, profile), profile


def _samples(data: bytes, start: int, profile: bytes | None) -> Samples:
    """Some releases of the decoder would apply the profile, so none is shown it."""
    values = imagecodecs.jpeg2k_decode(data[start:] if profile else data, numthreads=1)
    return Samples.by_channels(values, 2 ** _bits(data, start) - 1)


def _codestream(data: bytes) -> int:
    start = data.find(b"jp2c" + _CODESTREAM) + 4 if data.startswith(b"\0") else 0
    if start + _FIRST_DEPTH >= len(data):
        raise ScanError(CUT_SHORT)
    return start


def _bits(data: bytes, start: int) -> int:
    return (data[start + _FIRST_DEPTH] & 0x7F) + 1


def _decoded(data: bytes, start: int, size: Size) -> Decoded:
    bits = _bits(data, start)
    image: Image.Image = Image.open(io.BytesIO(data))
    (width, height), profile = image.size, _profile(data[:start])
    if bits > 8 and image.mode != "I;16":  # Pillow turns the lightest deep colours black.
        return reduced(_samples(data, start, profile), size, profile)
    halvings = spare_halvings(image.size, size)
    if not (halvings or profile) and bits == 8 and image.mode in ("L", "RGB"):
        # This build of OpenJPEG is a fifth quicker than Pillow's, but cannot skip a level.
        return reduced(_samples(data, start, None), size, None)
    image, divisor = _loaded(image, data, halvings)
    if image.mode not in _PLAIN_MODES:
        image = colour.in_rgb(image, profile)
    # Pillow has moved fewer than 16 bits to the top.
    samples = Samples.by_channels(np.asarray(image), 65534 if 8 < bits < 16 else None)
    return reduced(samples, size, profile, (width / divisor, height / divisor))


def _with_parts_counted(data: bytes, start: int) -> bytes:
    """Photoshop declares one part too few for each tile. Decoders then fail, or drop the last."""
    at = start + 2
    while at < len(data) and not data.startswith(_TILE_PART, at):
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    parts = []
    while data.startswith(_TILE_PART, at) and at + _PART.size <= len(data):
        tile, length, declared = _PART.unpack_from(data, at)
        parts.append((at + _PART.size - 1, tile, declared))
        at += max(_PART.size, length or len(data))
    counts = Counter(tile for _, tile, _ in parts)
    if not any(0 < declared < counts[tile] for _, tile, declared in parts):
        return data
    mended = bytearray(data)
    for at, tile, _ in parts:
        mended[at] = min(counts[tile], 255)
    return bytes(mended)


def _profile(header: bytes) -> bytes | None:
    """From the colour box, which Pillow does not pass on."""
    at = header.find(b"colr", header.find(b"jp2h"))
    if at < 0 or header[at + 4] not in _PROFILE_METHODS:
        return None
    return header[at + 7 : at - 4 + int.from_bytes(header[at - 4 : at])]


def _loaded(image: Image.Image, data: bytes, halvings: int) -> tuple[Image.Image, int]:
    assert isinstance(image, Jpeg2KImagePlugin.Jpeg2KImageFile)
    # Pillow rounds a reduced size where OpenJPEG rounds up, and fails where the two differ.
    while any(0 < side % 2**halvings < 2**halvings / 2 for side in image.size):
        halvings -= 1
    image.reduce = halvings
    try:
        image.load()
    except OSError:
        if not halvings:
            raise
        # The file may have fewer resolution levels than were asked for.
        return Image.open(io.BytesIO(data)), 1
    return image, 2**halvings
