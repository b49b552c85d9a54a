"""Decodes an image file of one page. Pillow reads every header, and most formats' pixels."""

import numpy as np
from PIL import ExifTags, Image

from ingest.decode import colour
from ingest.decode.header import ScanPage
from ingest.decode.jpeg import decode_jpeg
from ingest.decode.opening import opened
from ingest.decode.picture import Picture, picture_of, valid_orientation
from ingest.decode.samples import Samples, flattened
from orientation.resampling import Pixels, Size, resized, spare_halvings

_PNG_DEPTH = 24
"""Where a PNG's bits a sample stand in the file."""


def decode_raster(page: ScanPage, long_side: int | None) -> Picture:
    data = page.path.read_bytes()
    with opened(page.path, page.header.format) as image:

        def pixels(size: Size) -> Pixels:
            if page.header.format == "JPEG2000":
                from ingest.decode.jpeg2000 import decode_jpeg2000

                return decode_jpeg2000(data, size)
            profile, found = image.info.get("icc_profile"), None
            if page.header.format == "JPEG":
                found = decode_jpeg(data, size)
            elif page.header.format == "PNG" and data[_PNG_DEPTH] == 16:
                import imagecodecs  # Pillow keeps only the high bytes of deep colour.

                found = resized(flattened(Samples.by_channels(imagecodecs.png_decode(data))), size)
            return colour.to_srgb(_by_pillow(image, size) if found is None else found, profile)

        if page.header.format == "PNG" and b"eXIf" in data:
            image.load()  # ImageMagick writes that chunk after the pixels.
        stated = (image.info.get(key) for key in ("dpi", "jfif_density", "aspect"))
        resolution = next(filter(None, stated), None)
        return picture_of(image.size, resolution, _orientation(image), long_side, pixels)


def _orientation(image: Image.Image) -> int:
    """Not `getexif`, which also believes XMP. Browsers do not, and it is often stale."""
    exif = Image.Exif()
    try:
        exif.load(image.info.get("exif", b""))
        return valid_orientation(exif.get(ExifTags.Base.Orientation))
    except (SyntaxError, ValueError):  # Viewers show a scan with damaged EXIF as it is stored.
        return 1


def _by_pillow(image: Image.Image, size: Size) -> Pixels:
    (width, height), divisor = image.size, 1
    if draft := image.draft(None, size):
        divisor = round(width / draft[1][2])
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        image = image.convert(f"{mode}A")
    elif image.mode != mode:
        image = (
            image.convert("L")
            if mode == "L"
            else colour.in_rgb(image, image.info.get("icc_profile"))
        )
    if image.mode == "RGB":  # Pillow pads colour to four bytes, so copy out as little as will do.
        factor = 2 ** spare_halvings(image.size, size)
        image, divisor = image.reduce(factor), divisor * factor
    pixels = flattened(Samples.by_channels(np.asarray(image)))
    return resized(pixels, size, (width / divisor, height / divisor))
