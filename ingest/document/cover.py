"""Chooses the page that stands for a document."""

from collections.abc import Sequence
from dataclasses import replace

from ingest.document.outcome import PageOutcome
from site_build.catalogue import Document

FULL_ENOUGH = 0.2
"""Of the fullness of the document's fuller pages. In the tuning collections a page of text has
about 0.08, a title page 0.02 to 0.08, and a blank leaf or a drawn START card mostly under 0.01."""


def cover_of(chosen: int | None, outcomes: Sequence[PageOutcome]) -> str:
    """The slug of the editor's choice, or of the first page that is no leader, target or blank."""
    pages = [each for each in outcomes if not each.rendition.dropped]
    pages = [each for each in pages if each.page.number == chosen] or pages
    if not pages:
        return ""
    usual = sorted(each.rendition.fullness for each in pages)[len(pages) * 3 // 4]
    full = [each for each in pages if each.rendition.fullness >= FULL_ENOUGH * usual]
    # A test chart is full, but in a document of writing it is not writing.
    written = [each for each in full if each.read.reading.state in ("sure", "conflicting")]
    return (written if 2 * len(written) >= len(full) else full)[0].listed.slug


def with_cover_kept(now: Document, before: Document, chosen: int | None) -> Document:
    """While scans fail, too little is known to choose anew. The cover stays if its images do."""
    old = before.cover_page
    stays = any(page.images == old.images and chosen in (None, page.number) for page in now.pages)
    return replace(now, cover=old.slug) if stays else now
