"""Takes an image out of a PDF, and checks that it is whole."""

import ctypes
import itertools
import math
import zlib
from contextlib import suppress

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from ingest.decode import colour
from ingest.decode.jpeg import decode_jpeg
from ingest.decode.jpeg_damage import check_whole
from ingest.decode.jpeg_segments import with_true_height
from ingest.decode.opening import has_room_for
from ingest.errors import ScanError, WouldMislead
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
        if not has_room_for(math.prod(image.get_px_size()) / 1e6):
            raise MemoryError from None
        raise ScanError(_DAMAGED) from None


def _check_deflated(image: pdfium.PdfImage) -> None:
    """Some writers leave off the stream's end, which does no harm if the pixels are all there."""
    if image.get_filters() != ["FlateDecode"]:
        return
    width, height = image.get_px_size()
    bits, inflater = image.get_metadata().bits_per_pixel, zlib.decompressobj()
    expected = width * height * bits // 8
    length = len(inflater.decompress(image.get_data(), max(expected, 1)))
    if length >= expected or inflater.eof:
        return
    # PDFium gives the depth that it decodes to. A shallower image has fewer bytes, and few tones.
    for depth, channels in itertools.product((1, 2, 4), {1, max(1, bits // 8)}):
        row = -(-width * channels * depth // 8)
        if length in (row * height, (row + 1) * height):  # A predictor takes a byte of each row.
            tones = np.atleast_3d(_bitmap(image).to_numpy())[..., 0]
            if len(np.unique(tones)) <= 2**depth:
                return
    raise WouldMislead(_DAMAGED)


def mended_jpeg(image: pdfium.PdfImage) -> tuple[bytes, bytes] | None:
    """If the height in the image's JPEG is a placeholder: that data, and the same put right."""
    if stored := _stored_jpeg(image):
        with suppress(ScanError):  # Damage counts only in the scan, which is checked by itself.
            if (mended := with_true_height(stored, image.get_px_size()[1])) != stored:
                return stored, mended
    return None


def _jpeg_data(image: pdfium.PdfImage) -> bytes | None:
    stored = _stored_jpeg(image)
    return stored and with_true_height(stored, image.get_px_size()[1])


def _stored_jpeg(image: pdfium.PdfImage) -> bytes | None:
    is_jpeg = image.get_filters(skip_simple=True) == ["DCTDecode"]
    return bytes(image.get_data(decode_simple=True)) if is_jpeg else None


def _profile(image: pdfium.PdfImage) -> bytes | None:
    length = ctypes.c_size_t()
    if not raw.FPDFImageObj_GetIccProfileDataDecoded(image, image.page, None, 0, length):
        return None
    buffer = (ctypes.c_uint8 * length.value)()
    raw.FPDFImageObj_GetIccProfileDataDecoded(image, image.page, buffer, length.value, length)
    return bytes(buffer)
