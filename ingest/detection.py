"""Reads loose files page by page, with no project and no majority."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import editorial
import orientation
from ingest.errors import ScanError
from ingest.progress import silent
from ingest.report.model import Failure
from ingest.scans.facts import Facts, ScanPage, page_source
from ingest.workers.job import Job, page_job, survey_job
from ingest.workers.pool import local_pool
from orientation.reading import Profile, Reading, Writing


@dataclass(frozen=True, slots=True)
class Detection:
    source: str
    reading: Reading
    skew: float
    """Degrees, positive when the upright page's lines fall to the right."""


@dataclass(frozen=True, slots=True)
class _Task:
    source: str
    page: ScanPage
    profile: Profile
    writing: Writing
    model: Path | None


def detect_files(
    files: Sequence[str], profile: Profile, writing: Writing, model: Path | None, jobs: int | None
) -> Iterator[Detection | Failure]:
    """Files that cannot be opened come first, and then the pages in order."""
    orientation.model_id(model)
    timeout = editorial.Build().timeout

    def surveying(file: str) -> Job:
        return survey_job(Path(file).absolute(), Path(file).stat().st_size, timeout)

    def reading(task: _Task) -> Job:
        return page_job(f"{__name__}:detect_page", task, task.page.facts.megapixels, timeout)

    with local_pool(jobs, silent) as pool:
        tasks = []
        for file, facts in pool.run_in_order("Checking scans", files, surveying):
            if not isinstance(facts, Facts):
                yield Failure(file, str(facts))
                continue
            for index in range(facts.pages):
                source = page_source(file, index, facts.pages, facts.format == "PDF")
                page = ScanPage(Path(file).absolute(), facts, index)
                tasks.append(_Task(source, page, profile, writing, model))
        for task, found in pool.run_in_order("Reading pages", tasks, reading):
            yield Failure(task.source, str(found)) if isinstance(found, ScanError) else found


def detect_page(task: _Task) -> Detection:
    """Runs on a worker."""
    from ingest.scans.decoding import decode, read
    from ingest.scans.resampling import grey_of
    from orientation.geometry.skew import measure_skew
    from orientation.turning import turned

    picture = decode(task.page)
    reading = read(picture, task.profile, task.writing, task.model)
    skew = measure_skew(turned(grey_of(picture.pixels), reading.turn), task.writing)
    return Detection(task.source, reading, skew)
