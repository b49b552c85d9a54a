"""Decodes a page with all that its file holds: depth, colour profile and dpi. Runs on a worker."""

import io
import mmap
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import simplejpeg
from PIL import Image

from ingest.affine import Affine
from ingest.decode import jpeg_segments
from ingest.decode.header import ScanPage
from ingest.decode.jpeg import jpeg_header
from ingest.decode.opening import opened
from ingest.decode.picture import (
    oriented_size,
    undo_orientation,
    valid_orientation,
    with_square_pixels,
)
from ingest.decode.raster import deep_samples, dpi_of, orientation_of, resolution_of
from ingest.decode.samples import Samples
from ingest.derivatives.rendition import Shown
from orientation.resampling import Size

Dpi = tuple[float, float]
"""Across, then down."""

_INCHES = {2: 1, 3: 2.54}
"""By TIFF's code for a unit, how many of it make an inch."""


@dataclass(frozen=True, slots=True)
class Stated:
    """What a file says of its pixels, as they are stored."""

    profile: bytes | None = None
    orientation: int = 1
    dpi: Dpi | None = None
    density: Dpi | None = None
    """In any unit, so that it may give only the pixels' shape."""
    has_few_tones: bool = False
    """It has one bit a pixel or a palette, and so may be bitonal."""

    @classmethod
    def by(cls, image: Image.Image) -> "Stated":
        dpi = _sound(dpi_of(image))
        profile, has_few_tones = image.info.get("icc_profile"), image.mode in ("1", "P")
        return cls(profile, orientation_of(image), dpi, resolution_of(image), has_few_tones)

    def shown(self, stored: Size) -> Shown:
        size = oriented_size(with_square_pixels(stored, self.density), self.orientation)
        return Shown(size, undo_orientation(self.orientation).then(Affine.scaling(*stored)))


Master = tuple[Samples | None, Stated]
"""Without samples, a build's way of decoding loses nothing, or is the only one."""


def master_of(page: ScanPage) -> Master:
    """The page has been read already, so its file is known to be whole."""
    match page.header.format:
        case "JPEG":
            return _jpeg(page.path.read_bytes())
        case "PDF":
            return None, Stated(has_few_tones=True)
        case "TIFF":
            return _tiff(page)
        case "HEIF":
            from ingest.decode.heif import heif_samples, open_deep

            samples, profile = heif_samples(open_deep(page.path.read_bytes()))
            return samples, Stated(profile)
        case "JPEGXL":
            return _jpegxl(page.path.read_bytes())
        case kind:
            return _raster(page.path.read_bytes(), kind)


def _jpeg(stored: bytes) -> Master:
    data = jpeg_segments.with_true_height(stored)
    stated = Stated.by(header := jpeg_header(data))
    if header.mode != "CMYK":
        with suppress(ValueError, KeyError):
            values = simplejpeg.decode_jpeg(data, "GRAY" if header.mode == "L" else "RGB")
            return Samples.by_channels(values), stated
    return _unusual_jpeg(jpeg_segments.tidied(data)), stated


def _unusual_jpeg(tidy: bytes) -> Samples:
    bits = jpeg_segments.frame_of(jpeg_segments.header_of(tidy)).bits
    if bits == 8:
        return _by_pillow(opened(io.BytesIO(tidy), "JPEG"))
    import imagecodecs

    return Samples.by_channels(imagecodecs.jpeg_decode(tidy), 2**bits - 1)


def _tiff(scan: ScanPage) -> Master:
    from tifffile import COMPRESSION, TiffFile

    from ingest.decode.tiff import tiff_samples

    number = scan.header.directories[scan.index]
    with scan.path.open("rb") as handle, TiffFile(handle) as file:
        page = file.pages[number].aspage()
        orientation = valid_orientation(page.tags.valueof("Orientation"))
        density = page.resolution if "XResolution" in page.tags else None
        if density and "YResolution" not in page.tags:
            density = density[0], density[0]
        inch = _INCHES.get(page.resolutionunit, 0)
        dpi = density and _sound((density[0] * inch, density[1] * inch))
        has_few_tones = page.bitspersample == 1 or page.colormap is not None
        stated = Stated(page.iccprofile, orientation, dpi, density, has_few_tones)
        if page.compression == COMPRESSION.OJPEG:
            return None, stated
        data = mmap.mmap(handle.fileno(), 0, access=mmap.ACCESS_READ)
        return tiff_samples(page, data, number, orientation), stated


def _jpegxl(data: bytes) -> Master:
    from ingest.decode.jpegxl import jpegxl_samples, repacked_jpeg
    from ingest.decode.jpegxl_header import jpegxl_header

    if jpeg := repacked_jpeg(data):
        return _jpeg(jpeg)
    header = jpegxl_header(data)
    return jpegxl_samples(data, header), Stated(header.profile, header.orientation)


def _raster(data: bytes, kind: str) -> Master:
    with opened(io.BytesIO(data), kind) as image:
        if kind == "JPEG2000":
            from ingest.decode.jpeg2000 import jpeg2000_samples

            samples, profile = jpeg2000_samples(data) or (None, None)
            return samples, replace(Stated.by(image), profile=profile)
        samples = deep_samples(image, data)
        if not samples or b"eXIf" in data:
            image.load()  # ImageMagick writes that chunk after the pixels.
        return samples or _by_pillow(image), Stated.by(image)


def _by_pillow(image: Image.Image) -> Samples:
    if image.mode == "CMYK":
        return Samples(np.asarray(image), "CMYK")
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    return Samples.by_channels(np.asarray(image.convert(mode + "A" * image.has_transparency_data)))


def _sound(dpi: Dpi | None) -> Dpi | None:
    """PNG counts whole pixels a metre, which makes 300 dpi 299.9994."""
    if not dpi or not all(1 < each <= 65535 for each in dpi):
        return None
    across, down = (round(n) if abs(n - round(n)) < 0.02 else round(float(n), 2) for n in dpi)
    return across, down
