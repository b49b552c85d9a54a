"""Finds each document's transcripts and lays their text against its pages."""

import posixpath
from dataclasses import dataclass, field
from pathlib import Path

import editorial
from ingest.errors import IngestError
from ingest.files import Signature, file_digest, signature
from ingest.pipeline.cache import Cache
from ingest.pipeline.inventory import Inventory
from ingest.project import Project
from ingest.report.model import Failure, Note
from ingest.scans.selection import stem_key, suffix
from site_build import transcripts
from site_build.transcripts import Transcript, TranscriptError


@dataclass(slots=True)
class Transcripts:
    texts: dict[tuple[str, int], str] = field(default_factory=dict)
    """HTML by document and page number, for published pages only."""
    numbers_used: dict[str, set[int]] = field(default_factory=dict)
    """By document, the pages that a transcript refers to by position."""
    files: dict[Path, Signature | None] = field(default_factory=dict)
    """Every file that is a transcript, as it was before it was read."""
    notes: list[Note] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)


def gather_transcripts(project: Project, inventory: Inventory, cache: Cache) -> Transcripts:
    found = Transcripts()
    texts = [s for s in inventory.selection.others if suffix(s) in transcripts.SUFFIXES]
    texts.sort(key=lambda source: transcripts.SUFFIXES.index(suffix(source)), reverse=True)
    by_stem = {stem_key(source): project.raw / source for source in texts}
    for name, document in inventory.documents.items():
        scans = inventory.scans[name]
        first = next(iter(scans.values()))
        beside = (
            first.source
            if first.is_pdf
            else posixpath.join(posixpath.dirname(first.source), "transcript")
        )
        path = _named(project, document) or by_stem.get(stem_key(beside))
        if path and (whole := _read(project, path, document, False, cache, found)):
            _lay_out(whole, _shown(project, path), document, found)
        for page in document.pages if by_stem else ():
            scan = scans[page.scan]
            path = (
                by_stem.get(stem_key(scan.source)) if scan.pages == 1 and not scan.is_pdf else None
            )
            if path and (own := _read(project, path, document, True, cache, found)):
                found.texts[name, page.number] = "".join(part.html for part in own.sections)
        for page in document.pages:
            if page.excluded:
                found.texts.pop((name, page.number), None)
    return found


def _named(project: Project, document: editorial.Document) -> Path | None:
    if document.transcript is None:
        return None
    for folder in (project.root, project.raw):
        if (folder / document.transcript).is_file():
            return folder / document.transcript
    raise IngestError(
        f'{project.editorial}: the transcript "{document.transcript}" of "{document.id}" is not '
        "there. Give its path from the project's folder."
    )


def _read(
    project: Project,
    path: Path,
    document: editorial.Document,
    whole: bool,
    cache: Cache,
    found: Transcripts,
) -> Transcript | None:
    found.files[path] = signature(path)
    if not document.publish:
        return None
    try:
        key = f"transcript {transcripts.REVISION} {whole} {path.suffix} {file_digest(path)}"
        transcript = cache.get(key, Transcript) or transcripts.read_transcript(path, whole=whole)
    except (OSError, TranscriptError) as error:
        found.failures.append(Failure(_shown(project, path), str(error)))
        return None
    cache.put(key, transcript)
    return transcript


def _lay_out(
    transcript: Transcript, source: str, document: editorial.Document, found: Transcripts
) -> None:
    used = found.numbers_used.setdefault(document.id, set())
    if transcript.divided_by != "markers":
        if len(transcript.sections) != len(document.pages):
            counts = f"it has {len(transcript.sections)} pages for {len(document.pages)} scans"
            found.notes.append(Note(source, f"{counts}, so it was left out; add page markers"))
            return
        for page, section in zip(document.pages, transcript.sections, strict=True):
            found.texts[document.id, page.number] = section.html
            used.add(page.number)
        return
    for section in transcript.sections:
        match = document.find(section.marker) if section.marker else None
        if match is None:
            found.notes.append(Note(source, f"the marker [{section.marker}] matches no page"))
            continue
        key = document.id, match.number
        found.texts[key] = found.texts.get(key, "") + section.html
        if match.by_number:
            used.add(match.number)


def _shown(project: Project, path: Path) -> str:
    for folder in (project.raw, project.root):
        if path.is_relative_to(folder):
            return path.relative_to(folder).as_posix()
    return path.name
