"""Lets one build at a time into a project."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from ingest.project import Project


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """The system releases the lock when its holder dies, so none is ever left stale."""
    project.state.mkdir(exist_ok=True)
    lock = FileLock(project.state / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Waiting for another build of this project to finish.", file=sys.stderr, flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
