"""Compares an export folder with what it should hold. Nothing is changed here."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from editorial.pages import fold
from ingest.export.folder import ExportFolder
from ingest.export.record import File
from ingest.export.wanted import Wanted

_IN_THE_WAY = "the export would replace this file, which it did not write; move it away"
_ALTERED = "this file was changed after it was exported, so it is left alone; move it away"
_MUST_GO = (
    "this file is outdated or withheld, but was changed after it was exported; delete it yourself"
)
_OUTSIDE = "its folder is a link that leads out of the export; remove the link"


@dataclass(slots=True)
class Difference:
    due: list[Wanted] = field(default_factory=list)
    unchanged: int = 0
    outdated: list[str] = field(default_factory=list)
    """Paths of ours, some of which are due again."""
    vanished: list[str] = field(default_factory=list)
    """Paths on record that somebody has deleted."""
    obstacles: dict[str, str] = field(default_factory=dict)
    """What is wrong, by path."""


@dataclass(frozen=True, slots=True)
class Standard:
    """What the files that are there already are held to."""

    keys: Mapping[str, str]
    """By path, for the documents that are being exported, in whichever format."""
    others: Collection[str]
    """The documents that are not. Their files stay while all the pages in them are published."""
    published: Collection[tuple[str, str]]
    """The source and the scan's hash of each page."""

    def allows(self, path: str, file: File) -> bool:
        if file.document in self.others:
            return all(page in self.published for page in file.pages)
        return self.keys.get(path) == file.key


def compare(folder: ExportFolder, wanted: Sequence[Wanted], standard: Standard) -> Difference:
    found, current = Difference(), set()
    for path, file in folder.record.files.items():
        if not folder.is_there(path):
            found.vanished.append(path)
        elif not folder.is_ours(path):
            found.obstacles[path] = _ALTERED if standard.allows(path, file) else _MUST_GO
        elif standard.allows(path, file):
            current.add(path)
        else:
            found.outdated.append(path)
    leaving = {fold(path): folder.path / path for path in found.outdated}
    for own in wanted:
        if own.path in current and folder.record.files[own.path].key == own.key:
            found.unchanged += 1
        elif own.path in found.obstacles:
            continue
        elif not folder.is_inside(own.path):
            found.obstacles[own.path] = _OUTSIDE
        elif folder.is_there(own.path) and not _is_among(folder.path, own.path, leaving):
            found.obstacles[own.path] = _IN_THE_WAY
        else:
            found.due.append(own)
    return found


def _is_among(top: Path, path: str, leaving: Mapping[str, Path]) -> bool:
    """A file system may be blind to case, and a scan may have been renamed in nothing else."""
    namesake = leaving.get(fold(path))
    return bool(namesake and os.path.samestat(namesake.lstat(), (top / path).lstat()))
