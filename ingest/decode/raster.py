"""Decodes an image file of one page. Pillow reads every header, and most formats' pixels."""

import io
import math
import struct

import numpy as np
from PIL import ExifTags, Image
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PpmImagePlugin import PpmImageFile

from ingest.decode import colour, jpeg_segments
from ingest.decode.jpeg import decode_jpeg, jpeg_header
from ingest.decode.opening import opened
from ingest.decode.picture import Decoded, Picture, picture_of, valid_orientation
from ingest.decode.samples import Samples, flattened, reduced
from ingest.errors import CUT_SHORT, ScanError
from orientation.resampling import Pixels, Size, resized, spare_halvings

_PNG_DEPTH = 24
"""Where a PNG's bits a sample stand in the file."""
_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
"""Some files lack it, and a second does no harm."""


def decode_raster(data: bytes, kind: str, long_side: int | None) -> Picture:
    with opened(io.BytesIO(data), kind) as image:

        def pixels(size: Size) -> Decoded:
            if kind == "JPEG2000":
                from ingest.decode.jpeg2000 import decode_jpeg2000

                return decode_jpeg2000(data, size)
            profile = image.info.get("icc_profile")
            if samples := deep_samples(image, data):
                return reduced(samples, size, profile)
            return Decoded(colour.to_srgb(by_pillow(image, size, profile), profile))

        if kind == "PNG" and b"eXIf" in data:
            image.load()  # ImageMagick writes that chunk after the pixels.
        return picture_of(
            image.size, resolution_of(image), orientation_of(image), long_side, pixels
        )


def decode_jpeg_file(stored: bytes, long_side: int | None) -> Picture:
    data = jpeg_segments.with_true_height(stored)
    header = jpeg_header(data)

    def pixels(size: Size) -> Decoded:
        profile = header.info.get("icc_profile")
        return Decoded(jpeg_pixels(data, size, profile), revised=data is not stored)

    return picture_of(header.size, resolution_of(header), orientation_of(header), long_side, pixels)


def jpeg_pixels(data: bytes, size: Size, profile: bytes | None) -> Pixels:
    """In sRGB, whichever decoder it takes."""
    pixels = decode_jpeg(data, size)
    if pixels is None:
        pixels = by_pillow(opened(io.BytesIO(jpeg_segments.tidied(data)), "JPEG"), size, profile)
    return colour.to_srgb(pixels, profile)


def deep_samples(image: Image.Image, data: bytes) -> Samples | None:
    """Pillow keeps only the high bytes of deep colour, and scales PNM a sample at a time."""
    if image.format == "PNG" and data[_PNG_DEPTH] == 16:
        import imagecodecs

        return Samples.by_channels(imagecodecs.png_decode(data + _PNG_END))
    if not isinstance(image, PpmImageFile) or image.mode == "1":
        return None
    [(decoder, _, start, arguments)] = image.tile
    if decoder == "raw" and image.mode != "I":
        return None
    if decoder == "ppm_plain":
        return Samples.by_channels(np.asarray(image))
    white = arguments[1] if isinstance(arguments, tuple) else 65535
    shape = image.height, image.width, len(image.getbands())
    kind = np.dtype(">u2" if white > 255 else "u1")
    if start + math.prod(shape) * kind.itemsize > len(data):
        raise ScanError(CUT_SHORT)
    values = np.frombuffer(data, kind, math.prod(shape), start).reshape(shape)
    return Samples.by_channels(values.astype(kind.newbyteorder("=")), white)


def resolution_of(image: Image.Image) -> tuple[float, float] | None:
    stated = (image.info.get(key) for key in ("dpi", "jfif_density", "aspect"))
    return next(filter(None, stated), None)


def dpi_of(image: Image.Image) -> tuple[float, float] | None:
    """As the file states it. Pillow makes up 72 for a JPEG whose EXIF is silent."""
    dpi: tuple[float, float] | None = image.info.get("dpi")
    if dpi == (72, 72) and isinstance(image, JpegImageFile) and not image.info.get("jfif_unit"):
        return dpi if ExifTags.Base.XResolution in image.getexif() else None
    return dpi


def orientation_of(image: Image.Image) -> int:
    """Not `getexif`, which also believes XMP. Browsers do not, and it is often stale."""
    exif = Image.Exif()
    try:
        exif.load(image.info.get("exif", b""))
        return valid_orientation(exif.get(ExifTags.Base.Orientation))
    except (SyntaxError, ValueError, OSError, struct.error):
        return 1  # Viewers show a scan with damaged EXIF as it is stored.


def by_pillow(image: Image.Image, size: Size, profile: bytes | None) -> Pixels:
    (width, height), divisor = image.size, 1
    if draft := image.draft(None, size):
        divisor = round(width / draft[1][2])
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        image = image.convert(f"{mode}A")
    elif image.mode != mode:
        image = image.convert("L") if mode == "L" else colour.in_rgb(image, profile)
    if image.mode == "RGB":  # Pillow pads colour to four bytes, so copy out as little as will do.
        factor = 2 ** spare_halvings(image.size, size)
        image, divisor = image.reduce(factor), divisor * factor
    pixels = flattened(Samples.by_channels(np.asarray(image)))
    return resized(pixels, size, (width / divisor, height / divisor))
