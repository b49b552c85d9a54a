"""As much of a document as the home page, the search index and the IIIF collection need."""

from dataclasses import dataclass, replace

from site_build.catalogue import Document


@dataclass(frozen=True, slots=True)
class Outline:
    document: Document
    """With its cover as its only page."""
    count: int
    """Of its pages."""
    runs: dict[int, str]
    """A digest of each run of its passages in the search index."""
    size: int
    """Of its transcripts, in bytes."""

    @classmethod
    def of(cls, document: Document, runs: dict[int, str], size: int) -> "Outline":
        page = next((p for p in document.pages if p.slug == document.cover), document.pages[0])
        cover = replace(document, pages=(page,), parts=())
        return cls(cover, len(document.pages), runs, size)
