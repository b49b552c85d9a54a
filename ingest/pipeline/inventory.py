"""Surveys the scans that are new or changed, and numbers every document's pages."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import editorial
from ingest.errors import IngestError, ScanError
from ingest.files import Signature, is_racy
from ingest.pipeline.cache import Cache
from ingest.pipeline.ownership import last_catalogue
from ingest.project import Project
from ingest.scans import facts as scan_facts
from ingest.scans import formats
from ingest.scans.facts import Facts
from ingest.scans.selection import Selection, gather, select
from ingest.scans.walk import Listing
from ingest.workers.job import survey_job
from ingest.workers.pool import Pool
from site_build import catalogue


@dataclass(frozen=True, slots=True)
class Scan:
    source: str
    signature: Signature | None
    facts: Facts | None
    """None if it cannot be read."""
    error: str
    pages: int
    """If it cannot be read, how many it had last."""
    is_pdf: bool

    @property
    def name(self) -> str:
        return self.source.rpartition("/")[2]


@dataclass
class LastSite:
    """The pages that the output folder holds from earlier builds."""

    project: Project

    @cached_property
    def pages(self) -> dict[str, dict[int, list[catalogue.Page]]]:
        """By scan, then by index in it."""
        pages: dict[str, dict[int, list[catalogue.Page]]] = defaultdict(lambda: defaultdict(list))
        last = last_catalogue(self.project.out)
        for page in (
            page for document in (last.documents if last else ()) for page in document.pages
        ):
            scan, _, number = page.source.rpartition("#")
            if scan and number.isdecimal():
                pages[scan][int(number) - 1].append(page)
            else:
                pages[page.source][0].append(page)
        return dict(pages)

    def page_count(self, scan: str) -> int:
        return next((halves[0].scan_pages for halves in self.pages.get(scan, {}).values()), 1)


@dataclass(frozen=True, slots=True)
class Inventory:
    selection: Selection
    scans: dict[str, dict[str, Scan]]
    """By document, then by file name."""
    documents: dict[str, editorial.Document]
    last_site: LastSite


def take_inventory(
    project: Project, listing: Listing, settings: editorial.Editorial, cache: Cache, pool: Pool
) -> Inventory:
    selection = select_scans(project, listing)
    last_site = LastSite(project)
    _check_links(listing, selection, last_site)
    signatures = {source: listing.files[source] for source in selection.scans}
    scans = _survey(project, signatures, settings.build.timeout, cache, pool, last_site)
    gathered = {
        document: {scans[source].name: scans[source] for source in sources}
        for document, sources in gather({s: scan.is_pdf for s, scan in scans.items()}).items()
    }
    as_editors_see_them = {
        document: [
            editorial.Scan(
                name,
                scan.pages,
                digest=scan.facts.digest if scan.facts else "",
                failed=scan.facts is None,
                aliases=tuple(c.rpartition("/")[2] for c in selection.copies.get(scan.source, ())),
            )
            for name, scan in files.items()
        ]
        for document, files in gathered.items()
    }
    return Inventory(
        selection, gathered, editorial.resolve(settings, as_editors_see_them), last_site
    )


def select_scans(project: Project, listing: Listing) -> Selection:
    selection = select(project.raw, listing)
    if not any(listing.files[source] for source in selection.scans):
        raise IngestError(
            f"{project.raw}: no scans found. Nothing was changed. "
            "Check that the drive is mounted, or name the folder with --raw."
        )
    return selection


def _check_links(listing: Listing, selection: Selection, last_site: LastSite) -> None:
    """A link to a folder on a drive that is not mounted must not prune that folder's pages."""
    for link in (source for source in selection.others if listing.files[source] is None):
        if any(scan.startswith(f"{link}/") for scan in last_site.pages):
            raise IngestError(
                f"{last_site.project.raw / link}: this link led to published scans, and now leads "
                "nowhere. Nothing was changed. Mount its drive, or delete the link."
            )


def _survey(
    project: Project,
    signatures: Mapping[str, Signature | None],
    timeout: float,
    cache: Cache,
    pool: Pool,
    last_site: LastSite,
) -> dict[str, Scan]:
    def key(source: str) -> str:
        return f"scan {scan_facts.REVISION} {source}"

    def surveyed(source: str, facts: Facts) -> Scan:
        return Scan(source, signatures[source], facts, "", facts.pages, facts.format == "PDF")

    def size(source: str) -> int:
        return seen[0] if (seen := signatures[source]) else 0

    scans, last_facts = {}, {}
    for source, seen in signatures.items():
        if known := cache.get(key(source), tuple[Signature | None, Facts]):
            if seen and known[0] == seen:
                scans[source] = surveyed(source, known[1])
            else:
                last_facts[source] = known[1]
    due = [source for source in signatures if source not in scans]
    racy = {source for source in due if is_racy(signatures[source])}
    outcomes = pool.run(
        "Checking scans", due, lambda s: survey_job(project.raw / s, size(s), timeout)
    )
    for source, outcome in outcomes:
        if not isinstance(outcome, ScanError):
            cache.put(key(source), (None if source in racy else signatures[source], outcome))
            scans[source] = surveyed(source, outcome)
            continue
        last = last_facts.get(source)
        pages = last.pages if last else last_site.page_count(source)
        is_pdf = last.format == "PDF" if last else formats.is_pdf(project.raw / source)
        scans[source] = Scan(source, signatures[source], None, str(outcome), pages, is_pdf)
    return scans
