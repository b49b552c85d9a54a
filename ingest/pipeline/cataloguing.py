"""Turns settled pages into the catalogue, and says where each derivative belongs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ingest.derivatives import addresses
from ingest.derivatives.rendition import PREVIEW, Leaf
from ingest.pipeline.output import Output
from ingest.pipeline.page_work import PageWork, SettledPage
from ingest.pipeline.plan import Plan, PlannedPage
from ingest.scans.selection import LOOSE
from site_build.catalogue import FORMAT, Catalogue, Document, Image, Page, Tiles
from site_build.tiles import tile_plan


@dataclass(frozen=True, slots=True)
class Entry:
    """One leaf: a page of the site or, if it was dropped, a picture in the report."""

    settled: SettledPage
    leaf: Leaf
    page: Page

    @property
    def preview(self) -> str:
        return self.page.images[PREVIEW].path

    def files(self) -> Iterator[tuple[str, str]]:
        """Each derivative's path and tag."""
        for size, tag in self.leaf.image_tags().items():
            yield self.page.images[size].path, tag
        if self.page.tiles:
            for path, tag in self.leaf.tile_tags().items():
                yield f"{self.page.tiles.path}/{path}", tag


@dataclass(frozen=True, slots=True)
class Contents:
    catalogue: Catalogue
    entries: list[Entry]
    carried: list[str]
    """The last good derivatives of the scans that failed."""


def title_of(document: str, plan: Plan) -> str:
    given = plan.inventory.documents[document].title
    return given or ("Loose pages" if document == LOOSE else document)


def list_contents(plan: Plan, work: PageWork, site: Output) -> Contents:
    documents, entries, carried = [], [], []
    for name, planned_pages in plan.pages.items():
        slug, pages = addresses.document_slug(name), []
        for planned in planned_pages:
            if planned in work.settled:
                found = _entries(work.settled[planned], slug)
                entries += found
                pages += [entry.page for entry in found if not entry.leaf.dropped]
                continue
            for page in _last_good(plan, planned):
                if all(path in site.owned and site.label(path) for path in _paths(page)):
                    carried += _paths(page)
                    pages.append(page)
        if pages:
            given = plan.inventory.documents[name]
            about = (given.description, given.date, given.shelfmark, given.language, given.rights)
            title = title_of(name, plan)
            documents.append(Document(name, slug, title, tuple(pages), *about, given.reading))
    whole = plan.settings.site
    catalogue = Catalogue(
        FORMAT,
        # Not the project folder's name, which differs from one checkout to the next.
        title=whole.title or "Archive",
        documents=tuple(documents),
        description=whole.description,
        language=whole.language,
        base_url=whole.base_url,
    )
    return Contents(catalogue, entries, carried)


def _entries(settled: SettledPage, document: str) -> list[Entry]:
    assert settled.rendition
    planned, scan = settled.planned, settled.planned.scan
    entries = []
    for leaf in settled.rendition.leaves:
        slug = addresses.page_slug(
            scan.name, planned.entry.index, scan.pages, scan.is_pdf, leaf.half
        )
        version = leaf.version
        images = {
            name: Image(addresses.image_path(document, slug, name), *size, version)
            for name, size in leaf.sizes.items()
        }
        tiles = None
        if leaf.tiled_size:
            tiles = Tiles(addresses.tiles_path(document, slug, version), *leaf.tiled_size)
        page = Page(
            number=planned.entry.number,
            source=planned.source,
            slug=slug,
            turn=settled.decision.turn,
            images=images,
            transform=leaf.transform,
            half=leaf.half,
            skew=leaf.skew,
            tiles=tiles,
            scan_pages=scan.pages,
        )
        entries.append(Entry(settled, leaf, page))
    return entries[::-1] if planned.document.reading == "rtl" else entries


def _last_good(plan: Plan, failed: PlannedPage) -> Iterator[Page]:
    pages = plan.inventory.last_site.pages.get(failed.scan.source, {})
    for page in pages.get(failed.entry.index, ()):
        tiles = page.tiles if failed.recipe.tiles else None
        yield replace(page, number=failed.entry.number, tiles=tiles)


def _paths(page: Page) -> list[str]:
    paths = [image.path for image in page.images.values()]
    if tiles := page.tiles:
        paths += [f"{tiles.path}/{tile.path}" for tile in tile_plan(tiles.width, tiles.height)]
    return paths
