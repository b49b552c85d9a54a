"""Lets one build at a time into a project."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from ingest.project import Project


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """The system releases the lock when its holder dies, so none is ever left stale."""
    is_first = not project.state.is_dir()
    project.state.mkdir(exist_ok=True)
    lock = FileLock(project.state / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Waiting for another build of this project to finish.", file=sys.stderr, flush=True)
        lock.acquire()
    try:
        yield
    except Exception:
        if is_first and not project.staging.exists():  # A refused build leaves nothing behind.
            lock.release()
            shutil.rmtree(project.state, ignore_errors=True)
        raise
    finally:
        lock.release()
