"""What is known of a scan before it is decoded. Standard library only."""

from dataclasses import dataclass
from pathlib import Path

REVISION = 2
"""Raise it when a scan would give another header or other pixels than before."""

READING_SIDE = 2400
"""The least long side at which pages are decoded, so that small sizes do not dull the reading."""


@dataclass(frozen=True, slots=True)
class Header:
    digest: str
    format: str
    pages: int
    megapixels: float
    """Of the largest page."""
    directories: tuple[int, ...] = ()
    """For a TIFF, which of its directories are pages."""
    plain_images: bool = False
    """For a PDF: no image in it is masked or remapped, so each looks just as it is stored."""
    plain_drawing: bool = True
    """For a PDF: nor does the way in which a page draws an image remap it."""
    has_fonts: bool = True
    """For a PDF: it may have a font, without which it has no text."""

    @property
    def is_pdf(self) -> bool:
        return self.format == "PDF"


@dataclass(frozen=True, slots=True)
class ScanPage:
    path: Path
    header: Header
    index: int
    """From 0, within the file."""
