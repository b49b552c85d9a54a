"""What each exported file is called. No two names differ only in case or in Unicode form."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence

from editorial.pages import fold
from ingest.decode.formats import SCAN_SUFFIXES
from ingest.discover.selection import LOOSE, suffix
from ingest.document.page import Page
from ingest.files import digest
from site_build.catalogue import Half


def page_names(document: str, pages: Sequence[tuple[Page, Half | None]]) -> list[str]:
    """Paths without a suffix. Scans that share a stem keep their whole names."""
    return _distinct([_choices(document, *page) for page in pages])


def document_names(documents: Iterable[str]) -> list[str]:
    stems = ((name, "Loose pages" if name == LOOSE else name) for name in documents)
    return _distinct([[stem, f"{stem}~{_mark(name)}"] for name, stem in stems])


def _choices(document: str, page: Page, half: Half | None) -> list[str]:
    scan, number, side = page.scan, f"{page.index + 1:04}", f"-{half}" if half else ""
    if scan.is_pdf:
        return [f"{document}/{number}{side}"]
    whole = scan.source
    stem = posixpath.splitext(whole)[0] if suffix(whole) in SCAN_SUFFIXES else whole
    ending = f"-{number}{side}" if scan.pages > 1 else side
    return [each + ending for each in (stem, whole, f"{stem}~{_mark(scan.name)}")]


def _mark(name: str) -> str:
    return digest(name.encode())[:8]


def _distinct(choices: list[list[str]]) -> list[str]:
    """All who share a name give it up, so that which of them came first never matters."""
    while True:
        uses = Counter(fold(own[0]) for own in choices)
        clashing = [own for own in choices if uses[fold(own[0])] > 1 and own[1:]]
        if not clashing:
            return [own[0] for own in choices]
        for own in clashing:
            del own[0]
