"""Which files are transcripts, and of which scans."""

import functools
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import editorial
from editorial.pages import fold
from ingest.discover.archive import Archive
from ingest.discover.selection import stem_key, suffix
from ingest.errors import IngestError
from ingest.files import Signature, signature
from ingest.project import Project
from site_build.transcripts import SUFFIXES

_STEM = "transcript"


@dataclass(frozen=True, slots=True)
class TranscriptFile:
    path: str
    """From `raw/` if it was found there, or else absolute."""
    signature: Signature | None
    scan: str = ""
    """The source of the scan that it is for. Empty if it is for the whole document."""
    contested: bool = False
    """Several scans have its stem, so it might be the text of another."""


Transcripts = dict[str, list[TranscriptFile]]
"""For each document, its scans' own files and then the one for all its pages."""


def find_transcripts(
    project: Project, archive: Archive, instructions: Mapping[str, editorial.Instructions]
) -> Transcripts:
    files, names_in = archive.listing.files, functools.cache(_names_in)
    general = {
        name: _named(project, name, typed, archive.sources[name][0], names_in)
        for name, own in instructions.items()
        if (typed := own.settings.get("transcript"))
    }
    taken = {file.path for file in general.values()}
    texts = [s for s in archive.files.others if suffix(s) in SUFFIXES and s not in taken]
    texts.sort(key=lambda source: SUFFIXES.index(suffix(source)), reverse=True)
    by_stem = {stem_key(source): source for source in texts}
    # A folder's own come out first, or a PDF export, transcript.pdf, would claim one too.
    for name, [first, *_] in archive.sources.items():
        key = first.rpartition("/")[0], _STEM
        if not archive.headers[first].is_pdf and suffix(by_stem.get(key, ".xml")) != ".xml":
            source = by_stem.pop(key)
            general.setdefault(name, TranscriptFile(source, files[source]))

    stems = {source: stem_key(source) for source in archive.files.scans if by_stem}
    sharing = Counter(stems.values())
    found: Transcripts = {name: [] for name in archive}
    for name, sources in archive.sources.items() if by_stem else ():
        for scan in (source for source in sources if stems[source] in by_stem):
            if not (archive.headers[scan].is_pdf and name in general):
                text = by_stem[stems[scan]]
                found[name].append(
                    TranscriptFile(text, files[text], scan, sharing[stems[scan]] > 1)
                )
    for name, file in general.items():
        found[name].append(file)
    return found


def _named(
    project: Project, name: str, typed: str, scan: str, names_in: Callable[[Path], dict[str, str]]
) -> TranscriptFile:
    """The file that `transcript =` names, from the project's folder, the scans' or its own."""
    for path in (project.root, project.raw, (project.raw / scan).parent):
        for part in Path(typed).parts:  # A name that opens on a Mac has to open on Linux too.
            path /= part if (path / part).exists() else names_in(path).get(fold(part), part)
        if path.is_file():
            shown = path.relative_to(project.raw) if path.is_relative_to(project.raw) else path
            return TranscriptFile(shown.as_posix(), signature(path))
    raise IngestError(
        f'{project.editorial}: the transcript "{typed}" of "{name}" is not there. '
        "Give its path from the project's folder, such as texts/brief.docx."
    )


def _names_in(folder: Path) -> dict[str, str]:
    return {fold(path.name): path.name for path in sorted(folder.glob("*"), reverse=True)}
