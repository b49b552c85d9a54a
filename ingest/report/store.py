"""Keeps the last build's report, for `ingest report` and `ingest review`."""

from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from ingest.errors import IngestError
from ingest.files import digest, write_atomically
from ingest.project import Project
from ingest.report.model import Change, Report, Summary


@dataclass(frozen=True, slots=True)
class _Stored:
    raw: str
    out: str
    """Relative to the project where they lie in it, so that it can be moved."""
    report: Report


def _path(root: Path) -> Path:
    return Project.at(root).state / "last-report"


def save(project: Project, report: Report) -> None:
    raw, out = (
        str(folder.relative_to(project.root) if folder.is_relative_to(project.root) else folder)
        for folder in (project.raw, project.out)
    )
    data = bytearray()  # Tens of megabytes for a large archive, so it is extended in place.
    msgspec.json.Encoder().encode_into(_Stored(raw, out, report), data)
    data += f"\n{digest(data)}".encode()
    write_atomically(_path(project.root), data)


def last_build(root: Path) -> tuple[Project, Report]:
    """The folders that the last build used, and its report."""
    stored = _load(root)
    if stored is None:
        raise IngestError(f"{root.resolve()}: there is no report yet. Run `ingest build`.")
    return Project.at(root, root / stored.raw, root / stored.out), stored.report


def repeat(project: Project) -> Report | None:
    """The report of a build that had nothing to do; None if the last one is lost."""
    if (stored := _load(project.root)) is None:
        return None
    last = stored.report.summary
    summary = Summary(site_files=last.site_files, site_bytes=last.site_bytes)
    report = replace(stored.report, summary=summary, changes=())
    if report.summary != last or stored.report.changes:
        save(project, report)
    return report


def latest_changes(project: Project, report: Report) -> tuple[Change, ...]:
    """Those of the last build that had any, so that a second build does not hide them."""
    path = project.state / "latest-changes.json"
    if report.changes:
        write_atomically(path, msgspec.json.encode(report.changes))
    try:
        return msgspec.json.decode(path.read_bytes(), type=tuple[Change, ...])
    except (OSError, ValueError):
        return ()


def _load(root: Path) -> _Stored | None:
    try:
        data, _, checksum = _path(root).read_bytes().rpartition(b"\n")
        intact = checksum == digest(data).encode()
        return msgspec.json.decode(data, type=_Stored) if intact else None
    except (OSError, ValueError):
        return None
