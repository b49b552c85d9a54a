"""The first stage: lists `raw/`, and gathers its scans into documents."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from ingest.decode.header import Header
from ingest.discover.headers import Headers, read_headers
from ingest.discover.scan import Scan
from ingest.discover.selection import ScanFiles, gather, in_natural_order, select
from ingest.discover.walk import Listing, walk
from ingest.run import Run


@dataclass(frozen=True, eq=False)
class Archive(Mapping[str, list[Scan]]):
    """Each document's scans in natural order. They are put together only when asked for."""

    listing: Listing
    files: ScanFiles
    headers: Headers
    sources: dict[str, list[str]]
    """Of each document's scans."""
    last_counts: dict[str, int]
    """For a scan that cannot be read, and that the store has forgotten: its pages on the site."""

    @cached_property
    def keys_of_scans(self) -> dict[str, str]:
        """By document. One stays the same while its scans' files do."""
        seen, copies, key = self.listing.files, self.files.copies, self.listing.key
        return {
            name: key([seen[s] for s in own], own, [copies[s] for s in own if s in copies])
            for name, own in self.sources.items()
        }

    def __getitem__(self, document: str) -> list[Scan]:
        return list(map(self._scan, in_natural_order(self.sources[document])))

    def __iter__(self) -> Iterator[str]:
        return iter(self.sources)

    def __len__(self) -> int:
        return len(self.sources)

    def __contains__(self, document: object) -> bool:
        return document in self.sources

    def _scan(self, source: str) -> Scan:
        header, seen = self.headers[source], self.listing.files[source]
        aliases = tuple(copy.rpartition("/")[2] for copy in self.files.copies.get(source, ()))
        if isinstance(header, Header):
            return Scan.of(source, seen, header, aliases)
        name, pages = source.rpartition("/")[2], header.pages or self.last_counts.get(source, 1)
        known = (name, pages, header.digest, True, aliases, header.is_pdf)
        return Scan(*known, source=source, signature=seen, header=None, error=header.error)


def discover(run: Run) -> Archive:
    listing = walk(run.project)
    files = select(run.project.raw, listing, [table.name for table in run.settings.tables])
    headers = read_headers(run, listing, files.scans)
    documents = gather({source: headers[source].is_pdf for source in files.scans})
    uncounted = [name for name, own in documents.items() if not all(headers[s].pages for s in own)]
    last = (halves[0] for name in uncounted for halves in run.history.halves(name).values())
    counts = {page.source.rpartition("#")[0]: page.scan_pages for page in last}
    return Archive(listing, files, headers, documents, counts)
