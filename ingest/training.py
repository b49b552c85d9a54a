"""Refits the detector to a project's pinned pages, and keeps the result if it is better."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import editorial
from ingest.discover.archive import discover
from ingest.document.page import Page, pages_of
from ingest.document.pictures import Pictures
from ingest.errors import IngestError, ScanError
from ingest.project import Project
from ingest.report.model import Failure
from ingest.run import Run
from ingest.state.locking import locked
from ingest.workers.job import Job
from ingest.workers.page_task import DecodedPage, PageJobs, Reader
from orientation import ModelError, models
from orientation.fusion import Fusion
from orientation.page_model import PageModel
from orientation.reading import Reading, Turn
from orientation.training.fit_fusion import Sample
from orientation.training.lesson import Lesson, lesson_of
from orientation.training.refit import Tally, refit

MIN_DOCUMENTS = 2
MIN_PAGES = 10
MAX_FOLDS = 12
"""Past this many documents, several are left out together, so that time grows with pages alone."""


@dataclass(frozen=True, slots=True)
class Training:
    documents: int
    before: Tally
    after: Tally
    saved: bool
    failures: list[Failure]


Pinned = tuple[str, Page, Turn]
"""A document's id, one of its pages, and that page's pin."""


def train(run: Run, page_model: Path | None) -> Training:
    project = run.project
    if page_model:
        PageModel(page_model)  # A wrong file is refused before any page is read.
    pages = _pinned_pages(run)
    _require_enough(project, pages)

    def job(pinned: Pinned) -> Job:
        return pinned[1].job(f"{__name__}:study", page_model)

    results = list(run.pool.run_in_order("Reading pinned pages", pages, job))
    failures = [Failure(p[1].source, str(it)) for p, it in results if isinstance(it, ScanError)]
    lessons = {pinned: it for pinned, it in results if not isinstance(it, ScanError) and it[1]}
    _require_enough(project, lessons)

    documents = {name: n for n, name in enumerate(dict.fromkeys(name for name, _, _ in lessons))}
    samples = [
        Sample(evidence, pin, documents[name] % MAX_FOLDS, kind)
        for (name, _, pin), (_, lesson) in lessons.items()
        for kind, evidence in lesson.items()
    ]
    before = Tally.of((reading, pin) for (_, _, pin), (reading, _) in lessons.items())
    fusion, after = refit(samples, run.settings.build.profile)
    if saved := after.beats(before):
        _save(project, fusion, page_model)
    return Training(len(documents), before, after, saved, failures)


def study(page: DecodedPage, page_model: Path | None) -> tuple[Reading, Lesson]:
    """Runs on a worker. The reading is by the model to beat."""
    return page.reading, lesson_of(page.grey, page.reader.writing, page_model)


def _usable_model(project: Project) -> Path | None:
    """Training is the remedy for a damaged model, which is then measured as the shipped one."""
    with suppress(ModelError):
        models.model_id(project.refitted_model)
        return project.refitted_model
    return None


def _pinned_pages(run: Run) -> list[Pinned]:
    """A pin that has slid onto another scan, or outlived its own, would teach a wrong turn."""
    archive, settings, model = discover(run), run.settings, _usable_model(run.project)
    guard = editorial.Guard[Pictures](settings, run.lock, archive, {})
    before, model_id, pinned = run.history.shown(archive), models.model_id(model), []
    for name, document in editorial.resolve(settings, archive).items():
        reader = Reader(settings.build.profile, document.writing, model, model_id)
        jobs = PageJobs(run.project.raw, reader, settings.build.timeout)
        checked = guard.follow(document, (), False, Pictures(run, document, jobs, before))
        pages = pages_of(replace(checked, publish=True), settings, jobs)
        pinned += [(name, p, p.pin) for p in pages if p.pin is not None and not p.scan.failed]
    guard.check(accept=False)
    return pinned


def _require_enough(project: Project, pages: Collection[Pinned]) -> None:
    documents = len({name for name, _, _ in pages})
    if len(pages) < MIN_PAGES or documents < MIN_DOCUMENTS:
        raise IngestError(
            f"{project.editorial}: training needs {MIN_PAGES} pinned pages with writing from "
            f"{MIN_DOCUMENTS} documents, and has {len(pages)} from {documents}. Pin more with "
            "`ingest review`, or set `turn` for documents that you have checked."
        )


def _save(project: Project, fusion: Fusion, page_model: Path | None) -> None:
    try:
        with locked(project):
            models.install(project.model, fusion.save, page_model, scratch=project.state)
    except OSError as error:
        raise IngestError(
            f"{error.filename or project.model}: {error.strerror}. Mend that and train again."
        ) from None
