"""The records of `catalogue.json`. Paths are relative to the output folder and safe in a URL."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import BinaryIO, Literal

import msgspec

FORMAT = 1

Half = Literal["left", "right"]
Transform = tuple[float, float, float, float, float, float]
"""(a, b, c, d, e, f), which carries (x, y) to (a·x + b·y + c, d·x + e·y + f)."""


@dataclass(frozen=True, slots=True)
class Image:
    path: str
    width: int
    height: int
    version: str
    """Changes with the picture; add it to the URL as `?v=` to get past a browser's cache."""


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
    scan_hash: str = ""
    """Of the file that its images were made from."""
    label: str = ""
    """What is written on the leaf, such as "12r"."""
    former_slugs: tuple[str, ...] = ()
    """Its address may have been cited with one of these."""
    text: str | None = None
    """The path of the JSON file that has its transcript, and the places of its lines and words."""


@dataclass(frozen=True, slots=True)
class Part:
    """One item within a document, such as a letter on a reel."""

    title: str
    numbers: tuple[int, ...]
    """Of its pages that are on the site; never empty."""
    metadata: dict[str, str] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    slug: str
    """A relative folder, unique in the site; nested documents have nested folders."""
    title: str
    pages: tuple[Page, ...]
    """In reading order, and never empty."""
    metadata: dict[str, str] = field(default_factory=dict)
    """Such as "description" and "date". In the JSON they stand beside the other fields."""
    reading: Literal["ltr", "rtl"] = "ltr"
    cover: str = ""
    """The slug of the page that stands for it. Empty for the first."""
    fields: dict[str, str] = field(default_factory=dict)
    """Further columns of the handlist, under the archive's own headings."""
    parts: tuple[Part, ...] = ()
    collection: str = ""
    """What to call the folder that it lies in. Empty at the top."""
    former_slugs: tuple[str, ...] = ()
    """Its addresses may have been cited with one of these."""
    pdf: str | None = None
    """The path of its PDF, if the site has them."""

    @property
    def count(self) -> int:
        """Of its pages. The halves of a spread share a number, and count once."""
        return len({page.number for page in self.pages})

    @property
    def cover_page(self) -> Page:
        return next((page for page in self.pages if page.slug == self.cover), self.pages[0])

    def parts_by_number(self) -> dict[int, list[Part]]:
        found: dict[int, list[Part]] = {}
        for part in self.parts:
            for number in part.numbers:
                found.setdefault(number, []).append(part)
        return found


@dataclass(frozen=True, slots=True)
class About:
    """The site as a whole."""

    title: str
    description: str = ""
    language: str = ""
    base_url: str = ""


def listing(document: Document) -> bytes:
    """The document as catalogue.json has it."""
    own = {name: getattr(document, name) for name in Document.__dataclass_fields__}
    metadata = own.pop("metadata")
    return msgspec.json.encode(own | metadata)


def read_listing(data: bytes) -> Document:
    document = msgspec.json.decode(data, type=Document)
    fields = msgspec.json.decode(data, type=dict[str, msgspec.Raw])
    for name in (name for name in fields if name not in Document.__dataclass_fields__):
        document.metadata[name] = msgspec.json.decode(fields[name], type=str)
    return document


def write_whole(about: About, listings: Sequence[bytes], file: BinaryIO) -> None:
    """A document at a time, since 40,000 pages make 23 MB."""
    gap = b"\0"  # JSON escapes it everywhere else.
    top = {"format": FORMAT, "title": about.title, "documents": [msgspec.Raw(gap)]}
    opening, closing = msgspec.json.encode(top | asdict(about)).split(gap)
    file.write(opening)
    file.writelines(b"," * bool(place) + each for place, each in enumerate(listings))
    file.write(closing)


def listings_of(data: bytes) -> dict[str, bytes]:
    """Each document's part of a whole catalogue, by its id. Raises ValueError if it is none."""

    class Named(msgspec.Struct):
        id: str

    class Whole(msgspec.Struct):
        format: int
        documents: list[msgspec.Raw]

    documents = msgspec.json.decode(data, type=Whole).documents
    return {msgspec.json.decode(each, type=Named).id: bytes(each) for each in documents}
