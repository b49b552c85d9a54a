"""One run of a command over a project: what every stage may need, each loaded when first asked."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import editorial
import orientation
from ingest.errors import ScanError
from ingest.files import file_digest, fingerprint, program, signature
from ingest.progress import Progress, silent
from ingest.project import Project
from ingest.publish.outputs import Outputs
from ingest.publish.ownership import CATALOGUE, listings_in
from ingest.state.history import History
from ingest.state.results import DocumentResult, LastBuild
from ingest.state.store import PageShelf, Store, using_store
from ingest.workers.job import Job
from ingest.workers.page_task import PageJobs, Reader
from ingest.workers.pool import Pool, local_pool

Item = TypeVar("Item")
Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Options:
    """How to run a build, as opposed to what it should make."""

    jobs: int | None = None
    """Worker processes; None is one for each usable core."""
    scheduler: str | None = None
    accept_order: bool = False
    accept_removal: bool = False
    progress: Progress = silent


@dataclass(frozen=True)
class Run:
    project: Project
    options: Options
    store: Store
    _held: ExitStack

    @cached_property
    def settings(self) -> editorial.Editorial:
        return editorial.load(self.project.editorial, self._sheets)

    def _sheets(self, path: Path) -> editorial.Sheets:
        """Opening a workbook takes longer than a build with nothing to do."""
        key = fingerprint(program(), file_digest(path)) if path.is_file() else ""
        known = self.store.get("handlist", "", tuple[str, editorial.Sheets])
        if not known or known[0] != key:
            self.store.put("handlist", "", known := (key, editorial.read_sheets(path)))
        return known[1]

    @cached_property
    def lock(self) -> editorial.Lock:
        return editorial.Lock.read(self.project.editorial_lock, lenient=self.options.accept_order)

    @cached_property
    def outputs(self) -> Outputs:
        return Outputs(self.project, self.store)

    @cached_property
    def last_build(self) -> LastBuild | None:
        return self.store.get("build", "", LastBuild)

    @cached_property
    def last_results(self) -> dict[str, DocumentResult]:
        return self.store.all("result", DocumentResult)

    @cached_property
    def history(self) -> History:
        """The site's own catalogue has the last word, if it is not the one that we remember."""
        out, last = self.project.out, self.last_build
        is_remembered = last and last.catalogue == signature(out / CATALOGUE)
        if is_remembered or (listings := listings_in(out)) is None:
            listings = {name: r.listing for name, r in self.last_results.items() if r.listing}
        return History(listings, out)

    @cached_property
    def pool(self) -> Pool:
        if self.options.scheduler is None:
            return self._held.enter_context(local_pool(self.options.jobs, self.options.progress))
        from ingest.workers.cluster import cluster_pool

        pool = cluster_pool(self.options.scheduler, self.project, self.options.progress)
        return self._held.enter_context(pool)

    @cached_property
    def model_id(self) -> str:
        return orientation.model_id(self.project.refitted_model)

    def jobs_for(self, document: editorial.Document) -> PageJobs:
        build, model = self.settings.build, self.project.refitted_model
        reader = Reader(build.profile, document.writing, model, self.model_id)
        return PageJobs(self.project.raw, reader, build.timeout)

    def perform(
        self, label: str, items: Sequence[Item], job_for: Callable[[Item], Job]
    ) -> Iterator[tuple[Item, Any]]:
        return self.pool.run(label, items, job_for) if items else iter(())

    def work_out(
        self, label: str, shelf: PageShelf, names: dict[str, Item], job_for: Callable[[Item], Job]
    ) -> None:
        """Fill in what the store lacks under these names. A page that fails stays unknown."""
        due = [name for name in names if self.store.get(shelf, name, object) is None]
        for name, outcome in self.perform(label, due, lambda name: job_for(names[name])):
            if not isinstance(outcome, ScanError):
                self.store.put(shelf, name, outcome)


def running(
    project: Project, options: Options, action: Callable[[Run], Value], *, writes: bool = False
) -> Value:
    """Unless it `writes`, the run leaves `.ingest/` as it is and needs no lock."""

    def with_workers(store: Store) -> Value:
        with ExitStack() as held:
            return action(Run(project, options, store, held))

    return using_store(project.cache, with_workers, writes=writes)
