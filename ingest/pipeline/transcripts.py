"""Reads each document's transcripts and lays their text against its published pages."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from editorial import TEXT, Claim, claims_of
from ingest.files import Signature, file_digest, fingerprint, signature
from ingest.pipeline.cache import Cache
from ingest.pipeline.inventory import Inventory
from ingest.pipeline.placing import Placement, place
from ingest.pipeline.transcript_files import TranscriptFile, find_transcripts
from ingest.project import Project
from ingest.report.model import Failure, Note
from ingest.scans.formats import SCAN_SUFFIXES
from site_build.transcripts import (
    REVISION,
    NotATranscript,
    ScanNames,
    Transcript,
    TranscriptError,
    read_transcript,
)


@dataclass(slots=True)
class Transcripts:
    texts: dict[tuple[str, int], str] = field(default_factory=dict)
    """HTML by document and page number, for published pages only."""
    claims: dict[str, list[Claim]] = field(default_factory=dict)
    """By document, which pages its transcripts name."""
    unreadable: set[str] = field(default_factory=set)
    """The documents whose transcripts may name more."""
    files: dict[Path, Signature | None] = field(default_factory=dict)
    """Every file that is a transcript, as it was before it was read."""
    notes: list[Note] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)


def gather_transcripts(project: Project, inventory: Inventory, cache: Cache) -> Transcripts:
    found = Transcripts()
    for file in find_transcripts(project, inventory):
        found.files[file.path] = signature(file.path)
        document, source = file.document, _shown(project, file.path)
        published = {number for number in file.numbers if not document.pages[number - 1].excluded}
        published = published if document.publish else set()
        wanted = {number for number in published if (document.id, number) not in found.texts}
        try:
            placement = _placed(file, wanted, cache)
        except NotATranscript as error:  # Scanners write XML of their own beside each image.
            placement = Placement(problems=[str(error)])
        except (OSError, TranscriptError) as error:
            found.failures += [Failure(source, str(error))] * bool(published)
            found.unreadable.add(document.id)
            continue

        found.claims.setdefault(document.id, []).extend(_claims(file, placement))
        found.notes += [Note(source, problem) for problem in placement.problems if published]
        for number, text in placement.texts.items():
            if text and number in wanted:
                found.texts[document.id, number] = text
            elif text and number in published:
                note = (
                    f"its text for page {number} is not published, as that scan has its own file."
                )
                found.notes.append(Note(source, note))
    found.notes = list(dict.fromkeys(found.notes))
    return found


def _claims(file: TranscriptFile, placement: Placement) -> Iterator[Claim]:
    if file.whole and any(placement.texts.values()):
        # With its content, since the texts may be renumbered together with the scans.
        name = f"{file.path.name} ({file_digest(file.path)[:8]})"
        yield from claims_of(TEXT, name, file.numbers, by_number=False)
    for number, by_number in placement.marked.items():
        scan, index = file.document.matcher.places[number - 1]
        yield from claims_of(TEXT, scan.page_name(index), [number], by_number)


def _placed(file: TranscriptFile, wanted: set[int], cache: Cache) -> Placement:
    if file.contested:
        problem = "several scans have its name, so it is not published. Rename one with its text."
        return Placement(problems=[problem])
    scans = {file.document.pages[number - 1].scan for number in file.numbers}
    names = ScanNames() if file.whole else ScanNames.like(scans, SCAN_SUFFIXES)
    read_as = fingerprint(REVISION, file.whole, file.path.suffix, names.key)
    key = f"transcript {read_as} {file_digest(file.path)}"
    if (transcript := cache.get(key, Transcript)) is None:
        transcript = read_transcript(file.path, whole=file.whole, names=names)
        cache.put(key, transcript)
    return place(transcript, file.document, file.numbers, wanted)


def _shown(project: Project, path: Path) -> str:
    for folder in (project.raw, project.root):
        if path.is_relative_to(folder):
            return path.relative_to(folder).as_posix()
    return path.name
