"""Lets one of `ingest pin`, `review` and `confirm` at a time change editorial.toml."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from filelock import FileLock

from editorial import Draft, Scan, load
from ingest.pipeline.cache import Cache
from ingest.pipeline.inventory import take_inventory
from ingest.progress import silent
from ingest.project import Project
from ingest.scans.walk import walk
from ingest.workers.pool import local_pool

Scans = Mapping[str, Sequence[Scan]]


def current_scans(project: Project) -> Scans:
    """Whatever editorial.toml says of them, so that a pin which matches nothing can be removed."""
    cache = Cache(project.cache)
    cache.load()
    settings = replace(load(project.editorial), tables=())
    with local_pool(None, silent) as pool:
        documents = take_inventory(project, walk(project), settings, cache, pool).documents
    return {
        name: [scan for scan, index in document.matcher.places if index == 0]
        for name, document in documents.items()
    }


def editing_lock(project: Project) -> FileLock:
    """Apart from the build's lock, so that a pin never waits for a build."""
    return FileLock(project.state / "editing.lock")


@contextmanager
def drafting(project: Project, scans: Scans, document: str) -> Iterator[Draft]:
    with editing_lock(project):
        yield Draft(project.editorial, scans, document)
