"""Which scans' pages a catalogue shows, so that one build can be compared with the next."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from site_build.catalogue import Document


@dataclass(frozen=True, slots=True)
class Published:
    """One page of the site, and the content that its images were made from."""

    document: str
    scan: str
    index: int
    digest: str
    """Empty if that is not known."""


@dataclass(frozen=True)
class Shown:
    pages: dict[str, Published]
    """By source."""

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "Shown":
        pages = {}
        for document in documents:
            for page in document.pages:
                scan, _, number = page.source.rpartition("#")
                if not (scan and number.isdecimal()):
                    scan, number = page.source, "1"
                pages[page.source] = Published(document.id, scan, int(number) - 1, page.scan_hash)
        return cls(pages)

    @cached_property
    def contents(self) -> set[tuple[str, int]]:
        return {(page.digest, page.index) for page in self.pages.values()}
