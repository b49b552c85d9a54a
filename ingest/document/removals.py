"""Stops a build that would take a document off the site because its scans are not there."""

from collections import defaultdict

from ingest.discover.archive import Archive
from ingest.discover.selection import stem_key
from ingest.document.inputs import SCANS
from ingest.errors import IngestError
from ingest.run import Run
from ingest.wording import counted, listed


def check_removals(run: Run, archive: Archive) -> None:
    """A document is gone when none of its scans has kept its name, and most have not moved."""
    last = run.last_results
    intact = {
        n for n in last.keys() & archive if last[n].inputs.get(SCANS) == archive.keys_of_scans[n]
    }
    before = run.history.shown(run.history.listings.keys() - intact).pages.values()
    for link in (source for source in archive.files.others if not archive.listing.files[source]):
        if any(page.scan.startswith(f"{link}/") for page in before):
            raise IngestError(
                f"{run.project.raw / link}: this link led to published scans, and now leads "
                "nowhere. Nothing was changed. Mount its drive, or delete the link."
            )

    sources = [source for name in archive.keys() - intact for source in archive.sources[name]]
    stems = set(map(stem_key, sources)) if before else set()
    staying = {page.document for page in before if stem_key(page.scan) in stems}
    lost: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for page in (page for page in before if page.document not in staying):
        lost[page.document][page.scan] = page.digest
    # In a fresh checkout there is no site to go by, but the lock knows some documents.
    for name in run.lock.sections.keys() - archive.keys() - staying - lost.keys():
        if run.lock.was_published(name):
            lost[name] = {row.scan: row.digest for row in run.lock.rows(name)}

    were_here = {(page.scan, page.digest) for page in before}
    now_here = {(source, archive.headers[source].digest) for source in sources}
    arrived = {digest for _, digest in now_here - were_here if digest}
    gone = [
        f'"{name}"'
        for name, scans in sorted(lost.items())
        if 2 * sum(digest in arrived for digest in scans.values()) <= len(scans)
    ]
    copies = [
        f'"{name}"'
        for name in sorted(lost)
        if lost[name] and lost[name].keys() <= archive.files.working_copies
    ]
    if copies:
        raise IngestError(
            f"{run.project.raw}: these published documents are a recogniser's working copies of "
            f"other scans: {listed(copies)}. Nothing was changed. To keep one, give it a table in "
            "editorial.toml. To take them off the site, run `ingest build --accept-removal`."
        )
    if gone:
        raise IngestError(
            f"{run.project.raw}: the scans of {counted(len(gone), 'published document')} are gone: "
            f"{listed(gone)}. Nothing was changed. Check that every drive is mounted, and that "
            "--raw names the whole archive. To take them off the site, run "
            "`ingest build --accept-removal`."
        )
