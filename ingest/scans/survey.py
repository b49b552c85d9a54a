"""Hashes a scan and counts its pages, without decoding any. Runs on a worker."""

from pathlib import Path

from ingest.errors import CUT_SHORT, ScanError
from ingest.files import file_digest
from ingest.scans import formats
from ingest.scans.facts import Facts
from ingest.scans.opening import explained, opened


def survey(path: Path) -> Facts:
    with explained():
        kind = formats.sniff(path)
        if kind is None:
            size = path.stat().st_size
            unknown = "it is not an image or PDF of a kind that can be read"
            raise ScanError("the file is empty" if not size else CUT_SHORT if size < 8 else unknown)
        if kind == "PDF":
            from ingest.scans.pdf_file import survey_pdf

            return survey_pdf(path)
        if kind == "TIFF":
            from ingest.scans.tiff import tiff_pages

            sizes = tiff_pages(path)
        else:
            with opened(path, kind) as image:
                sizes = {0: image.size}
        largest = max(sizes.values(), key=lambda size: size[0] * size[1])
        formats.check_size(*largest)
        megapixels = largest[0] * largest[1] / 1e6
        directories = tuple(sizes) if kind == "TIFF" else ()
        return Facts(file_digest(path), kind, len(sizes), megapixels, directories)
