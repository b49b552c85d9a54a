"""Where a page's files lie in the output folder.

An address follows from the source alone, is safe in a URL and on Windows, and differs wherever
the sources do, even on a file system that is blind to case. The two Unicode forms of a name
count as one, since macOS and Linux may each store the same name in its own.
"""

import posixpath
import re
import unicodedata
from collections.abc import Callable

from ingest.decode.formats import SCAN_SUFFIXES
from ingest.discover.selection import LOOSE
from ingest.files import digest
from site_build.catalogue import Half

IMAGES, TILES, PDFS = "images", "tiles", "pdf"

_PLAIN = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]{0,59}")


def document_slug(document: str) -> str:
    return exact_document_slug(unicodedata.normalize("NFC", document))


def former_document_slugs(document: str) -> tuple[str, ...]:
    return _former(document, exact_document_slug)


def exact_document_slug(document: str) -> str:
    """As version 0.1.0 had it, which told the Unicode forms apart."""
    if document == LOOSE:
        return "loose.pages"
    return "/".join(
        part if _PLAIN.fullmatch(part) else _spelt(part, part) for part in document.split("/")
    )


def page_slug(name: str, index: int, pages: int, is_pdf: bool, half: Half | None) -> str:
    """`0012` for 0012.jpg, `0012.tif.2` for the second page of 0012.tif, `3` in a PDF."""
    return exact_page_slug(unicodedata.normalize("NFC", name), index, pages, is_pdf, half)


def former_page_slugs(
    name: str, index: int, pages: int, is_pdf: bool, half: Half | None
) -> tuple[str, ...]:
    return _former(name, lambda form: exact_page_slug(form, index, pages, is_pdf, half))


def exact_page_slug(name: str, index: int, pages: int, is_pdf: bool, half: Half | None) -> str:
    stem, ending = posixpath.splitext(name)
    if is_pdf:
        slug = str(index + 1)
    elif _PLAIN.fullmatch(stem) and ending in SCAN_SUFFIXES:
        slug = stem if ending == ".jpg" else name
    else:
        slug = _spelt(stem, name)
    if pages > 1 and not is_pdf:
        slug += f".{index + 1}"
    return f"{slug}.{half}" if half else slug


def image_path(document: str, page: str, size: str) -> str:
    return f"{IMAGES}/{document}/{page}.{size}.jpg"


def tiles_path(document: str, page: str, version: str) -> str:
    """Viewers build tile addresses themselves, so the version has to be in the folder's name."""
    return f"{TILES}/{document}/{page}.{version}"


def text_path(document: str, page: str) -> str:
    return f"texts/{document}/{page}.json"


def pdf_path(document: str) -> str:
    return f"{PDFS}/{document}.pdf"


def is_derivative(path: str) -> bool:
    return path.endswith(".jpg") and path.startswith((f"{IMAGES}/", f"{TILES}/"))


def _former(name: str, slug: Callable[[str], str]) -> tuple[str, ...]:
    """An archive that is in NFC now may have been on a Mac when it was cited."""
    if name.isascii():
        return ()
    composed, decomposed = unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)
    return tuple(sorted({slug(name), slug(decomposed)} - {slug(composed)}))


def _spelt(readable: str, exact: str) -> str:
    letters = unicodedata.normalize("NFKD", readable).encode("ascii", "ignore").decode().lower()
    words = "-".join(re.findall(r"[a-z0-9]+", letters))[:40] or "x"
    return f"{words}~{digest(exact.encode())[:12]}"
