"""Takes a PDF's own text for the pages that have no other."""

from collections import defaultdict

from ingest.decode.header import ScanPage
from ingest.decode.pdf_text.layer import REVISION, Layer
from ingest.document.page import content_key, scan_of
from ingest.errors import ScanError
from ingest.report.model import Failure, Note
from ingest.texts.pieces import Piece, Texts
from ingest.wording import counted, listed
from ingest.workers.job import Job
from site_build import transcripts

_PAGES_IN_A_JOB = 8

_PUBLISHED = (
    "its own text layer is published. "
    "To keep it off the site, set `transcript = false` for this document or its folder."
)
_FORBIDDEN = "its text layer is not published, as the PDF does not allow its text to be copied."
_HELD_BACK = "It is not published there, as it may hold words that are covered."
_NO_BOXES = "It is shown there without boxes on the scan."


def take_layer(found: Texts) -> None:
    run, document = found.run, found.document
    scan = scan_of(document, 1)[0]
    if not ((header := scan.header) and header.has_fonts):
        return
    numbers = found.published(page.number for page in document.pages) - found.pieces.keys()
    indexes = {number: document.pages[number - 1].index for number in sorted(numbers)}

    def key(index: int) -> str:
        return f"{content_key(scan, index)} layer={REVISION}.{transcripts.REVISION}"

    def job(own: list[int]) -> Job:
        pages = [ScanPage(run.project.raw / scan.source, header, index) for index in own]
        seconds, memory = run.settings.build.timeout * len(own), int(header.megapixels * 8e6)
        return Job(
            "ingest.decode.pdf_text.reading:read_layers", (pages, scan.signature), seconds, memory
        )

    due = sorted(i for i in indexes.values() if not run.store.get("text layer", key(i), Layer))
    jobs = [due[first : first + _PAGES_IN_A_JOB] for first in range(0, len(due), _PAGES_IN_A_JOB)]
    errors = []
    for own, outcome in run.perform("Reading text", jobs, job):
        if isinstance(outcome, ScanError):
            errors.append(f"its text layer cannot be read: {outcome}")
            continue
        for index, each in zip(own, outcome, strict=True):
            run.store.put("text layer", key(index), each)
    found.failures += [Failure(scan.source, error) for error in sorted(set(errors))]

    said, hidden, misplaced = set(), {}, defaultdict(list)
    for number, index in indexes.items():
        layer = run.store.get("text layer", key(index), Layer) or Layer()
        if layer.html:
            found.pieces[number] = [Piece(layer.html, layer.layout, "shown")]
        if layer.html or layer.is_forbidden:
            said.add(_PUBLISHED if layer.html else _FORBIDDEN)
        if layer.is_misplaced:
            misplaced[_HELD_BACK if layer.hidden else _NO_BOXES].append(number)
        elif layer.hidden:
            hidden[number] = layer.hidden
    if hidden:
        said.add(
            f"its text layer has {counted(sum(hidden.values()), 'word')} that a reader cannot see, "
            f"on {counted(len(hidden), 'page')}: {listed(list(hidden))}. They are not published."
        )
    said.update(
        f"its text layer does not lie on the writing of {counted(len(own), 'page')}: "
        f"{listed(own)}. {outcome} Recognise the pages that `ingest export` writes."
        for outcome, own in misplaced.items()
    )
    found.notes += [Note(scan.source, note) for note in sorted(said)]
