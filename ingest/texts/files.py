"""A file of text that was found, and how its name is compared with a scan's."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from editorial.pages import fold
from ingest.decode.formats import SCAN_SUFFIXES
from ingest.discover.selection import suffix
from ingest.errors import IngestError
from ingest.files import Signature, digest, signature
from ingest.report.model import Note
from site_build.transcripts import RECOGNISED, SUFFIXES

if TYPE_CHECKING:
    from ingest.export.record import Frame, Record

_RICHEST_FIRST = (".docx", ".md", *RECOGNISED, ".txt")
_INNER_SUFFIXES = (".alto", ".page", ".hocr", *SCAN_SUFFIXES)


@dataclass(frozen=True, slots=True)
class TranscriptFile:
    path: str
    """From `raw/` if it was found there, or else absolute."""
    signature: Signature | None
    scan: str = ""
    """The source of the scan that has its stem, if one has."""
    contested: bool = False
    """Several scans have its stem, so it might be the text of another."""
    kind: Literal["own", "document", "folder", "export"] = "own"
    """It lies beside its scan, is for all the document's pages, or is in a folder of texts."""
    exported: tuple[str, str] = ("", "")
    """In an export, the name of its page, and a digest of what is on record for that."""


@dataclass(slots=True)
class Transcripts:
    files: dict[str, list[TranscriptFile]]
    """By document. Of two that have a page's text, the earlier is published."""
    unused: list[Note] = field(default_factory=list)
    record: "Record | None" = None
    """Of the export that `texts` names."""
    scans_of: "Callable[[Frame], list[str]]" = lambda _: []
    """The sources of the scans that may hold an exported picture now."""


def stems(path: str) -> list[str]:
    """Tools also write `0012.alto.xml` and `0012.tif.hocr`, whose second stem is `0012`."""
    stem = path.rpartition("/")[2].rpartition(".")[0]
    inner = stem.rpartition(".")[0] if suffix(stem) in _INNER_SUFFIXES else ""
    return [fold(each) for each in (stem, inner) if each]


def richness(path: str) -> int:
    """Sorts the forms of one text in a tool's folder: the plain one has lost its coordinates."""
    return _RICHEST_FIRST.index(suffix(path))


def text_digest(path: Path) -> str:
    """The same with either kind of line end, since Git changes those from system to system."""
    return digest(path.read_bytes().replace(b"\r\n", b"\n"))


def texts_under(
    top: Path, enters: Callable[[str], object] = bool
) -> Iterator[tuple[str, Signature | None]]:
    """Each one's path from `top`, in a fixed order. `enters` is asked about each folder."""

    def refuse(error: OSError) -> None:
        raise IngestError(f"{error.filename}: cannot list the texts ({error.strerror}).")

    for parent, folders, names in os.walk(top, onerror=refuse):
        prefix = "".join(f"{part}/" for part in Path(parent).relative_to(top).parts)
        shown = (name for name in folders if not name.startswith((".", "__MACOSX")))
        folders[:] = sorted(name for name in shown if enters(prefix + name))
        for name in sorted(name for name in names if suffix(name) in SUFFIXES):
            is_unicode = (prefix + name).encode(errors="replace").decode() == prefix + name
            if is_unicode and not name.startswith((".", "~$")):
                yield prefix + name, signature(f"{parent}/{name}")
