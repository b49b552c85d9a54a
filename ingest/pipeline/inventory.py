"""Surveys the scans that are new or changed, and numbers every document's pages."""

from collections.abc import Mapping
from dataclasses import dataclass

import editorial
from ingest.errors import IngestError, ScanError
from ingest.files import Signature, file_digest, is_racy
from ingest.pipeline.cache import Cache
from ingest.pipeline.history import History, history_of
from ingest.pipeline.output import outputs
from ingest.pipeline.ownership import last_catalogue
from ingest.pipeline.removals import check_removals
from ingest.project import Project
from ingest.scans import facts as scan_facts
from ingest.scans import formats
from ingest.scans.facts import Facts
from ingest.scans.selection import Selection, gather, select
from ingest.scans.walk import Listing
from ingest.workers.job import survey_job
from ingest.workers.pool import Pool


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
    digest: str
    """Empty if it cannot even be opened."""

    @property
    def name(self) -> str:
        return self.source.rpartition("/")[2]


@dataclass(frozen=True, slots=True)
class Inventory:
    selection: Selection
    scans: dict[str, dict[str, Scan]]
    """By document, then by file name."""
    documents: dict[str, editorial.Document]
    before: History


def take_inventory(
    project: Project,
    listing: Listing,
    settings: editorial.Editorial,
    cache: Cache,
    pool: Pool,
    guarding: editorial.Lock | None = None,
) -> Inventory:
    """With a lock, it refuses to let published documents go."""
    selection = select_scans(project, listing)
    last = last_catalogue(project.out)
    last_site = history_of(last.documents if last else (), outputs(project, cache)[0].label)
    _check_links(project, listing, selection, last_site)
    signatures = {source: listing.files[source] for source in selection.scans}
    scans = _survey(project, signatures, settings.build.timeout, cache, pool, last_site)
    gathered = {
        document: {scans[source].name: scans[source] for source in sources}
        for document, sources in gather({s: scan.is_pdf for s, scan in scans.items()}).items()
    }
    if guarding:
        digests = {source: scan.digest for source, scan in scans.items()}
        check_removals(project, last_site, guarding, gathered, digests)
    as_editors_see_them = {
        document: [
            editorial.Scan(
                name,
                scan.pages,
                digest=scan.digest,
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


def _check_links(
    project: Project, listing: Listing, selection: Selection, last_site: History
) -> None:
    """A link to a folder on a drive that is not mounted must not prune that folder's pages."""
    for link in (source for source in selection.others if listing.files[source] is None):
        if any(scan.startswith(f"{link}/") for scan in last_site):
            raise IngestError(
                f"{project.raw / link}: this link led to published scans, and now leads "
                "nowhere. Nothing was changed. Mount its drive, or delete the link."
            )


def _survey(
    project: Project,
    signatures: Mapping[str, Signature | None],
    timeout: float,
    cache: Cache,
    pool: Pool,
    last_site: History,
) -> dict[str, Scan]:
    def key(source: str) -> str:
        return f"scan {scan_facts.REVISION} {source}"

    def surveyed(source: str, facts: Facts) -> Scan:
        is_pdf = facts.format == "PDF"
        return Scan(source, signatures[source], facts, "", facts.pages, is_pdf, facts.digest)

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
    counts = {page.scan: page.halves[0].scan_pages for page in last_site.values()}
    for source, outcome in outcomes:
        if not isinstance(outcome, ScanError):
            cache.put(key(source), (None if source in racy else signatures[source], outcome))
            scans[source] = surveyed(source, outcome)
            continue
        last = last_facts.get(source)
        pages = last.pages if last else counts.get(source, 1)
        is_pdf = last.format == "PDF" if last else formats.is_pdf(project.raw / source)
        try:
            digest = file_digest(project.raw / source)
        except OSError:
            digest = ""
        scans[source] = Scan(source, signatures[source], None, str(outcome), pages, is_pdf, digest)
    return scans
