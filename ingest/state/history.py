"""What the site showed after the last build."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ingest.derivatives.comments import comment_in, origin
from site_build import catalogue


@dataclass(frozen=True, slots=True)
class Published:
    """One page of the site, and the content that its images were made from."""

    document: str
    scan: str
    index: int
    digest: str
    """Empty if that is not known."""


Pages = Mapping[str, Published]
"""By the page's source."""


def published_pages(document: catalogue.Document) -> Iterator[tuple[str, Published]]:
    for page in document.pages:
        scan, _, number = page.source.rpartition("#")
        if not (scan and number.isdecimal()):
            scan, number = page.source, "1"
        yield page.source, Published(document.id, scan, int(number) - 1, page.scan_hash)


@dataclass(frozen=True, slots=True)
class History:
    listings: Mapping[str, bytes]
    """Each document's part of catalogue.json, parsed only for the documents that changed."""
    site: Path

    def document(self, name: str) -> catalogue.Document | None:
        try:
            document = catalogue.read_listing(self.listings[name])
        except (KeyError, ValueError):
            return None
        return replace(document, pages=tuple(map(self._with_hash, document.pages)))

    def pages(self, names: Iterable[str]) -> dict[str, Published]:
        documents = filter(None, map(self.document, names))
        return {source: page for each in documents for source, page in published_pages(each)}

    def _with_hash(self, page: catalogue.Page) -> catalogue.Page:
        """Version 0.1.0 wrote it into the images only."""
        for image in () if page.scan_hash else reversed(page.images.values()):
            with suppress(OSError, ValueError):
                if comment := comment_in((self.site / image.path).read_bytes()):
                    return replace(page, scan_hash=origin(comment)[0])
        return page
