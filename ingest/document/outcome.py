"""What became of each page. The catalogue and the report are views of these records."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ingest.derivatives import addresses
from ingest.derivatives.order import PageReading
from ingest.derivatives.rendition import Derivatives, Rendition
from ingest.document.page import Page
from ingest.document.settle import SettledDocument
from ingest.errors import ScanError
from ingest.state.store import Store
from orientation.settling import Decision
from site_build import catalogue


@dataclass(frozen=True, slots=True)
class PageOutcome:
    """A whole page, or one half of a spread. If it was dropped, it is a picture in the report."""

    page: Page
    read: PageReading
    decision: Decision
    rendition: Rendition
    cut_doubt: str
    listed: catalogue.Page

    def files(self) -> Iterator[tuple[str, str]]:
        """Each derivative's path and comment."""
        for size, comment in self.rendition.image_comments().items():
            yield self.listed.images[size].path, comment
        if tiles := self.listed.tiles:
            for path, comment in self.rendition.tile_comments().items():
                yield f"{tiles.path}/{path}", comment


@dataclass(frozen=True, slots=True)
class PageFailure:
    page: Page
    error: ScanError


Outcome = PageOutcome | PageFailure


def outcomes(
    store: Store, document: SettledDocument, errors: Mapping[Page, ScanError]
) -> Iterator[Outcome]:
    """In reading order."""
    folder = addresses.document_slug(document.plan.id)
    for page in document.plan.pages:
        if page in errors:
            yield PageFailure(page, errors[page])
            continue
        read = store.need("reading", page.reading_key(), PageReading)
        decision = document.decisions[page]
        made = store.need("derivatives", page.derivatives_key(decision.turn), Derivatives)
        for rendition in made.renditions[
            :: -1 if document.plan.description.document.reading == "rtl" else 1
        ]:
            listed = _listed(folder, page, decision, rendition)
            yield PageOutcome(page, read, decision, rendition, made.cut_doubt, listed)


def _listed(folder: str, page: Page, decision: Decision, rendition: Rendition) -> catalogue.Page:
    scan, version, tiled_size = page.scan, rendition.version, rendition.tiled_size
    slug = addresses.page_slug(scan.name, page.index, scan.pages, scan.is_pdf, rendition.half)
    images = {
        name: catalogue.Image(addresses.image_path(folder, slug, name), *size, version)
        for name, size in rendition.sizes.items()
    }
    tiles = tiled_size and catalogue.Tiles(addresses.tiles_path(folder, slug, version), *tiled_size)
    return catalogue.Page(
        number=page.number,
        source=page.source,
        slug=slug,
        turn=decision.turn,
        images=images,
        transform=rendition.transform,
        half=rendition.half,
        skew=rendition.skew,
        tiles=tiles,
        scan_pages=scan.pages,
        scan_hash=scan.digest,
    )
