"""Opens and surveys PDF files. PDFium is not thread-safe, so a process uses it from one thread."""

import ctypes
import mmap
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pypdfium2 as pdfium

from ingest.decode import formats
from ingest.decode.header import Header
from ingest.errors import CUT_SHORT, ScanError, WouldMislead
from ingest.files import file_digest

CANNOT_DRAW = "the PDF has {}, which cannot be drawn faithfully; save a flattened copy"

_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)

# PDFium does not show an image's dictionary. It is a stream's, though, so it stands in the file
# as plain text even where other objects are compressed or encrypted.
_ALTERS_AN_IMAGE = re.compile(
    rb"/(?:Decode(?!Parms|\s*\[(?:\s*0(?:\.0*)?\s+1(?:\.0*)?)+\s*\])"
    rb"|S?Mask(?!\s*/None)|ColorTransform\s+0|OC[\s<]|TR2?[\s\[]+\d)"
)
# These may lie in compressed streams: a transfer function, and an inline image that is remapped.
_TRANSFER = re.compile(rb"/TR2?[\s\[]*(?:\d+\s+\d+\s+R|<<[^>]*/FunctionType)")
_REMAPPED_INLINE = re.compile(
    rb"BI(?<!\SBI)[\s/][ -~\s]{0,400}?(?:\bD(?:ecode)?\s*\[|/ColorTransform\s+0)"
)
# PDFium ignores the policy of a layer that depends on one group, and so shows what it should hide.
_INVERTED_LAYER = re.compile(rb"/(?:OCGs\s+\d[^<>]*/A(?:ll|ny)Off|A(?:ll|ny)Off[^<>]*/OCGs\s+\d)")
_MOST_INFLATED = 2**24
"""Bytes of one stream. A page's drawing takes far fewer, and an attachment may take any number."""
_ESCAPE = re.compile(rb"#([0-9A-Fa-f]{2})")
_WIDTH = re.compile(rb"/Width\s+(\d+)")
_STREAM = re.compile(rb">>\s*stream[\r\n]")


def open_pdf(path: Path) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise ScanError("the PDF is encrypted; save a copy without a password") from None
        raise ScanError("the PDF is damaged, or has no pages") from None


def open_mended(path: Path, mends: list[tuple[bytes, bytes]]) -> pdfium.PdfDocument:
    """A copy in memory, with each stream replaced by one of the same length."""
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    for stored, mended in mends:
        start = data.find(stored)
        if start < 0 and data.find(mended) < 0:  # It is encrypted, or compressed once more.
            raise WouldMislead(CANNOT_DRAW.format("a JPEG that misstates its height"))
        while start >= 0:
            data[start : start + len(stored)] = mended
            start = data.find(stored, start)
    document = pdfium.PdfDocument((ctypes.c_char * len(data)).from_buffer(data))
    document.init_forms()
    return document


def pdf_header(path: Path) -> Header:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        # PDFium would repair a cut file without a word, and draw what is missing as white.
        end = data.rfind(b"startxref")
        if end < 0 or data.find(b" obj", end) >= 0:
            raise ScanError(CUT_SHORT)
        with open_pdf(path) as document:
            pages = len(document)
        formats.check_pages(pages)
        between, remapped, has_fonts = [], False, False
        for objects, stream in _parts(data):
            between.append(objects)
            for text in (objects, stream):
                if b"Off" in text and _INVERTED_LAYER.search(text):
                    raise WouldMislead(
                        CANNOT_DRAW.format("a layer that shows while another is off")
                    )
                has_fonts |= b"/Font" in text or b"/Encrypt" in text
                remapped |= bool(_TRANSFER.search(text) or _REMAPPED_INLINE.search(text))
    structure = b"".join(between)
    plain = _ALTERS_AN_IMAGE.search(structure) is None
    unescaped = _ESCAPE.sub(lambda code: bytes([int(code[1], 16)]), structure)
    # Loading every page to learn its size would take too long; this serves to plan memory.
    width = max(map(int, _WIDTH.findall(structure)), default=0)
    megapixels = min(1.5 * width**2 / 1e6, formats.MAX_MEGAPIXELS)
    # Where no dictionary gives a width, any image is inline, perhaps in a stream we cannot read.
    plain_drawing = width > 0 and not remapped and not _ALTERS_AN_IMAGE.search(unescaped)
    return Header(file_digest(path), "PDF", pages, megapixels, (), plain, plain_drawing, has_fonts)


def _parts(data: mmap.mmap) -> Iterator[tuple[bytes, bytes]]:
    """The text before each stream, and the stream inflated.

    An image's stream is given as empty: they are nearly all of the file, and slow to search.
    """
    at = 0
    while at >= 0:
        stream = _STREAM.search(data, at)
        objects, content = data[at : stream.start() if stream else None], b""
        at = data.find(b"endstream", stream.end()) if stream else -1
        if stream and b"/Width" not in objects.rpartition(b"endobj")[2]:
            content = data[stream.end() : min(at, stream.end() + _MOST_INFLATED)]
            with suppress(zlib.error):
                content = zlib.decompressobj().decompress(content.lstrip(), _MOST_INFLATED)
        yield objects, content
