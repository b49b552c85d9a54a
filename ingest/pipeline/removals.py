"""Stops a build that would take a document off the site because its scans are not there."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from editorial import Lock
from ingest.errors import IngestError
from ingest.pipeline.history import History
from ingest.project import Project
from ingest.report.terminal import counted, listed
from ingest.scans.selection import stem_key


def check_removals(
    project: Project,
    before: History,
    lock: Lock,
    documents: Collection[str],
    digests: Mapping[str, str],
) -> None:
    """`digests` gives each scan's content hash by its source.

    A document is gone when none of its scans has kept its name, and most have not moved either.
    """
    stems = set(map(stem_key, digests))
    staying = {page.document for page in before.values() if stem_key(page.scan) in stems}
    scans: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for page in (page for page in before.values() if page.document not in staying):
        scans[page.document][page.scan] = page.digest
    # In a fresh checkout there is no site to go by, but the lock knows some documents.
    for name in lock.sections.keys() - documents - staying - scans.keys():
        if lock.was_published(name):
            scans[name] = {row.scan: row.digest for row in lock.rows(name)}

    were_here = {(page.scan, page.digest) for page in before.values()}
    arrived = {digest for source, digest in digests.items() if (source, digest) not in were_here}
    gone = [
        f'"{name}"'
        for name, own in sorted(scans.items())
        if 2 * sum(bool(digest) and digest in arrived for digest in own.values()) <= len(own)
    ]
    if gone:
        raise IngestError(
            f"{project.raw}: the scans of {counted(len(gone), 'published document')} are gone: "
            f"{listed(gone)}. Nothing was changed. Check that every drive is mounted, and that "
            "--raw names the whole archive. To take them off the site, run "
            "`ingest build --accept-removal`."
        )
