"""Opens and surveys PDF files. PDFium is not thread-safe, so a process uses it from one thread."""

import mmap
import re
from collections.abc import Iterator
from pathlib import Path

import pypdfium2 as pdfium

from ingest.errors import CUT_SHORT, ScanError
from ingest.files import file_digest
from ingest.scans import formats
from ingest.scans.facts import Facts

_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)

# PDFium does not show an image's dictionary. It is a stream's, though, so it stands in the file
# as plain text even where other objects are compressed or encrypted.
_ALTERS_AN_IMAGE = re.compile(
    rb"/(?:Decode(?!Parms|\s*\[(?:\s*0(?:\.0*)?\s+1(?:\.0*)?)+\s*\])"
    rb"|S?Mask(?!\s*/None)|ColorTransform\s+0|OC[\s<]|TR2?[\s\[]+\d)"
)
_WIDTH = re.compile(rb"/Width\s+(\d+)")
_STREAM = re.compile(rb">>\s*stream[\r\n]")


def open_pdf(path: Path) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise ScanError("the PDF is encrypted; save a copy without a password") from None
        raise ScanError("the PDF is damaged, or has no pages") from None


def survey_pdf(path: Path) -> Facts:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        # PDFium would repair a cut file without a word, and draw what is missing as white.
        end = data.rfind(b"startxref")
        if end < 0 or data.find(b" obj", end) >= 0:
            raise ScanError(CUT_SHORT)
        with open_pdf(path) as document:
            pages = len(document)
        formats.check_pages(pages)
        structure = b"".join(_between_streams(data))
    plain = _ALTERS_AN_IMAGE.search(structure) is None
    # Loading every page to learn its size would take too long; this serves to plan memory.
    width = max(map(int, _WIDTH.findall(structure)), default=0)
    megapixels = min(1.5 * width**2 / 1e6, formats.MAX_MEGAPIXELS)
    return Facts(file_digest(path), "PDF", pages, megapixels, plain_images=plain)


def _between_streams(data: mmap.mmap) -> Iterator[bytes]:
    """The file without its streams, which are nearly all of it and slow to search by pattern."""
    at = 0
    while at >= 0:
        stream = _STREAM.search(data, at)
        yield data[at : stream.start() if stream else None]
        at = data.find(b"endstream", stream.end()) if stream else -1
