"""Decodes one page of any scan."""

from ingest.decode.header import READING_SIDE, ScanPage
from ingest.decode.opening import explained
from ingest.decode.picture import Picture
from ingest.decode.raster import decode_raster


def decode(page: ScanPage, long_side: int | None = READING_SIDE) -> Picture:
    """With a `long_side` of None, at the scan's own resolution."""
    with explained():
        if page.header.format == "PDF":
            from ingest.decode.pdf_page import decode_pdf

            return decode_pdf(page, long_side)
        if page.header.format == "TIFF":
            from ingest.decode.tiff import decode_tiff

            return decode_tiff(page, long_side)
        return decode_raster(page, long_side)
