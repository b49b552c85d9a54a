"""Decodes JPEG data straight into an array, in draft mode."""

import functools
import io
from typing import cast

import simplejpeg
from PIL import Image, JpegImagePlugin

from ingest.decode import jpeg_segments
from ingest.decode.jpeg_damage import check_whole
from ingest.decode.jpeg_segments import END, START, Segment
from ingest.decode.samples import Samples, flattened
from ingest.errors import ScanError
from orientation.resampling import Pixels, Size, resized, spare_halvings

_SPACES = {"Gray": "GRAY", "CMYK": "CMYK", "YCCK": "CMYK"}
_MOST_HALVINGS = 3


def jpeg_header(data: bytes) -> Image.Image:
    """The size, and whatever metadata is sound, as an image without pixels."""
    header = jpeg_segments.header_of(data)
    metadata = [each for each in header if each.is_metadata]
    rest = b"".join(bytes(each) for each in header if not each.is_metadata)
    rest = jpeg_segments.as_eight_bits(START + rest).removeprefix(START)

    @functools.cache
    def opened(*segments: Segment) -> Image.Image:
        parts = [START, *map(bytes, segments), rest]
        return JpegImagePlugin.JpegImageFile(io.BytesIO(b"".join(parts)))

    def is_sound(segments: list[Segment]) -> bool:
        try:
            opened(*segments)
        except (SyntaxError, OSError, ValueError):
            return False
        return True

    sound = metadata if is_sound(metadata) else [m for m in metadata if is_sound([m])]
    return opened(*sound)


def decode_jpeg(data: bytes, size: Size) -> Pixels | None:
    """The pixels as stored, at `size`; None for CMYK and oddities that others handle better."""
    # Some software leaves off the end marker. If pixels are missing too, that still shows.
    ended = data if data.endswith(END) else data + END
    try:
        height, width, space, _ = simplejpeg.decode_jpeg_header(data)
        divisor = 2 ** min(_MOST_HALVINGS, spare_halvings((width, height), size))
        pixels = simplejpeg.decode_jpeg(
            ended,
            _SPACES.get(space, "RGB"),
            min_width=-(-width // divisor),
            min_height=-(-height // divisor),
            # Derivatives halve the chroma again, so smoothing it first gains nothing.
            fastupsample=True,
        )
    except (ValueError, KeyError):
        # libjpeg only warns where it has filled in grey, and Pillow would pass that over.
        check_whole(data)
        return _deep(data, size)
    if pixels.shape[2] == 4:  # Decoded only to see that it is whole.
        return None
    # A tiny image can measure the same at several scales, and then fills its pixels.
    drafted = min(pixels.shape[:2]) > 8
    extent = (width / divisor, height / divisor) if drafted else None
    return resized(cast(Pixels, pixels[..., 0] if space == "Gray" else pixels), size, extent)


def _deep(data: bytes, size: Size) -> Pixels | None:
    frame = jpeg_segments.frame_of(jpeg_segments.header_of(data))
    if frame.bits == 8 or frame.channels == 4:
        return None
    import imagecodecs

    values = imagecodecs.jpeg_decode(jpeg_segments.tidied(data))
    if not values.size:  # Its answer to a header that it cannot use.
        raise ScanError(f"the file is damaged: it claims {frame.bits} bits a sample")
    return resized(flattened(Samples.by_channels(values, 2**frame.bits - 1)), size)
