"""Runs the same jobs on Dask. Only paths and readings pass through the scheduler."""

import asyncio
import logging
import math
import os
import socket
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orientation
from ingest.decode import header
from ingest.derivatives import treatment
from ingest.errors import IngestError
from ingest.progress import Progress
from ingest.project import Project
from ingest.workers.job import Job
from ingest.workers.pool import Pool
from ingest.workers.processes import Processes

if TYPE_CHECKING:
    from distributed import Client

_PATIENCE = 30
"""Seconds to wait for the scheduler to answer, and for a worker while it has none."""
_LEAVE_TAKING = 5
_AGAIN = "and build again; finished work is kept."
_LOGGERS = ("distributed.client", "distributed.batched", "tornado.application")
"""These log a traceback of their own for each thing that a lost scheduler breaks."""
_DECIDES_THE_BYTES = (
    "archive-ingest",
    "imagecodecs",
    "opencv-python-headless",
    "pi-heif",
    "pillow",
    "pypdfium2",
    "simplejpeg",
)

_processes = Processes()
"""On a Dask worker, the processes that decode. They end when it does."""


@dataclass(frozen=True, slots=True)
class Setting:
    """What a worker must share with the machine that runs the build."""

    raw: Path
    model: Path | None
    versions: tuple[tuple[str, str], ...]


@contextmanager
def cluster_pool(address: str, project: Project, progress: Progress) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm.core import CommClosedError
    except ImportError:
        raise IngestError('--scheduler needs Dask: pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise IngestError(f"{address}: no Dask scheduler answers there ({error}).") from None

    for name in _LOGGERS:
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    setting = Setting(project.raw, project.refitted_model, _versions(project.refitted_model))
    cluster = _Cluster(client, address)
    submit = partial(cluster.submit, partial(_perform, setting))
    try:
        yield Pool(submit, cluster.threads, lambda: math.inf, progress, cluster.watch)
    except KilledWorker:
        raise IngestError(
            f"{address}: one worker after another died on the same task. "
            f"Give the workers more memory, {_AGAIN}"
        ) from None
    except Exception as error:
        # A lost scheduler cancels what is in flight, and refuses more with a bare `Exception`.
        is_lost = isinstance(error, CancelledError | CommClosedError) or client.status != "running"
        if is_lost and not isinstance(error, IngestError):
            raise cluster.lost() from None
        raise
    finally:
        with suppress(OSError):  # Closing also cancels the jobs that are left.
            client.close(timeout=_LEAVE_TAKING)


class _Cluster:
    """Asks the scheduler after its workers, since Dask itself would wait for one for ever."""

    def __init__(self, client: "Client", address: str) -> None:
        self._client, self._address = client, address
        self._empty_since: float | None = None

    def submit(self, perform: Callable[[Job], object], job: Job) -> Future[object]:
        """Dask's own executor never finishes a job whose result it fails to fetch."""
        task = self._client.submit(perform, job, pure=False)

        async def fetch() -> object:
            return await task

        tornado: Any = self._client.loop
        return asyncio.run_coroutine_threadsafe(fetch(), tornado.asyncio_loop)

    def threads(self) -> int:
        while not (count := self._count()):
            time.sleep(0.1)
        return count

    def watch(self) -> None:
        self._count()

    def lost(self) -> IngestError:
        return IngestError(f"{self._address}: the Dask scheduler is gone. Start it, {_AGAIN}")

    def _count(self) -> int:
        if self._client.status != "running":
            raise self.lost()
        try:
            count: int = sum(self._client.nthreads(callback_timeout=_PATIENCE).values())
        except OSError:
            raise self.lost() from None
        self._empty_since = None if count else self._empty_since or time.monotonic()
        if self._empty_since and time.monotonic() - self._empty_since > _PATIENCE:
            raise IngestError(f"{self._address}: the scheduler has no workers. Start one, {_AGAIN}")
        return count


def _perform(setting: Setting, job: Job) -> object:
    """Checked for every job, since a worker may join, or lose its drive, at any time."""
    worker = f"The Dask worker on {socket.gethostname()}"
    if not _holds_something(setting.raw) or (setting.model and not setting.model.is_dir()):
        raise IngestError(
            f"{worker} cannot see the scans in {setting.raw}, or the project. "
            "Mount them at the same path on every machine."
        )
    for (name, theirs), (_, ours) in zip(_worker_versions(setting), setting.versions, strict=True):
        if theirs != ours:
            raise IngestError(
                f"{worker} has {name} version {theirs}, and this machine has {ours}. "
                "Install the same versions on every machine, and restart the workers."
            )
    return _processes.perform(job)


def _holds_something(folder: Path) -> bool:
    try:
        with os.scandir(folder) as entries:
            return any(entries)
    except OSError:
        return False


@lru_cache(maxsize=4)
def _worker_versions(setting: Setting) -> tuple[tuple[str, str], ...]:
    return _versions(setting.model)


def _versions(model: Path | None) -> tuple[tuple[str, str], ...]:
    return (
        ("model", orientation.model_id(model)),
        ("recipe", f"decoding={header.REVISION} {treatment.REVISIONS}"),
        *((name, version(name)) for name in _DECIDES_THE_BYTES),
    )
