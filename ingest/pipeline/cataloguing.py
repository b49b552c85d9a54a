"""Turns settled pages into the catalogue, and says where each derivative belongs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ingest.derivatives import addresses
from ingest.derivatives.placeholder import placeholder
from ingest.derivatives.rendition import PREVIEW, Leaf
from ingest.pipeline.history import Published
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
    placeholders: dict[str, bytes]


def title_of(document: str, plan: Plan) -> str:
    given = plan.inventory.documents[document].title
    return given or ("Loose pages" if document == LOOSE else document)


def list_contents(plan: Plan, work: PageWork, site: Output) -> Contents:
    documents, entries, carried = [], [], []
    placeholders: dict[str, bytes] = {}
    for name, planned_pages in plan.pages.items():
        slug, pages = addresses.document_slug(name), []
        for planned in planned_pages:
            if planned in work.settled:
                found = _entries(work.settled[planned], slug)
                entries += found
                pages += [entry.page for entry in found if not entry.leaf.dropped]
                continue
            last = plan.inventory.before.get(planned.source)
            for page in _last_good(last, planned) if last else ():
                is_whole = all(path in site.owned and site.label(path) for path in _paths(page))
                if last and is_whole and planned.scan.digest in ("", last.digest):
                    carried += _paths(page)
                else:
                    page, files = placeholder(page, planned.scan.digest, planned.entry.index)
                    placeholders |= files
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
    return Contents(catalogue, entries, carried, placeholders)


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


def _last_good(last: Published, failed: PlannedPage) -> Iterator[Page]:
    for page in last.halves:
        tiles = page.tiles if failed.recipe.tiles else None
        yield replace(page, number=failed.entry.number, tiles=tiles)


def _paths(page: Page) -> list[str]:
    paths = [image.path for image in page.images.values()]
    if tiles := page.tiles:
        paths += [f"{tiles.path}/{tile.path}" for tile in tile_plan(tiles.width, tiles.height)]
    return paths
