"""Takes an image out of a PDF, and checks that it is whole."""

import ctypes
import zlib

import pypdfium2 as pdfium
from pypdfium2 import raw

from ingest.decode import colour
from ingest.decode.jpeg import check_whole, decode_jpeg
from ingest.errors import ScanError
from orientation.resampling import Pixels, Size, resized

_DAMAGED = "the PDF is damaged: this page's scan cannot be decoded"

_PLAIN_SPACES = (
    raw.FPDF_COLORSPACE_DEVICEGRAY,
    raw.FPDF_COLORSPACE_DEVICERGB,
    raw.FPDF_COLORSPACE_ICCBASED,
)


def extracted(image: pdfium.PdfImage, size: Size) -> Pixels | None:
    """The image's pixels as stored, at `size`; None if only the renderer gets them right."""
    # The renderer reduces JPEG 2000 as it decodes, which extraction cannot.
    if "JPXDecode" in image.get_filters() or image.get_metadata().colorspace not in _PLAIN_SPACES:
        return None
    if data := _jpeg_data(image):
        pixels = decode_jpeg(data, size)
        return None if pixels is None else colour.to_srgb(pixels, _profile(image))
    _check_deflated(image)
    bitmap = _bitmap(image)
    if bitmap.mode not in ("L", "BGR"):
        return None
    pixels = resized(bitmap.to_numpy(), size)
    return pixels.copy() if bitmap.mode == "L" else pixels[..., ::-1].copy()


def check_drawn(image: pdfium.PdfImage, *, page_is_white: bool) -> None:
    """PDFium draws what it can of a broken image, or nothing, without a word."""
    if data := _jpeg_data(image):
        check_whole(data)
    _check_deflated(image)
    if page_is_white:
        _bitmap(image)


def _bitmap(image: pdfium.PdfImage) -> pdfium.PdfBitmap:
    try:
        return image.get_bitmap()
    except pdfium.PdfiumError:
        raise ScanError(_DAMAGED) from None


def _check_deflated(image: pdfium.PdfImage) -> None:
    """Some writers leave off the stream's end, which does no harm if the pixels are all there."""
    if image.get_filters() != ["FlateDecode"]:
        return
    width, height = image.get_px_size()
    expected, inflater = (
        width * height * image.get_metadata().bits_per_pixel // 8,
        zlib.decompressobj(),
    )
    if len(inflater.decompress(image.get_data(), max(expected, 1))) < expected and not inflater.eof:
        raise ScanError(_DAMAGED)


def _jpeg_data(image: pdfium.PdfImage) -> bytes | None:
    is_jpeg = image.get_filters(skip_simple=True) == ["DCTDecode"]
    return bytes(image.get_data(decode_simple=True)) if is_jpeg else None


def _profile(image: pdfium.PdfImage) -> bytes | None:
    length = ctypes.c_size_t()
    if not raw.FPDFImageObj_GetIccProfileDataDecoded(image, image.page, None, 0, length):
        return None
    buffer = (ctypes.c_uint8 * length.value)()
    raw.FPDFImageObj_GetIccProfileDataDecoded(image, image.page, buffer, length.value, length)
    return bytes(buffer)
