"""Decodes one page of a PDF, at the resolution of the scan that it holds."""

import atexit
import ctypes
import math
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from ingest.affine import UNDO_TURN, Affine, Box
from ingest.decode import formats, pdf_image, pdf_overlays
from ingest.decode.header import ScanPage
from ingest.decode.pdf_file import open_mended, open_pdf
from ingest.decode.pdf_layout import MOST_OF_A_PAGE, Placed, contents, full_size
from ingest.decode.picture import ORIENTATIONS, Picture, oriented, oriented_size, undo_orientation
from orientation.resampling import Pixels, Size, fitted

_LEVELS_IN_REVISION_1 = 15
"""Revision 1 saw nothing inside this many forms, so its images of such pages may be wrong."""

_PAGES_PER_OPENING = 100
"""PDFium keeps every stream that it has read until the file is closed."""


@lru_cache(maxsize=1)
def _document(path: Path, digest: str, stretch: int) -> pdfium.PdfDocument:
    document = open_pdf(path)
    document.init_forms()
    return document


atexit.register(_document.cache_clear)


def opened_at(scan: ScanPage) -> pdfium.PdfDocument:
    return _document(scan.path, scan.header.digest, scan.index // _PAGES_PER_OPENING)


def unit_square_to_points(page: pdfium.PdfPage) -> Affine:
    """From the page as it is shown."""
    left, bottom, right, top = page.get_bbox()
    return UNDO_TURN[page.get_rotation()].then(Affine(right - left, 0, left, 0, bottom - top, top))


def decode_pdf(scan: ScanPage, long_side: int | None) -> Picture:
    page = opened_at(scan)[scan.index]
    try:
        return _decode(page, scan, long_side)
    finally:
        page.close()


def _decode(page: pdfium.PdfPage, scan: ScanPage, long_side: int | None) -> Picture:
    points, rotation = page.get_size(), page.get_rotation()
    to_points = unit_square_to_points(page)
    items = pdf_overlays.objects(page)
    redactions = pdf_overlays.redactions(page, scan.index)
    images, drawn = contents(items, to_points.inverse())
    drawn |= raw.FPDFPage_GetAnnotCount(page) > 0
    full, resized = full_size(points, images, drawn, scan.header.plain_images)
    size = fitted(*full, long_side)
    alone = scan.header.plain_images and len(images) == 1 and not drawn
    in_doubt = alone and (not scan.header.plain_drawing or any(layers_of(images[0].image)))
    mends = [mend for placed in images if (mend := pdf_image.mended_jpeg(placed.image))]
    pixels = _as_stored(images[0], size) if alone and not in_doubt else None
    if pixels is None:
        formats.check_size(*size)
        if mends:
            with open_mended(scan.path, mends) as mended:
                pixels = rendered(mended[scan.index], size)
        else:
            pixels = rendered(page, size)
        for placed in images:
            if placed.share >= MOST_OF_A_PAGE:
                pdf_image.check_drawn(placed.image, page_is_white=bool(pixels.min() == 255))
        for box in redactions:
            black_out(pixels, to_points.inverse().box(*box))
    main = max(images, key=lambda placed: (round(placed.share, 1), placed.size), default=None)
    to_scan = to_points
    if main and main.share >= MOST_OF_A_PAGE:
        to_scan = main.to_page.inverse().then(Affine.scaling(*main.size))
    is_deep = any(item.level >= _LEVELS_IN_REVISION_1 for item in items)
    revised = in_doubt or redactions or resized or mends or is_deep
    tag = f"/Rotate {rotation}" if rotation else ""
    dpi = 72 * max(full) / max(points)
    return Picture(pixels, full, to_scan, tag, 2 if revised else 1, dpi)


def layers_of(item: pdfium.PdfObject) -> Iterator[raw.FPDF_PAGEOBJECTMARK]:
    """Only the renderer knows whether a layer is on."""
    for index in range(raw.FPDFPageObj_CountMarks(item)):
        name, length = (raw.FPDF_WCHAR * 3)(), ctypes.c_ulong()
        mark = raw.FPDFPageObj_GetMark(item, index)
        raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), length)
        if bytes(name).decode("utf-16-le") == "OC\0":
            yield mark


def _as_stored(placed: Placed, size: Size) -> Pixels | None:
    """The page's one image, if it fills the page squarely: several times quicker than rendering."""
    image, from_page = placed.image, placed.to_page.inverse()
    tolerance = 1 / max(size)
    squarely = (
        orientation
        for orientation in ORIENTATIONS
        if np.allclose(from_page, undo_orientation(orientation), rtol=0, atol=tolerance)
    )
    orientation = next(squarely, None)
    clipped = raw.FPDFClipPath_CountPaths(raw.FPDFPageObj_GetClipPath(image)) > 0
    if not orientation or clipped or image.level or raw.FPDFPageObj_HasTransparency(image):
        return None
    pixels = pdf_image.extracted(image, oriented_size(size, orientation))
    return None if pixels is None else oriented(pixels, orientation)


def rendered(page: pdfium.PdfPage, size: Size) -> Pixels:
    # `PdfPage.render` rounds a size up, which would resample a scan that is wanted pixel for pixel.
    bitmap = pdfium.PdfBitmap.new_native(*size, raw.FPDFBitmap_BGR, rev_byteorder=True)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
    placement = (bitmap, page, 0, 0, *size, 0, raw.FPDF_ANNOT | raw.FPDF_REVERSE_BYTE_ORDER)
    raw.FPDF_RenderPageBitmap(*placement)
    if page.formenv:
        raw.FPDF_FFLDraw(page.formenv, *placement)
    pixels: Pixels = bitmap.to_numpy()
    is_grey = all(np.array_equal(pixels[..., 0], pixels[..., other]) for other in (1, 2))
    return (pixels[..., 0] if is_grey else pixels).copy()


def black_out(pixels: Pixels, box: Box) -> None:
    """Cover every pixel that `box`, a part of the unit square, touches."""
    left, top, right, bottom = np.clip(box, 0, 1) * (pixels.shape[1::-1] * 2)
    pixels[math.floor(top) : math.ceil(bottom), math.floor(left) : math.ceil(right)] = 0
