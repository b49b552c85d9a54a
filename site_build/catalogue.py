"""The records of `catalogue.json`. Paths are relative to the output folder and safe in a URL."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

FORMAT = 1

Half = Literal["left", "right"]
Transform = tuple[float, float, float, float, float, float]
"""(a, b, c, d, e, f), which carries (x, y) to (a·x + b·y + c, d·x + e·y + f)."""
Texts = Mapping[tuple[str, int], str]
"""Each transcribed page's sanitised HTML, by document id and page number."""


@dataclass(frozen=True, slots=True)
class Image:
    path: str
    width: int
    height: int
    version: str
    """Changes whenever the file does; add it to the URL as `?v=` to get past a browser's cache."""


@dataclass(frozen=True, slots=True)
class Tiles:
    """An IIIF level 0 image service: its folder, and the size of the upright page in full."""

    path: str
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    source: str
    slug: str
    """A file name without a suffix, unique in the document, that survives an insertion."""
    turn: int
    images: dict[str, Image]
    """By size: "large", "medium" and "thumb"."""
    transform: Transform
    """From the large image to the scan's stored pixels."""
    half: Half | None = None
    skew: float = 0.0
    """The tilt that was taken out, in degrees."""
    tiles: Tiles | None = None
    scan_pages: int = 1
    """How many pages its scan's file has."""


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    slug: str
    """A relative folder, unique in the site; nested documents have nested folders."""
    title: str
    pages: tuple[Page, ...]
    """In reading order, and never empty."""
    description: str = ""
    date: str = ""
    shelfmark: str = ""
    language: str = ""
    rights: str = ""
    reading: Literal["ltr", "rtl"] = "ltr"


@dataclass(frozen=True, slots=True)
class Catalogue:
    format: int
    title: str
    documents: tuple[Document, ...]
    description: str = ""
    language: str = ""
    base_url: str = ""
