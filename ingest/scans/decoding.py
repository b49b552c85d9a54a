"""Decodes and reads one page of any scan. `build`, `detect` and `train` all come through here."""

from pathlib import Path

import orientation
from ingest.scans.facts import READING_SIDE, ScanPage
from ingest.scans.opening import explained
from ingest.scans.picture import Picture
from ingest.scans.raster import decode_raster
from ingest.scans.resampling import grey_of, shrunk
from orientation.reading import Profile, Reading, Writing


def decode(page: ScanPage, long_side: int | None = READING_SIDE) -> Picture:
    """With a `long_side` of None, at the scan's own resolution."""
    with explained():
        if page.facts.format == "PDF":
            from ingest.scans.pdf_page import decode_pdf

            return decode_pdf(page, long_side)
        if page.facts.format == "TIFF":
            from ingest.scans.tiff import decode_tiff

            return decode_tiff(page, long_side)
        return decode_raster(page, long_side)


def read(picture: Picture, profile: Profile, writing: Writing, model: Path | None) -> Reading:
    grey = shrunk(grey_of(picture.pixels), READING_SIDE)
    if picture.first_look and picture.first_look < max(grey.shape):
        coarse = shrunk(grey, picture.first_look)
        reading = orientation.detect(coarse, profile=profile, writing=writing, model=model)
        # Only a decisive reading may contradict its document, so a merely sure one looks again.
        if reading.decisive:
            return reading
    return orientation.detect(grey, profile=profile, writing=writing, model=model)
