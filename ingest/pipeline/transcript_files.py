"""Which files are transcripts, and of which pages."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import editorial
from editorial.pages import fold
from ingest.errors import IngestError
from ingest.pipeline.inventory import Inventory
from ingest.project import Project
from ingest.scans.selection import stem_key, suffix
from site_build.transcripts import SUFFIXES

_STEM = "transcript"


@dataclass(frozen=True, slots=True)
class TranscriptFile:
    path: Path
    document: editorial.Document
    numbers: tuple[int, ...]
    """The pages that it is for."""
    whole: bool = False
    """It is the text of one image, and is not to be divided."""
    contested: bool = False
    """Several scans have its stem, so it might be the text of another."""


def find_transcripts(project: Project, inventory: Inventory) -> Iterator[TranscriptFile]:
    """For each document, its scans' own files and then the one for all its pages."""
    named = {name: _named(project, inventory, name) for name in inventory.documents}
    taken = set(named.values())
    texts = [source for source in inventory.selection.others if suffix(source) in SUFFIXES]
    texts.sort(key=lambda source: SUFFIXES.index(suffix(source)), reverse=True)
    by_stem = {stem_key(s): path for s in texts if (path := project.raw / s) not in taken}
    stems = Counter(map(stem_key, inventory.selection.scans if by_stem else ()))
    # A folder's own come out first, or a PDF export, transcript.pdf, would claim one too.
    for name, scans in inventory.scans.items():
        first = next(iter(scans.values()))
        key = posixpath.dirname(first.source), _STEM
        if not first.is_pdf and key in by_stem and by_stem[key].suffix.lower() != ".xml":
            in_folder = by_stem.pop(key)
            named[name] = named[name] or in_folder

    for name, document in inventory.documents.items():
        numbers = defaultdict(list)
        for page in document.pages if by_stem else ():
            numbers[page.scan].append(page.number)
        for file_name, own in numbers.items():
            scan = inventory.scans[name][file_name]
            key = stem_key(scan.source)
            if key in by_stem and not (scan.is_pdf and named[name]):
                whole = len(own) == 1 and not scan.is_pdf
                yield TranscriptFile(by_stem[key], document, tuple(own), whole, stems[key] > 1)
        if general := named[name]:
            yield TranscriptFile(general, document, tuple(page.number for page in document.pages))


def _named(project: Project, inventory: Inventory, name: str) -> Path | None:
    """The file that `transcript =` names, from the project's folder, the scans' or its own."""
    typed = inventory.documents[name].transcript
    if typed is None:
        return None
    own_folder = (project.raw / next(iter(inventory.scans[name].values())).source).parent
    for folder in (project.root, project.raw, own_folder):
        if (path := _as_spelled_on_disk(folder, typed)).is_file():
            return path
    raise IngestError(
        f'{project.editorial}: the transcript "{typed}" of "{name}" is not there. '
        "Give its path from the project's folder, such as texts/brief.docx."
    )


def _as_spelled_on_disk(folder: Path, typed: str) -> Path:
    """A name that opens on an editor's Mac has to open on Linux too."""
    for part in Path(typed).parts:
        alike = (entry for entry in sorted(folder.glob("*")) if fold(entry.name) == fold(part))
        folder = folder / part if (folder / part).exists() else next(alike, folder / part)
    return folder
