"""Gives each text in an export folder to the picture that was exported under its name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ingest.document.page import scan_of
from ingest.document.pictures import Pictures
from ingest.export.record import Frame, Record, Showing
from ingest.texts.files import TranscriptFile, Transcripts, text_digest
from ingest.texts.pieces import Exported, Piece, Texts
from site_build.transcripts.recognised.layout import Layout

_AGAIN = "so it is not published. Export the page and recognise it again."
_OF_ANOTHER = (
    "another picture was exported under its name before, and it may be the text of that, so it is "
    "not published. Delete it and its exported page, and then export and recognise the page again."
)


@dataclass(frozen=True, slots=True)
class _Offer:
    file: TranscriptFile
    number: int
    frame: Frame
    since: int
    """The round of exporting from which its page showed that frame."""
    piece: Piece


def take_exported(
    found: Texts, pictures: Pictures, transcripts: Transcripts, files: Sequence[TranscriptFile]
) -> None:
    """The export's record binds a text to its picture, so the lock needs no claim for it."""
    offers, by_page = list(_offers(found, transcripts, files)), defaultdict(list)

    def is_saved_again(offer: _Offer) -> bool:
        return offer.frame.scan != scan_of(found.document, offer.number)[0].digest

    likenesses = pictures.likenesses([offer.number for offer in offers if is_saved_again(offer)])
    for offer in sorted(offers, key=lambda offer: offer.since):
        # Only the very same pixels will do, as the new file may be a redacted copy.
        was = offer.frame.likeness
        if is_saved_again(offer) and not (was and was == likenesses[offer.number]):
            found.note(offer.file, [offer.number], f"its scan has changed since, {_AGAIN}")
        else:
            by_page[offer.number].append(offer)
    for number, own in by_page.items():
        # A spread may have been recognised whole, and again in halves.
        halves = {offer.frame.half: offer.piece for offer in own if offer.frame.half}
        in_order = [
            halves[half] for half in sorted(halves, reverse=found.document.reading == "rtl")
        ]
        found.pieces[number] = in_order if own[-1].frame.half else [own[-1].piece]


def _offers(
    found: Texts, transcripts: Transcripts, files: Sequence[TranscriptFile]
) -> Iterator[_Offer]:
    """Of each exported page's files the first with text, if the page is published and has none."""
    record, top = (
        transcripts.record or Record(),
        found.run.project.root / found.run.settings.build.texts,
    )
    wanted = found.published(page.number for page in found.document.pages) - found.pieces.keys()
    numbers = _by_place(found, wanted)
    excluded = _by_place(found, (page.number for page in found.document.pages if page.excluded))

    def is_excluded(frame: Frame) -> bool:
        return any((scan, frame.index) in excluded for scan in transcripts.scans_of(frame))

    done = set()
    for file in files:
        showings = record.pages[name := file.exported[0]]
        own = [numbers[at] for each in showings if (at := (file.scan, each.frame.index)) in numbers]
        if not own or (name, file.scan) in done:
            continue
        with found.reading(file, own):
            if not (section := found.read(file)[1].sections[0]).html:
                continue
            done.add((name, file.scan))
            width, height = Layout.unpacked(section.layout).size if section.layout else (0, 0)
            path = Path(file.path).relative_to(top).as_posix()
            content = text_digest(top / path)
            candidates = record.candidates(name, path, content, (round(width), round(height)))
            if not candidates:
                found.note(file, own, f"it is older than its page's export, {_AGAIN}")
                continue
            frame = candidates[-1].frame
            if (
                file.scan not in transcripts.scans_of(frame)
                or (file.scan, frame.index) not in numbers
            ):
                continue
            withheld = {each.frame.picture for each in candidates if is_excluded(each.frame)}
            if (record.awaited(name, candidates) | withheld) - {frame.picture}:
                found.note(file, own, _OF_ANOTHER)
            else:
                piece = Piece(section.html, section.layout, _exported(candidates))
                since = candidates[-1].since
                yield _Offer(file, numbers[file.scan, frame.index], frame, since, piece)


def _by_place(found: Texts, numbers: Iterable[int]) -> dict[tuple[str, int], int]:
    """Page numbers, by their scan's source and their index in it."""
    places = ((scan_of(found.document, number), number) for number in numbers)
    return {(scan.source, index): number for (scan, index), number in places}


def _exported(candidates: Sequence[Showing]) -> Exported:
    """A half turn keeps a page's size, so only the ink can tell which way it was recognised."""
    frames = [each.frame for each in candidates]
    size, picture = frames[-1].size, frames[-1].picture
    alike = [each for each in reversed(frames) if (each.size, each.picture) == (size, picture)]
    ways = tuple(dict.fromkeys(each.transform for each in alike))
    is_sure = len(ways) == 1 and all(each.picture == picture for each in frames)
    return Exported(size, ways, is_sure)
