"""Refits the detector to a project's pinned pages, and keeps the result if it is better."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import editorial
from ingest.errors import IngestError, ScanError
from ingest.pipeline.cache import Cache
from ingest.pipeline.guarding import Guard
from ingest.pipeline.inventory import take_inventory
from ingest.pipeline.locking import locked
from ingest.pipeline.transcripts import Transcripts
from ingest.project import Project
from ingest.report.model import Failure
from ingest.scans.facts import ScanPage, page_source
from ingest.scans.walk import walk
from ingest.training_task import Lesson, Task
from ingest.workers.job import Job, page_job
from ingest.workers.pool import Pool
from orientation import ModelError, models
from orientation.fusion import Fusion
from orientation.page_model import PageModel
from orientation.training.fit_fusion import Sample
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


def train(project: Project, page_model: Path | None, pool: Pool) -> Training:
    project.check()
    if page_model:
        PageModel(page_model)  # A wrong file is refused before any page is read.
    settings = editorial.load(project.editorial)
    current = _usable_model(project)
    tasks = _tasks(project, settings, current, page_model, pool)
    _require_enough(project, tasks)

    def studying(task: Task) -> Job:
        megapixels, timeout = task.page.facts.megapixels, settings.build.timeout
        return page_job("ingest.training_task:study", task, megapixels, timeout)

    results = list(pool.run_in_order("Reading pinned pages", tasks, studying))
    failures = [
        Failure(t.source, str(found)) for t, found in results if isinstance(found, ScanError)
    ]
    lessons = [(task, found) for task, found in results if isinstance(found, Lesson)]
    _require_enough(project, [task for task, _ in lessons])

    documents = {name: n for n, name in enumerate(dict.fromkeys(t.document for t, _ in lessons))}
    samples = [
        Sample(evidence, task.pin, documents[task.document] % MAX_FOLDS, kind)
        for task, lesson in lessons
        for kind, evidence in lesson.evidence.items()
    ]
    before = Tally.of((lesson.reading, task.pin) for task, lesson in lessons)
    fusion, after = refit(samples, settings.build.profile)
    if saved := after.beats(before):
        _save(project, fusion, page_model)
    return Training(len(documents), before, after, saved, failures)


def _usable_model(project: Project) -> Path | None:
    """Training is the remedy for a damaged model, which is then measured as the shipped one."""
    with suppress(ModelError):
        models.model_id(project.refitted_model)
        return project.refitted_model
    return None


def _tasks(
    project: Project,
    settings: editorial.Editorial,
    model: Path | None,
    page_model: Path | None,
    pool: Pool,
) -> list[Task]:
    cache = Cache(project.cache)
    cache.load()
    inventory = take_inventory(project, walk(project), settings, cache, pool)
    # A pin that has slid onto another scan, or outlived its own, would teach a wrong turn.
    lock = editorial.Lock.read(project.editorial_lock)
    guard = Guard(project, settings, inventory, lock, cache, pool, model)
    tasks = []
    for name, document in guard.check(Transcripts(), accept=False).items():
        for page in document.pages:
            scan = inventory.scans[name][page.scan]
            if page.pin is not None and not page.excluded and scan.facts:
                source = page_source(scan.source, page.index, scan.pages, scan.is_pdf)
                place = ScanPage(project.raw / scan.source, scan.facts, page.index)
                reading = (settings.build.profile, document.writing, model, page_model)
                tasks.append(Task(name, source, place, page.pin, *reading))
    return tasks


def _require_enough(project: Project, tasks: list[Task]) -> None:
    documents = len({task.document for task in tasks})
    if len(tasks) < MIN_PAGES or documents < MIN_DOCUMENTS:
        raise IngestError(
            f"{project.editorial}: training needs {MIN_PAGES} pinned pages with writing from "
            f"{MIN_DOCUMENTS} documents, and has {len(tasks)} from {documents}. Pin more with "
            "`ingest review`, or set `turn` for documents that you have checked."
        )


def _save(project: Project, fusion: Fusion, page_model: Path | None) -> None:
    try:
        with locked(project), TemporaryDirectory(dir=project.state) as staging:
            staged = Path(staging)
            fusion.save(staged / models.FUSION)
            # With its own network, the model outlives the release that fitted it.
            shutil.copyfile(models.SHIPPED / models.NETWORK, staged / models.NETWORK)
            if page_model:
                shutil.copyfile(page_model, staged / models.PAGE_MODEL)
            models.seal(staged)
            project.model.mkdir(exist_ok=True)
            (project.model / models.PAGE_MODEL).unlink(missing_ok=True)
            for file in staged.iterdir():
                shutil.move(file, project.model / file.name)
    except OSError as error:
        raise IngestError(
            f"{error.filename or project.model}: {error.strerror}. Mend that and train again."
        ) from None
