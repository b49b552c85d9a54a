"""Decodes JPEG 2000, skipping the resolution levels that are not wanted."""

import io

import imagecodecs
import numpy as np
from PIL import Image, Jpeg2KImagePlugin

from ingest.decode import colour
from ingest.decode.samples import Samples, flattened
from orientation.resampling import Pixels, Size, resized, spare_halvings

_CODESTREAM = b"\xff\x4f\xff\x51"
_FIRST_DEPTH = 42
"""How far into the codestream the first component's depth stands."""
_PROFILE_METHODS = (2, 3)


def decode_jpeg2000(data: bytes, size: Size) -> Pixels:
    start = data.find(b"jp2c" + _CODESTREAM) + 4 if data.startswith(b"\0") else 0
    bits = (data[start + _FIRST_DEPTH] & 0x7F) + 1
    image: Image.Image = Image.open(io.BytesIO(data))
    if bits > 8 and image.mode != "I;16":
        # Pillow turns the lightest deep colours black. This decoder applies the profile itself.
        samples = Samples.by_channels(imagecodecs.jpeg2k_decode(data, numthreads=1), 2**bits - 1)
        return resized(flattened(samples), size)
    (width, height), profile = image.size, _profile(data[:start])
    image, divisor = _reduced(image, data, spare_halvings(image.size, size))
    if image.mode not in ("L", "LA", "RGB", "RGBA", "I;16"):
        image = colour.in_rgb(image, profile)
    # Pillow has moved fewer than 16 bits to the top.
    samples = Samples.by_channels(np.asarray(image), 65534 if 8 < bits < 16 else None)
    extent = width / divisor, height / divisor
    return colour.to_srgb(resized(flattened(samples), size, extent), profile)


def _profile(header: bytes) -> bytes | None:
    """From the colour box, which Pillow does not pass on."""
    at = header.find(b"colr", header.find(b"jp2h"))
    if at < 0 or header[at + 4] not in _PROFILE_METHODS:
        return None
    return header[at + 7 : at - 4 + int.from_bytes(header[at - 4 : at])]


def _reduced(image: Image.Image, data: bytes, halvings: int) -> tuple[Image.Image, int]:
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
