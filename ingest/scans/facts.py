"""What is known of a scan before it is decoded. Standard library only."""

from dataclasses import dataclass
from pathlib import Path

REVISION = 2
"""Raise it when a scan would give other facts or other pixels than before."""

READING_SIDE = 2400
"""The least long side at which pages are decoded, so that small sizes do not dull the reading."""


@dataclass(frozen=True, slots=True)
class Facts:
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


@dataclass(frozen=True, slots=True)
class ScanPage:
    path: Path
    facts: Facts
    index: int
    """From 0, within the file."""


def page_source(source: str, index: int, pages: int, is_pdf: bool) -> str:
    return f"{source}#{index + 1}" if is_pdf or pages > 1 else source
