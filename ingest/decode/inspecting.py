"""Hashes a scan and counts its pages, without decoding any. Runs on a worker."""

from pathlib import Path

from ingest.decode import formats
from ingest.decode.header import Header
from ingest.decode.opening import explained, opened
from ingest.errors import CUT_SHORT, ScanError
from ingest.files import file_digest


def read_header(path: Path) -> Header:
    with explained():
        kind = formats.sniff(path)
        if kind is None:
            size = path.stat().st_size
            unknown = "it is not an image or PDF of a kind that can be read"
            raise ScanError("the file is empty" if not size else CUT_SHORT if size < 8 else unknown)
        if kind == "PDF":
            from ingest.decode.pdf_file import pdf_header

            return pdf_header(path)
        if kind == "TIFF":
            from ingest.decode.tiff import tiff_pages

            sizes = tiff_pages(path)
        else:
            with opened(path, kind) as image:
                sizes = {0: image.size}
        largest = max(sizes.values(), key=lambda size: size[0] * size[1])
        formats.check_size(*largest)
        megapixels = largest[0] * largest[1] / 1e6
        directories = tuple(sizes) if kind == "TIFF" else ()
        return Header(file_digest(path), kind, len(sizes), megapixels, directories)
