"""Reads one document's transcripts and lays their text against its published pages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from editorial import TEXT, Claim, Document, claims_of, own_text_claim
from ingest.decode.formats import SCAN_SUFFIXES
from ingest.files import file_digest, fingerprint
from ingest.report.model import Failure, Note
from ingest.run import Run
from ingest.texts.finding import TranscriptFile
from ingest.texts.placing import Placement, place
from site_build.transcripts import (
    REVISION,
    NotATranscript,
    ScanNames,
    Transcript,
    TranscriptError,
    read_transcript,
)


@dataclass(slots=True)
class Texts:
    html: dict[int, str] = field(default_factory=dict)
    """By page number, for published pages only."""
    claims: list[Claim] = field(default_factory=list)
    """Which pages the transcripts name, withheld ones included."""
    has_more: bool = False
    """A transcript that cannot be read may name others."""
    notes: list[Note] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)


def gather_texts(run: Run, document: Document, files: Sequence[TranscriptFile]) -> Texts:
    found, numbers_of = Texts(), defaultdict(list)
    for page in document.pages if files else ():
        numbers_of[page.scan].append(page.number)
        numbers_of[""].append(page.number)
    for file in files:
        numbers, source = (
            numbers_of[file.scan.rpartition("/")[2]],
            run.project.relative(Path(file.path)),
        )
        published = {n for n in numbers if document.publish and not document.pages[n - 1].excluded}
        wanted = published - found.html.keys()
        try:
            placement, claims = _placed(run, file, document, numbers, wanted)
        except NotATranscript as error:  # Scanners write XML of their own beside each image.
            placement, claims = Placement(problems=[str(error)]), []
        except (OSError, TranscriptError) as error:
            found.failures += [Failure(source, str(error))] if published else []
            found.has_more = True
            continue
        found.claims += claims
        found.html |= {n: text for n, text in placement.texts.items() if text and n in wanted}
        overruled = (
            f"its text for page {number} is not published, as that scan has its own file."
            for number, text in placement.texts.items()
            if text and number in published and number not in wanted
        )
        found.notes += [
            Note(source, note) for note in (*placement.problems, *overruled) if published
        ]
    return found


def _placed(
    run: Run, file: TranscriptFile, document: Document, numbers: list[int], wanted: set[int]
) -> tuple[Placement, list[Claim]]:
    if file.contested:
        problem = "several scans have its name, so it is not published. Rename one with its text."
        return Placement(problems=[problem]), []
    path, scans = run.project.raw / file.path, [document.matcher.places[n - 1][0] for n in numbers]
    whole = bool(file.scan) and len(scans) == 1 and not scans[0].is_pdf
    names = ScanNames() if whole else ScanNames.like((s.name for s in scans), SCAN_SUFFIXES)
    content = file_digest(path)
    key = fingerprint(REVISION, whole, names.key, content)
    known = run.store.get("transcript", file.path, tuple[str, Transcript])
    if not known or known[0] != key:
        known = key, read_transcript(path, whole=whole, names=names)
        run.store.put("transcript", file.path, known)
    placement = place(known[1], document, numbers, wanted)
    if whole and any(placement.texts.values()):
        return placement, [own_text_claim(path.name, content, numbers[0])]
    return placement, list(_marked(document, placement))


def _marked(document: Document, placement: Placement) -> Iterator[Claim]:
    for number, by_number in placement.marked.items():
        scan, index = document.matcher.places[number - 1]
        yield from claims_of(TEXT, scan.page_name(index), (number,), by_number)
