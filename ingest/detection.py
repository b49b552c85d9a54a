"""Reads loose files page by page, with no project and no majority."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import editorial
from ingest.discover.scan import Scan
from ingest.errors import ScanError
from ingest.files import signature
from ingest.progress import silent
from ingest.report.model import Failure
from ingest.workers.job import header_job
from ingest.workers.page_task import DecodedPage, PageJobs, Reader
from ingest.workers.pool import local_pool
from orientation.reading import Reading


@dataclass(frozen=True, slots=True)
class Detection:
    source: str
    reading: Reading
    skew: float
    """Degrees, positive when the upright page's lines fall to the right."""


def detect_files(
    files: Sequence[str], reader: Reader, processes: int | None
) -> Iterator[Detection | Failure]:
    """Files that cannot be opened come first, and then the pages in order."""
    jobs = PageJobs(Path.cwd(), reader, editorial.Build().timeout)
    seen, pages = {file: signature(file) for file in files}, []
    with local_pool(processes, silent) as pool:
        for file, header in pool.run_in_order(
            "Checking scans", files, lambda f: header_job(jobs.folder / f, seen[f], jobs.timeout)
        ):
            if isinstance(header, ScanError):
                yield Failure(file, str(header))
            else:
                pages += [(Scan.of(file, seen[file], header), at) for at in range(header.pages)]
        for (scan, index), found in pool.run_in_order(
            "Reading pages", pages, lambda page: jobs.job(*page, f"{__name__}:measure")
        ):
            source, has_failed = scan.page_source(index), isinstance(found, ScanError)
            yield Failure(source, str(found)) if has_failed else Detection(source, *found)


def measure(page: DecodedPage, _: None) -> tuple[Reading, float]:
    """Runs on a worker."""
    from orientation.geometry.skew import measure_skew
    from orientation.turning import turned

    return page.reading, measure_skew(turned(page.grey, page.reading.turn), page.reader.writing)
