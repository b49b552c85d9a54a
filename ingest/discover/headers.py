"""Hashes the scans that are new or changed, and counts their pages."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ingest.decode import formats
from ingest.decode.header import REVISION, Header
from ingest.discover.walk import Listing
from ingest.errors import ScanError
from ingest.files import Signature, file_digest, is_racy
from ingest.run import Run
from ingest.workers.job import header_job

Known = dict[str, tuple[Signature | None, Header]]
"""One folder's scans by source. Without a signature, a header is only the last that we saw."""


@dataclass(frozen=True, slots=True)
class Unreadable:
    error: ScanError
    digest: str
    """Empty if it cannot even be opened."""
    is_pdf: bool
    pages: int | None
    """How many it had when it was last read."""


Headers = dict[str, Header | Unreadable]


def read_headers(run: Run, listing: Listing, sources: Iterable[str]) -> Headers:
    raw, files, timeout = run.project.raw, listing.files, run.settings.build.timeout
    folders = defaultdict(list)
    for source in sources:
        folders[source.rpartition("/")[0]].append(source)
    headers: Headers = {}
    outdated: dict[str, Known] = {}
    for folder, own in folders.items():
        known = run.store.get("headers", f"{REVISION} {folder}", Known) or {}
        for source in own:
            if source in known and known[source][0] == files[source] is not None:
                headers[source] = known[source][1]
            elif folder not in outdated:
                outdated[folder] = {source: known[source] for source in own if source in known}

    due = [source for folder in outdated for source in folders[folder] if source not in headers]
    found = run.perform("Checking scans", due, lambda s: header_job(raw / s, files[s], timeout))
    try:
        for source, header in found:
            known, seen = outdated[source.rpartition("/")[0]], files[source]
            if isinstance(header, ScanError):
                last = known[source][1] if source in known else None
                headers[source] = _unreadable(raw / source, header, last)
            else:
                headers[source] = header
                known[source] = None if is_racy(seen, listing.time) else seen, header
    finally:
        for folder, known in outdated.items():
            run.store.put("headers", f"{REVISION} {folder}", known)
    return headers


def _unreadable(path: Path, error: ScanError, last: Header | None) -> Unreadable:
    digest = ""
    with suppress(OSError):
        digest = file_digest(path)
    is_pdf = last.is_pdf if last else formats.is_pdf(path)
    return Unreadable(error, digest, is_pdf, last.pages if last else None)
