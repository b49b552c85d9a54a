"""What an export asks of a worker for one page, and what comes back. Standard library only."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ingest.affine import Affine
from ingest.decode.header import ScanPage
from ingest.derivatives.order import PageReading
from ingest.derivatives.rendition import Shown
from ingest.derivatives.treatment import Treatment
from ingest.files import Signature
from orientation.reading import Turn

REVISION = 2
"""Raise it when the same page and treatment would be exported differently."""

Format = Literal["tiff", "jpeg", "png", "pdf"]
SUFFIXES: dict[Format, str] = {"tiff": ".tif", "jpeg": ".jpg", "png": ".png", "pdf": ".pdf"}


Parts = list[tuple[Treatment, bool]]
"""The measured treatment of a page, or of each half from the left, and whether that is blank."""


@dataclass(frozen=True, slots=True)
class Survey:
    read: bool
    turn: Turn | None
    """None takes the page's likeliest turn."""
    treatment: Treatment
    drop_blank: bool


@dataclass(frozen=True, slots=True)
class Surveyed:
    read: tuple[PageReading, str] | None
    """With the page's likeness."""
    turn: Turn
    parts: Parts


@dataclass(frozen=True, slots=True)
class Order:
    page: ScanPage
    seen: Signature | None
    """The scan's file, when it was hashed."""
    format: Format
    files: list[tuple[Treatment, Path]]
    """Where to stage the page, or each of its halves."""


@dataclass(frozen=True, slots=True)
class Made:
    digest: str
    size: tuple[int, int]
    transform: Affine
    """From its pixels to the scan's stored pixels."""
    shown: Shown
    dpi: float | None
    """Across."""
    is_bitonal: bool = False
    """For a PDF it is then staged as deflated rows of bits, and otherwise as a JPEG."""
