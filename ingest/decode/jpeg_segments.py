"""Divides JPEG data into its segments, and writes it again without what decoders stumble on."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ingest.decode.formats import NO_SIZE
from ingest.errors import CUT_SHORT, ScanError

START, END = b"\xff\xd8", b"\xff\xd9"
HUFFMAN_TABLES, SCAN, LINE_COUNT, RESTART_INTERVAL = 0xC4, 0xDA, 0xDC, 0xDD
_JFIF, _ADOBE = 0xE0, 0xEE
_METADATA = {*range(0xE0, 0xF0), 0xFE}
_SEQUENTIAL = {0xC0, 0xC1, 0xC9}
_FRAMES = _SEQUENTIAL | {0xC2, 0xC3, 0xCA, 0xCB}
_TABLES = {HUFFMAN_TABLES, 0xCC, 0xDB, RESTART_INTERVAL}
_KNOWN = _METADATA | _FRAMES | _TABLES | {SCAN, LINE_COUNT}

_MARKER = re.compile(rb"\xff[^\0\xff]")
_NOT_A_RESTART = re.compile(rb"\xff[^\0\xd0-\xd7\xff]")
_QUANTISATION_TABLES = re.compile(rb"\xff\xdb\0[\x43\x84]")
_TALLEST = 65500
"""libjpeg's limit. A greater height is a placeholder."""


@dataclass(frozen=True, slots=True)
class Segment:
    marker: int
    start: int
    body: bytes
    coded: bytes = b""
    """The compressed pixels that follow a scan's header."""

    @property
    def is_metadata(self) -> bool:
        return self.marker in _METADATA

    def __bytes__(self) -> bytes:
        length = (len(self.body) + 2).to_bytes(2)
        return b"".join([bytes([0xFF, self.marker]), length, self.body, self.coded])


@dataclass(frozen=True, slots=True)
class Frame:
    marker: int
    start: int
    bits: int
    height: int
    width: int
    channels: int

    @property
    def is_baseline(self) -> bool:
        """Or its extension to 12 bits."""
        return self.marker in (0xC0, 0xC1)


def header_of(data: bytes) -> list[Segment]:
    """The segments up to the first scan's header, which is the last of them."""
    found, at = [], len(START)
    while marker := _MARKER.search(data, at):
        kind, at = marker[0][1], marker.end()
        if marker[0] == START:  # A thumbnail that has spilt out of its segment.
            at = max(at, data.find(END, at))
        elif kind in _KNOWN:
            end = at + max(2, int.from_bytes(data[at : at + 2]))
            found.append(Segment(kind, marker.start(), data[at + 2 : end]))
            if kind == SCAN and end <= len(data):
                return found
            at = _end_of_metadata(data, at, end) if kind in _METADATA else end
    raise ScanError(CUT_SHORT)


def _end_of_metadata(data: bytes, start: int, end: int) -> int:
    """Programs that edit metadata sometimes leave its length wrong."""
    if data[end : end + 1] == b"\xff":
        return end
    thumbnail = data.find(START + b"\xff", start, end)
    if thumbnail >= 0:
        start = data.find(END, thumbnail)
    tables = _QUANTISATION_TABLES.search(data, max(start, 0), end + 3)
    return tables.start() if tables and start >= 0 else max(start, end)


def frame_of(header: Iterable[Segment]) -> Frame:
    for each in header:
        if each.marker in _FRAMES and len(body := each.body) > 5:
            height, width = int.from_bytes(body[1:3]), int.from_bytes(body[3:5])
            return Frame(each.marker, each.start, body[0], height, width, body[5])
    raise ScanError(NO_SIZE)


def segments_of(data: bytes) -> Iterator[Segment]:
    """All of them, up to the end marker or to whatever stands in its place."""
    *header, first = header_of(data)
    yield from header
    frame, at = frame_of(header), first.start
    is_one_scan = frame.marker in _SEQUENTIAL and first.body[:1] == bytes([frame.channels])
    expected = {SCAN, LINE_COUNT} | (set() if is_one_scan else _TABLES | _METADATA)
    restarts = any(each.marker == RESTART_INTERVAL for each in header)
    while (marker := _MARKER.search(data, at)) and (kind := marker[0][1]) in expected:
        body = marker.end() + 2
        at = end = body + max(0, int.from_bytes(data[marker.end() : body]) - 2)
        restarts |= kind == RESTART_INTERVAL
        if kind == SCAN:
            after = (_NOT_A_RESTART if restarts else _MARKER).search(data, end)
            at = after.start() if after else len(data)
            expected -= {SCAN} if is_one_scan else set()
        yield Segment(kind, marker.start(), data[body:end], data[end:at])


def with_true_height(data: bytes, stated: int = 0) -> bytes:
    """A sheet feeder learns a page's height last, and leaves a placeholder in the header.

    `stated` is the height that a PDF or a TIFF gives for this data. The length stays the same.
    """
    frame = frame_of(header_of(data))
    height, is_placeholder = frame.height, not 0 < frame.height <= _TALLEST
    if is_placeholder or b"\xff\xdc\0\4" in data[-4096:]:
        counts = (each.body for each in segments_of(data) if each.marker == LINE_COUNT)
        height = int.from_bytes(next(counts, b"")[:2]) or height
    if stated and not 0 < height <= stated:
        height = min(stated, _TALLEST)
    if height == frame.height:
        return data
    return data[: frame.start + 5] + height.to_bytes(2) + data[frame.start + 7 :]


def as_eight_bits(data: bytes) -> bytes:
    """Deeper data is coded in the same way, so an 8-bit decoder can follow it, if not show it."""
    at = frame_of(header_of(data)).start + 4
    return data[:at] + b"\x08" + data[at + 1 :]


def tidied(data: bytes) -> bytes:
    """The same picture, without stray bytes, metadata or the faults that libjpeg overlooks."""
    frame, parts = frame_of(header_of(data)), [START]
    for each in segments_of(data):
        body = each.body
        # These two say what the channels mean.
        if each.marker == _JFIF and body.startswith(b"JFIF\0") and len(body) >= 14:
            body = b"JFIF\0\1\1\0\0\1\0\1\0\0"
        elif each.marker == _ADOBE and body.startswith(b"Adobe") and len(body) >= 12:
            body = body[:11] + bytes([body[11] and (2 if frame.channels == 4 else 1)])
        elif each.is_metadata or each.marker == LINE_COUNT:
            continue
        elif each.marker == SCAN and frame.marker in _SEQUENTIAL:
            body = body[:-3] + b"\0\x3f\0"  # All 64 coefficients, which is all that it can mean.
        parts.append(bytes(Segment(each.marker, each.start, body, each.coded)))
    return b"".join([*parts, END])
