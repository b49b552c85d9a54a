"""Feeds jobs to workers, with a bounded number and a bounded size in flight."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from ingest.progress import Progress
from ingest.workers.capacity import usable_cores, usable_memory
from ingest.workers.job import Job
from ingest.workers.processes import Processes

Item = TypeVar("Item")

_QUEUED_PER_WORKER = 3


@dataclass(frozen=True, slots=True)
class Pool:
    submit: Callable[[Job], Future[object]]
    workers: Callable[[], int]
    memory: Callable[[], float]
    progress: Progress
    watch: Callable[[], None] = lambda: None
    """Called while no job finishes. It raises if none ever will."""

    def run(
        self, label: str, items: Sequence[Item], job_for: Callable[[Item], Job]
    ) -> Iterator[tuple[Item, Any]]:
        """Each item with its job's result or `ScanError`, as they finish."""
        if not items:
            return
        flying: dict[Future[object], tuple[Item, int]] = {}
        most, budget = _QUEUED_PER_WORKER * self.workers(), self.memory()
        with self.progress(label, len(items)) as advance:

            def landed() -> Iterator[tuple[Item, Any]]:
                # Windows delivers Ctrl-C only between waits.
                done = wait(flying, timeout=0.5, return_when=FIRST_COMPLETED).done
                if not done:
                    self.watch()
                for future in done:
                    yield flying.pop(future)[0], future.result()
                    advance()

            for item in items:
                job = job_for(item)
                while len(flying) >= most or (
                    flying and job.memory + sum(need for _, need in flying.values()) > budget
                ):
                    yield from landed()
                flying[self.submit(job)] = item, job.memory
            while flying:
                yield from landed()

    def run_in_order(
        self, label: str, items: Sequence[Item], job_for: Callable[[Item], Job]
    ) -> Iterator[tuple[Item, Any]]:
        early, due = {}, 0
        for place, outcome in self.run(label, range(len(items)), lambda at: job_for(items[at])):
            early[place] = outcome
            while due in early:
                yield items[due], early.pop(due)
                due += 1


@contextmanager
def local_pool(jobs: int | None, progress: Progress) -> Iterator[Pool]:
    """No process starts until there is a job for it, and none outlives the block."""
    count, processes = jobs or usable_cores(), Processes()
    executor = ThreadPoolExecutor(count)

    def submit(job: Job) -> Future[object]:
        return executor.submit(processes.perform, job)

    try:
        yield Pool(submit, lambda: count, usable_memory, progress)
    finally:
        processes.stop()
        executor.shutdown(cancel_futures=True)
