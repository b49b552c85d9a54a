"""Runs the same jobs on Dask. Only paths and readings pass through the scheduler."""

import math
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from importlib.metadata import version
from pathlib import Path

import orientation
from ingest.decode import header
from ingest.derivatives import treatment
from ingest.errors import IngestError
from ingest.progress import Progress
from ingest.project import Project
from ingest.workers.job import Job
from ingest.workers.pool import Pool
from ingest.workers.processes import Processes

_PATIENCE = 30
"""Seconds to wait for the scheduler to answer, and then for its first worker."""
_DECIDES_THE_BYTES = (
    "archive-ingest",
    "imagecodecs",
    "opencv-python-headless",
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
        from distributed import Client
    except ImportError:
        raise IngestError('--scheduler needs Dask: pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise IngestError(f"{address}: no Dask scheduler answers there ({error}).") from None

    def threads() -> int:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise IngestError(f"{address}: the scheduler has no workers. Start one.") from None
        return sum(client.nthreads().values())

    setting = Setting(project.raw, project.refitted_model, _versions(project.refitted_model))
    with client:
        executor = client.get_executor(pure=False)
        try:
            yield Pool(executor, partial(_perform, setting), threads, lambda: math.inf, progress)
        finally:
            executor.shutdown(wait=False)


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
