"""Decodes one page of an image file."""

import io
import math
import mmap
from typing import cast

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageFile, Jpeg2KImagePlugin, TiffImagePlugin

from ingest.affine import Affine
from ingest.scans import colour
from ingest.scans.depth import to_eight_bits
from ingest.scans.facts import ScanPage
from ingest.scans.jpeg import decode_jpeg
from ingest.scans.opening import opened
from ingest.scans.picture import ORIENTATIONS, Picture, oriented, oriented_size, undo_orientation
from ingest.scans.resampling import Pixels, Size, fitted, resized, spare_halvings

_DEEP_MODES = ("I", "F", "I;16", "I;16B", "I;16L", "I;16N")
_MAX_SAMPLE_VALUE = 281
_WHITE_IS_ZERO = 0


def decode_raster(page: ScanPage, long_side: int | None) -> Picture:
    is_tiff = page.facts.format == "TIFF"
    with opened(page.path, page.facts.format) as image:
        if is_tiff:
            image.info.pop("icc_profile", None)  # It would outlast a seek to a page without one.
            image.seek(page.facts.directories[page.index])
        orientation = _orientation(image)
        # Pillow applies a TIFF's orientation by itself, to the size and to the pixels.
        stored = oriented_size(image.size, orientation) if is_tiff else image.size
        full = oriented_size(_with_square_pixels(stored, image), orientation)
        pending = 1 if is_tiff else orientation
        profile = _tag(image, TiffImagePlugin.ICCPROFILE) or image.info.get("icc_profile")
        profile = profile if isinstance(profile, bytes) else None
        size = oriented_size(fitted(*full, long_side), pending)
        pixels = None
        if page.facts.format == "JPEG":
            pixels = decode_jpeg(page.path.read_bytes(), size)
        elif is_tiff and orientation == 1:
            pixels = _from_plain_tiff(image, size)
        if pixels is None:
            pixels = _by_pillow(image, page, size, profile)
    return Picture(
        oriented(colour.to_srgb(pixels, profile), pending),
        full,
        undo_orientation(orientation).then(Affine.scaling(*stored)),
        tag="" if orientation == 1 else f"orientation {orientation}",
    )


def _orientation(image: Image.Image) -> int:
    try:
        # The PNG plugin's own method would decode every pixel to look for a late EXIF chunk.
        value = Image.Image.getexif(image).get(ExifTags.Base.Orientation)
    except (SyntaxError, ValueError):  # Viewers show a scan with damaged EXIF as it is stored.
        return 1
    return int(value) if value in ORIENTATIONS else 1


def _tag(image: Image.Image, number: int) -> object:
    return image.tag_v2.get(number) if isinstance(image, TiffImagePlugin.TiffImageFile) else None


def _with_square_pixels(size: Size, image: Image.Image) -> Size:
    """Stretch the coarser axis of a scan such as a fax, made at 204 by 98 dpi."""
    resolution = (
        _tag(image, TiffImagePlugin.X_RESOLUTION),
        _tag(image, TiffImagePlugin.Y_RESOLUTION),
    )
    if image.format != "TIFF":
        found = (image.info.get(key) for key in ("dpi", "jfif_density", "aspect"))
        resolution = next(filter(None, found), (None, None))
    across, down = (float(cast(float, value or math.nan)) for value in resolution)
    if not 1.01 < max(across / down, down / across) <= 4.1:
        return size
    finer = max(across, down)
    return round(size[0] * finer / across), round(size[1] * finer / down)


def _from_plain_tiff(image: Image.Image, size: Size) -> Pixels | None:
    """An uncompressed 8-bit master needs no decoder: its pixels lie in the file in order."""
    assert isinstance(image, ImageFile.ImageFile) and image.fp is not None
    row = image.width * len(image.mode)
    start = image.tile[0].offset
    if image.mode not in ("L", "RGB") or not all(
        (codec, args, offset) == ("raw", (image.mode, 0, 1), start + box[1] * row)
        and box[2] - box[0] == image.width
        for codec, box, offset, args in image.tile
        if box
    ):
        return None
    data = mmap.mmap(image.fp.fileno(), 0, access=mmap.ACCESS_READ)
    pixels = np.frombuffer(data, np.uint8, row * image.height, start)
    shape = (image.height, image.width, 3) if image.mode == "RGB" else (image.height, image.width)
    result = resized(pixels.reshape(shape), size)
    return result.copy() if size == image.size else result


def _by_pillow(image: Image.Image, page: ScanPage, size: Size, profile: bytes | None) -> Pixels:
    width, height = image.size
    divisor = 1
    if isinstance(image, Jpeg2KImagePlugin.Jpeg2KImageFile):
        image, divisor = _reduced_jpeg2000(image, page, spare_halvings(image.size, size))
    elif image.format in ("JPEG", "MPO") and (draft := image.draft(None, size)):
        divisor = round(width / draft[1][2])
    image = _flattened(_in_eight_bits(image, page), profile)
    if image.mode == "RGB":  # Pillow pads colour to four bytes, so copy out as little as will do.
        factor = 2 ** spare_halvings(image.size, size)
        image, divisor = Image.Image.reduce(image, factor), divisor * factor
    return resized(np.asarray(image), size, (width / divisor, height / divisor))


def _reduced_jpeg2000(
    image: Jpeg2KImagePlugin.Jpeg2KImageFile, page: ScanPage, halvings: int
) -> tuple[Image.Image, int]:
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
        return Image.open(io.BytesIO(page.path.read_bytes())), 1
    return image, 2**halvings


def _in_eight_bits(image: Image.Image, page: ScanPage) -> Image.Image:
    bits = max(cast(tuple[int, ...], _tag(image, TiffImagePlugin.BITSPERSAMPLE) or (0,)))
    declared = cast(tuple[int, ...], _tag(image, _MAX_SAMPLE_VALUE) or (2**bits - 1,))
    white = int(np.max(declared))
    if image.mode in _DEEP_MODES:
        pixels = to_eight_bits(np.asarray(image), white)
        inverted = _tag(image, TiffImagePlugin.PHOTOMETRIC_INTERPRETATION) == _WHITE_IS_ZERO
        return Image.fromarray(255 - pixels if inverted else pixels)
    tiles = cast(ImageFile.ImageFile, image).tile
    deep_colour = image.mode == "RGB" and (bits == 16 or any(";16" in str(t.args) for t in tiles))
    if deep_colour and np.max(image.getextrema()) < 64:
        # Pillow keeps only the high bytes, and of 12-bit data those are all but black.
        directory = page.facts.directories[page.index] if page.facts.directories else 0
        data = np.fromfile(page.path, np.uint8)
        _, found = cv2.imdecodemulti(data, cv2.IMREAD_UNCHANGED, range=(directory, directory + 1))
        if found:
            return Image.fromarray(to_eight_bits(found[0][..., 2::-1].copy(), white))
    return image


def _flattened(image: Image.Image, profile: bytes | None) -> Image.Image:
    """In mode L or RGB, with whatever was transparent on white."""
    if image.mode == "CMYK":
        return colour.from_inks(image, profile)
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        image = image.convert(f"{mode}A")
        paper = Image.new(mode, image.size, "white")
        paper.paste(image, mask=image)
        return paper
    return image if image.mode == mode else image.convert(mode)
