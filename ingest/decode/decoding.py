"""Decodes one page of any scan."""

from ingest.decode.header import READING_SIDE, ScanPage
from ingest.decode.opening import explained
from ingest.decode.picture import Picture
from ingest.decode.raster import decode_jpeg_file, decode_raster


def decode(page: ScanPage, long_side: int | None = READING_SIDE) -> Picture:
    """With a `long_side` of None, at the scan's own resolution."""
    with explained(page.header.megapixels):
        match page.header.format:
            case "JPEG":
                return decode_jpeg_file(page.path.read_bytes(), long_side)
            case "PDF":
                from ingest.decode.pdf_page import decode_pdf

                return decode_pdf(page, long_side)
            case "TIFF":
                from ingest.decode.tiff import decode_tiff

                return decode_tiff(page, long_side)
            case "HEIF":
                from ingest.decode.heif import decode_heif

                return decode_heif(page.path.read_bytes(), long_side)
            case "JPEGXL":
                from ingest.decode.jpegxl import decode_jpegxl

                return decode_jpegxl(page.path.read_bytes(), long_side)
            case kind:
                return decode_raster(page.path.read_bytes(), kind, long_side)
