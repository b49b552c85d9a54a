"""Reads one document's transcripts and lays their text against its published pages."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from editorial import TEXT, Claim, Document, claims_of, own_text_claim
from ingest.decode.formats import SCAN_SUFFIXES
from ingest.discover.selection import stem_key
from ingest.document.page import scan_of
from ingest.document.pictures import Pictures
from ingest.texts.files import TranscriptFile, Transcripts
from ingest.texts.pieces import Piece, Texts
from ingest.texts.placing import Placement, place
from site_build.transcripts import ScanNames, Transcript

_CONTESTED = "several scans have its name, so it is not published. Rename one with its text."
_OUTRANKED = (
    "not used: its scan has text from another file. "
    "To take this one, name its folder with `transcript`."
)


def gather_texts(pictures: Pictures, transcripts: Transcripts) -> Texts:
    """Each page takes its text from the first file that has any, or else from its PDF."""
    document = pictures.document
    files, found = transcripts.files[document.id], Texts(pictures.run, document)
    if others := [file for file in files if file.kind != "export"]:
        gatherer = _Gatherer(found)
        for file in others:
            gatherer.take(file)
    if exported := [file for file in files if file.kind == "export"]:
        from ingest.texts.exported_pages import take_exported

        take_exported(found, pictures, transcripts, exported)
    takes_none = found.has_transcript or found.has_more or document.transcript is not None
    if scan_of(document, 1)[0].is_pdf and not takes_none:
        from ingest.texts.layers import take_layer

        take_layer(found)
    return found


class _Gatherer:
    def __init__(self, found: Texts) -> None:
        self._found, self._document = found, found.document
        self._numbers: dict[str, list[int]] = defaultdict(list)
        """By a scan's source. Those of the whole document are under no name."""
        for page in self._document.pages:
            self._numbers[scan_of(self._document, page.number)[0].source].append(page.number)
        self._by_stem = defaultdict(list)
        for source in self._numbers:
            self._by_stem[stem_key(source)[1]].append(source)
        self._numbers[""] = [page.number for page in self._document.pages]
        self._settled: set[int] = set()

    def take(self, file: TranscriptFile) -> None:
        numbers = self._numbers[file.scan]
        if file.kind == "folder" and file.scan and self._settled.issuperset(numbers):
            return  # The same text in another format, as a rule.
        if file.contested:
            self._found.note(file, numbers, _CONTESTED)
            return
        with self._found.reading(file, numbers):
            if file.kind == "folder" and not file.scan:
                self._take_by_image(file)
            else:
                self._place(file, numbers)

    def _take_by_image(self, file: TranscriptFile) -> None:
        """OCR-D names its files after its steps, and Transkribus may number them."""
        transcript = self._found.read(file)[1]
        scans = self._named_in(transcript)
        if not any(section.html for section in transcript.sections):
            return  # A step that only found the lines.
        if len(scans) != 1:
            problem = f'not used: it names no single scan of "{self._document.id}"'
            self._found.note(file, self._numbers[""], problem)
        elif self._settled.issuperset(numbers := self._numbers[scans[0]]):
            self._found.note(file, numbers, _OUTRANKED)
        else:
            self._place(replace(file, scan=scans[0]), numbers)

    def _named_in(self, transcript: Transcript) -> list[str]:
        """A file may give a path from any system."""
        image = next((section.image for section in transcript.sections), "").replace("\\", "/")
        return self._by_stem.get(stem_key(image)[1], [])

    def _place(self, file: TranscriptFile, numbers: list[int]) -> None:
        found, document = self._found, self._document
        scans = [scan_of(document, number)[0] for number in numbers]
        whole = bool(file.scan) and len(scans) == 1 and not scans[0].is_pdf
        names = None if whole else ScanNames.like((scan.name for scan in scans), SCAN_SUFFIXES)
        content, transcript = found.read(file, names)
        found.has_transcript = True
        named = self._named_in(transcript) if file.kind == "folder" else []
        if named and file.scan not in named:
            own, other = scans[0].name, posixpath.basename(named[0])
            problem = (
                f"it is named after {own}, but says that it is of {other}, so it is not "
                "published. Correct the one that is wrong."
            )
            found.note(file, numbers, problem)
            return

        published = found.published(numbers)
        placement = place(transcript, document, numbers, published - self._settled)
        texts = {number: text for number, text in placement.texts.items() if text}
        if whole and texts:
            name, has_boxes = posixpath.basename(file.path), bool(transcript.sections[0].layout)
            found.claims.append(own_text_claim(name, content, numbers[0], has_boxes))
        else:
            found.claims += _marked(document, placement)
        layouts = dict(zip(numbers, (each.layout for each in transcript.sections), strict=False))
        overruled = (
            f"its text for page {number} is not published, as that scan has its own file."
            for number in texts
            if number in published and number in self._settled and file.kind != "folder"
        )
        found.note(file, numbers, *placement.problems, *overruled)
        for number in (texts.keys() & published) - self._settled:
            found.pieces[number] = [Piece(texts[number], layouts.get(number, b""))]
        self._settled.update(texts)


def _marked(document: Document, placement: Placement) -> Iterator[Claim]:
    for number, by_number in placement.marked.items():
        scan, index = document.matcher.places[number - 1]
        yield from claims_of(TEXT, scan.page_name(index), (number,), by_number)
