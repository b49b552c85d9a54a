"""Lets one of `ingest pin`, `review` and `confirm` at a time change editorial.toml."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from editorial import Draft, Scan
from ingest.discover.archive import discover
from ingest.errors import IngestError
from ingest.project import Project
from ingest.run import Options, running
from ingest.state.results import LastBuild
from ingest.state.store import using_store

Scans = Mapping[str, Sequence[Scan]]


def last_folders(root: Path) -> Project:
    """Those that the last build used."""
    cache = Project.at(root).cache
    last = using_store(cache, lambda store: store.get("build", "", LastBuild), writes=False)
    if not last:
        raise IngestError(f"{root.resolve()}: there is no report yet. Run `ingest build`.")
    return Project.at(root, root / last.raw, root / last.out)


def current_scans(project: Project) -> Scans:
    """Whatever editorial.toml says of them, so that a pin which matches nothing can be removed."""
    return running(project, Options(), discover)


def editing_lock(project: Project) -> FileLock:
    """Apart from the build's lock, so that a pin never waits for a build."""
    return FileLock(project.state / "editing.lock")


@contextmanager
def drafting(project: Project, scans: Scans, document: str) -> Iterator[Draft]:
    with editing_lock(project):
        yield Draft(project.editorial, scans, document)
