"""As much of a document as the files that all documents share are made from."""

from dataclasses import dataclass, replace

from site_build.addresses import html_paths
from site_build.bundle import digest
from site_build.catalogue import Document
from site_build.metadata import DESCRIPTION


@dataclass(frozen=True, slots=True)
class Outline:
    document: Document
    """With its cover as its only page, and without its description, parts and further fields."""
    count: int
    """Of its pages."""
    runs: dict[int, str]
    """A digest of each run of its passages in the search index."""
    size: int
    """Of its transcripts, in bytes."""
    paths: str
    """A digest of its pages' addresses."""

    @classmethod
    def of(cls, document: Document, runs: dict[int, str], size: int) -> "Outline":
        brief = document.metadata | {DESCRIPTION: ""}
        cover = replace(document, pages=(document.cover_page,), metadata=brief, parts=(), fields={})
        return cls(cover, document.count, runs, size, digest(html_paths(document)))
