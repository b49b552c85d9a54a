"""What the site showed after the last build."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from ingest.derivatives.comments import comment_in, origin
from site_build import catalogue
from site_build.history import Shown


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

    def halves(self, name: str) -> dict[str, list[catalogue.Page]]:
        return pages_by_source(self.document(name))

    def shown(self, names: Iterable[str]) -> Shown:
        return Shown.of(filter(None, map(self.document, names)))

    def _with_hash(self, page: catalogue.Page) -> catalogue.Page:
        """Version 0.1.0 wrote it into the images only."""
        for image in () if page.scan_hash else reversed(page.images.values()):
            with suppress(OSError, ValueError):
                if comment := comment_in((self.site / image.path).read_bytes()):
                    return replace(page, scan_hash=origin(comment)[0])
        return page


def pages_by_source(document: catalogue.Document | None) -> dict[str, list[catalogue.Page]]:
    pages = document.pages if document else ()
    return {source: list(own) for source, own in groupby(pages, lambda page: page.source)}
