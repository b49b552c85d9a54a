"""Finds and decodes the pages of a TIFF. Pillow refuses or scrambles too many kinds of master."""

import mmap
import struct
from collections.abc import Iterator
from pathlib import Path

import imagecodecs
import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffFile, TiffPage

from ingest.decode import formats, jpeg_segments
from ingest.decode.header import ScanPage
from ingest.decode.picture import Decoded, Picture, oriented, picture_of, valid_orientation
from ingest.decode.raster import jpeg_pixels
from ingest.decode.samples import Alpha, Model, Samples, reduced
from ingest.decode.tiff_values import rendered, values_of, whole_jpeg
from ingest.errors import CUT_SHORT, ScanError
from orientation.resampling import Size

_LARGEST_THUMBNAIL = 256

_MODELS: dict[int, Model] = {
    PHOTOMETRIC.MINISWHITE: "L",
    PHOTOMETRIC.MINISBLACK: "L",
    PHOTOMETRIC.RGB: "RGB",
    PHOTOMETRIC.SEPARATED: "CMYK",
    PHOTOMETRIC.CIELAB: "LAB",
}
_ALPHAS: dict[int, Alpha] = {
    EXTRASAMPLE.ASSOCALPHA: "premultiplied",
    EXTRASAMPLE.UNASSALPHA: "straight",
}


def tiff_pages(path: Path) -> dict[int, Size]:
    """The size of each directory that is a page, and not a thumbnail, mask or pyramid level."""
    sizes, pages = {}, {}
    with TiffFile(path) as file:
        for number, directory in enumerate(_directories(file)):
            formats.check_pages(number + 1)
            size = sizes[number] = directory.imagewidth, directory.imagelength
            formats.check_stated(*size)
            before = sizes.get(number - 1, (0, 0))
            is_level = directory.is_tiled and all(
                abs(whole / 2 - side) < 1 for whole, side in zip(before, size, strict=True)
            )
            is_mask = directory.is_mask or directory.photometric == PHOTOMETRIC.MASK
            if not (directory.is_reduced or is_mask or is_level):
                pages[number] = size
    if len(pages) == 2:
        small, large = sorted(pages, key=lambda number: pages[number])
        if _is_thumbnail_of(pages[small], pages[large]):
            del pages[small]
    return pages or {0: sizes[0]}


def _directories(file: TiffFile) -> Iterator[TiffPage]:
    """tifffile only logs where a file breaks off, which would pass for one with fewer pages."""
    for page in file.pages:
        directory = page.aspage()
        # The size of uncompressed pixels is known, and some writers overstate it.
        counts = (directory.nbytes,) if directory.is_final else directory.databytecounts
        parts = zip(directory.dataoffsets, counts, strict=False)
        if max((start + count for start, count in parts), default=np.inf) > file.filehandle.size:
            raise ScanError(CUT_SHORT)
        yield directory
    if not file.pages or _next_offset(file, file.pages[-1].offset) >= file.filehandle.size - 8:
        raise ScanError(CUT_SHORT)


def _next_offset(file: TiffFile, directory: int) -> int:
    layout, handle = file.tiff, file.filehandle
    handle.seek(directory)
    [tags] = struct.unpack(layout.tagnoformat, handle.read(layout.tagnosize))
    handle.seek(tags * layout.tagsize, 1)
    return int(struct.unpack(layout.offsetformat, handle.read(layout.offsetsize))[0])


def _is_thumbnail_of(small: Size, large: Size) -> bool:
    """Some scanners add a thumbnail without marking it as one."""
    same_shape = abs(small[0] * large[1] / large[0] - small[1]) <= 1.5
    return same_shape and max(small) <= min(_LARGEST_THUMBNAIL, max(large) / 4)


def decode_tiff(scan: ScanPage, long_side: int | None) -> Picture:
    number = scan.header.directories[scan.index]
    with scan.path.open("rb") as handle, TiffFile(handle) as file:
        page = file.pages[number].aspage()
        data = mmap.mmap(handle.fileno(), 0, access=mmap.ACCESS_READ)
        orientation = valid_orientation(page.tags.valueof("Orientation"))

        def pixels(size: Size) -> Decoded:
            try:
                samples = tiff_samples(page, data, number, orientation)
            except imagecodecs.TiffError:
                if page.compression != COMPRESSION.OJPEG or not (jpeg := whole_jpeg(page, data)):
                    raise
                jpeg = jpeg_segments.with_true_height(jpeg, page.imagelength)
                return Decoded(jpeg_pixels(jpeg, size, page.iccprofile))
            found = reduced(samples, size, page.iccprofile)
            return Decoded(found.pixels, found.revised or _photometric(page) != page.photometric)

        stored = page.imagewidth, page.imagelength
        has_both = "XResolution" in page.tags and "YResolution" in page.tags
        return picture_of(
            stored, page.resolution if has_both else None, orientation, long_side, pixels
        )


def _photometric(page: TiffPage) -> int:
    """Where the tag is missing, tifffile takes any page for a fax. Viewers go by its channels."""
    if "PhotometricInterpretation" in page.tags or page.compression == COMPRESSION.OJPEG:
        return page.photometric
    if page.colormap is not None:
        return PHOTOMETRIC.PALETTE
    channels = page.samplesperpixel - len(page.extrasamples)
    if channels > 3:
        raise ScanError("the TIFF does not say whether its colours are RGB or CMYK; save it again")
    if channels == 3:
        return PHOTOMETRIC.RGB
    return PHOTOMETRIC.MINISWHITE if page.bitspersample == 1 else PHOTOMETRIC.MINISBLACK


def tiff_samples(page: TiffPage, data: mmap.mmap, number: int, orientation: int) -> Samples:
    photometric = _photometric(page)
    model = _MODELS.get(photometric)
    if photometric == PHOTOMETRIC.YCBCR and page.compression == COMPRESSION.JPEG:
        model = "RGB"
    alpha = _ALPHAS.get(page.extrasamples[0]) if page.extrasamples else None
    if photometric == PHOTOMETRIC.PALETTE and page.colormap is not None:
        values = values_of(page, data, number)
        palette = page.colormap.T >> (8 if page.colormap.max() > 255 else 0)
        colours = palette.astype(np.uint8).take(values[..., 0], axis=0)
        return Samples(np.dstack([colours, values[..., 1]]) if alpha else colours, "RGB", alpha)
    if model is None or page.compression == COMPRESSION.OJPEG:
        # libtiff has applied the mirror of an orientation tag.
        mirror = (orientation - 1) % 4 + 1
        return Samples(oriented(rendered(page, data, number), mirror), "RGB", "premultiplied")
    white = 2 ** int(np.max(page.bitspersample)) - 1
    if white == 65535 and (stated := int(np.max(page.tags.valueof("MaxSampleValue", 0)))):
        white = stated if stated in (1023, 4095, 16383) else white
    inverted = photometric == PHOTOMETRIC.MINISWHITE
    values = values_of(page, data, number)
    if values.shape[2:] == (1,) and model == "RGB":  # One channel is grey, whatever its tag says.
        model = "L"
    return Samples(values, model, alpha, white, inverted)
