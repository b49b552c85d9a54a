"""Gives each text in an export folder to the picture that was exported under its name."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ingest.document.page import scan_of
from ingest.document.pictures import Pictures
from ingest.export.record import Frame, Record
from ingest.texts.files import TranscriptFile, Transcripts
from ingest.texts.pieces import Exported, Piece, Texts
from site_build.catalogue import Half
from site_build.transcripts.recognised.layout import Layout

_AGAIN = "so it is not published. Export the page and recognise it again."


def take_exported(
    found: Texts, pictures: Pictures, transcripts: Transcripts, files: Sequence[TranscriptFile]
) -> None:
    """The export's record binds a text to its picture, so the lock needs no claim for it."""
    document, record = found.document, transcripts.record or Record()
    top = found.run.project.root / found.run.settings.build.texts
    numbers: dict[str, dict[int, int]] = defaultdict(dict)
    for page in document.pages:
        scan, index = scan_of(document, page.number)
        numbers[scan.source][index] = page.number

    offered: list[tuple[TranscriptFile, int, Frame, Piece]] = []
    done: set[tuple[str, str]] = set()
    for file in files:
        name, own = file.exported[0], numbers[file.scan]
        possible = found.published(
            own[i] for i in {s.frame.index for s in record.pages[name]} & own.keys()
        )
        if (name, file.scan) in done or not possible - found.pieces.keys():
            continue
        with found.reading(file, possible):
            content, transcript = found.read(file)
            if not (section := transcript.sections[0]).html:
                continue
            done.add((name, file.scan))
            width, height = Layout.unpacked(section.layout).size if section.layout else (0, 0)
            path = Path(file.path).relative_to(top).as_posix()
            frame = record.seen_by(name, path, content, (round(width), round(height)))
            if frame is None:
                found.note(file, possible, f"it is older than its page's export, {_AGAIN}")
            elif file.scan in transcripts.scans_of(frame) and own.get(frame.index) in possible:
                seen = Exported(frame.size, frame.transform)
                offered.append(
                    (file, own[frame.index], frame, Piece(section.html, section.layout, seen))
                )

    changed = {n for _, n, frame, _ in offered if frame.scan != scan_of(document, n)[0].digest}
    likenesses = pictures.likenesses(sorted(changed))
    by_page: dict[int, dict[Half | None, tuple[int, Piece]]] = defaultdict(dict)
    for file, number, frame, piece in offered:
        if number in changed and frame.scan != scan_of(document, number)[0].digest:
            if not (frame.likeness and pictures.resemblance(frame.likeness, likenesses[number])):
                found.note(file, [number], f"its scan has become another picture, {_AGAIN}")
                continue
            if frame.likeness != likenesses[number]:
                piece = Piece(piece.html, piece.layout, "an earlier scan")
        since = max(each.since for each in record.pages[file.exported[0]] if each.frame == frame)
        if since >= by_page[number].get(frame.half, (0,))[0]:
            by_page[number][frame.half] = since, piece
    for number in by_page.keys() - found.pieces.keys():
        found.pieces[number] = _latest(by_page[number], document.reading == "rtl")


def _latest(parts: dict[Half | None, tuple[int, Piece]], is_rtl: bool) -> list[Piece]:
    """A spread may have been recognised whole, and again in halves."""
    order: tuple[Half, Half] = ("right", "left") if is_rtl else ("left", "right")
    halves = [parts[half] for half in order if half in parts]
    if None in parts and all(since < parts[None][0] for since, _ in halves):
        return [parts[None][1]]
    return [piece for _, piece in halves]
