"""What became of each page. The catalogue and the report are views of these records."""

import itertools
import unicodedata
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass

from ingest.derivatives import addresses
from ingest.derivatives.order import PageReading
from ingest.derivatives.rendition import Derivatives, Rendition, Shown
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
    crop_doubt: str
    gutter: float | None
    shown: Shown
    listed: catalogue.Page
    former_images: tuple[tuple[str, str], ...] = ()
    """Size and path of those that the site has at a former address. A JPEG cannot forward."""

    def files(self) -> Iterator[tuple[str, str]]:
        """Each derivative's path and comment."""
        for size, comment in self.rendition.image_comments().items():
            yield self.listed.images[size].path, comment
            yield from ((path, comment) for of, path in self.former_images if of == size)
        if tiles := self.listed.tiles:
            for path, comment in self.rendition.tile_comments().items():
                yield f"{tiles.path}/{path}", comment


@dataclass(frozen=True, slots=True)
class PageFailure:
    page: Page
    error: ScanError


Outcome = PageOutcome | PageFailure


def outcomes(
    store: Store,
    document: SettledDocument,
    errors: Mapping[Page, ScanError],
    on_site: Container[str] = (),
) -> Iterator[Outcome]:
    """In reading order. `on_site` holds the paths of the site's files as they are now."""
    folder = addresses.document_slug(document.plan.id)
    folders = (folder, *addresses.former_document_slugs(document.plan.id))
    names = {page.scan.name for page in document.plan.pages}
    forms = Counter(unicodedata.normalize("NFC", name) for name in names)
    is_rtl = document.plan.description.document.reading == "rtl"
    for page in document.plan.pages:
        if page in errors:
            yield PageFailure(page, errors[page])
            continue
        read = store.need("reading", page.reading_key(), PageReading)
        decision = document.decisions[page]
        made = store.need("derivatives", page.derivatives_key(decision.turn), Derivatives)
        for rendition in made.renditions[:: -1 if is_rtl else 1]:
            has_namesake = forms[unicodedata.normalize("NFC", page.scan.name)] > 1
            slugs = _slugs(page, rendition.half, has_namesake)
            listed = _listed(folder, slugs, page, decision, rendition)
            _, *former = itertools.product(folders, slugs)
            paths = (
                (size, addresses.image_path(*at, size)) for at in former for size in listed.images
            )
            kept = tuple((size, path) for size, path in paths if path in on_site)
            found = made.cut_doubt, made.crop_doubt, made.gutter, made.shown
            yield PageOutcome(page, read, decision, rendition, *found, listed, kept)


def _slugs(page: Page, half: catalogue.Half | None, has_namesake: bool) -> tuple[str, ...]:
    """Its own, and then its former ones. A folder on Linux can hold a name in both its forms."""
    named = page.scan.name, page.index, page.scan.pages, page.scan.is_pdf, half
    if has_namesake:
        return (addresses.exact_page_slug(*named),)
    return addresses.page_slug(*named), *addresses.former_page_slugs(*named)


def _listed(
    folder: str, slugs: tuple[str, ...], page: Page, decision: Decision, rendition: Rendition
) -> catalogue.Page:
    scan, version, tiled_size, slug = page.scan, rendition.version, rendition.tiled_size, slugs[0]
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
        former_slugs=slugs[1:],
    )
