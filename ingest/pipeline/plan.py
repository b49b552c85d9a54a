"""Everything that can be known, and can be wrong, before a build writes anything."""

from dataclasses import dataclass
from pathlib import Path

import editorial
import orientation
from ingest.derivatives.rendition import GEOMETRY_REVISION, Recipe, Shaping
from ingest.files import fingerprint
from ingest.pipeline.cache import Cache
from ingest.pipeline.guarding import Guard
from ingest.pipeline.inventory import Inventory, Scan, take_inventory
from ingest.pipeline.options import Options
from ingest.pipeline.transcripts import Transcripts, gather_transcripts
from ingest.project import Project
from ingest.scans import facts
from ingest.scans.facts import READING_SIDE, Facts, page_source
from ingest.scans.walk import Listing
from ingest.workers.pool import Pool
from orientation.reading import Turn
from site_build.theme import Theme


@dataclass(frozen=True, slots=True, eq=False)
class PlannedPage:
    """A page that is to be published."""

    document: editorial.Document
    entry: editorial.Page
    scan: Scan
    shaping: Shaping
    recipe: Recipe

    @property
    def source(self) -> str:
        return page_source(self.scan.source, self.entry.index, self.scan.pages, self.scan.is_pdf)

    @property
    def facts(self) -> Facts:
        assert self.scan.facts, "only a scan that was surveyed is read"
        return self.scan.facts


@dataclass(frozen=True, slots=True)
class Plan:
    project: Project
    listing: Listing
    settings: editorial.Editorial
    inventory: Inventory
    transcripts: Transcripts
    pages: dict[str, list[PlannedPage]]
    """By published document, in number order, without the excluded ones."""
    guard: Guard
    model: Path | None
    model_id: str

    def reading_key(self, page: PlannedPage) -> str:
        return (
            f"reading {facts.REVISION} {page.facts.digest} {page.entry.index} {self.model_id} "
            f"{page.recipe.decode_side} {self.settings.build.profile} {page.document.writing}"
        )

    def rendition_key(self, page: PlannedPage, turn: Turn) -> str:
        # The wide search for a tilt asks the network.
        model = self.model_id if page.shaping.skew == "find" else None
        made_from = (page.facts.digest, page.entry.index, turn, str(page.recipe), page.recipe.tiles)
        revisions = GEOMETRY_REVISION, facts.REVISION
        return f"rendition {fingerprint(made_from, page.shaping, revisions, model)}"


def make_plan(
    project: Project, listing: Listing, cache: Cache, pool: Pool, options: Options
) -> Plan:
    settings = editorial.load(project.editorial)
    lock = editorial.Lock.read(project.editorial_lock, lenient=options.accept_order)
    editorial.check_settings(
        settings, lock, (project.raw / s for s in listing.files if "/" not in s)
    )
    if settings.site.html and project.templates.is_dir():
        Theme(project.templates, settings.site.language).check()
    model = project.refitted_model
    model_id = orientation.model_id(model)
    inventory = take_inventory(
        project, listing, settings, cache, pool, None if options.accept_removal else lock
    )
    transcripts = gather_transcripts(project, inventory, cache)
    guard = Guard(project, settings, inventory, lock, cache, pool, model)
    documents = guard.check(transcripts, accept=options.accept_order)
    pages = {
        name: _planned_pages(document, inventory.scans[name], settings)
        for name, document in documents.items()
        if document.publish
    }
    return Plan(project, listing, settings, inventory, transcripts, pages, guard, model, model_id)


def _planned_pages(
    document: editorial.Document, scans: dict[str, Scan], settings: editorial.Editorial
) -> list[PlannedPage]:
    sizes, quality, tiles = settings.build.sizes, settings.build.quality, settings.site.tiles
    whole = Recipe(sizes, quality, tiles, max(READING_SIDE, sizes["large"]))
    # Each half of a spread is to reach the large size.
    halved = Recipe(sizes, quality, tiles, max(READING_SIDE, 2 * sizes["large"]))
    pages = []
    for entry in document.pages:
        if not entry.excluded:
            shaping = _shaping(document, entry)
            recipe = whole if shaping.cut is None else halved
            pages.append(PlannedPage(document, entry, scans[entry.scan], shaping, recipe))
    return pages


def _shaping(document: editorial.Document, entry: editorial.Page) -> Shaping:
    """A page's own pin holds whether or not its document asks for the measure."""
    return Shaping(
        cut="find" if document.split and entry.cut is None else entry.cut or None,
        skew="find" if document.deskew and entry.skew is None else entry.skew,
        drop_blank=document.drop_blank and not entry.keep,
        writing=document.writing,
    )
