"""Tells that a build has nothing to do, at the cost of one stat a file."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

import ingest
from ingest.files import Signature, file_digest, fingerprint, packed, signature, write_atomically
from ingest.pipeline.ownership import LIST, listed_files
from ingest.project import Project
from ingest.scans.walk import Listing

_PACKAGES = ("editorial", "ingest", "orientation", "site_build")


@dataclass(frozen=True, slots=True)
class _Stamp:
    inputs: str
    outputs: str
    transcripts: dict[str, Signature | None]
    """Those outside `raw/`, which its listing does not cover."""


def inputs_of(project: Project, listing: Listing) -> str:
    """Taken before anything is read, so that a change during the build shows in the next."""
    code = [Path(ingest.__file__).parent.with_name(package) for package in _PACKAGES]
    return fingerprint(
        [str(folder) for folder in (project.root, project.raw, project.out)],
        listing,
        sorted(p.name for p in project.root.iterdir() if "toml" in p.name.lower()),
        file_digest(project.editorial) if project.editorial.is_file() else None,
        [_signatures_under(folder) for folder in (project.templates, project.model, *code)],
    )


def is_current(project: Project, listing: Listing) -> bool:
    try:
        stamp = msgspec.json.decode(_path(project).read_bytes(), type=_Stamp)
    except (OSError, ValueError):
        return False
    return (
        stamp.inputs == inputs_of(project, listing)
        and all(signature(path) == seen for path, seen in stamp.transcripts.items())
        and stamp.outputs == _outputs(project, _listed(project.out), _listed(project.report))
    )


def save(
    project: Project,
    inputs: str,
    transcripts: Mapping[Path, Signature | None],
    site: Sequence[bytes],
    desk: Sequence[bytes],
) -> None:
    outside = {str(p): seen for p, seen in transcripts.items() if not _is_listed(p, project.raw)}
    stamp = _Stamp(inputs, _outputs(project, site, desk), outside)
    write_atomically(_path(project), msgspec.json.encode(stamp))


def clear(project: Project) -> None:
    _path(project).unlink(missing_ok=True)


def _path(project: Project) -> Path:
    return project.state / "stamp.json"


def _is_listed(path: Path, raw: Path) -> bool:
    return path.is_relative_to(raw) and not any(
        part.startswith(".") for part in path.relative_to(raw).parts
    )


def _outputs(project: Project, site: Sequence[bytes], desk: Sequence[bytes]) -> str:
    records = (project.out / LIST, project.report / LIST, project.editorial_lock, project.cache)
    return fingerprint(site, desk, [signature(path) for path in records])


def _listed(folder: Path) -> list[bytes]:
    prefix = f"{folder}/"
    return [packed(signature(prefix + path)) for path in listed_files(folder) or ()]


def _signatures_under(folder: Path) -> dict[str, Signature | None]:
    found: dict[str, Signature | None] = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        found |= {f"{parent}/{name}": signature(f"{parent}/{name}") for name in sorted(names)}
    return found
